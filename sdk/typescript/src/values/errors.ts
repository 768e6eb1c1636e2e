/** An error that is part of a value, as in `{ ok: false, error }`. Its stack is left out, since a replay has another. */

import { type Fields, put } from "./json.js";

/** An error's own properties that are not enumerable. */
const UNLISTED = ["message", "cause"];

export function errorFields(error: Error): Fields {
  const unlisted = UNLISTED.filter((key) => Object.hasOwn(error, key)).map((key) => [key, Reflect.get(error, key)]);
  return { ...Object.fromEntries(unlisted), ...error };
}

export function errorFrom(prototype: object, fields: Fields): Error {
  const error: Error = Object.setPrototypeOf(new Error(), prototype);
  for (const [key, value] of Object.entries(fields)) {
    put(error, key, value);
    if (UNLISTED.includes(key)) Object.defineProperty(error, key, { enumerable: false });
  }
  error.stack = String(error);
  return error;
}
