/** A value that an attempt cannot convert. Another attempt would repeat the activity's effect, and fare no better. */

import { Failure } from "./failure.js";
import { nameKind } from "./kinds.js";

/** The code disagrees with its own types. That stalls the run, since a failure would have a saga undo. */
export class Misfit extends Failure {
  constructor(error: unknown) {
    const reason = error instanceof Error ? error.message : String(error);
    super(`${reason}: mend the code, and run durable retry`, { kind: "payload" });
  }
}

nameKind(Misfit, "Misfit");

/** A value that is too large fails its step, and any other error is a misfit. */
export function fitting<T>(convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    throw error instanceof Failure && error.kind === "payload" ? error : new Misfit(error);
  }
}
