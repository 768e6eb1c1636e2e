/** Undoing what a workflow has done, when it cannot go on. The engine holds the list of undos, and calls them. */

import { callOf } from "./contracts.js";
import type { Copy } from "./copy.js";
import type * as D from "./definitions.js";
import { asFailure, dump } from "./failure.js";
import { Step } from "./step.js";

/** The list of what to undo. See `Context.saga`. */
export interface Saga {
  /** Adds an undo. Add it before its step, which may half happen. So the undo must cope with having nothing to undo. */
  undo<A extends D.AnyActivity>(activity: A, ...input: D.Call<A, D.AttemptOptions>): void;
  undo<A extends D.AnyActivity>(name: A["name"], ...input: D.Arguments<D.RawInputOf<A>, D.AttemptOptions>): void;
  /** Adds the undo of one call, and returns the call. The undo is skipped if no attempt of that call began. */
  undoOf<T, A extends D.AnyActivity>(call: Step<T>, activity: A, ...input: D.Call<A, D.AttemptOptions>): Step<T>;
  undoOf<T, A extends D.AnyActivity>(
    call: Step<T>,
    name: A["name"],
    ...input: D.Arguments<D.RawInputOf<A>, D.AttemptOptions>
  ): Step<T>;
}

export async function runSaga<T>(copy: Copy, body: (saga: Saga) => PromiseLike<T>): Promise<T> {
  const saga = copy.number();
  copy.send({ type: "saga", saga });
  let isOpen = true;
  const add = (of: number | undefined, activity: D.Named<D.AnyActivity>, rest: unknown[]) => {
    if (!isOpen) throw new Error("a saga takes undos only while its function is running: await all that it begins");
    copy.send({ type: "undo", saga, call: callOf(copy.format, activity, rest), of });
  };
  try {
    const result = await body({
      undo: (activity: D.Named<D.AnyActivity>, ...rest: unknown[]) => add(undefined, activity, rest),
      undoOf<R>(call: Step<R>, activity: D.Named<D.AnyActivity>, ...rest: unknown[]) {
        if (!(call instanceof Step)) throw new TypeError("undoOf takes a call that has not been awaited");
        add(call.wait, activity, rest);
        return call;
      },
    });
    copy.send({ type: "keep", saga });
    return result;
  } catch (error) {
    const cause = asFailure(error);
    // A bug ends the run even if the workflow would catch it, since the saga has neither succeeded nor been undone.
    if (cause) await copy.step({ type: "unwind", saga, cause: dump(cause) });
    else copy.fail(error);
    throw error;
  } finally {
    isOpen = false;
  }
}
