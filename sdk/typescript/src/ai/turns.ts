/**
 * One go of an agent's loop in a workflow. The AI SDK turns a tool's error into a message, and goes on calling the model.
 * So what has to end the loop is remembered here, and no step begins after it.
 */

import type { Context } from "../context.js";
import type { Activity } from "../definitions.js";
import { Cancelled } from "../failure.js";
import { Scope } from "../step.js";
import { fromLoop } from "./errors.js";

const ADVICE = ". In an agent's call, leave out smoothStream and timeout, and keep the model that the settings have";

export class Turns {
  /** The ids of the calls that a person has approved, and that have not begun. */
  readonly approved = new Set<string>();
  readonly #copy = Scope.current.getStore()!.copy;
  #end?: { readonly error: unknown };

  constructor(readonly cx: Context) {
    this.#copy.advice = ADVICE;
  }

  call<In, Out>(activity: Activity<In, Out>, input: In): Promise<Out> {
    return this.wait(() => this.cx.call(activity as Activity<unknown, Out>, input));
  }

  async wait<T>(begin: () => PromiseLike<T>): Promise<T> {
    if (this.#end) throw this.#end.error;
    try {
      return await begin();
    } catch (error) {
      if (error instanceof Cancelled) this.fail(error);
      throw error;
    }
  }

  fail(error: unknown): never {
    this.#end ??= { error };
    throw error;
  }

  /** Stalls the run, even if the AI SDK or the workflow catches the error. */
  stall(message: string): never {
    this.#copy.end({ type: "not_durable", message });
    this.fail(new TypeError(message));
  }

  /** Runs the loop, and throws what ended it, whatever the AI SDK has made of that. */
  async run<T>(loop: () => T | PromiseLike<T>): Promise<T> {
    try {
      const result = await loop();
      if (this.#end) throw this.#end.error;
      return result;
    } catch (error) {
      throw fromLoop(this.#end ? this.#end.error : error);
    }
  }
}
