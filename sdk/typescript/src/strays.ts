/** By default Node ends the process for one run's stray error, and every other run's work with it. */

import { inspect } from "node:util";
import { orElse } from "./failure.js";

/** Gives the attempt or the workflow that the running code belongs to. One that has ended has no `fail`. */
type Culprit = () => { fail?: (error: unknown) => void } | undefined;

export function containErrors(culprit: Culprit): void {
  process.on("uncaughtException", (error) => {
    const fail = culprit()?.fail;
    if (fail) fail(error);
    else report("an error was not caught:", error);
  });
}

/** Has `process.exit` end only its caller, unless that is the program itself. */
export function containExits(culprit: Culprit): void {
  const { exit } = process;
  process.exit = (...rest) => {
    const caller = culprit();
    if (!caller) return exit(...rest);
    const error = new Error(`process.exit(${rest[0] ?? ""}) was called, which would end other runs too: throw instead`);
    caller.fail?.(error);
    throw error;
  };
}

export function report(what: string, error: unknown): void {
  console.error(
    what,
    orElse(() => inspect(error), "it cannot be read"),
  );
}
