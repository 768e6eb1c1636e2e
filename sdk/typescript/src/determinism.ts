/** Makes Node's clocks and random sources return a workflow's replayable values. Other code gets the real ones. */

import crypto from "node:crypto";
import Module, { syncBuiltinESMExports } from "node:module";
import { callerOf } from "./caller.js";
import { Moment } from "./moment.js";
import { Scope } from "./step.js";

/** A buffer that is filled in place, and whose size is a multiple of this, may be a library's pool, from which later calls are served. */
const POOL_BYTES = 128;
/** The functions with which nanoid and uuid fill their pools. Both check the pool's length before each use. */
const POOL_FILLER = /\b(fillPool|rng)\d* \(/;

type Callback = (error: null, value: unknown) => void;

let [hasClocks, hasRandomness] = [false, false];
/** The source of randomness while the work of `seeded` runs. It does not affect the clocks. */
let seeding: Moment | undefined;

function current(): Moment | undefined {
  return Scope.current.getStore()?.copy.moment;
}

function drawing(): Moment | undefined {
  return seeding ?? current();
}

/**
 * Replaces the clocks and random sources. Call it early, since a module that has kept a reference to an original goes
 * on using it.
 */
export function makeDeterministic(): void {
  if (!hasClocks) replaceClocks();
  hasClocks = true;
  makeSeedable();
}

/** Replaces only the random sources, which is all that `seeded` needs. */
export function makeSeedable(): void {
  if (!hasRandomness) replaceRandomness();
  hasRandomness = true;
  syncBuiltinESMExports();
}

/** Runs synchronous work with random numbers that are seeded from `text`. */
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

/**
 * Returns a function that patches a method, for the callers that have a moment. The patch is passed `real`, which calls
 * the original with the same arguments.
 */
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

/** Patches `Intl.DateTimeFormat`. Given no date, a formatter reads the clock without calling `Date`. */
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

/** Patches `Temporal`, which only a recent Node has. A polyfill calls `Date`, and so needs no patch. */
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
  // Only the first run to need a module loads it, so loading must not use up the run's random numbers.
  replace(Module.prototype, "require", (_, real) => withSeeding(undefined, () => Scope.current.exit(real)));
  const web = Object.getPrototypeOf(crypto.webcrypto);
  replace(Math, "random", (moment) => moment.fraction());
  for (const owner of [crypto, web]) replace(owner, "randomUUID", (moment) => moment.uuid());
  // Each of these calls the original first, so that it refuses the arguments that Node would.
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
