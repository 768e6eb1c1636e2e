/** Finds a misspelt key. A schema would drop it, and give the field that was meant its default. */

import { anatomyOf, partAt } from "./anatomy.js";
import type { Fields } from "./json.js";
import { fault, type Path, type Schema, tryValidate } from "./schema.js";

/** Throws a TypeError if an object has an unknown key while it lacks a field that has a default. */
export function checkKeys(schema: Schema<unknown>, value: unknown, path: Path = [], deeply = true): void {
  const anatomy = anatomyOf(schema);
  if (!anatomy || typeof value !== "object" || value === null) return;
  const delegate = anatomy.from ?? anatomy.inner ?? anatomy.options?.find((option) => tryValidate(option, value));
  if (delegate) return checkKeys(delegate, value, path, deeply);
  const [given, { fields }] = [value as Fields, anatomy];
  if (fields && !anatomy.mindsOtherKeys) {
    const unknown = Object.keys(given).filter((key) => !Object.hasOwn(fields, key));
    for (const field of unknown.length > 0 ? Object.keys(fields) : []) {
      if (field in given) continue;
      const [alike, fallback] = [unknown.find((key) => areAlike(key, field)), tryValidate(fields[field]!, undefined)];
      // An optional field has no default, so its absence is an error only if an unknown key looks like its name.
      if (fallback && (alike || fallback.value !== undefined)) throw misspelt(alike ?? unknown[0]!, field, path);
    }
  }
  for (const key of deeply ? Object.keys(given) : []) {
    const part = typeof given[key] === "object" && partAt(anatomy, key);
    if (part) checkKeys(part, given[key], [...path, key]);
  }
}

/** Finds a misspelt key for an opaque schema, by comparing an object with the schema's output for it. */
export function compareKeys(given: Fields, output: Fields, path: Path): void {
  for (const field of Object.keys(output).filter((key) => !(key in given))) {
    const key = Object.keys(given).find((key) => areAlike(key, field));
    const isIgnored = key && typeof given[key] === typeof output[field] && given[key] !== output[field];
    if (isIgnored && typeof given[key] !== "object") throw misspelt(key, field, path);
  }
}

function areAlike(one: string, other: string): boolean {
  const letters = (name: string) => name.toLowerCase().replace(/[-_]/g, "");
  return letters(one) === letters(other);
}

function misspelt(key: string, field: string, path: Path): TypeError {
  return fault(`it has the unknown key "${key}" and lacks "${field}": correct the key, or send both`, path);
}
