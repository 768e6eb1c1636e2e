/** The attempt that a piece of code runs for, and what that attempt has started. */

import { AsyncResource, executionAsyncResource } from "node:async_hooks";
import { setTimeout } from "node:timers";

const POLL = 5;
const after = setTimeout;

/** The field in which each of Node's async resources has its owner. */
export const OWNER = Symbol("owner");

export type Owned = { [OWNER]?: Owner };

export function currentOwner(): Owner | undefined {
  return (executionAsyncResource() as Owned)[OWNER];
}

/**
 * The owner of all that an attempt starts. It is also the attempt's async context, so what the attempt puts in an
 * AsyncLocalStorage reaches no other.
 */
export class Owner extends AsyncResource {
  readonly [OWNER]: Owner = this;
  /** How many callbacks the attempt has given to `process.nextTick`. */
  ticks = 0;
  /** Fails the attempt, for an error that its function cannot catch. It is unset once the attempt is done. */
  fail?: (error: unknown) => void;

  /**
   * What the attempt has started, each with a check of whether it is still running. The checks are mostly called after
   * a failure or a stop, so an attempt that succeeds pays little.
   */
  #started?: Map<unknown, () => boolean>;
  #pruneAt = 64;
  #isOver = false;

  constructor(
    readonly attempt: number,
    readonly lease: { readonly isStopped: boolean },
  ) {
    super("DURABLE");
  }

  add(thing: unknown, isRunning: () => boolean): void {
    if (this.#isOver) return;
    const started = (this.#started ??= new Map());
    if (started.size >= this.#pruneAt) {
      for (const [earlier, runs] of started) if (!runs()) started.delete(earlier);
      this.#pruneAt = 2 * started.size + 64;
    }
    started.set(thing, isRunning);
  }

  get hasStarted(): boolean {
    return this.#started !== undefined;
  }

  get hasLeftovers(): boolean {
    for (const isRunning of this.#started?.values() ?? []) if (isRunning()) return true;
    // These are file system calls, DNS lookups and pending connections. No public API lists them.
    const requests: Owned[] = Reflect.get(process, "_getActiveRequests")();
    return requests.some((request) => request[OWNER] === this);
  }

  /**
   * Calls back once none of the attempt's promises can move. Until then, one of them may be about to start something.
   */
  whenQuiet(then: () => void, ticks = -1): void {
    const check = () => (this.ticks === ticks ? then() : this.whenQuiet(then, this.ticks + 1));
    queueMicrotask(() => this.runInAsyncScope(process.nextTick, process, check));
  }

  whenNothingIsLeft(then: () => void): void {
    after(() => (this.hasLeftovers ? this.whenNothingIsLeft(then) : then()), POLL).unref();
  }

  end(): void {
    this.#isOver = true;
    this.#started = undefined;
  }
}
