/** Where a timer, a thread or a process was started. That is all that tells a package's housekeeping from the app's work. */

import type { Callee } from "../caller.js";

/** Enough to get past Node's own functions. */
const DEPTH = 10;

export class Site {
  /** V8 only makes the text when it is read. */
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

  /** Whether it is the body of a `new Promise`, so that something waits for it. */
  get isInPromise(): boolean {
    const lines = this.#lines();
    return lines.slice(0, callerIn(lines) + 2).some((line) => line.includes("new Promise"));
  }

  #lines(): string[] {
    return String(this.stack).split("\n").slice(1);
  }
}

/** The first line, after Node's own, that names a file. */
function callerIn(lines: readonly string[]): number {
  const isNodes = (line: string) => /\bnode:|\(<anonymous>\)/.test(line);
  const first = lines.findIndex(isNodes);
  return lines.findIndex((line, place) => place > first && !isNodes(line));
}
