/** Starting, signalling and cancelling runs in the application's own transaction. */

import { inputIn, splitCall } from "./arguments.js";
import { packInput, packStart, readOutput, resolve, resolveTarget } from "./contracts.js";
import type * as D from "./definitions.js";
import { type Duration, span } from "./duration.js";
import { type Failure, load } from "./failure.js";
import { type Scheduled, scheduleOf } from "./schedule.js";
import { type Connection, Database } from "./sql.js";
import {
  checkInput,
  checkPriority,
  checkSignalWithStart,
  type SignalWithStartOptions,
  startFields,
  type StartOptions,
} from "./start.js";
import { joined, rowSized, separate } from "./values/codec.js";
import { parse } from "./values/json.js";

const MAX_SCHEDULE_NAME = 170;
const MAX_SCHEDULE_INPUT = 64 * 1024;

/** How a run stands. It has a result only once it has completed. Reading one of over 4 MiB throws. */
export type RunStatus<Out = unknown> = {
  readonly id: string;
  /** The name of its workflow, or of a job's activity. */
  readonly workflow: string;
  readonly progress: unknown;
  readonly error: Failure | null;
  readonly createdAt: Date;
  readonly updatedAt: Date;
} & (
  | { readonly status: "completed"; readonly result: Out }
  | { readonly status: "running" | "stalled" | "failed" | "cancelled" | "terminated"; readonly result: null }
);

/** Starts, signals and cancels runs in the application's transaction. See `within`. */
export class Inbox {
  readonly #database: Database;

  /** @internal */
  constructor(connection: Connection) {
    this.#database = new Database(connection);
  }

  /** Starts a workflow or a job when the transaction commits, and returns the run's id. */
  start<W extends D.Startable>(target: W, ...rest: D.Call<W, StartOptions>): Promise<string>;
  start<W extends D.Startable>(name: W["name"], ...rest: D.Arguments<D.RawInputOf<W>, StartOptions>): Promise<string>;
  async start(target: D.Named<D.Startable>, ...rest: unknown[]): Promise<string> {
    const it = resolveTarget(target);
    const { id, columns } = startColumns(it, ...splitCall<StartOptions>(it, rest));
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
    const [target, it] = [resolve<D.AnyWorkflow>(workflow, "workflow"), resolve(signal, "signal")];
    checkSignalWithStart(options);
    const { id, columns } = startColumns(target, inputIn(target, input), options);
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
    ...rest: D.Arguments<D.InputOf<S>, { key?: string; waitFor?: Duration }>
  ): Promise<void>;
  signal<S extends D.AnySignal>(
    runId: string,
    name: S["name"],
    ...rest: D.Arguments<D.RawInputOf<S>, { key?: string; waitFor?: Duration }>
  ): Promise<void>;
  async signal<S extends D.AnySignal>(
    runId: string,
    signal: D.Named<S>,
    ...[payload, options]: D.Arguments<D.InputOf<S>, { key?: string; waitFor?: Duration }>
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

  /** Makes a schedule when the transaction commits, or replaces the one that has this name. */
  schedule<W extends D.Startable>(name: string, target: W, ...rest: Scheduled<D.ArgumentsOf<W>>): Promise<void>;
  schedule<W extends D.Startable>(
    name: string,
    target: W["name"],
    ...rest: Scheduled<[D.RawInputOf<W>]>
  ): Promise<void>;
  async schedule(name: string, target: D.Named<D.Startable>, ...rest: unknown[]): Promise<void> {
    const { it, input, every, fields } = scheduleOf(name, target, rest);
    const [payload, hints] = separate(packInput(it, input));
    if (Buffer.byteLength(name) > MAX_SCHEDULE_NAME)
      throw new RangeError("a schedule's name has up to 170 bytes: shorten it");
    if (Buffer.byteLength(payload) > MAX_SCHEDULE_INPUT)
      throw new RangeError("a schedule's input has up to 64 KiB: pass an id");
    await this.#insert("schedule", name, { ...nameColumn(it), payload, hints, every: span(every), ...fields });
  }

  async unschedule(name: string): Promise<void> {
    await this.#insert("unschedule", name, {});
  }

  /**
   * Reads how a run stands, or null if no run has the id yet. It needs no transaction, so a pool will do. Pass the
   * definition for its result's type.
   */
  async status<W extends D.Startable>(id: string, target?: D.Named<W>): Promise<RunStatus<D.OutputOf<W>> | null> {
    check(id ?? "");
    const columns = "workflow, status, progress, result, hints, error, created_at, updated_at";
    const row = await this.#database.row(`SELECT ${columns} FROM durable_run_status WHERE id = ?`, id);
    if (!row) return null;
    const [workflow, status, progress = "null", result, hints, error, created, updated] = row;
    const it = resolveTarget(target ?? workflow!);
    const found = {
      id,
      workflow,
      status,
      progress: parse(progress),
      result: status === "completed" && result !== undefined ? readOutput(it, joined(result, hints)) : null,
      error: error ? load(error) : null,
      createdAt: new Date(Number(created)),
      updatedAt: new Date(Number(updated)),
    } as RunStatus<D.OutputOf<W>>;
    if (status !== "completed" || result !== undefined) return found;
    return Object.defineProperty(found, "result", {
      get() {
        throw new RangeError(`the result of "${id}" is over 4 MiB, which status cannot read: get it from a Client`);
      },
    });
  }

  async #insert(action: string, runId: string, columns: object): Promise<void> {
    this.#database.checkWritable();
    check(runId ?? "");
    const row = Object.entries({ action, run_id: runId, ...columns }).filter(([, value]) => value !== undefined);
    for (const [name, value] of row) {
      if (typeof value === "string")
        rowSized(value, `${name} of an inbox row`, "send it with a Client, or pass a blob");
    }
    const [names, marks] = [row.map(([name]) => name).join(", "), row.map(() => "?").join(", ")];
    await this.#database.insert(`INSERT INTO durable_inbox (${names}) VALUES (${marks})`, ...row.map(([, it]) => it));
  }
}

function nameColumn({ kind, name }: D.Startable) {
  return kind === "activity" ? { activity: name } : { name };
}

function startColumns(it: D.Startable, input: unknown, options?: StartOptions) {
  checkInput(it, input);
  const { id, labels, reuse_id, use_existing, ...fields } = startFields(options);
  check(fields.trace, ...Object.entries(labels ?? {}).flat());
  checkPriority(fields.priority);
  const [payload, hints] = packStart(it, input);
  const flags = { reuse_id: reuse_id ? 1 : undefined, use_existing: use_existing ? 1 : undefined };
  return { id, columns: { ...nameColumn(it), payload, hints, labels: JSON.stringify(labels), ...fields, ...flags } };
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
