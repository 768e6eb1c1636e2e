/** Finds where a function was called from. */

export type Callee = (...rest: never[]) => unknown;

/** A stack of one frame, which costs a few microseconds. */
export interface Caller {
  readonly stack: string;
}

export function callerOf(callee: Callee): Caller {
  const limit = Error.stackTraceLimit;
  const caller = {} as Caller;
  Error.stackTraceLimit = 1;
  Error.captureStackTrace(caller, callee);
  Error.stackTraceLimit = limit;
  return caller;
}

/** Turns a line of a stack into text such as " at /shop/app.mjs:12:5". It is empty if the line names no file. */
export function placeIn(line: string | undefined): string {
  const place = line?.match(/\(?(?:file:\/\/)?(\/[^)]+)\)?$/)?.[1];
  return place ? ` at ${place}` : "";
}
