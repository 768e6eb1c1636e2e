/**
 * Records where a timer, a thread or a process was started. Nothing else tells a package's housekeeping from the app's
 * work.
 */

import type { Callee } from "../caller.js";

/** How many stack frames to capture, which is enough to get past Node's own functions. */
const DEPTH = 10;

export class Site {
  /** The captured stack. V8 formats it only when it is read. */
  declare readonly stack: string;

  constructor(callee: Callee) {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = DEPTH;
    Error.captureStackTrace(this, callee);
    Error.stackTraceLimit = limit;
  }

  get isInPackage(): boolean {
    const lines = this.#lines();
    return lines[callerIn(lines)]?.includes("/node_modules/") ?? false;
  }

  /** Whether the site is in the body of a `new Promise`, so that something waits for it. */
  get isInPromise(): boolean {
    const lines = this.#lines();
    return lines.slice(0, callerIn(lines) + 2).some((line) => line.includes("new Promise"));
  }

  #lines(): string[] {
    return String(this.stack).split("\n").slice(1);
  }
}

/** Returns the index of the first line, after Node's own, that names a file. */
function callerIn(lines: readonly string[]): number {
  const isNodes = (line: string) => /\bnode:|\(<anonymous>\)/.test(line);
  const first = lines.findIndex(isNodes);
  return lines.findIndex((line, place) => place > first && !isNodes(line));
}
