/** The options of a start, which the HTTP API and the inbox share. */

import { randomUUID } from "node:crypto";
import { span } from "./duration.js";

export interface StartOptions {
  /** The run's id. If a run already has it, with the same workflow and input, nothing starts. */
  readonly id?: string;
  /** Whether to start even if a run that has ended has the id. */
  readonly reuseId?: boolean;
  /** Whether to return a run of this workflow that already has the id, whatever its input was. */
  readonly useExisting?: boolean;
  readonly labels?: Readonly<Record<string, string | number | bigint | null | undefined>>;
  /** How long to wait before the run begins, in milliseconds. */
  readonly delay?: number;
  readonly deadline?: number;
  readonly priority?: -2 | -1 | 0 | 1 | 2;
  readonly trace?: string;
}

export type SignalWithStartOptions = StartOptions & { readonly id: string; readonly key?: string };

/** Converts options to the HTTP API's fields. They always include an id, so a start is safe to send again. */
export function startFields(options: StartOptions = {}, defaultId = newId()) {
  const { id, reuseId, useExisting, labels, delay, deadline, priority, trace, ...rest } = options;
  for (const name of Object.keys(rest)) throw new TypeError(`a start has no option ${name}`);
  const given = labels && Object.entries(labels).filter(([, value]) => value !== null && value !== undefined);
  return {
    id: id?.toString() ?? defaultId,
    reuse_id: reuseId,
    use_existing: useExisting,
    labels: given && Object.fromEntries(given.map(([name, value]) => [name, String(value)])),
    delay: span(delay),
    deadline: span(deadline),
    priority,
    trace,
  };
}

/** Returns a UUID of version 7, since ids in time order are faster to insert into an index. */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
