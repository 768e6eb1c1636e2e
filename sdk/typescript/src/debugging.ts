/** Lets a debugger stop an interpreter under `durable dev`, which then drops its time limits. */

import inspector from "node:inspector";
import type { Channel, Frame } from "./channel.js";

export class Debugging {
  #mayAnnounce: boolean;

  constructor(
    readonly channel: Channel,
    welcome: Frame,
  ) {
    this.#mayAnnounce = welcome.debuggers === true;
  }

  /** Whether a debugger may attach, and the engine does not know that yet. */
  get isPending(): boolean {
    return this.#mayAnnounce && inspector.url() !== undefined;
  }

  /** Tells the engine, once. Call it before the app's code runs, since a stopped process can send nothing. */
  announce(): void {
    if (!this.isPending) return;
    this.#mayAnnounce = false;
    this.channel.put({ type: "debugging" });
    this.channel.flush();
  }
}

/** Disconnects any debugger, which Node would otherwise wait for as it exits. */
export function detachDebugger(): void {
  if (inspector.url() !== undefined) inspector.close();
}
