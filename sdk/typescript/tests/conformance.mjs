// The conformance app: see sdk/conformance/README.md.

import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { activity, App, Failure, query, RetryAfter, signal, TimedOut, update, workflow } from "durable-worker";

const EDITION = 1;

const integer = {
  "~standard": { validate: (value) => (typeof value === "number" ? { value } : { issues: [{ message: "a number" }] }) },
};
const [a, b, add, total] = [
  signal("a", integer),
  signal("b", integer),
  update("add", { input: integer }),
  query("total"),
];
const kept = [];
let rolls = 0;

class Declined extends Error {
  constructor(code, cause) {
    super(`declined with ${code}`, { cause });
    this.code = code;
  }
}

function mark(what, label) {
  appendFileSync("marks", `${what} ${label} ${process.pid} ${(performance.timeOrigin + performance.now()) / 1000}\n`);
}

const echo = activity("echo", { attempts: 3, backoff: 10 }, (_, value) => value);
const fail = activity("fail", async () => {
  throw new Failure("it was asked to");
});
const act = activity("act", { attempts: 2, backoff: 10 }, async (attempt, job) => {
  mark("start", job.label);
  try {
    return (await perform(attempt, job)) ?? job.label;
  } finally {
    mark("end", job.label);
  }
});
const limited = activity(
  "limited",
  { limit: { name: "one-each", concurrencyPerKey: 1 }, limitKey: (job) => job.key },
  act.run,
);

async function perform(attempt, job) {
  const { signal } = attempt;
  switch (job.do) {
    case "hold":
    case "stubborn":
      while (!existsSync(`open-${job.label}`)) await sleep(5, null, job.do === "hold" ? { signal } : {});
      return;
    case "spawn":
      mark("spawned", spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid);
      return sleep(600_000, null, { signal });
    case "nap":
      return sleep(job.ms);
    case "die":
      writeSync(2, "last words\n");
      // The SDK keeps process.exit from ending the interpreter.
      return process.reallyExit(3);
    case "print":
      console.log("printed", job.label);
      return void writeSync(1, Buffer.from("raw \xff\x00\x1b[31m\n", "latin1"));
    case "raise":
      throw new Declined(51, new Error("no funds"));
    case "later":
      if (attempt.number > 1) return attempt.lastCheckpoint();
      await attempt.checkpoint({ page: 3 });
      throw new RetryAfter(20);
    case "stream":
      await attempt.stream("one");
      await attempt.setProgress(50);
      attempt.heartbeat();
      return attempt.stream({ two: 2 });
    case "blob": {
      const bytes = await buffer(await attempt.openBlob(await attempt.putBlob(Buffer.alloc(5_000_000, 255))));
      return bytes.filter((byte) => byte === 255).length;
    }
    case "huge":
      return "x".repeat(40_000_000);
    case "grow":
      return void kept.push(Buffer.alloc(250_000_000, 1));
    case "dice":
      return Math.random();
    case "key":
      return attempt.idempotencyKey;
  }
}

const CALLS = { echo, fail, nobody: "nobody" };
const OPTIONS = { at_most_once: { attempts: 1, atMostOnce: true }, hasty: { attempts: 1, attemptTimeout: 300 } };

async function follow(cx, node) {
  const [[kind, it]] = Object.entries(node);
  const later = (each) => () => follow(cx, each);
  switch (kind) {
    case "echo":
    case "fail":
    case "nobody":
      return cx.call(CALLS[kind], it);
    case "sleep":
      return cx.sleep(it);
    case "receive":
      return cx.receive(a);
    case "update": {
      const [number, reply] = await cx.receiveUpdate(add);
      reply.send(number + (await cx.receive(a)));
      return number;
    }
    case "seq": {
      const results = [];
      for (const each of it) results.push(await follow(cx, each));
      return results;
    }
    case "all":
    case "any":
    case "race":
      return cx[kind](it.map(later));
    case "some":
      return cx.some(it[0], it[1].map(later));
    case "timeout":
      return cx
        .timeout(it[0], later(it[1]))
        .catch((error) => (error instanceof TimedOut ? "late" : Promise.reject(error)));
    case "try":
      return follow(cx, it).catch((error) => error.kind);
    case "shield":
      return cx.shield(later(it));
    case "saga":
      return cx.saga(async (saga) => {
        for (const [place, each] of it.entries()) {
          const [[name, value]] = Object.entries(each);
          if (name in CALLS) {
            await saga.undoOf(cx.call(CALLS[name], value), echo, `undo ${place}`);
          } else {
            saga.undo(echo, `undo ${place}`);
            await follow(cx, each);
          }
        }
        return "kept";
      });
    case "child":
      return cx.child(script, it[2], { id: it[0], onParentClose: it[1] });
    case "cancel_child": {
      const child = cx.child("script", it[1], { id: it[0] });
      await cx.receive(a);
      return child.cancel();
    }
    case "settled":
      return cx.settled();
    case "values":
      cx.now();
      cx.random();
      cx.uuid();
      cx.setLabel("seen", "yes");
      cx.setProgress(it);
      cx.stream(it);
      return cx.record("kept", () => it);
    case "changed":
      return cx.changed(it);
    case "handle":
      return handle(cx, it);
    case "continue":
      return cx.continueAsNew(it);
    case "raise":
      throw new Failure("it was asked to", { kind: it });
    case "bug":
      throw new RangeError("a bug");

    case "act":
      return cx.call(it.as === "limited" ? limited : act, it, OPTIONS[it.as]);
    case "check":
      if ((await cx.call(act, it)) !== it.label) throw new Error("mixed up");
      return;
    case "call":
      return cx.call(it[0], it[1]);
    case "spin":
      for (;;);
    case "foreign":
      return sleep(1); // not durable
    case "print":
      return console.log(it);
    case "finally":
      try {
        return await follow(cx, it);
      } finally {
        await cx.call(act, { label: "finally" });
      }
    case "dice":
      // Math.random gives the same in both copies, and a count that the module keeps does not.
      return cx.call(echo, ++rolls);
    case "catch":
      return follow(cx, it).catch(
        (error) => error instanceof Declined && [error.code, error.message, error.cause.message],
      );
    case "edition":
      return EDITION === 2 ? cx.call(echo, 2) : null;
  }
}

async function handle(cx, goal) {
  let sum = 0;
  cx.onQuery(total, () => sum);
  cx.onSignal(b, (number) => (sum += number));
  cx.onUpdate(add, async (number) => {
    if (number < 0) throw new Failure("it was asked to", { kind: "negative" });
    sum += number;
    await cx.call(echo, number);
    return sum;
  });
  await cx.until(() => sum >= goal);
  await cx.handlersIdle();
  return sum;
}

const script = workflow("script", follow);

if (EDITION === 3) {
  console.error("this edition is broken");
  process.exit(1);
}
const app = new App([script, echo, fail, act, limited, Declined]);
app.onStart(() => mark("hook", "start")).onStop(() => mark("hook", "stop"));
app.aroundAttempt(async (_, next) => {
  try {
    await next();
  } catch (error) {
    if (error instanceof Declined) mark("hook", "declined");
    throw error;
  }
});
if (process.env.TICKS) app.schedule("tick", script, { echo: "tick" }, { every: 200 });
app.main();
