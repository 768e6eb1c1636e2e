/** JSON text, read and written so that no integer is rounded. */

import { randomUUID } from "node:crypto";

/** Marks the numbers that pass through JSON's own functions as strings. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const STRING_OR_NUMBER = new RegExp(`${STRING}|-?\\d[\\d.eE+-]*`, "g");
const STRING_OR_PUNCTUATION = new RegExp(`${STRING}|[{}[\\],:]`, "g");

export type Fields = Record<string, unknown>;

/** Parses JSON. An integer past 2^53 becomes a bigint. */
export function parse<T = unknown>(text: string): T {
  const value = JSON.parse(text);
  return hasLarge(value) ? (parseWith(text, isLarge, BigInt) as T) : value;
}

/** Whether parsed JSON has a number that may have been rounded. This costs less than a search of its text. */
function hasLarge(json: unknown): boolean {
  for (const pending = [json]; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (typeof value !== "object" || value === null) continue;
    for (const member of Array.isArray(value) ? value : Object.values(value)) pending.push(member);
  }
  return false;
}

/** Like `parse`, but a decimal that a float would round becomes what `keep` makes of its digits. */
export function parseExactly(text: string, keep: (digits: string) => unknown): unknown {
  const isSpecial = (token: string) => isLarge(token) || significant(token) !== significant(String(Number(token)));
  return parseWith(text, isSpecial, (token) => (isLarge(token) ? BigInt(token) : keep(token)));
}

function isLarge(token: string): boolean {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
}

function significant(number: string): string {
  return number.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");
}

function parseWith(text: string, isSpecial: (token: string) => boolean, make: (token: string) => unknown): unknown {
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) => (token[0] !== '"' && isSpecial(token) ? `"${MARK}${token}"` : token)),
    (_, value) => (typeof value === "string" && value.startsWith(MARK) ? make(value.slice(MARK.length)) : value),
  );
}

/** The text of one member of an object, as it was written. */
export function memberOf(text: string, name: string): string | undefined {
  let [depth, previous, start] = [0, "", -1];
  for (const { 0: token, index } of text.matchAll(STRING_OR_PUNCTUATION)) {
    if (depth === 1 && start >= 0 && (token === "," || token === "}")) return text.slice(start, index).trim();
    if (depth === 1 && token === ":" && previous === `"${name}"`) start = index + 1;
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    previous = token;
  }
  return undefined;
}

/** Returns the JSON of an object with these fields, followed by members that are already JSON text. */
export function withMembers(fields: object, members: Record<string, string | undefined>): string {
  let text = JSON.stringify(fields).slice(0, -1);
  for (const name in members) if (members[name] !== undefined) text += `,"${name}":${members[name]}`;
  return `${text}}`;
}

/**
 * Writes JSON, and refuses values that it would change. With `loosely`, a class's instance is written as
 * `JSON.stringify` would write it.
 */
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

/** Whether a value is an object literal, of this realm or of a test runner's. */
export function isRecord(value: unknown): value is Fields {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return true;
  return prototype !== null && Object.getPrototypeOf(prototype) === null && prototype.constructor?.name === "Object";
}

/** Sets a property. Unlike an assignment, this runs no setter, and treats "__proto__" like any other key. */
export function put(object: object, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
