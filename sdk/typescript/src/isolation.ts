/** Keeps what one run or attempt puts in an AsyncLocalStorage from reaching the next. */

import { AsyncResource } from "node:async_hooks";

export type Isolated = <T>(work: () => T) => T;

/**
 * Returns a function that runs work in a context of its own, which begins as a copy of the caller's.
 *
 * `enterWith` writes to the resource that is running. Without this, that would be the engine's socket, or the loop that
 * reads it, and all later work would inherit the store.
 */
export function isolated(): Isolated {
  const resource = new AsyncResource("DURABLE");
  return (work) => resource.runInAsyncScope(work);
}
