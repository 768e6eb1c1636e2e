/** Starting, signalling and cancelling runs in the application's own transaction. */

import { randomUUID } from "node:crypto";
import { packInput, resolve } from "./contracts.js";
import type * as D from "./definitions.js";
import { type Connection, Database } from "./sql.js";
import { milliseconds } from "./values.js";

export interface StartOptions {
  /** If a run has it, with the same workflow and input, nothing starts. */
  readonly id?: string;
  /** Starts even if a run that has ended has the id. */
  readonly reuseId?: boolean;
  readonly labels?: Readonly<Record<string, string | number | bigint | null | undefined>>;
  /** In milliseconds. */
  readonly delay?: number;
  readonly deadline?: number;
  readonly priority?: -2 | -1 | 0 | 1 | 2;
  readonly trace?: string;
}

/** As the HTTP API takes them. It has an id, so that it is safe to send again. */
export function startFields({ id, reuseId, labels, delay, deadline, priority, trace, ...rest }: StartOptions = {}) {
  for (const name of Object.keys(rest)) throw new TypeError(`a start has no option ${name}`);
  const given = Object.entries(labels ?? {}).filter(([, value]) => value !== null && value !== undefined);
  return {
    id: id?.toString() ?? newId(),
    reuse_id: reuseId,
    labels: labels && Object.fromEntries(given.map(([name, value]) => [name, String(value)])),
    delay: span(delay),
    deadline: span(deadline),
    priority,
    trace,
  };
}

export function span(duration: number | undefined): string | undefined {
  return duration === undefined ? undefined : `${milliseconds(duration)}ms`;
}

/** A UUID of version 7, since an index takes ids faster in the order of time. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

/** See `within`. */
export class Inbox {
  readonly #database: Database;

  /** @internal */
  constructor(connection: Connection) {
    this.#database = new Database(connection);
  }

  /** Gives the run's id. */
  async start<W extends D.AnyWorkflow>(
    workflow: D.Named<W>,
    ...[input, options]: D.Arguments<D.InputOf<W>, StartOptions>
  ): Promise<string> {
    const [it, { id, labels, reuse_id, ...fields }] = [resolve(workflow, "workflow"), startFields(options)];
    check(fields.trace, ...Object.entries(labels ?? {}).flat());
    if (![undefined, -2, -1, 0, 1, 2].includes(fields.priority)) throw new RangeError("a priority is from -2 to 2");
    const columns = { ...fields, labels: JSON.stringify(labels), reuse_id: reuse_id ? 1 : undefined };
    await this.#insert("start", id, { name: it.name, payload: packInput(it, input), ...columns });
    return id;
  }

  /** A run gets one signal for each key. If it has not started, the signal waits for it: ten minutes by default. */
  async signal<S extends D.AnySignal>(
    runId: string,
    signal: D.Named<S>,
    ...[payload, options]: D.Arguments<D.InputOf<S>, { key?: string; waitFor?: number }>
  ): Promise<void> {
    const it = resolve(signal, "signal");
    check(it.name, options?.key);
    const columns = { signal_key: options?.key, wait_for: span(options?.waitFor) };
    await this.#insert("signal", runId, { name: it.name, payload: packInput(it, payload), ...columns });
  }

  async cancel(runId: string): Promise<void> {
    await this.#insert("cancel", runId, {});
  }

  async #insert(action: string, runId: string, columns: object): Promise<void> {
    check(runId ?? "");
    const row = Object.entries({ action, run_id: runId, ...columns }).filter(([, value]) => value !== undefined);
    const [names, marks] = [row.map(([name]) => name).join(", "), row.map(() => "?").join(", ")];
    await this.#database.run(`INSERT INTO durable_inbox (${names}) VALUES (${marks})`, ...row.map(([, it]) => it));
  }
}

/** The inbox would reject such a row only after the commit. */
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
