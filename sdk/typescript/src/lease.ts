/** Tracks whether an attempt may still have effects. It reads the clock, so it knows as soon as a frozen host wakes. */

import { clearTimeout, setTimeout } from "node:timers";
import { Cancelled } from "./failure.js";

// These functions are saved before an app can fake them.
export const wallClock = Date.now;
const [after, cancel] = [setTimeout, clearTimeout];

const LONGEST_TIMER = 2 ** 31 - 1;

export class Lease {
  /** Whether the engine has stopped the attempt, or the lease has lapsed. A stop is final. */
  isStopped = false;
  hasLapsed = false;
  #isOver = false;
  #stopper?: AbortController;
  #reason?: Cancelled;
  #timer?: NodeJS.Timeout;

  constructor(
    /** When the lease runs out, in milliseconds since 1970. */
    public until = Infinity,
    /** Reads the engine's waiting frames, which a busy event loop may not have read. */
    readonly catchUp: (lease: Lease) => void = () => {},
  ) {}

  get isDue(): boolean {
    return !this.isStopped && wallClock() > this.until;
  }

  holds(): boolean {
    return !this.#check() && !this.#isOver;
  }

  throwIfStopped(): void {
    if (this.#check()) throw this.#reason;
  }

  /** The attempt's abort signal. It is made on demand, since it costs more than the rest of a small attempt. */
  get signal(): AbortSignal {
    if (this.#stopper) return this.#stopper.signal;
    const { signal } = (this.#stopper = new AbortController());
    if (this.#reason) this.#stopper.abort(this.#reason);
    // After a freeze, the app's own timer may run before ours, so reading the signal checks the lease.
    Object.defineProperties(signal, {
      aborted: { get: () => (this.#check(), Reflect.get(AbortSignal.prototype, "aborted", signal)) },
      throwIfAborted: { value: () => this.throwIfStopped() },
    });
    this.#watch();
    return signal;
  }

  stop(): void {
    if (this.#reason) return;
    [this.isStopped, this.#reason] = [true, new Cancelled()];
    this.#stopper?.abort(this.#reason);
  }

  /** Marks the attempt as over. The engine sends no more renewals for it. */
  end(): void {
    this.#isOver = true;
    cancel(this.#timer);
  }

  /** Returns whether the attempt has to stop. */
  #check(): boolean {
    if (!this.isStopped && !this.#isOver) {
      this.catchUp(this);
      this.hasLapsed = this.isDue;
    }
    if (this.isStopped || this.hasLapsed) this.stop();
    return this.isStopped;
  }

  #watch(): void {
    if (this.isStopped || this.#isOver) return;
    this.#timer = after(
      () => this.holds() && this.#watch(),
      Math.min(Math.max(this.until - wallClock(), 0) + 1, LONGEST_TIMER),
    ).unref();
  }
}
