/** Values as JSON. Nothing is rounded or changes its type on the way, or else it is refused. */

import { randomUUID } from "node:crypto";

/** A validator that follows Standard Schema, as those of zod, Valibot and ArkType do. */
export interface Schema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Checked<T> | Promise<Checked<T>>;
    readonly types?: { readonly output: T } | undefined;
  };
}

type Checked<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes. */
export interface BlobRef {
  readonly blob: string;
  readonly bytes: number;
}

/** Marks the numbers that pass through JSON's own functions as strings. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An integer past 2^53 becomes a bigint. */
export function parse<T = unknown>(text: string): T {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const isLarge = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return JSON.parse(
    text.replace(TOKEN, (token) => (isLarge(token) ? `"${MARK}${token}"` : token)),
    (_, value) => (typeof value === "string" && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value),
  );
}

/** With `loosely`, an object of a class is written as JSON would have it. */
export function stringify(value: unknown, what: string, loosely = true): string {
  let hasMarks = false;
  function replace(this: Record<string, unknown>, key: string, written: unknown): unknown {
    const original = this[key];
    const refuse = (found: string, remedy: string) => {
      throw new TypeError(`the ${what} has ${found}${key && ` under "${key}"`}, which JSON cannot keep: ${remedy}`);
    };
    if (typeof original === "number" && !Number.isFinite(original)) refuse(String(original), "pass null or a string");
    if (typeof original === "bigint" || (Number.isInteger(original) && !Number.isSafeInteger(original))) {
      hasMarks = true;
      return MARK + (typeof original === "number" ? original.toExponential() : String(original));
    }
    if (typeof original === "function") refuse("a function", "pass plain data");
    if (typeof original === "object" && original !== null && !Array.isArray(original)) {
      const name: string = original.constructor?.name ?? "Object";
      if ("then" in original && typeof original.then === "function") refuse("a promise", "await it");
      if (original instanceof Date && Number.isNaN(original.getTime())) refuse("an invalid Date", "pass a valid one");
      if (written === original && [Map, Set, Error, RegExp].some((it) => original instanceof it))
        refuse(`a ${name}`, "pass plain data");
      if (name !== "Object" && !loosely) {
        refuse(`a ${name}`, "pass plain data, or use a definition, and not its name, whose schema makes it again");
      }
    }
    return written;
  }
  const text = JSON.stringify(value ?? null, replace);
  return hasMarks ? text.replace(MARKED, "$1") : text;
}

/** Throws a TypeError if the value does not fit. */
export function decode<T>(text: string, what: string, schema?: Schema<T>): T {
  if (!schema) return parse(text);
  const checked = schema["~standard"].validate(parse(text));
  if (checked instanceof Promise) throw new TypeError(`the schema of the ${what} is async: use one that is not`);
  if (!checked.issues) return checked.value;
  const place = (issue: Issue) => (issue.path ?? []).map((part) => String(typeof part === "object" ? part.key : part));
  const faults = checked.issues.slice(0, 5).map((issue) => [...place(issue), issue.message].join(": "));
  throw new TypeError(`the ${what} does not have the expected type: ${faults.join("; ")}`);
}

export function milliseconds(duration: number): number {
  if (typeof duration !== "number" || Number.isNaN(duration)) {
    throw new TypeError(`a duration is a number of milliseconds, and not ${String(duration)}`);
  }
  return Math.round(Math.min(Math.max(duration, 0), 1e15));
}
