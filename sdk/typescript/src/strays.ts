/** By default Node ends the process for one run's stray error, and every other run's work with it. */

import { inspect } from "node:util";
import { orElse } from "./failure.js";

/** Returns the attempt or the workflow that the running code belongs to. One that has ended has no `fail`. */
type FindOwner = () => { fail?: (error: unknown) => void } | undefined;

export function containErrors(findOwner: FindOwner): void {
  process.on("uncaughtException", (error) => {
    const fail = findOwner()?.fail;
    if (fail) fail(error);
    else report("an error was not caught:", error);
  });
}

/** Makes `process.exit` fail only the attempt or workflow that calls it. Other code can still exit. */
export function containExits(findOwner: FindOwner): void {
  const { exit } = process;
  process.exit = (...rest) => {
    const caller = findOwner();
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
