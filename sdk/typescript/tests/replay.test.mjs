import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { getRandomValues, randomBytes, randomFillSync, randomInt, randomUUID } from "node:crypto";
import { test } from "node:test";
import { promisify } from "node:util";
import { activity, Failure, signal, workflow } from "durable-worker";
import { TestRun } from "durable-worker/testing";
import { nanoid } from "nanoid";
import { v4 } from "uuid";

const [echo, go] = [activity("echo"), signal("go")];
const script = (run, input) => new TestRun(workflow("scripted", run), input).mock(echo, (value) => value);

const CLOCK = new Intl.DateTimeFormat("en", { minute: "numeric", second: "numeric", fractionalSecondDigits: 3 });
const formatTime = CLOCK.format;

const SOURCES = {
  "Date.now": () => Date.now(),
  "new Date": () => [new Date().toISOString(), Date()],
  "performance.now": () => [performance.timeOrigin + performance.now(), process.hrtime(), `${process.hrtime.bigint()}`],
  "Intl.DateTimeFormat": () => [CLOCK.format(), CLOCK.formatToParts(), formatTime(undefined)],
  ...(globalThis.Temporal && {
    "Temporal.Now": () =>
      ["instant", "zonedDateTimeISO", "plainDateTimeISO", "plainDateISO", "plainTimeISO"].map((name) =>
        String(globalThis.Temporal.Now[name]("Asia/Tokyo")),
      ),
  }),
  "Math.random": () => Math.random(),
  randomUUID: () => [randomUUID(), crypto.randomUUID()],
  getRandomValues: () => [...getRandomValues(new Uint32Array(2)), ...crypto.getRandomValues(new Uint8Array(8))],
  randomBytes: async () => [randomBytes(8), await promisify(randomBytes)(300)].map((it) => it.toString("hex")),
  randomFillSync: () => randomFillSync(Buffer.alloc(12), 2, 8).toString("hex"),
  randomInt: () => [randomInt(2 ** 40), randomInt(-5, 5)],
  uuid: () => [v4(), v4({})],
  nanoid: () => [nanoid(), nanoid(5)],
};

for (const [name, draw] of Object.entries(SOURCES)) {
  test(`${name} gives the same on every replay, and moves on within a run`, async () => {
    const passes = [];
    const run = script(async (cx) => {
      const first = await cx.call(echo, await draw());
      await cx.sleep(60_000);
      const drawn = [first, await draw()];
      passes.push(drawn);
      return drawn;
    });
    await draw();
    const [first, second] = await run.result();
    await draw();
    await run.assertReplays();
    assert.notDeepEqual(first, second);
    assert.ok(passes.length > 1);
    for (const pass of passes) assert.deepEqual(pass, [first, second]);
  });
}

test("a pool of random bytes serves no other run, and no code outside a run", async () => {
  const [inside, outside] = [new Set(), new Set()];
  for (let turn = 0; turn < 3; turn++) {
    const run = script((cx) => cx.call(echo, nanoid()));
    inside.add(await run.result());
    outside.add(nanoid());
    await run.assertReplays();
    outside.add(nanoid());
  }
  // The kit gives every run the same seed, so only a leak could make their ids differ.
  assert.deepEqual([inside.size, new Set([...inside, ...outside]).size], [1, 7]);
});

test("a pool that cannot be kept to one run is refused", async () => {
  const run = script(async () => randomFillSync(new Uint8Array(256))[0]);
  await assert.rejects(run.result(), /pool of random bytes.* at \S+replay\.test\.mjs.*cx\.record/);
});

test("only the workflow's own clock skips", async () => {
  const YEAR = 365 * 86_400_000;
  const run = script(async (cx) => {
    const began = Date.now();
    await cx.sleep(YEAR);
    return [Date.now() - began, cx.record("real", () => Date.now()), await cx.call(echo)];
  }).mock(echo, () => Date.now());
  const before = Date.now();
  const [passed, ...real] = await run.result();
  assert.ok(passed >= YEAR);
  for (const time of real) assert.ok(before <= time && time <= Date.now() && Date.now() < before + YEAR);
  assert.ok(new Date() instanceof Date && new (class extends Date {})(5).getTime() === 5);
});

test("a call that is forgotten is a bug that names its line", async () => {
  const mistakes = [
    (cx) => void cx.call(echo, 1),
    (cx) => void cx.child(workflow("other")),
    (cx) => void cx.sleep(5),
    (cx) => void cx.until(() => false),
    (cx) => (cx.receive(go) ? "approved" : "refused"),
    (cx) => (cx.timeout(5000, cx.receive(go)) ? "approved" : "refused"),
    (cx) => [1].forEach(async (number) => await cx.call(echo, number)),
    (cx) => (cx.call(echo, 1), cx.sleep(5000)),
    (cx) => (cx.call(echo, 1), cx.continueAsNew()),
  ];
  for (const mistake of mistakes) {
    const run = script(async (cx) => await mistake(cx)).mock(workflow("other"), () => {});
    await assert.rejects(run.result(), { kind: "panic", message: /at \S+replay\.test\.mjs:\d+/ }, String(mistake));
    run.close();
  }
});

test("a loser, an abandoned child and a cancelled call are no bugs", async () => {
  const slow = workflow("slow", (cx) => cx.sleep(1e9));
  const fine = [
    (cx) => cx.race([cx.child(slow), () => cx.receive(go), cx.sleep(5)]),
    (cx) => Promise.race([cx.child(slow), cx.receive(go), cx.sleep(5)]),
    (cx) => Promise.race([(async () => await cx.child(slow))(), cx.sleep(5)]),
    (cx) => Promise.all([cx.child(slow), Promise.reject(new Failure("no"))]).catch(() => {}),
    (cx) => void cx.child(slow, undefined, { onParentClose: "abandon" }),
    (cx) => void cx.call(echo).cancel(),
    async (cx) => {
      const early = cx.call(echo);
      await cx.sleep(5000);
      await early;
    },
  ];
  for (const each of fine) {
    const run = new TestRun(
      workflow("fine", async (cx) => void (await each(cx))),
      undefined,
      { with: [slow] },
    );
    await assert.doesNotReject(run.mock(echo, () => {}).result(), String(each));
    run.close();
  }
});

/** A workflow that goes on to its end while its handler is still at work. */
const hasty = (end) => async (cx, state) => {
  if (state) return state;
  const seen = [];
  cx.onSignal(go, async (payload) => {
    seen.push("began");
    await cx.sleep(1000);
    seen.push(await cx.call(echo, payload));
  });
  await cx.until(() => seen.length > 0);
  return end(cx, seen);
};

test("a return waits for the handlers that are running, and lets no other begin", async () => {
  const run = script(hasty((_, seen) => seen));
  await run.signal(go, "first");
  await run.signal(go, "second");
  assert.deepEqual(await run.result(), ["began", "first"]);
  await run.assertReplays();
});

test("a run does not continue as new with an input that a handler is still changing", async () => {
  const run = script(hasty((cx, seen) => cx.continueAsNew([...seen])));
  await assert.rejects(
    run.signal(go, "first").then(() => run.result()),
    /wait for handlersIdle/,
  );
});

test("what a mock or a workflow enters does not reach the test", async () => {
  const tenant = new AsyncLocalStorage();
  const run = script(async (cx) => {
    const seen = tenant.getStore() ?? "none";
    tenant.enterWith("workflow");
    return [seen, await cx.call(echo), await cx.call(echo), tenant.getStore()];
  }).mock(echo, () => [tenant.getStore() ?? "none", tenant.enterWith("mock")][0]);
  assert.deepEqual(await run.result(), ["none", "none", "none", "workflow"]);
  await run.assertReplays();
});
