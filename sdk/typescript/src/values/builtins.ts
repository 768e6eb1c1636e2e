/** The language's own types that JSON lacks, each with the form in which it is stored. */

import { errorFields, errorFrom } from "./errors.js";
import type { Fields } from "./json.js";

export interface Builtin<T = never> {
  encode(value: T): unknown;
  decode(stored: never): unknown;
  /** Whether stored JSON has the right shape. */
  fits(stored: unknown): boolean;
}

const TYPED_ARRAYS = [
  ...[Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];

const isText = (stored: unknown) => typeof stored === "string";
const isObject = (stored: unknown) => typeof stored === "object" && stored !== null;
const base64 = (view: ArrayBufferView) => Buffer.from(view.buffer, view.byteOffset, view.byteLength).toString("base64");
/** Decodes base64 into a copy, since a small Buffer shares its memory with others. */
const bytes = (stored: string) => new Uint8Array(Buffer.from(stored, "base64"));

/** Whether a key keeps its order in an object. Index-like keys move first, so a Map with any is stored as pairs. */
const keepsItsPlace = (key: unknown) => typeof key === "string" && !/^\d+$/.test(key);

/** The built-in types. Objects are found by the name of their class, and other values by what `typeof` says. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["undefined", { encode: () => null, decode: () => undefined, fits: (stored) => (stored ?? null) === null }],
  [
    "number",
    {
      encode: (number: number) => (number === 0 ? 0 : String(number)),
      decode: (stored: string | 0) => (stored === 0 ? -0 : Number(stored)),
      fits: (stored) => [0, "NaN", "Infinity", "-Infinity"].includes(stored as string),
    },
  ],
  ["bigint", { encode: (it) => it, decode: BigInt, fits: (it) => typeof it === "bigint" || Number.isInteger(it) }],
  [
    "Date",
    {
      encode: (date: Date) => date.toISOString(),
      decode: (stored: string) => new Date(stored),
      fits: (stored) => isText(stored) && !Number.isNaN(Date.parse(stored)),
    },
  ],
  [
    "Map",
    {
      encode: (map: Map<unknown, unknown>) =>
        [...map.keys()].every(keepsItsPlace) ? Object.fromEntries(map) : [...map],
      decode: (stored: Fields | [unknown, unknown][]) =>
        new Map(Array.isArray(stored) ? stored : Object.entries(stored)),
      fits: isObject,
    },
  ],
  ["Set", { encode: (set: Set<unknown>) => [...set], decode: (stored: []) => new Set(stored), fits: Array.isArray }],
  [
    "dictionary",
    {
      encode: (fields: Fields) => ({ ...fields }),
      decode: (stored: Fields) => Object.setPrototypeOf(stored, null),
      fits: isObject,
    },
  ],
  [
    "RegExp",
    {
      encode: String,
      decode: (stored: string) => {
        const end = stored.lastIndexOf("/");
        return new RegExp(stored.slice(1, end), stored.slice(end + 1));
      },
      fits: isText,
    },
  ],
  ["URL", { encode: String, decode: (stored: string) => new URL(stored), fits: isText }],
  ["Buffer", { encode: base64, decode: (stored: string) => Buffer.from(stored, "base64"), fits: isText }],
  ["Uint8Array", { encode: base64, decode: bytes, fits: isText }],
  [
    "ArrayBuffer",
    {
      encode: (buffer: ArrayBuffer) => base64(new Uint8Array(buffer)),
      decode: (stored: string) => bytes(stored).buffer,
      fits: isText,
    },
  ],
  ...[Error, RangeError, SyntaxError, TypeError].map(({ name, prototype }): [string, Builtin] => [
    name,
    { encode: errorFields, decode: (stored) => errorFrom(prototype, stored), fits: isObject },
  ]),
  ...TYPED_ARRAYS.map((type): [string, Builtin] => [
    type.name,
    { encode: (array: Iterable<unknown>) => [...array], decode: (stored) => new type(stored), fits: Array.isArray },
  ]),
]);

/** The name under which `BUILTINS` has an object's own class, if it does. A subclass does not match. */
export function builtinName(value: object): string | undefined {
  const type = Object.getPrototypeOf(value)?.constructor;
  if (Object.getPrototypeOf(value) === null) return "dictionary";
  if (!BUILTINS.has(type?.name)) return undefined;
  // A test runner's realm has native classes of its own.
  const isGenuine = type === (globalThis as Fields)[type.name] || String(type).includes("[native code]");
  return isGenuine ? type.name : undefined;
}
