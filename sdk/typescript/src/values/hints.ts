/** Splits a value into plain JSON and the types that JSON cannot say, and joins the two again. */

import { inspect, isDeepStrictEqual } from "node:util";
import { builtinName, BUILTINS } from "./builtins.js";
import { askForDefault, classNamed, classWith, lackedBy, type Registered } from "./classes.js";
import { type Fields, isRecord, put } from "./json.js";

/**
 * A tree beside the JSON, with branches only where there is something to say. A node is a type's name, or that and the
 * types within its stored form, or the types of an array's or an object's members by their keys.
 */
export type Types = string | [name: string, within: Types] | { [key: string]: Types };

export interface Split {
  readonly json: unknown;
  readonly types?: Types;
}

/** The prefix of a registered class's name, which keeps it from being mistaken for a built-in type's. */
const REGISTERED = "@";
/** The type that marks an item that an array lacks, or a field that an instance lacks although its class has it. */
const HOLE = "hole";
const MAX_DEPTH = 500;

/** Whether `JSON.stringify` keeps all of a value. Most values are plain, and need nothing else of this module. */
export function isPlain(value: unknown, depth = 0): boolean {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return true;
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER && !Object.is(value, -0);
  if (typeof value !== "object" || depth > MAX_DEPTH) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== Array.prototype) return false;
  const members = Object.values(value);
  if (Array.isArray(value) && (members.length !== value.length || value.includes(undefined))) return false;
  return members.every((member) => isPlain(member, depth + 1));
}

/** Splits a value into JSON and types. Throws a TypeError if some part of it could not be rebuilt. */
export function split(value: unknown, what: string): Split {
  return new Splitter(what).split(value);
}

class Splitter {
  readonly #path: string[] = [];
  readonly #enclosing = new Set<object>();

  constructor(readonly what: string) {}

  split(value: unknown): Split {
    if (typeof value === "string" || typeof value === "boolean" || value === null) return { json: value };
    if (Number.isFinite(value) && !Object.is(value, -0)) return { json: value };
    if (typeof value === "bigint") return { json: value, types: "bigint" };
    if (typeof value === "function" || typeof value === "symbol") this.#refuse(`a ${typeof value}`, "pass data");
    if (typeof value !== "object") return this.#builtin(typeof value, value);
    if (this.#enclosing.has(value)) this.#refuse("a cycle", "pass an id in place of the reference");
    if (this.#enclosing.size > MAX_DEPTH) this.#refuse(`over ${MAX_DEPTH} levels`, "flatten it");
    this.#enclosing.add(value);
    const parts = this.#object(value);
    this.#enclosing.delete(value);
    return parts;
  }

  #object(value: object): Split {
    const registered = classWith(Object.getPrototypeOf(value));
    if (registered) return this.#instance(registered, value);
    if (typeof (value as Fields).then === "function") this.#refuse("a promise", "await it");
    if (isRecord(value)) return this.#record(value);
    if (isList(value)) return this.#list(value);
    const [name, type] = [builtinName(value), value.constructor?.name || "Anonymous"];
    if (!name)
      this.#refuse(
        `an instance of ${type}`,
        `pass only the fields that you need, or call registerClass("${type}", ${type})`,
      );
    if (name === "Date" && Number.isNaN(Number(value))) this.#refuse("an invalid Date", "pass a valid one");
    return this.#builtin(name, value);
  }

  #builtin(name: string, value: unknown): Split {
    const stored = BUILTINS.get(name)!.encode(value as never);
    return named(name, name === "Set" ? this.#list(stored as unknown[], inOrder) : this.split(stored));
  }

  /** Splits an instance. A converter's output is decoded again here, so that the sender learns of any loss. */
  #instance(type: Registered, value: object): Split {
    const parts = this.split(type.encode(value));
    if (type.hasConverter) {
      const received = type.decode(join(structuredClone(parts.json), parts.types));
      const isSame =
        Object.getPrototypeOf(received ?? 0) === type.prototype &&
        type.equals(value, received) &&
        isDeepStrictEqual(this.split(type.encode(received)), parts);
      if (!isSame) this.#refuse(`a ${type.name} that its converter changes`, "have decode undo what encode does");
      return named(REGISTERED + type.name, parts);
    }
    const holes = lackedBy(value).map((field) => [field, HOLE]);
    const types = holes.length > 0 ? { ...(parts.types as object), ...Object.fromEntries(holes) } : parts.types;
    return named(REGISTERED + type.name, { ...parts, types });
  }

  #record(fields: Fields): Split {
    const members = Object.entries(fields).map(([key, field]) => [key, this.#member(key, field)] as const);
    const defined = members.filter(([, { types }]) => types !== "undefined");
    return { json: Object.fromEntries(defined.map(([key, { json }]) => [key, json])), types: branches(members) };
  }

  #list(items: unknown[], order?: (one: Split, other: Split) => number): Split {
    const extra = items.constructor.name === "Array" && Object.keys(items).find((key) => !/^\d+$/.test(key));
    if (extra) this.#refuse(`an array with the property "${extra}"`, "copy its items, as [...array]");
    const members = Array.from(items, (item, place) =>
      place in items ? this.#member(String(place), item) : { json: null, types: HOLE },
    );
    if (order) members.sort(order);
    return { json: members.map(({ json }) => json), types: branches(Object.entries(members)) };
  }

  #member(key: string, value: unknown): Split {
    if (isPlain(value, this.#enclosing.size)) return { json: value };
    this.#path.push(key);
    const parts = this.split(value);
    this.#path.pop();
    return parts;
  }

  #refuse(found: string, remedy: string): never {
    const place = this.#path.length > 0 ? ` under "${this.#path.slice(0, 20).join(".")}"` : "";
    throw new TypeError(`the ${this.what} has ${found}${place}, which JSON cannot keep: ${remedy}`);
  }
}

/** Whether a value can be sent as an array. A subclass can if its species is Array, as with postgres.js's rows. */
function isList(value: object): value is unknown[] {
  return (
    Array.isArray(value) && (value.constructor as ArrayConstructor | undefined)?.[Symbol.species]?.name === "Array"
  );
}

function named(name: string, { json, types }: Split): Split {
  return { json, types: types === undefined ? name : [name, types] };
}

function branches(members: (readonly [string, Split])[]): Types | undefined {
  const typed = members.flatMap(([key, { types }]) => (types === undefined ? [] : [[key, types] as const]));
  return typed.length > 0 ? Object.fromEntries(typed) : undefined;
}

/** Orders a set's members, since equal sets have to be stored alike in whatever order they were filled. */
function inOrder(one: Split, other: Split): number {
  const [a, b] = [rank(one), rank(other)];
  return a[0] - b[0] || Number(a[1] > b[1]) - Number(a[1] < b[1]);
}

function rank(parts: Split): [group: number, key: string | number] {
  if (parts.types === undefined && typeof parts.json === "number") return [0, parts.json];
  if (parts.types === undefined && typeof parts.json === "string") return [1, parts.json];
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };
  return [2, inspect([parts.json, parts.types], { ...whole, sorted: true })];
}

/**
 * Rebuilds the value, changing the JSON in place. Throws a TypeError if the types do not fit the JSON. With `isStrict`,
 * it also throws if a class has gained a field that has no default.
 */
export function join(json: unknown, types: Types | undefined, isStrict = true): unknown {
  if (types === undefined) return json;
  if (typeof types === "string" || Array.isArray(types)) {
    const [name, within] = typeof types === "string" ? [types] : types;
    const value = make(name, join(json, within, isStrict));
    if (isStrict && name.startsWith(REGISTERED)) checkFields(value as object, within);
    return value;
  }
  if (typeof json !== "object" || json === null) throw new TypeError("its hints describe members, and it has none");
  for (const [key, within] of Object.entries(types)) {
    const isThere = Object.hasOwn(json, key);
    if (!isThere && Array.isArray(json)) throw new TypeError(`its hints describe the item ${key}, which it lacks`);
    if (within === HOLE) Reflect.deleteProperty(json, key);
    else put(json, key, join(isThere ? (json as Fields)[key] : undefined, within, isStrict));
  }
  return json;
}

function checkFields(value: object, within: Types | undefined): void {
  const type = classWith(Object.getPrototypeOf(value ?? 0));
  if (!type || type.hasConverter) return;
  const gained = lackedBy(value).find((field) => (within as Fields | undefined)?.[field] !== HOLE);
  if (gained === undefined) return;
  throw new TypeError(`a stored ${type.name} lacks the field "${gained}": ${askForDefault(type.name, gained)}`);
}

function make(name: string, stored: unknown): unknown {
  if (name.startsWith(REGISTERED)) {
    const type = classNamed(name.slice(REGISTERED.length));
    if (!type) throw new TypeError(`it has a "${name.slice(REGISTERED.length)}": register that class in this program`);
    if (type.hasConverter || isRecord(stored)) return type.decode(stored);
  }
  const builtin = BUILTINS.get(name);
  if (!builtin?.fits(stored)) throw new TypeError(`its hints name the type ${name} for JSON that is not one`);
  return builtin.decode(stored as never);
}
