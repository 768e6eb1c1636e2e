/** Failures, and how an error keeps its class, fields, cause and stack on its way through a journal. */

import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { decode, parse, type Schema, stringify } from "./values.js";

const MAX_VALUE_BYTES = 4 * 1024 * 1024;
const TEXT = 8000;
const FIELD = 2000;
const CAUSES = 3;
const OWN_FOLDER = fileURLToPath(new URL(".", import.meta.url));

export type ErrorClass = abstract new (...rest: never[]) => Error;

/** A failure, as the engine has it. */
export interface Described {
  kind: string;
  message: string;
  details?: unknown;
  retryable?: boolean;
  origin?: { classes?: string[]; fields?: object; stack?: string; cause?: Described | null };
}

/** What each error from the engine was made of. */
const received = new WeakMap<object, Described>();
const classes = new Map<string, ErrorClass>();

/**
 * Why a step or a run did not produce a result.
 *
 * Thrown in an activity, it ends that with no further attempt. Thrown in a workflow, it fails the run, and sagas undo.
 * Extend it for your own failures: a subclass's `kind` is its name. Whatever a step throws is an instance of it.
 */
export class Failure extends Error {
  readonly kind: string;
  /** Any JSON, for callers in other languages. */
  readonly details: unknown;

  constructor(message = "", options: { kind?: string; details?: unknown; cause?: unknown } = {}) {
    super(message, options);
    this.name = new.target.name;
    this.kind = options.kind ?? (new.target === Failure ? "error" : this.name);
    this.details = options.details ?? null;
  }

  /** One that has come from another process is known by the names of its classes. */
  static [Symbol.hasInstance](value: unknown): boolean {
    const described = received.get(value as object);
    if (described && (this === Failure || described.origin?.classes?.includes(this.name))) return true;
    return Function.prototype[Symbol.hasInstance].call(this, value);
  }
}

/** Spends this attempt, and has the next one wait for so many milliseconds instead of the usual backoff. */
export class RetryAfter extends Failure {
  constructor(
    readonly delay: number,
    message = "it asked to be tried again later",
  ) {
    super(message, { kind: "error" });
  }
}

/** The run was asked to stop or passed its deadline, or this branch or attempt is no longer wanted. */
export class Cancelled extends Failure {
  constructor(message = "it is no longer wanted") {
    super(message, { kind: "cancelled" });
  }
}

/** `cx.timeout` gave up waiting. */
export class TimedOut extends Failure {
  constructor(message: string) {
    super(message, { kind: "timeout" });
  }
}

/** A request was refused, could not be made, or was not answered in time. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    /** One of the HTTP API's, such as `run_ended`, or `timeout`. */
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function register(errorClass: ErrorClass): void {
  classes.set(errorClass.name, errorClass);
}

[RangeError, SyntaxError, TypeError].forEach(register);

/** Throws a TypeError if the value cannot be JSON, or does not fit. */
export function pack<T>(value: T, what: string, schema?: Schema<T> | "loosely"): string {
  const text = stringify(value, what, schema !== undefined);
  if (text.length > MAX_VALUE_BYTES) {
    const remedy = "store it as a blob, and pass the reference";
    throw new Failure(`the ${what} is over the limit of 4 MiB: ${remedy}`, { kind: "payload" });
  }
  try {
    if (schema && schema !== "loosely") decode(text, what, schema);
  } catch (error) {
    const hint = ". A schema gets what JSON has kept, so it must coerce a date or a bigint";
    throw /date|bigint/i.test((error as Error).message) ? new TypeError((error as Error).message + hint) : error;
  }
  return text;
}

/** For what a stranger has sent, whose being wrong is no bug. */
export function accept<T>(text: string, what: string, schema?: Schema<T>): T {
  try {
    return decode(text, what, schema);
  } catch (error) {
    throw new Failure((error as Error).message, { kind: "payload" });
  }
}

/** What a workflow fails with, unless the error is a bug. `Promise.any` throws its failures together. */
export function asFailure(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  return error instanceof AggregateError && error.errors.every(asFailure) ? asFailure(error.errors.at(-1)) : undefined;
}

export function dump(error: unknown, retryable = false): string {
  return stringify(describe(error, retryable, CAUSES), "failure");
}

function describe(thrown: unknown, retryable: boolean, causes: number): Described {
  const known = received.get(thrown as object);
  if (known) return known;
  const error =
    thrown instanceof Error
      ? thrown
      : Object.assign(new Error(typeof thrown === "object" ? inspect(thrown) : String(thrown)), { stack: "" });
  const names = [];
  for (let it = Object.getPrototypeOf(error); it && it !== Error.prototype; it = Object.getPrototypeOf(it)) {
    names.push(it.constructor.name as string);
  }
  const failure = error instanceof Failure ? error : undefined;
  const isOwn = (name: string) => !["kind", "details", "message", "stack", "cause"].includes(name);
  const fields = Object.entries(error).filter(([name, value]) => isOwn(name) && isPlain(value, FIELD, false));
  return {
    kind: failure?.kind ?? (error.name === "Error" ? (names[0] ?? "Error") : error.name),
    message: text(error.message),
    details: isPlain(failure?.details, MAX_VALUE_BYTES / 2, true) ? (failure?.details ?? null) : null,
    retryable: error instanceof RetryAfter || (retryable && !failure),
    origin: {
      classes: names,
      fields: Object.fromEntries(fields),
      stack: text(calls(error).join("\n")),
      cause: causes > 0 && error.cause !== undefined ? describe(error.cause, false, causes - 1) : null,
    },
  };
}

/** The engine takes only whole characters. */
export function text(value: unknown): string {
  return Buffer.from(String(value).slice(0, TEXT)).toString();
}

function isPlain(value: unknown, most: number, loosely: boolean): boolean {
  try {
    return stringify(value, "field", loosely).length <= most;
  } catch {
    return false;
  }
}

/** The lines of its stack, but for those of this package and of Node. */
export function calls(error: Error): string[] {
  const lines = (error.stack ?? "").split("\n").filter((line) => /^\s+at /.test(line));
  return lines.filter((line) => !line.includes(OWN_FOLDER) && !/\bnode:|\(<anonymous>\)/.test(line));
}

/** No constructor of the app's is called on account of a name in a journal. */
export function load(described: Described | string): Failure {
  if (typeof described === "string") return load(parse<Described>(described));
  const { kind, message, details, origin } = described;
  const failure = new Failure(message, { kind, details, ...(origin?.cause && { cause: load(origin.cause) }) });
  const isCancel = kind === "cancelled" || kind === "deadline";
  const known = isCancel ? Cancelled : origin?.classes?.map((name) => classes.get(name)).find(Boolean);
  failure.name = origin?.classes?.[0] ?? known?.name ?? failure.name;
  for (const [name, value] of Object.entries(origin?.fields ?? {})) {
    Object.defineProperty(failure, name, { value, enumerable: true, writable: true, configurable: true });
  }
  failure.stack = `${failure.name}: ${message}\n${origin?.stack ?? ""}`;
  received.set(failure, described);
  return Object.setPrototypeOf(failure, (known ?? Failure).prototype);
}
