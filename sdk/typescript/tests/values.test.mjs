import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { activity, Failure, registerClass, signal, workflow } from "durable-worker";
import { TestRun, TestStep } from "durable-worker/testing";
import * as v from "valibot";
import { z } from "zod";

class Price {
  constructor(euros) {
    this.cents = euros * 100;
  }
}
class Discounted extends Price {
  code = "SPRING";
}
class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get cents() {
    return this.#cents;
  }
}
class Refused extends Failure {}
class Stranger extends Price {}

registerClass("Price", Price);
registerClass("Refused", Refused);
registerClass("Discounted", Discounted);
registerClass("Money", Money, { encode: (money) => money.cents, decode: (cents) => new Money(cents) });

const echo = activity("echo", (_, value) => value);

/** What comes back from an activity that has this schema for both its input and its result. */
function echoed(value, schema) {
  return new TestStep().attempt(activity("echo", { input: schema, output: schema }, echo.run), value);
}

/** What a workflow with this schema gets when it is signalled by a sender that has none, or else "rejected". */
async function admitted(t, schema, payload) {
  let got = "rejected";
  const run = new TestRun(workflow("admits", async (cx) => void (got = await cx.receive(signal("it", schema)))));
  t.after(() => run.close());
  await run.signal(signal("it"), payload);
  return got;
}

/** Gives types, each with a schema and a way to make its values. */
function typesFrom(seed) {
  const below = (bound) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
  const oneOf = (...choices) => choices[below(choices.length)];
  const some = (make) => Array.from({ length: below(4) }, make);
  const key = () => oneOf("a", "b.c", "0", "10", "", "constructor", "toJSON", "é\x1e");
  const leaf = (schema, make, canPass = true) => ({ schema, make, canPass });
  const leaves = [
    leaf(z.string(), () => oneOf("", "NaN", "2027-01-01", '"\x1e\n', "9007199254740993", "😀")),
    leaf(z.number(), () => oneOf(0, -0, 0.1, -7, 2 ** 53, 1e21, 5e-324, 1234567890123.45)),
    leaf(z.any(), () => oneOf(NaN, Infinity, -Infinity, /a\/b/gi, new URL("file:///a?b"), new Array(2))),
    leaf(z.any(), () => JSON.parse('{"__proto__": {"a": 1}}')),
    leaf(z.any(), () => Object.assign(Object.create(null), { at: new Date(5) })),
    leaf(z.boolean().nullish(), () => oneOf(true, false, null, undefined)),
    leaf(z.bigint(), () => oneOf(0n, 5n, -(2n ** 70n))),
    leaf(z.date(), () => new Date(oneOf(-1e14, 0, 1.8e12, 8e15) + below(1000))),
    leaf(z.instanceof(Uint8Array), () => oneOf(Buffer, Uint8Array).from(some(() => below(256)))),
    leaf(z.any(), () => oneOf(Float64Array.of(NaN, -0, 1.5), BigInt64Array.of(5n), Uint8Array.of(1, 2).buffer)),
    leaf(z.instanceof(Price), () => new (oneOf(Price, Discounted))(below(9))),
    leaf(z.instanceof(Error), () => new (oneOf(Error, TypeError, Refused))("no", oneOf({ cause: 5n }, {}))),
    leaf(z.string().pipe(z.coerce.number()), () => below(900)),
    leaf(
      z
        .string()
        .trim()
        .overwrite((text) => `${text}!`),
      () => "once!",
    ),
    leaf(z.object({ on: z.stringbool(), note: z.string().exactOptional() }), () => ({ on: oneOf(true, false) })),
    leaf(z.instanceof(Money), () => new Money(BigInt(below(900)))),
    leaf(
      z.number().transform((euros) => euros * 100),
      () => below(900),
    ),
    leaf(
      z.string().transform((text) => new Date(text)),
      () => new Date(below(1e9)),
    ),
    leaf(z.any(), () => oneOf(new Stranger(1), () => {}, Symbol(), new WeakMap(), new Failure(), new Date(NaN)), false),
  ];
  const of = (parts, schema, make) => ({ schema, make, canPass: parts.every((part) => part.canPass) });
  return function type(depth = 3) {
    if (depth === 0 || below(4) === 0) return oneOf(...leaves);
    const [a, b] = [type(depth - 1), type(depth - 1)];
    return oneOf(
      () => of([a], z.array(a.schema), () => some(a.make)),
      () => of([a, b], z.tuple([a.schema, b.schema]), () => [a.make(), b.make()]),
      () => of([a, b], z.object({ a: a.schema, b: b.schema }), () => ({ a: a.make(), b: b.make() })),
      () =>
        of([a], z.record(z.string(), a.schema), () => Object.fromEntries(some(() => [oneOf("a", "7", ""), a.make()]))),
      () => of([a], z.any(), () => Object.fromEntries(some(() => [key(), a.make()]))),
      () => of([a], z.set(a.schema), () => new Set(some(a.make))),
      () => of([a], z.map(z.string(), a.schema), () => new Map(some(() => [key(), a.make()]))),
      () => of([a, b], z.map(a.schema, b.schema), () => new Map(some(() => [a.make(), b.make()]))),
      () => of([a], a.schema.optional(), () => oneOf(a.make(), undefined)),
    )();
  };
}

test("what is sent arrives equal and of the same class, or is refused at the sender", async () => {
  const shown = (value) => inspect(value, { depth: null, sorted: true, getters: true, showHidden: false });
  for (let seed = 1; seed <= 1000; seed++) {
    const { schema, make, canPass } = typesFrom(Math.imul(seed, 2654435761))();
    const sent = make();
    for (const declared of [undefined, schema]) {
      let [hasArrived, received] = [false, undefined];
      const receiver = activity("receiver", { input: declared }, (_, it) => void ([hasArrived, received] = [true, it]));
      const refusal = await new TestStep().attempt(receiver, sent).catch((error) => error);
      const about = `seed ${seed}: ${shown(sent)}`;
      if (hasArrived) assert.deepEqual(received, sent, about);
      else assert.ok(!canPass && refusal instanceof TypeError, `${about}: ${refusal}`);
    }
  }
});

test("what JSON lacks passes through a signal, an activity, a record, a child and a result", async () => {
  const sent = [5n, undefined, { at: new Date(5), no: undefined }, new Map([[2, NaN]]), new Set([-0, "a"]), -0];
  sent.push(Buffer.from("é"), new Discounted(5));
  const [go, child] = [signal("go"), workflow("child", async (_, value) => value)];
  const parent = workflow("parent", async (cx, nothing) => {
    const value = await cx.call(echo, await cx.receive(go));
    return [
      nothing,
      await cx.call(echo),
      await cx.child(
        child,
        cx.record("it", () => value),
      ),
    ];
  });
  const run = new TestRun(parent, undefined, { with: [child] }).mock(echo, (value) => value);
  await run.signal(go, sent);
  assert.deepEqual(await run.result(), [undefined, undefined, sent]);
  await run.assertReplays();
});

test("an instance keeps its class, and its constructor does not run again", async () => {
  const [plain, discounted, money] = await echoed([new Price(5), new Discounted(5), new Money(5n)]);
  assert.deepEqual([plain, discounted, money.cents], [new Price(5), new Discounted(5), 5n]);
  await assert.rejects(echoed({ price: new Stranger(5) }), /Stranger under "price".*registerClass/);
});

test("a class that could not be made again is refused", async () => {
  assert.throws(() => registerClass("Hidden", class extends Money {}), /has private fields/);
  assert.throws(() => registerClass("Listed", class extends Map {}), /keeps its state in a Map/);
  assert.throws(() => registerClass("Price", Stranger), /registered twice/);
  class Scaled extends Price {}
  registerClass("Scaled", Scaled, { encode: ({ cents }) => cents, decode: (cents) => new Scaled(cents) });
  await assert.rejects(echoed(new Scaled(5)), /its converter changes/);
});

test("a field that a class has gained takes its default", async () => {
  class Order {}
  registerClass("Order", Order, { defaults: () => ({ currency: "EUR" }) });
  assert.equal((await echoed(new Order())).currency, "EUR");
});

test("a transform runs on what comes from outside, and never again", async (t) => {
  const scale = (euros) => euros * 100;
  const opaque = (schema) => ({ "~standard": { validate: schema["~standard"].validate } });
  const zod = z.object({ price: z.number().transform(scale), currency: z.string().default("EUR") });
  const valibot = v.object({ price: v.pipe(v.number(), v.transform(scale)), currency: v.optional(v.string(), "EUR") });
  for (const schema of [zod, valibot, opaque(zod)]) {
    const order = await admitted(t, schema, { price: 5 });
    assert.deepEqual(await echoed(order, schema), { price: 500, currency: "EUR" });
    await assert.rejects(echoed({ price: 500, currency: 978 }, schema), /currency/);
  }
  const aliased = z.object({ dry_run: z.boolean().default(false) }).transform((it) => ({ dryRun: it.dry_run }));
  assert.deepEqual(await echoed({ dryRun: true }, aliased), { dryRun: true });
});

test("a schema still makes its type of a result that is only JSON", async () => {
  const schemas = [z.coerce.date(), z.string().transform((text) => new Date(text))];
  for (const at of schemas) {
    const fetches = activity("fetches", { output: z.object({ at }) }, () => ({ at: "2027-01-02" }));
    assert.deepEqual(await new TestStep().attempt(fetches), { at: new Date("2027-01-02") });
  }
  const remade = z.object({ cents: z.number() }).transform(({ cents }) => new Stranger(cents / 100));
  assert.deepEqual(await echoed(new Stranger(5), remade), new Stranger(5));
  assert.deepEqual(await echoed(new Stranger(5), z.object({ cents: z.number() })), { cents: 500 });
});

test("a coercion makes nothing up for a payload from outside", async (t) => {
  const date = z.coerce.date();
  assert.equal(await admitted(t, date.optional(), null), undefined);
  assert.equal(await admitted(t, z.object({ date }), { date: null }), "rejected");
  for (const text of ["2027-02-31", "2027-02-29T09:00:00+01:00", "April 31, 2027"]) {
    assert.equal(await admitted(t, date, text), "rejected", text);
  }
  for (const text of ["2028-02-29", "2027-01-31T23:30:00-05:00", "2027-03-01T09:30:31Z"]) {
    assert.deepEqual(await admitted(t, date, text), new Date(text));
  }
  assert.equal(await admitted(t, z.coerce.number(), 2n ** 53n + 1n), "rejected");
});

test("a misspelt key does not leave a field at its default", async (t) => {
  const zod = z.object({ dry_run: z.boolean().default(false) });
  const valibot = v.object({ dry_run: v.optional(v.boolean(), false) });
  for (const schema of [zod, valibot, { "~standard": zod["~standard"] }]) {
    assert.equal(await admitted(t, schema, { dryRun: true }), "rejected");
    assert.deepEqual(await admitted(t, schema, { dry_run: true, more: 1 }), { dry_run: true });
    assert.deepEqual(await admitted(t, schema, {}), { dry_run: false });
  }
  assert.deepEqual(await admitted(t, zod.loose(), { more: 1 }), { dry_run: false, more: 1 });
  await assert.rejects(echoed([{ dryRun: true }], z.array(zod)), /0: .*"dryRun" and lacks "dry_run"/);
});

test("a failure keeps its fields and its methods, and says so if one is lost", async () => {
  class Declined extends Failure {
    until = new Date(5);
    owed = new Map([["EUR", 5n]]);
    long = "x".repeat(5000);
    socket = new WeakMap();
    isOver = undefined;
    describe() {
      return `until ${this.until.getTime()}`;
    }
  }
  const run = new TestRun(workflow("pays", (cx) => cx.call(echo)));
  run.mock(echo, () => Promise.reject(new Declined("no", { details: { limit: 7n } })));
  const error = await run.result().catch((error) => error);
  assert.ok(error instanceof Declined);
  assert.deepEqual([error.describe(), error.owed, error.long.length], ["until 5", new Map([["EUR", 5n]]), 5000]);
  assert.deepEqual(error.details, { limit: 7n });
  assert.throws(() => error.socket, /"socket" of this Declined did not arrive/);
});

test("a result that does not fit cannot be taken for a step that failed", async () => {
  const strict = activity("echo", { output: z.number() });
  const run = new TestRun(workflow("retries", (cx) => cx.call(strict).catch(() => cx.call(strict).catch(() => 0))));
  await assert.rejects(run.mock(echo, () => "five").result(), { kind: "panic", message: /expected type/ });
  assert.equal((await run.calls(echo)).length, 1);
});
