/** Starting, signalling and cancelling runs in the application's own transaction. */

import { packInput, packStart, resolve } from "./contracts.js";
import type * as D from "./definitions.js";
import { span } from "./duration.js";
import { type Connection, Database } from "./sql.js";
import { type SignalWithStartOptions, startFields, type StartOptions } from "./start.js";
import { separate } from "./values/codec.js";

/** Starts, signals and cancels runs in the application's transaction. See `within`. */
export class Inbox {
  readonly #database: Database;

  /** @internal */
  constructor(connection: Connection) {
    this.#database = new Database(connection);
  }

  /** Starts a run when the transaction commits, and returns the run's id. */
  start<W extends D.AnyWorkflow>(workflow: W, ...rest: D.Arguments<D.InputOf<W>, StartOptions>): Promise<string>;
  start<W extends D.AnyWorkflow>(name: W["name"], ...rest: D.Arguments<D.RawInputOf<W>, StartOptions>): Promise<string>;
  async start<W extends D.AnyWorkflow>(
    workflow: D.Named<W>,
    ...[input, options]: D.Arguments<D.InputOf<W>, StartOptions>
  ): Promise<string> {
    const { id, columns } = startColumns(workflow, input, options);
    await this.#insert("start", id, columns);
    return id;
  }

  /** Signals the run that has the id, and starts it first if there is none. Returns the run's id. */
  signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    workflow: W,
    input: D.InputOf<W>,
    ...rest: [...D.Addressed<S>, options: SignalWithStartOptions]
  ): Promise<string>;
  signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    name: W["name"],
    input: D.RawInputOf<W>,
    ...rest: [...D.Addressed<S>, options: SignalWithStartOptions]
  ): Promise<string>;
  async signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    workflow: D.Named<W>,
    input: D.InputOf<W>,
    signal: D.Named<S>,
    payload: D.InputOf<S>,
    { key, ...options }: SignalWithStartOptions,
  ): Promise<string> {
    const [it, { id, columns }] = [resolve(signal, "signal"), startColumns(workflow, input, options)];
    check(options.id ?? "", it.name, key);
    const [json, hints] = separate(packInput(it, payload));
    const own = { signal_name: it.name, signal_payload: json, signal_hints: hints, signal_key: key };
    await this.#insert("signal_with_start", id, { ...columns, ...own });
    return id;
  }

  /**
   * Sends a signal. A run gets one signal for each key. If the run has not started, the signal waits for it for
   * `waitFor`, which is ten minutes by default.
   */
  signal<S extends D.AnySignal>(
    runId: string,
    signal: S,
    ...rest: D.Arguments<D.InputOf<S>, { key?: string; waitFor?: number }>
  ): Promise<void>;
  signal<S extends D.AnySignal>(
    runId: string,
    name: S["name"],
    ...rest: D.Arguments<D.RawInputOf<S>, { key?: string; waitFor?: number }>
  ): Promise<void>;
  async signal<S extends D.AnySignal>(
    runId: string,
    signal: D.Named<S>,
    ...[payload, options]: D.Arguments<D.InputOf<S>, { key?: string; waitFor?: number }>
  ): Promise<void> {
    const it = resolve(signal, "signal");
    check(it.name, options?.key);
    const columns = { signal_key: options?.key, wait_for: span(options?.waitFor) };
    const [json, hints] = separate(packInput(it, payload));
    await this.#insert("signal", runId, { name: it.name, payload: json, hints, ...columns });
  }

  async cancel(runId: string): Promise<void> {
    await this.#insert("cancel", runId, {});
  }

  async #insert(action: string, runId: string, columns: object): Promise<void> {
    check(runId ?? "");
    const row = Object.entries({ action, run_id: runId, ...columns }).filter(([, value]) => value !== undefined);
    const [names, marks] = [row.map(([name]) => name).join(", "), row.map(() => "?").join(", ")];
    await this.#database.insert(`INSERT INTO durable_inbox (${names}) VALUES (${marks})`, ...row.map(([, it]) => it));
  }
}

function startColumns(workflow: D.Named<D.AnyWorkflow>, input: unknown, options: StartOptions | undefined) {
  const it = resolve(workflow, "workflow");
  const { id, labels, reuse_id, use_existing, ...fields } = startFields(options);
  check(fields.trace, ...Object.entries(labels ?? {}).flat());
  if (![undefined, -2, -1, 0, 1, 2].includes(fields.priority)) throw new RangeError("a priority is from -2 to 2");
  const [payload, hints] = packStart(it, input);
  const flags = { reuse_id: reuse_id ? 1 : undefined, use_existing: use_existing ? 1 : undefined };
  return { id, columns: { name: it.name, payload, hints, labels: JSON.stringify(labels), ...fields, ...flags } };
}

/** Validates ids, keys and labels now, since the inbox would reject a bad row only after the commit. */
function check(...texts: (string | undefined)[]): void {
  const isGood = (text: unknown) =>
    typeof text === "string" && Buffer.byteLength(text) <= 200 && /^\P{Cc}+$/u.test(text);
  for (const text of texts.filter((text) => text !== undefined && !isGood(text))) {
    const shown = JSON.stringify(text).slice(0, 80);
    throw new RangeError(`an id, a key or a label is a string of 1 to 200 bytes with no control character: ${shown}`);
  }
}

/** Starts, signals and cancels runs in this connection's transaction: if you roll back, nothing happens. */
export function within(connection: Connection): Inbox {
  return new Inbox(connection);
}
