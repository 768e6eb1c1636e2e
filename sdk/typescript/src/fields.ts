/** An error's own fields and its details, on their way through a journal. Describing an error must never fail. */

import { askForDefault, classWith, lackedBy } from "./values/classes.js";
import { join, split, type Types } from "./values/hints.js";
import { type Fields, parse, put, stringify } from "./values/json.js";

const MAX_DETAILS_BYTES = 2 * 1024 * 1024;
const NOT_FIELDS = ["kind", "details", "message", "stack", "cause"];

export interface PackedFields {
  details?: unknown;
  fields?: Fields;
  /** The types within each field, and within the details. */
  types?: Record<string, Types>;
  /** The fields that were left out, each with the reason. */
  lost?: Record<string, string>;
}

/** Encodes an error's fields and details. `room` is the limit for all the fields together, in bytes. */
export function packFields(error: Error, details: unknown, room: number): PackedFields {
  const packed: PackedFields = { details: null, fields: {} };
  // A missing field is sent as undefined, so the receiver does not mistake it for one that the class has gained.
  const own = [...Object.keys(error), ...lackedBy(error)].filter((name) => !NOT_FIELDS.includes(name));
  for (const name of [...own, "details"]) {
    const isDetails = name === "details";
    try {
      const { json, types } = split(isDetails ? (details ?? null) : Reflect.get(error, name), "value");
      const size = Buffer.byteLength(stringify([name, isDetails || json, types], "value"));
      if (size > room || (isDetails && stringify(json, "value").length > MAX_DETAILS_BYTES)) {
        throw new RangeError("it is too large");
      }
      room -= size;
      put(isDetails ? packed : packed.fields!, name, json);
      if (types !== undefined) put((packed.types ??= {}), name, types);
    } catch (reason) {
      // Details are for other languages too, so any JSON that they have is better than none.
      const json = isDetails ? jsonOf(details) : undefined;
      if (json !== undefined) packed.details = json;
      else put((packed.lost ??= {}), name, String((reason as Error | undefined)?.message).slice(0, 200));
    }
  }
  return packed;
}

function jsonOf(details: unknown): unknown {
  try {
    const text = stringify(details, "value");
    return text.length <= MAX_DETAILS_BYTES ? parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Restores an error's fields. With `isTyped`, a field that did not arrive throws when it is read, since `undefined`
 * would pass for its value.
 */
export function restoreFields(error: Error, { details, fields, types, lost }: PackedFields, isTyped: boolean): void {
  const missing = new Map(Object.entries(lost ?? {}));
  for (const [name, json] of [...Object.entries(fields ?? {}), ["details", details ?? null] as const]) {
    try {
      // The JSON is copied, because a failure that is thrown again is passed on as it came.
      put(error, name, types && Object.hasOwn(types, name) ? join(structuredClone(json), types[name]) : json);
    } catch (reason) {
      missing.set(name, (reason as Error).message);
    }
  }
  for (const [name, reason] of isTyped ? missing : []) markLost(error, name, reason);
}

/** Fills in the fields that the error's class has gained since. Each takes its default, or else throws when read. */
export function completeFields(error: Error): void {
  const defaults = classWith(Object.getPrototypeOf(error))?.defaults?.();
  for (const [name, value] of Object.entries(defaults ?? {})) {
    if (!Object.hasOwn(error, name)) put(error, name, value);
  }
  for (const name of lackedBy(error)) markLost(error, name, askForDefault(error.name, name));
}

function markLost(error: Error, name: string, reason: string): void {
  const get = () => {
    throw new TypeError(`the field "${name}" of this ${error.name} did not arrive: ${reason}`);
  };
  const set = (value: unknown) => put(error, name, value);
  Object.defineProperty(error, name, { get, set, enumerable: false, configurable: true });
}
