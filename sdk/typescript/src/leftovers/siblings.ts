/** Notes the promises that a rejected `Promise.all` abandons. Nothing else shows one that waits in a pool's queue. */

import { currentOwner, type Owner } from "./owner.js";

/**
 * Patches `Promise.all`. A race's losers are not tracked, since one that stands for a cleared timeout never settles.
 */
export function trackSiblings(): void {
  const all = Promise.all as (this: unknown, waits: unknown) => Promise<unknown>;
  Promise.all = function (this: unknown, waits: unknown) {
    const owner = currentOwner();
    if (!owner || this !== Promise || !Array.isArray(waits)) return all.call(this, waits);
    // A query builder runs its query each time that it is awaited.
    const promises = waits.map((wait) => Promise.resolve(wait));
    return all.call(this, promises).catch((error) => {
      note(owner, Promise.allSettled(promises));
      throw error;
    });
  } as never;
}

function note(owner: Owner, siblings: Promise<unknown>): void {
  let isRunning = true;
  void siblings.then(() => (isRunning = false));
  owner.add(siblings, () => isRunning);
}
