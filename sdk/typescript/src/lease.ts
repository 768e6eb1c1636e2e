/** Whether an attempt may still have effects. It reads the clock, so it knows from the moment that a frozen host wakes. */

import { clearTimeout, setTimeout } from "node:timers";
import { Cancelled } from "./failure.js";

// These are kept before an app can fake them.
export const wallClock = Date.now;
const [after, cancel] = [setTimeout, clearTimeout];

const LONGEST_TIMER = 2 ** 31 - 1;

export class Lease {
  /** The engine has said so, or the lease has lapsed. That is final. */
  isStopped = false;
  hasLapsed = false;
  #isOver = false;
  #stopper?: AbortController;
  #reason?: Cancelled;
  #timer?: NodeJS.Timeout;

  constructor(
    /** In milliseconds since 1970. */
    public until = Infinity,
    /** Takes in what the engine has said, which a busy event loop may not have read. */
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

  /** It is made on demand, since that costs more than the rest of a small attempt. */
  get signal(): AbortSignal {
    if (this.#stopper) return this.#stopper.signal;
    const { signal } = (this.#stopper = new AbortController());
    if (this.#reason) this.#stopper.abort(this.#reason);
    // After a freeze, the app's own timer may run before ours.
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

  /** The attempt is over, so the engine says no more of it. */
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
