/** Notes the promises that `Promise.all` and `Promise.race` abandon. Nothing else shows one that waits in a pool's queue. */

import { currentOwner, type Owner } from "./owner.js";

/**
 * Patches both. A race's losers count only once the attempt has been stopped, since one that stands for a cleared
 * timeout never settles.
 */
export function trackSiblings(): void {
  patch("all", (_, hasFailed) => hasFailed);
  patch("race", (owner) => owner.lease.isStopped);
}

function patch(name: "all" | "race", abandons: (owner: Owner, hasFailed: boolean) => boolean): void {
  const combine = Promise[name] as (this: unknown, waits: unknown) => Promise<unknown>;
  Promise[name] = function (this: unknown, waits: unknown) {
    const owner = currentOwner();
    if (!owner || this !== Promise || !Array.isArray(waits)) return combine.call(this, waits);
    // A query builder runs its query each time that it is awaited.
    const promises = waits.map((wait) => Promise.resolve(wait));
    const ended = (hasFailed: boolean) => (outcome: unknown) => {
      if (abandons(owner, hasFailed)) note(owner, Promise.allSettled(promises));
      if (hasFailed) throw outcome;
      return outcome;
    };
    return combine.call(this, promises).then(ended(false), ended(true));
  } as never;
}

function note(owner: Owner, siblings: Promise<unknown>): void {
  let isRunning = true;
  void siblings.then(() => (isRunning = false));
  owner.add(siblings, () => isRunning);
}
