import assert from "node:assert/strict";
import { stat } from "node:fs/promises";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { activity, Failure, signal, workflow } from "durable-worker";
import { TestRun, TestStep } from "durable-worker/testing";
import { z } from "zod";

const echo = activity("echo");
const script = (run) => new TestRun(workflow("scripted", run)).mock(echo, (value) => value);

test("native promises replay the same", async () => {
  const run = script(async (cx) => {
    const order = [];
    const after = async (delay) => (await cx.sleep(delay), order.push(await cx.call(echo, delay)));
    await Promise.all([after(3000), after(1000), Promise.race([after(2000), after(9000)])]);
    return order;
  });
  assert.deepEqual(await run.result(), [1000, 2000, 3000]);
  await run.assertReplays();
});

test("a receive that lost a native race leaves the signal for the next", async () => {
  const go = signal("go");
  const run = script(async (cx) => {
    await Promise.race([cx.receive(go), cx.sleep(1000)]);
    return await cx.receive(go);
  });
  await run.advance(2000);
  await run.signal(go, "late");
  assert.equal(await run.result(), "late");
});

test("a schema passes over a wrong signal, and makes a date again", async () => {
  const due = signal("due", z.object({ at: z.coerce.date() }));
  const run = script(async (cx) => (await cx.receive(due)).at.getTime());
  await run.signal(signal("due"), { at: "never" });
  await run.signal(due, { at: new Date(5) });
  assert.equal(await run.result(), 5);
});

test("what could not be made again is refused", async () => {
  const cycle = {};
  cycle.self = cycle;
  for (const value of [
    new Date("junk"),
    new (class extends Error {})(),
    () => {},
    Promise.resolve(),
    cycle,
    "a".match(/a/),
  ]) {
    await assert.rejects(script(async (cx) => cx.call(echo, { value })).result(), /which JSON cannot keep/);
  }
});

test("a schema lets nothing through that could not be made again", async () => {
  const dated = activity("echo", { input: z.object({ at: z.coerce.date(), more: z.any().optional() }) });
  for (const [input, refusal] of [
    [{ at: new Date("junk") }, /expected type: at/],
    [{ at: new Date(), more: new WeakSet() }, /which JSON cannot keep/],
    [{ at: new Date(), more: new (class extends Error {})() }, /which JSON cannot keep/],
  ]) {
    await assert.rejects(script(async (cx) => cx.call(dated, input)).result(), refusal);
  }
});

test("a call that fails fails the run, unless it is awaited at some time", async () => {
  const late = (awaits) =>
    script(async (cx) => {
      const call = cx.call(echo);
      await cx.sleep(1000);
      return awaits ? await call.catch(() => "caught") : "missed";
    }).mock(echo, () => Promise.reject(new Failure("declined")));
  await assert.rejects(late(false).result(), /declined/);
  assert.equal(await late(true).result(), "caught");
});

test("the calls of an activity with no mock are refused", async () => {
  await assert.rejects(script(async () => {}).calls(activity("other")), /there is no mock of "other"/);
});

test("an attempt's signal aborts when it has to stop", async () => {
  const step = new TestStep();
  const stops = activity("stops", (attempt) => [attempt.signal.aborted, (step.stop(), attempt.signal.aborted)]);
  assert.deepEqual(await step.attempt(stops), [false, true]);
});

test("a mock can wait for real timers and I/O", async () => {
  const run = script(async (cx) => await cx.call(echo, "late"));
  run.mock(echo, async (value) => (await setTimeout(5), await stat("."), value));
  assert.equal(await run.result(), "late");
  await run.assertReplays();
});

test("the clock starts where the test says", async () => {
  const dated = workflow("dated", async (cx) => [new Date(), (await cx.sleep("1d"), cx.now())]);
  const run = new TestRun(dated, undefined, { now: new Date("2031-02-28") });
  assert.deepEqual(await run.result(), [new Date("2031-02-28"), new Date("2031-03-01")]);
  for (const now of ["2031", new Date("junk")]) assert.throws(() => new TestRun(dated, undefined, { now }), /a Date/);
});
