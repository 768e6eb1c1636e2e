/** Has Node's clocks and sources of randomness answer from a copy's moment. All other code gets the real ones. */

import crypto from "node:crypto";
import Module, { syncBuiltinESMExports } from "node:module";
import { callerOf } from "./caller.js";
import { Moment } from "./moment.js";
import { Scope } from "./step.js";

/** A buffer that is filled in place, and whose size is a multiple of this, may be a library's pool, from which later calls are served. */
const POOL_BYTES = 128;
/** The functions with which nanoid and uuid fill theirs. Both look at its length before each use. */
const POOL_FILLER = /\b(fillPool|rng)\d* \(/;

type Callback = (error: null, value: unknown) => void;

let [hasClocks, hasRandomness] = [false, false];
/** Set for as long as the work of `seeded` runs. It stands in for randomness, and not for the clocks. */
let seeding: Moment | undefined;

function current(): Moment | undefined {
  return Scope.current.getStore()?.copy.moment;
}

function drawing(): Moment | undefined {
  return seeding ?? current();
}

/** The sooner this runs the better, since a module that has kept a reference to an original goes on using that. */
export function makeDeterministic(): void {
  if (!hasClocks) replaceClocks();
  hasClocks = true;
  makeSeedable();
}

/** The same for randomness alone, which is all that `seeded` needs. */
export function makeSeedable(): void {
  if (!hasRandomness) replaceRandomness();
  hasRandomness = true;
  syncBuiltinESMExports();
}

/** Runs work that does not await, with random numbers that follow from a text. */
export function seeded<T>(text: string, work: () => T): T {
  return withSeeding(new Moment(0, crypto.createHash("sha256").update(text).digest("hex")), work);
}

function withSeeding<T>(moment: Moment | undefined, work: () => T): T {
  const before = seeding;
  seeding = moment;
  try {
    return work();
  } finally {
    seeding = before;
  }
}

/** Gives a function that replaces a method for the callers that have a moment. `real` makes the same call of the original. */
function replacer(momentOf: () => Moment | undefined) {
  return <Rest extends unknown[]>(
    owner: object,
    name: string,
    inMoment: (moment: Moment, real: () => unknown, ...rest: Rest) => unknown,
  ): void => {
    const replacement = new Proxy(Reflect.get(owner, name), {
      apply(original, self, rest: Rest) {
        const moment = momentOf();
        if (!moment) return Reflect.apply(original, self, rest);
        return inMoment(moment, () => Reflect.apply(original, self, rest), ...rest);
      },
    });
    Reflect.set(owner, name, replacement);
  };
}

function replaceClocks(): void {
  const replace = replacer(current);
  replace(Date, "now", (moment) => moment.now());
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct(original, rest, target) {
      const moment = rest.length === 0 ? current() : undefined;
      return Reflect.construct(original, moment ? [moment.now()] : rest, target === Date ? original : target);
    },
    apply: (original) => String(new original(original.now())),
  });
  // The monotonic clocks count from 1970 here, because a process's own start differs from one replay to the next.
  const { timeOrigin } = performance;
  Object.defineProperty(performance, "timeOrigin", { get: () => (current() ? 0 : timeOrigin), configurable: true });
  replace(performance, "now", (moment) => moment.now());
  replace(process, "uptime", (moment) => moment.now() / 1000);
  replace(process.hrtime, "bigint", (moment) => BigInt(moment.now()) * 1_000_000n);
  replace(process, "hrtime", (moment, _, [seconds, nanoseconds]: [number, number] = [0, 0]) => {
    const passed = moment.now() - seconds * 1000 - nanoseconds / 1e6;
    return [Math.floor(passed / 1000), Math.round((passed % 1000) * 1e6)];
  });
  replaceIntl();
  replaceTemporal();
}

/** Given no date, a formatter reads the clock without asking `Date`. */
function replaceIntl(): void {
  const { prototype } = Intl.DateTimeFormat;
  const dated = (format: (date?: number) => unknown) =>
    new Proxy(format, {
      apply: (original, self, [date]) => original.call(self, date === undefined ? current()?.now() : date),
    });
  const { get } = Object.getOwnPropertyDescriptor(prototype, "format")!;
  Object.defineProperty(prototype, "format", {
    get() {
      return dated(get!.call(this));
    },
  });
  Reflect.set(prototype, "formatToParts", dated(prototype.formatToParts));
}

/** Only a recent Node has it. A polyfill asks `Date`. */
function replaceTemporal(): void {
  const temporal = Reflect.get(globalThis, "Temporal");
  if (!temporal) return;
  const [replace, { Now, Instant }] = [replacer(current), temporal];
  const zoned = (zone = (Now.timeZoneId ?? Now.timeZone)()) => Now.instant().toZonedDateTimeISO(zone);
  replace(Now, "instant", (moment) => Instant.fromEpochMilliseconds(moment.now()));
  replace(Now, "zonedDateTimeISO", (_, __, zone) => zoned(zone));
  replace(Now, "plainDateTimeISO", (_, __, zone) => zoned(zone).toPlainDateTime());
  replace(Now, "plainDateISO", (_, __, zone) => zoned(zone).toPlainDate());
  replace(Now, "plainTimeISO", (_, __, zone) => zoned(zone).toPlainTime());
}

function replaceRandomness(): void {
  const replace = replacer(drawing);
  // Only the first run to need a module loads it, so what that draws must not be drawn from the run.
  replace(Module.prototype, "require", (_, real) => withSeeding(undefined, () => Scope.current.exit(real)));
  const web = Object.getPrototypeOf(crypto.webcrypto);
  replace(Math, "random", (moment) => moment.fraction());
  for (const owner of [crypto, web]) replace(owner, "randomUUID", (moment) => moment.uuid());
  // The original is called first, in each of these, so that it refuses what Node would.
  const [realBytes, realInt, realFill] = [crypto.randomBytes, crypto.randomInt, crypto.randomFillSync];
  replace(crypto, "randomBytes", (moment, _, size: number, done?: Callback) => {
    const bytes = Scope.current.exit(() => realBytes(size));
    moment.fill(bytes);
    return deliver(bytes, done);
  });
  replace(crypto, "randomInt", (moment, _, ...rest: unknown[]) => {
    const done = typeof rest.at(-1) === "function" ? (rest.pop() as Callback) : undefined;
    const [min, max] = (rest[1] === undefined ? [0, rest[0]] : rest) as [number, number];
    Scope.current.exit(() => realInt(min, max));
    return deliver(min + moment.below(max - min), done);
  });
  replace(crypto, "randomFill", (_, __, ...rest: unknown[]) => {
    const done = rest.pop() as Callback;
    return deliver(Reflect.apply(crypto.randomFillSync, crypto, rest), done);
  });
  Reflect.set(crypto, "randomFillSync", filling(realFill));
  web.getRandomValues = filling(web.getRandomValues);
}

function deliver(value: unknown, done: Callback | undefined): unknown {
  return done ? process.nextTick(done, null, value) : value;
}

/**
 * Wraps a function that fills a buffer in place.
 *
 * A pool outlives the frame that filled it. Seeded bytes in it would reach other runs, and a replay would put the same
 * there again. So a known pool is made to look empty to every other frame, and what may be an unknown one is refused.
 */
function filling(original: (...rest: never[]) => unknown) {
  return function fill(this: unknown, target: ArrayBufferView | ArrayBuffer, offset = 0, size?: number) {
    const [moment, real] = [drawing(), () => Reflect.apply(original, this, [target, offset, size])];
    const result = moment ? Scope.current.exit(real) : real();
    const view = ArrayBuffer.isView(target) ? target : new Uint8Array(target);
    const mayBePool = view.byteLength > 0 && view.byteLength % POOL_BYTES === 0;
    if (mayBePool && POOL_FILLER.test(callerOf(fill).stack)) {
      const get = () => (drawing() === moment ? view.byteLength : 0);
      Object.defineProperty(view, "length", { get, configurable: true });
    } else if (mayBePool && seeding) {
      return result;
    } else if (mayBePool && moment) {
      const what = "fills what may be a pool of random bytes, which other runs would share,";
      throw Scope.current.getStore()!.copy.refuse(what, "wrap the call in cx.record, or use randomBytes");
    }
    const unit = (view as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
    const length = size === undefined ? view.byteLength - offset * unit : size * unit;
    moment?.fill(new Uint8Array(view.buffer, view.byteOffset + offset * unit, length));
    return result;
  };
}
