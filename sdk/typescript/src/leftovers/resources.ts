/** Passes an attempt's ownership on to each of Node's async resources that it makes, and notes those that do work. */

import { AsyncResource, createHook, executionAsyncResource } from "node:async_hooks";
import { currentOwner, type Owned, OWNER, type Owner } from "./owner.js";
import { Site } from "./site.js";

/** A package's timer of fewer milliseconds than this may be a retry. A longer one is taken to be idle cleanup. */
const SHORTEST_HOUSEKEEPING = 3000;

interface Timer extends NodeJS.Timeout {
  readonly _destroyed: boolean;
  readonly _idleTimeout: number;
  readonly _repeat: number | null;
}

/** Installs the async hook that passes ownership on. An AsyncLocalStorage would need a second hook on every promise. */
export function trackResources(): void {
  createHook({
    init(_, type, __, resource) {
      const owner = ((resource as Owned)[OWNER] = currentOwner());
      if (owner && type !== "PROMISE") note(owner, type, resource);
    },
  }).enable();
}

function note(owner: Owner, type: string, resource: object): void {
  if (type === "TickObject") owner.ticks++;
  else if (type === "Timeout") noteTimer(owner, resource as Timer);
  else if (type === "Immediate") owner.add(resource, () => (resource as NodeJS.Immediate).hasRef());
  else if (type === "ZLIB") owner.add(resource, () => Boolean(Reflect.get(resource, "buffer")));
  else if (type === "HTTP2STREAM") owner.add(resource, () => streamOf(resource)?.closed === false);
  else if (resource instanceof AsyncResource) noteTask(owner, type, resource);
  else if (type.endsWith("REQUEST") || (type === "FSREQCALLBACK" && "run" in resource)) noteJob(owner, resource);
}

/** Returns the stream that wraps a handle. Node has no public way to find it. */
function streamOf(handle: object): { closed: boolean } | undefined {
  const key = Object.getOwnPropertySymbols(handle).find((symbol) => symbol.description === "owner_symbol");
  return key && Reflect.get(handle, key);
}

function noteTimer(owner: Owner, timer: Timer): void {
  if (!timer.hasRef()) return;
  const site = new Site(noteTimer);
  const isRepeated = timer._repeat !== null || "_repeat" in executionAsyncResource();
  const mayBeRetry = !isRepeated && timer._idleTimeout < SHORTEST_HOUSEKEEPING;
  owner.add(timer, () => !timer._destroyed && timer.hasRef() && (mayBeRetry || site.isInPromise || !site.isInPackage));
}

/** Tracks a thread pool's job. Node's manual advises a resource for each job, and Piscina and Tinypool make one. */
function noteTask(owner: Owner, type: string, task: AsyncResource): void {
  if (!/Task(Info)?$/.test(type)) return;
  let isRunning = true;
  const { emitDestroy } = task;
  task.emitDestroy = () => ((isRunning = false), emitDestroy.call(task));
  owner.add(task, () => isRunning);
}

/**
 * Tracks a crypto job, or a job in which a recent Node reads or writes a whole file. Only a job that runs in the
 * background is given an `ondone` callback.
 */
function noteJob(owner: Owner, job: object): void {
  const set = (done: (...rest: unknown[]) => void) => {
    let isRunning = true;
    const value = (...rest: unknown[]) => ((isRunning = false), done.apply(job, rest));
    Object.defineProperty(job, "ondone", { value });
    owner.add(job, () => isRunning);
  };
  Object.defineProperty(job, "ondone", { set, configurable: true });
}
