/** Finds the calls that a workflow made and then forgot, since its return would cancel them and still succeed. */

import { type Callee, type Caller, callerOf, placeIn } from "./caller.js";

/** A step, or the promise of a combinator. */
export interface Call {
  readonly wasAwaited: boolean;
  readonly isDone?: boolean;
}

interface Entry {
  readonly what: string;
  readonly caller: Caller;
  /** Whether it is an activity or a child, which the workflow must see to its end. */
  readonly hasEffect: boolean;
}

export class Unawaited {
  readonly #calls = new Map<Call, Entry>();
  #hasHiddenLosers = false;

  add(call: Call, what: string, callee: Callee, hasEffect = false): void {
    this.#calls.set(call, { what, caller: callerOf(callee), hasEffect });
  }

  /** For one that has been dealt with: awaited to its end, cancelled, or beaten in a race. */
  forget(call: Call): void {
    this.#calls.delete(call);
  }

  /** A native race has left plain promises behind, and there is no telling which calls those are waiting for. */
  excuseAwaited(): void {
    this.#hasHiddenLosers = true;
  }

  /** A sentence about each call that should not be left as it is. */
  mistakes(): string[] {
    const mistakes = [];
    for (const [call, { what, caller, hasEffect }] of this.#calls) {
      const subject = what + placeIn(caller.stack.split("\n")[1]);
      if (!call.wasAwaited) {
        mistakes.push(`${subject} was never awaited: await it, pass it to cx.all or cx.race, or cancel it`);
      } else if (hasEffect && !call.isDone && !this.#hasHiddenLosers) {
        mistakes.push(
          `${subject} is cancelled, since the workflow ended first: await the function that makes it, or cancel it`,
        );
      }
    }
    return mistakes;
  }
}
