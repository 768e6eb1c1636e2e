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
  /** Whether the call is an activity or a child, which the workflow must await to its end. */
  readonly hasEffect: boolean;
}

export class Unawaited {
  readonly #calls = new Map<Call, Entry>();
  #hasHiddenLosers = false;

  add(call: Call, what: string, callee: Callee, hasEffect = false): void {
    this.#calls.set(call, { what, caller: callerOf(callee), hasEffect });
  }

  /** Stops tracking a call that has been awaited to its end, cancelled, or beaten in a race. */
  forget(call: Call): void {
    this.#calls.delete(call);
  }

  /** Excuses the awaited calls that are still open, since a native race's losing promises may be waiting for them. */
  excuseAwaited(): void {
    this.#hasHiddenLosers = true;
  }

  /** Returns an error message for each call that the workflow has forgotten. */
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
