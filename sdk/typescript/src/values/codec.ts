/**
 * Encodes values as the engine stores them: JSON, and then perhaps a separator and hints. What the receiver gets equals
 * what the sender had, or the sender gets an error.
 */

import { isDeepStrictEqual } from "node:util";
import { Failure } from "../failure.js";
import { conform, isUnparsed } from "./conform.js";
import { isPlain, join, split, type Types } from "./hints.js";
import { parse, stringify } from "./json.js";
import { admit, admitText } from "./outside.js";
import { type Schema, Tuple, validate } from "./schema.js";

/** The first format whose runs have hints. An earlier run's values are written and read as they always were. */
export const HINTED = 3;

const SEPARATOR = "\x1e";
const LANGUAGE = "typescript";
const MIB = 1024 * 1024;
const [MAX_MIB, MAX_ROW_MIB] = [32, 4];

/** A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes. */
export interface BlobRef {
  readonly blob: string;
  readonly bytes: number;
}

/** One place that a value passes through, such as an activity's input. */
export interface Slot<T = unknown> {
  /** The name of this place in error messages. */
  readonly what: string;
  readonly schema?: Schema<T>;
  /** The format of the run that the value belongs to. */
  readonly format: number;
}

interface Hints {
  readonly by: string;
  /**
   * With `unparsed`, the value has not been through its schema yet, as when its sender had only a definition's name.
   */
  readonly types?: { readonly of?: Types; readonly unparsed?: true; readonly arguments?: Count };
}

/** Whether an array is one argument, or the list of several. */
type Count = "one" | "several";

/** Opens the object that holds several arguments in a run that has no hints, where a bare array is one argument. */
const SEVERAL = '{"durable.arguments":';

/** Adds to an encoded array what it stands for. */
export function withCount(text: string, count: Count, format: number): string {
  if (format < HINTED) return count === "one" ? text : `${SEVERAL}${text}}`;
  const [json, hints] = separate(text);
  const types = hints === undefined ? { unparsed: true } : (JSON.parse(hints) as Hints).types;
  return joined(json, JSON.stringify({ by: LANGUAGE, types: { ...types, arguments: count } }));
}

/** Returns what an encoded input stands for, if that is known, and the text to decode. */
export function countIn(text: string, format: number): [count: Count | undefined, text: string] {
  if (text.startsWith(SEVERAL) && text.endsWith("]}")) return ["several", text.slice(SEVERAL.length, -1)];
  const hintsText = text.trimStart().startsWith("[") ? separate(text)[1] : undefined;
  if (hintsText === undefined) return [format < HINTED ? "one" : undefined, text];
  const hints = JSON.parse(hintsText) as Hints;
  return [hints.by === LANGUAGE ? hints.types?.arguments : undefined, text];
}

/** Encodes a value. Throws a TypeError if the value would not arrive as it is, and a Failure if it is too large. */
export function pack(value: unknown, slot: Slot): string {
  return limited(slot.format < HINTED ? packBare(value, slot) : packHinted(value, slot), slot.what);
}

/** Checks an encoded value that is kept in a row or beside a message, where the limit is lower. */
export function rowSized(text: string, what: string, remedy = "keep less in it, such as a blob's reference"): string {
  return limited(text, what, MAX_ROW_MIB, remedy);
}

/** Encodes plain JSON, for progress and a stream's items, which browsers read. A Date becomes its text. */
export function packJson(value: unknown, what: string): string {
  return limited(stringify(value, what), what);
}

/** Decodes a value. Throws a TypeError if the value does not fit. */
export function unpack<T>(text: string, { what, schema, format }: Slot<T>): T {
  return explaining(what, () => {
    if (!schema && !text.includes(SEPARATOR)) return parse<T>(text);
    const [json, hintsText] = separate(text);
    const hints = hintsText === undefined ? undefined : (JSON.parse(hintsText) as Hints);
    if (hints?.by !== LANGUAGE) {
      if (!schema) return parse<T>(json);
      return format < HINTED ? validate(schema, parse(json)) : admitText(schema, json);
    }
    const value = join(parse(json), hints.types?.of, format >= HINTED);
    if (!schema) return value as T;
    if (!hints.types?.unparsed) return conform(schema, value, "receiver") as T;
    try {
      return admit(schema, value);
    } catch {
      // A schema that was written for JSON takes the text of a date, and not a Date.
      return admitText(schema, json);
    }
  });
}

/** Decodes a value from outside. */
export function accept<T>(text: string, slot: Slot<T>): T {
  return accepting(() => unpack(text, slot));
}

/** Reads something from outside. What does not fit is no bug in the app, so this throws a `Failure`. */
export function accepting<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Failure((error as Error).message, { kind: "payload" });
  }
}

export function separate(text: string): [json: string, hints?: string] {
  const place = text.indexOf(SEPARATOR);
  return place < 0 ? [text] : [text.slice(0, place), text.slice(place + 1)];
}

export function joined(json: string, hints: string | undefined): string {
  return hints === undefined ? json : json + SEPARATOR + hints;
}

/** Adds the JSON that an earlier format has for a start's input, so that the engine can tell a repeat of such a start. */
export function withFormerJson(text: string, value: unknown, slot: Slot): string {
  if (!slot.schema || isPlain(value)) return text;
  const [json, hints] = separate(text);
  if (hints === undefined) return text;
  try {
    const former = stringify(value, slot.what);
    return former === json ? text : joined(json, `${hints.slice(0, -1)},"was":${former}}`);
  } catch {
    return text;
  }
}

function packHinted(given: unknown, slot: Slot): string {
  const { what, schema } = slot;
  if (!schema) return write(given, what, "unparsed");
  const isTuple = schema instanceof Tuple;
  // Each argument is judged by itself, or one that was left out would have the others transformed again.
  const parsed = (part: Schema<unknown>, item: unknown) => (isUnparsed(part, item) ? admit(part, item) : item);
  const value = isTuple
    ? explaining(what, () => schema.items.map((part, at) => parsed(part, (given as unknown[])[at])))
    : given;
  if (!isTuple && isUnparsed(schema, value)) {
    const text = write(value, what, "unparsed");
    unpack(text, slot);
    return text;
  }
  const conformed = () => explaining(what, () => conform(schema, value, "sender"));
  return firstThatWorks(
    () => {
      conformed();
      return write(value, what, "parsed");
    },
    // The schema may make plain data of what cannot be sent, as it does of an ORM's entity.
    () => write(conformed(), what, "parsed"),
    () => remadeBySchema(value, slot),
  );
}

/** Returns the first result that does not throw. If all throw, the first error says best what is wrong. */
function firstThatWorks(...ways: (() => string)[]): string {
  const errors = [];
  for (const way of ways) {
    try {
      return way();
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

/** Encodes a value as plain JSON, if its schema rebuilds an equal value from that JSON. */
function remadeBySchema(value: unknown, slot: Slot): string {
  const text = stringify(value, slot.what);
  const received = unpack(text, slot);
  if (isDeepStrictEqual(received ?? null, value ?? null) && stringify(received, slot.what) === text) return text;
  throw new TypeError("the schema makes another value");
}

function write(value: unknown, what: string, state: "parsed" | "unparsed"): string {
  const parts = isPlain(value) ? undefined : split(value, what);
  const json = parts ? stringify(parts.json, what) : JSON.stringify(value);
  if (parts?.types === undefined) return state === "parsed" ? joined(json, `{"by":"${LANGUAGE}"}`) : json;
  const hints: Hints = { by: LANGUAGE, types: { of: parts.types, ...(state === "unparsed" && { unparsed: true }) } };
  return joined(json, JSON.stringify(hints));
}

function packBare(value: unknown, slot: Slot): string {
  const text = stringify(value, slot.what, slot.schema !== undefined);
  if (slot.schema) unpack(text, slot);
  return text;
}

function limited(text: string, what: string, mib = MAX_MIB, remedy = "store it as a blob, and pass the reference") {
  const fits = (part = "") => Buffer.byteLength(part) <= mib * MIB;
  // No UTF-16 code unit takes more than three bytes in UTF-8.
  if (text.length * 3 <= mib * MIB || separate(text).every(fits)) return text;
  throw new Failure(`the ${what} is over the limit of ${mib} MiB: ${remedy}`, { kind: "payload" });
}

/** Whether `pack` threw this for a value that is too large. */
export function isTooLarge(error: unknown): error is Failure {
  return error instanceof Failure && error.kind === "payload";
}

function explaining<T>(what: string, convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    throw new TypeError(`the ${what} does not have the expected type: ${reason}`);
  }
}
