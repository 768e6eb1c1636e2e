/** Errors for values that an attempt cannot convert. A retry would repeat the activity's effect, and fail again. */

import { Failure } from "./failure.js";
import { nameKind } from "./kinds.js";
import { isTooLarge, pack, type Slot } from "./values/codec.js";

/** A value does not match its declared type. This stalls the run, since a failure would make a saga undo its steps. */
export class Misfit extends Failure {
  constructor(error: unknown) {
    const reason = error instanceof Error ? error.message : String(error);
    super(`${reason}: mend the code, and run durable retry`, { kind: "payload" });
  }
}

nameKind(Misfit, "Misfit");

/** Runs a conversion. A value that is too large fails its step, and any other error becomes a `Misfit`. */
export function fitting<T>(convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    throw isTooLarge(error) ? error : new Misfit(error);
  }
}

/** Encodes an activity's result. Its work is done by now, so even a result that is too large only stalls the run. */
export function packResult(result: unknown, slot: Slot): string {
  try {
    return pack(result, slot);
  } catch (error) {
    throw new Misfit(error);
  }
}
