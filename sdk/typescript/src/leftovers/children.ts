/** Notes the processes and threads that an attempt starts, and the jobs that it sends to any. */

import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import type { Worker } from "node:worker_threads";
import { currentOwner } from "./owner.js";
import { Site } from "./site.js";
import { before } from "./spy.js";

export function trackChildren(): void {
  subscribe("worker_threads", function started(message) {
    const { worker } = message as { worker: Worker };
    const child = new Child(worker, new Site(started), () => worker.threadId !== -1);
    before(worker, "postMessage", () => child.ask());
  });
  subscribe("child_process", function started(message) {
    const { process: spawned } = message as { process: ChildProcess };
    let isOpen = true;
    spawned.once("close", () => (isOpen = false));
    const child = new Child(spawned, new Site(started), () => isOpen && spawned.pid !== undefined);
    // Node adds this method later, and only if there is a channel.
    const set = (value: ChildProcess["send"]) => {
      Object.defineProperty(spawned, "send", { value, writable: true });
      before(spawned, "send", () => child.ask());
    };
    Object.defineProperty(spawned, "send", { set, configurable: true });
  });
}

/** A child process or thread. Its answers may come in any order, so a job counts as done only once none is unanswered. */
class Child {
  #asked = 0;
  #answered = 0;
  /** How many jobs it had been sent when it last had none left. */
  #done = 0;

  constructor(
    child: ChildProcess | Worker,
    site: Site,
    readonly isAlive: () => boolean,
  ) {
    let hasRef = true;
    before(child, "ref", () => (hasRef = true));
    before(child, "unref", () => (hasRef = false));
    // A listener would change when Node delivers the messages.
    before(child, "emit", (event) => {
      if (event === "message" && this.#answered < this.#asked && ++this.#answered === this.#asked)
        this.#done = this.#asked;
    });
    const isPooled = () => this.#answered > 0 && site.isInPackage;
    currentOwner()?.add(child, () => isAlive() && hasRef && !isPooled());
  }

  ask(): void {
    const job = ++this.#asked;
    currentOwner()?.add(this, () => this.isAlive() && this.#done < job);
  }
}
