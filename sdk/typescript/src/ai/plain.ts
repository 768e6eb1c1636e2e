/** Keeps the AI SDK's values cheap to encode. */

import { type Fields, isRecord, put } from "../values/json.js";

/** Copies a value without its undefined fields. Each would need a hint, and a prompt has some in every message. */
export function defined<T>(value: T): T {
  if (Array.isArray(value)) return value.map(defined) as T;
  if (!isRecord(value)) return value;
  const copy: Fields = {};
  for (const key in value) {
    if (key === "__proto__") put(copy, key, defined(value[key]));
    else if (value[key] !== undefined) copy[key] = defined(value[key]);
  }
  return copy as T;
}
