/** The classes that a program has registered. A stored name can choose among these, and can load nothing else. */

import { isDeepStrictEqual } from "node:util";
import { errorFields, errorFrom } from "./errors.js";
import { type Fields, put } from "./json.js";
import { fieldsInSource } from "./source.js";

/** A class, even one whose constructor is private. */
export interface Class<T> {
  readonly prototype: T;
  readonly name: string;
}

/** How a class that hides its state is stored, and made again. */
export interface Converter<T, Stored> {
  /** Returns the form to store, which other languages see. It can be any value that can be sent. */
  encode(value: T): Stored;
  decode(stored: Stored): T;
  /** Whether what `decode` made is as good as the original. By default they have to be deeply equal. */
  equals?(sent: T, received: T): boolean;
}

export interface ClassOptions<T> {
  /** Returns defaults for the fields that a value lacks because it was stored before the class gained them. */
  defaults?(): Partial<T>;
}

export interface Registered extends Required<Converter<object, unknown>> {
  readonly name: string;
  readonly prototype: object;
  readonly hasConverter: boolean;
  readonly defaults?: () => object;
}

/** Matches a read of a private field, as written and as TypeScript, esbuild and Babel compile it. */
const PRIVATE_FIELD = /\.#[\w$]|__privateGet|classPrivateFieldGet/;

const byName = new Map<string, Registered>();
const byPrototype = new WeakMap<object, Registered>();
const knownFields = new WeakMap<object, string[]>();

/**
 * Lets instances of a class be sent. Call it beside the class, so that every program that imports the class registers
 * it.
 *
 * The name is stored with each instance, so keep it when you rename the class. An instance arrives with its own fields,
 * and its constructor does not run again. A class with private state needs a converter. For an error's class, the name
 * is its `kind`.
 */
export function registerClass<T extends object, Stored>(
  name: string,
  type: Class<T>,
  how: Converter<T, Stored> | ClassOptions<T> = {},
): void {
  if (typeof name !== "string" || name === "" || typeof type !== "function") {
    throw new TypeError("registerClass takes a name, then a class, and then any converter");
  }
  const { prototype } = type as Class<T>;
  const [rival, earlier] = [byName.get(name)?.prototype, byPrototype.get(prototype)?.name];
  // A development server that reloads a module defines its classes again, from the same source.
  if ((rival && sourceOf(rival) !== sourceOf(prototype)) || (earlier ?? name) !== name) {
    throw new TypeError(`the class "${name}" is registered twice: give each class one name of its own`);
  }
  const converter = ("encode" in how ? how : byFields(name, prototype, how)) as Converter<object, unknown>;
  const registered: Registered = {
    name,
    prototype,
    hasConverter: "encode" in how,
    defaults: "encode" in how ? undefined : how.defaults?.bind(how),
    encode: (value) => converter.encode(value),
    decode: (stored) => converter.decode(stored),
    equals: (sent, received) => (converter.equals ?? isDeepStrictEqual)(sent, received),
  };
  byName.set(name, registered);
  byPrototype.set(prototype, registered);
}

export function classNamed(name: string): Registered | undefined {
  return byName.get(name);
}

export function classWith(prototype: object): Registered | undefined {
  return byPrototype.get(prototype);
}

/** A prototype and those that it inherits from, except Object's. */
export function* ancestry(prototype: object | null): Generator<object> {
  for (let it = prototype; it && Object.getPrototypeOf(it); it = Object.getPrototypeOf(it)) yield it;
}

/** The fields that the constructor of a value's class gives every instance, and that this value does not have. */
export function lackedBy(value: object): string[] {
  const prototype = Object.getPrototypeOf(value);
  if (!knownFields.has(prototype)) {
    const fields = [...ancestry(prototype)].flatMap((it) => fieldsInSource(sourceOf(it)));
    knownFields.set(prototype, [...new Set(fields.filter((field) => !field.startsWith("#")))]);
  }
  return knownFields.get(prototype)!.filter((field) => !(field in value));
}

export function askForDefault(name: string, field: string): string {
  return `give older values one, as in registerClass("${name}", …, { defaults: () => ({ ${field}: … }) })`;
}

function byFields<T>(name: string, prototype: object, { defaults }: ClassOptions<T>): Converter<object, Fields> {
  const needsConverter = (reason: string) =>
    new TypeError(`the class "${name}" ${reason}: give registerClass a converter, as { encode, decode }`);
  const checkVisible = (prototypes: object[]) => {
    const native = prototypes.find(isNative);
    if (native) throw needsConverter(`keeps its state in a ${native.constructor.name}`);
    if (prototypes.some((it) => PRIVATE_FIELD.test(sourceOf(it)))) throw needsConverter("has private fields");
  };
  // An error may be registered only for the sake of its name, so it is checked only when it is sent as a value.
  if (prototype instanceof Error) {
    return {
      encode(error) {
        checkVisible([...ancestry(prototype)].filter((it) => !isNative(it)));
        return errorFields(error as Error);
      },
      decode: (fields) => errorFrom(prototype, { ...defaults?.(), ...fields }),
    };
  }
  checkVisible([...ancestry(prototype)]);
  return {
    encode(value) {
      const fields = { ...value } as Fields;
      const hidden = Reflect.ownKeys(value).find((key) => typeof key === "symbol" || !Object.hasOwn(fields, key));
      if (hidden !== undefined) throw needsConverter(`has the hidden field ${String(hidden)}`);
      return fields;
    },
    decode(fields) {
      const value = Object.create(prototype);
      for (const [key, field] of Object.entries({ ...defaults?.(), ...fields })) put(value, key, field);
      return value;
    },
  };
}

function sourceOf(prototype: object): string {
  return Function.prototype.toString.call(prototype.constructor);
}

function isNative(prototype: object): boolean {
  return sourceOf(prototype).includes("[native code]");
}
