/**
 * Keeps one workflow's mistakes from affecting others. There is no sandbox: Node itself reports timers, I/O and lost
 * rejections.
 */

import { createHook } from "node:async_hooks";
import type { Copy } from "./copy.js";
import { asFailure, Cancelled } from "./failure.js";
import { Scope, Step } from "./step.js";

/** The kinds of async resource that a workflow may make. They have all run by the time that it is idle. */
const HARMLESS = new Set(["PROMISE", "TickObject", "Microtask"]);

const current = () => Scope.current.getStore()?.copy;
let isInstalled = false;

export function install(): void {
  if (isInstalled) return;
  isInstalled = true;
  createHook({
    init(_, type) {
      // A query is never replayed, so it can have real random bytes.
      if (HARMLESS.has(type) || (type === "RANDOMBYTESREQUEST" && current()?.isAnswering)) return;
      const isTimer = type === "Timeout" || type === "Immediate";
      current()?.refuse(
        isTimer ? "sets a real timer" : `does I/O (${type})${type === "MESSAGEPORT" ? " or an import()" : ""}`,
      );
    },
  }).enable();
  const fetch = globalThis.fetch;
  globalThis.fetch = (...rest) => {
    const refusal = current()?.refuse("calls fetch");
    return refusal ? Promise.reject(refusal) : fetch(...rest);
  };
  watchRejections();
  releaseLosers("race");
  releaseLosers("any");
  excuseSiblings();
}

/**
 * Tracks unhandled rejections. A failure may be handled later, and otherwise fails the run at its end. A bug stops the
 * run at once.
 */
function watchRejections(): void {
  const owners = new WeakMap<object, Copy>();
  process.on("unhandledRejection", (error, promise) => {
    const [copy, failure] = [current(), asFailure(error)];
    if (!copy) {
      if (process.listenerCount("unhandledRejection") === 1) throw error;
    } else if (!failure) {
      copy.fail(error);
    } else if (!(failure instanceof Cancelled)) {
      owners.set(promise, copy);
      copy.unhandled.set(promise, failure);
    }
  });
  process.on("rejectionHandled", (promise) => owners.get(promise)?.unhandled.delete(promise));
}

/**
 * Patches `Promise.race` or `Promise.any`, which do not cancel their losers. If a `receive` loses, its signal stays
 * queued until it is awaited again.
 */
function releaseLosers(name: "race" | "any"): void {
  const original = Promise[name] as (this: unknown, waits: Iterable<unknown>) => Promise<unknown>;
  Promise[name] = function (this: unknown, waits: Iterable<unknown>) {
    const copy = current();
    if (!copy) return original.call(this, waits);
    const all = [...waits];
    const release = () => {
      all.forEach((wait) => wait instanceof Step && wait.wait === undefined && wait.watch(-1));
      excuse(copy, all);
    };
    return original.call(this, all).finally(release);
  } as never;
}

/** Patches `Promise.all`, so that the steps still open when it rejects do not count as forgotten. */
function excuseSiblings(): void {
  const original = Promise.all as (this: unknown, waits: Iterable<unknown>) => Promise<unknown>;
  Promise.all = function (this: unknown, waits: Iterable<unknown>) {
    const copy = current();
    // One more promise in the chain could change the order of the steps of a run that is under way.
    if (!copy?.isStrict) return original.call(this, waits);
    const all = [...waits];
    return original.call(this, all).catch((error) => {
      excuse(copy, all);
      throw error;
    });
  } as never;
}

function excuse(copy: Copy, losers: unknown[]): void {
  for (const loser of losers) {
    if (loser instanceof Step) copy.unawaited.forget(loser);
    else if (loser instanceof Promise) copy.unawaited.excuseAwaited();
  }
}
