/** Waits for several steps or functions at once, and cancels those that lose. */

import type { Copy } from "./copy.js";
import { asFailure, Cancelled, Failure } from "./failure.js";
import { Scope, Step } from "./step.js";

/** A step, or a function whose steps are cancelled if it loses. */
export type Branch<T = unknown> = Step<T> | (() => PromiseLike<T>);
export type ResultOf<B> = B extends Branch<infer T> ? T : never;

interface Running {
  readonly cancel: () => void;
  readonly isBusy: () => boolean;
  outcome?: PromiseSettledResult<unknown>;
}

/**
 * Returns the first `count` successes, by the indexes of their branches. With `spare`, it tolerates failures for as
 * long as `count` can still be reached.
 */
export async function first(
  copy: Copy,
  branches: Branch[],
  count: number,
  spare: boolean,
): Promise<Map<number, unknown>> {
  if (!branches.every((branch) => branch instanceof Step || typeof branch === "function")) {
    throw new TypeError("this takes steps and functions, since a promise cannot be cancelled: put () => before it");
  }
  if (count > branches.length) throw new Failure(`${count} results were asked of ${branches.length} waits`);
  const [results, running] = [new Map<number, unknown>(), [] as Running[]];
  let [bearable, cause] = [spare ? branches.length - count : 0, undefined as unknown];
  try {
    return await new Promise((resolve, reject) => {
      if (count <= 0) resolve(results);
      branches.forEach((branch, place) => {
        const [it, ended] = start(copy, branch);
        running.push(it);
        ended.then(
          (value) => {
            it.outcome = { status: "fulfilled", value };
            if (results.size < count && results.set(place, value).size === count) resolve(results);
          },
          (reason) => {
            it.outcome = { status: "rejected", reason };
            if (!asFailure(reason) || reason instanceof Cancelled || --bearable < 0) reject((cause ??= reason));
          },
        );
      });
    });
  } finally {
    await cancel(copy, running, cause);
  }
}

function start(copy: Copy, branch: Branch): [Running, PromiseLike<unknown>] {
  if (branch instanceof Step) {
    return [{ cancel: () => branch.fail(new Cancelled()), isBusy: () => false }, branch];
  }
  const scope = new Scope(copy, Scope.within(copy));
  const cancel = () => [...scope.open].forEach((step) => step.fail(new Cancelled()));
  return [{ cancel, isBusy: () => scope.open.size > 0 }, Scope.current.run(scope, async () => branch())];
}

/** Cancels the losers, waits while they clean up, and throws any error from the cleanup. */
async function cancel(copy: Copy, running: Running[], cause: unknown): Promise<void> {
  const losers = running.filter((it) => !it.outcome);
  if (losers.length === 0) return;
  // These waits are in no branch's scope. Only the run's own cancel can end one, and that reaches the losers too.
  const until = async (condition: () => boolean) => {
    do await copy.until(condition, new Scope(copy)).catch((error) => (interruption = error));
    while (!condition());
  };
  let interruption: unknown;
  // A cancel from outside has already reached each function, and a second would cut short its cleanup.
  const isFromOutside = cause instanceof Cancelled;
  await until(() => true);
  losers.filter((it) => !it.outcome && !(isFromOutside && it.isBusy())).forEach((it) => it.cancel());
  await until(() => losers.every((it) => it.outcome || !it.isBusy()));
  for (const { outcome } of losers) {
    if (outcome?.status === "rejected" && !(outcome.reason instanceof Cancelled)) throw outcome.reason;
  }
  if (interruption) throw interruption;
}
