import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as plainTest } from "node:test";
import { fileURLToPath } from "node:url";
import { eventually, fleetOf, interpreterOf } from "./fleet.mjs";

const APP = fileURLToPath(new URL("attempts.mjs", import.meta.url));
const TSX = fileURLToPath(new URL("../node_modules/.bin/tsx", import.meta.url));
const SOON = { timeout: 30_000 };
const test = (name, run) => plainTest(name, { timeout: 60_000 }, run);

const LIBRARY = `const { Worker } = require("node:worker_threads");
  exports.keepHouse = () => void [setTimeout(() => {}, 10_000), setInterval(() => {}, 100)];
  exports.retry = async (works) => {
    while (!works()) await new Promise((again) => { setTimeout(again, 5); });
  };
  exports.run = (code, job) => new Promise((done) => new Worker(code, { eval: true }).on("message", done).postMessage(job));`;

/** A folder and a vendor's server, for one charge that ends only after `go`. */
async function jobOf(t, name) {
  const folder = mkdtempSync(join(tmpdir(), "durable-"));
  let open;
  const held = new Promise((resolve) => (open = resolve));
  mkdirSync(join(folder, "node_modules"));
  writeFileSync(join(folder, "node_modules/library.js"), LIBRARY);
  if (name === "file") execFileSync("mkfifo", [join(folder, "pipe")]);
  const vendor = createServer(async ({ url }, response) => {
    if (url === "/slow-body") response.write("wait");
    if (url.startsWith("/slow")) await held;
    response.end(url === "/large" ? Buffer.alloc(5_000_000) : "paid");
  });
  await once(vendor.listen(0, "127.0.0.1"), "listening");
  const go = () => (open(), writeFileSync(join(folder, "go"), ""));
  t.after(() => (vendor.close(), vendor.closeAllConnections(), rmSync(folder, { recursive: true })));
  return {
    input: { name, folder, url: `http://127.0.0.1:${vendor.address().port}` },
    has: (file) => existsSync(join(folder, file)),
    go: () => (go(), name === "file" && writeFileSync(join(folder, "pipe"), "")),
  };
}

async function workerOf(t) {
  const app = interpreterOf(t, APP, "activities");
  await app.next();
  let last = 0;
  const next = async () => {
    for (;;) {
      const frame = await app.next();
      if (!["log", "heartbeat"].includes(frame.type)) return frame;
    }
  };
  const offer = (activity, input = null, fields = {}) => {
    const times = { begin_by: Date.now() + 30_000, holds_until: null };
    app.send({
      type: "attempt",
      attempt: ++last,
      activity,
      input: JSON.stringify(input),
      format: 3,
      ...times,
      ...fields,
    });
    return last;
  };
  const begin = async (...rest) => {
    const attempt = offer(...rest);
    assert.deepEqual(await next(), { type: "begun", attempt });
    return attempt;
  };
  const ping = async () => (app.send({ type: "ping" }), assert.equal((await next()).type, "pong"));
  return { ...app, next, offer, begin, ping, run: (...rest) => begin(...rest).then(next) };
}

test("a failed attempt is over only when what it started is", async (t) => {
  const worker = await workerOf(t);
  const names = `timers interval late spawn exec grandchild fork thread sharedThread packagedPool task packagedRetry
    file fetch fetchedBody http http2 socket`;
  for (const name of names.split(/\s+/)) {
    const job = await jobOf(t, name);
    const { attempt, lingers } = await worker.run("besideFailure", job.input);
    assert.equal(lingers, true, name);
    // The attempt beside it gives the interpreter time to say `over` too soon.
    assert.equal((await worker.run("naps")).type, "done", name);
    job.go();
    assert.deepEqual(await worker.next(), { type: "over", attempt }, name);
  }
  assert.equal((await worker.run("besideFailure", { name: "crypto" })).lingers, true);
  assert.equal((await worker.next()).type, "over");
});

test("a job that waits in a pool's queue holds up the Promise.all that abandoned it", async (t) => {
  const worker = await workerOf(t);
  const { attempt, lingers } = await worker.run("queued");
  assert.equal(lingers, true);
  await worker.run("dequeues");
  assert.deepEqual(await worker.next(), { type: "over", attempt });
});

test("a stopped attempt lingers even if it returns, and one that is not stopped never does", async (t) => {
  const [worker, job] = [await workerOf(t), await jobOf(t, "exec")];
  assert.ok(!(await worker.run("leaves", job.input)).lingers);
  const attempt = await worker.begin("raced", job.input);
  worker.send({ type: "stop", attempt });
  assert.equal((await worker.next()).lingers, true);
  job.go();
  assert.deepEqual(await worker.next(), { type: "over", attempt });
  assert.ok(job.has("effect"));
});

test("a job that waits in a pool's queue holds up the race that a stop has ended", async (t) => {
  const worker = await workerOf(t);
  const attempt = await worker.begin("racedInQueue");
  worker.send({ type: "stop", attempt });
  assert.equal((await worker.next()).lingers, true);
  await worker.run("dequeues");
  assert.deepEqual(await worker.next(), { type: "over", attempt });
});

test("a stop that comes while an attempt blocks is seen before it returns", async (t) => {
  const [worker, job] = [await workerOf(t), await jobOf(t)];
  const attempt = await worker.begin("leavesAndBlocks", job.input);
  await eventually(() => job.has("blocked"));
  worker.send({ type: "stop", attempt });
  job.go();
  assert.equal((await worker.next()).lingers, true);
});

test("a thread's answer to a later job does not count for an earlier one", async (t) => {
  const [worker, slow, quick] = [await workerOf(t), await jobOf(t, "fails"), await jobOf(t)];
  const { attempt, lingers } = await worker.run("asksUnordered", slow.input);
  assert.equal(lingers, true);
  quick.go();
  assert.equal((await worker.run("asksUnordered", quick.input)).type, "done");
  assert.equal((await worker.run("naps")).type, "done");
  slow.go();
  assert.deepEqual(await worker.next(), { type: "over", attempt });
});

test("idle connections, idle pools and housekeeping hold up no attempt", async (t) => {
  const worker = await workerOf(t);
  // A connection takes a turn of the event loop to become idle. The engine waits 3 s, and each chore lasts longer.
  const isSoonOver = async (lingers, name, began = Date.now()) =>
    assert.ok(!lingers || ((await worker.next()).type === "over" && Date.now() < began + 3000), name);
  const names = ["fetch", "unread", "http", "unrefd", "missing", "housekeeping", "idlePool"];
  for (const name of process.env.DURABLE_TEST_POSTGRES ? [...names, "postgres"] : names) {
    const { failure, lingers } = await worker.run("failsAfter", (await jobOf(t, name)).input);
    assert.match(failure, /no stock/, name);
    await isSoonOver(lingers, name);
  }
  worker.send({ type: "stop", attempt: await worker.begin("abortable", (await jobOf(t)).input) });
  await isSoonOver((await worker.next()).lingers, "abortable");
});

test("a lease that has run out is seen at once, unless a newer one is unread", async (t) => {
  const worker = await workerOf(t);
  for (const [asks, isRenewed] of [
    ["holds", false],
    ["signal", false],
    ["holds", true],
  ]) {
    const [job, until] = [await jobOf(t), Date.now() + 100];
    const attempt = await worker.begin("blocks", { ...job.input, asks }, { holds_until: until });
    await eventually(() => Date.now() > until);
    if (isRenewed)
      worker.send({
        type: "lease",
        attempts: [
          [0, null],
          [attempt, until + 1],
          [attempt, null],
        ],
      });
    job.go();
    const { value, lapsed } = await worker.next();
    assert.deepEqual([value, lapsed], [String(isRenewed), !isRenewed], asks);
  }
  const job = await jobOf(t);
  assert.equal((await worker.run("abortable", job.input, { holds_until: Date.now() + 50 })).lapsed, true);
});

test("code that never yields sees a stop when it asks", async (t) => {
  const worker = await workerOf(t);
  worker.send({ type: "stop", attempt: await worker.begin("spins") });
  assert.equal((await worker.next()).lapsed, false);
  await worker.ping();
});

test("an attempt behind one that blocks has not begun, and is declined if that lasts", async (t) => {
  const [worker, job] = [await workerOf(t), await jobOf(t)];
  const due = Date.now() + 100;
  const [first, second] = [worker.offer("blocks", job.input), worker.offer("touches", job.input, { begin_by: due })];
  assert.deepEqual(await worker.next(), { type: "begun", attempt: first });
  await eventually(() => Date.now() > due);
  job.go();
  const frames = [await worker.next(), await worker.next(), await worker.next()];
  assert.ok(frames.some(({ type, attempt, now }) => type === "declined" && attempt === second && now > due));
  await worker.ping();
  assert.ok(!job.has("effect"));
});

test("an attempt ends whatever it throws", async (t) => {
  const worker = await workerOf(t);
  for (const name of ["symbol", "bare", "revoked", "fields", "getters", "kind"]) {
    const { kind, message, retryable } = JSON.parse((await worker.run("throws", { name })).failure);
    assert.deepEqual([typeof kind, typeof message], ["string", "string"], name);
    assert.equal(retryable, name !== "getters" && name !== "kind", name);
  }
  for (const [delay, sent] of [[NaN], [-5, 0], [1.5, 2], [1e300, 1e15], ["soon"], [5n]]) {
    assert.equal((await worker.run("throws", { name: `wait ${delay}` })).retry_after_ms, sent);
  }
});

test("a fatal error in a group stays fatal, and keeps its class", async (t) => {
  const { kind, retryable } = JSON.parse((await (await workerOf(t)).run("throws", { name: "group" })).failure);
  assert.deepEqual([kind, retryable], ["Declined", false]);
});

test("an exit or an uncaught error ends only its own attempt", async (t) => {
  const [worker, job] = [await workerOf(t), await jobOf(t)];
  const beside = await worker.begin("waits", job.input);
  await worker.run("background");
  assert.match((await worker.run("exits")).failure, /process\.exit\(3\)/);
  assert.match((await worker.run("callback")).failure, /SyntaxError/);
  job.go();
  const { attempt, failure } = await worker.next();
  assert.deepEqual([attempt, failure], [beside, undefined]);
});

test("an exit or an uncaught error ends only its own workflow", async (t) => {
  const app = interpreterOf(t, APP);
  await app.next();
  app.send({ type: "welcome", version: 3 });
  for (const [copy, name] of ["exit", "tick", "exit"].entries()) {
    app.send({ type: "start", copy, workflow: "mistaken", input: `"${name}"`, format: 3 });
    const types = [];
    while (types.at(-1) !== "idle") types.push((await app.next()).type);
    assert.ok(types.includes("bug"), name);
  }
});

test("on a real engine, behind npm start and tsx", async (t) => {
  const fleet = await fleetOf(t);
  writeFileSync(join(fleet.folder, "package.json"), JSON.stringify({ scripts: { start: `${TSX} ${APP}` } }));
  const client = await fleet.serve("npm start --no-update-notifier");
  const call = async (...input) => (await client.start("call", input)).result(SOON);

  await t.test("a refund follows the charge that a failure left running", async (t) => {
    const job = await jobOf(t, "exec");
    const order = await client.start("order", job.input);
    // A later run with as many steps has ended, so the refund would have been made by now.
    for (const name of ["naps", "naps", "naps"]) await call(name);
    job.go();
    await assert.rejects(order.result(SOON), /no stock/);
    assert.equal(readFileSync(join(job.input.folder, "refund"), "utf8"), "true");
  });
  await t.test("blobs pass through no file that has a name, however many there are", async () => {
    assert.deepEqual(await call("blobs"), { sums: [1_500_000 + 2 * 597_152, 0, 0xc3 + 0xa9], files: [] });
  });
  await t.test("a child inherits no way to the engine", async () => {
    assert.equal(await call("inherits"), "/dev/null");
  });
  await t.test("an attempt that blocks the event loop holds up no later one", async (t) => {
    const job = await jobOf(t);
    const blocked = call("blocks", job.input);
    await eventually(() => job.has("blocked"));
    await call("naps").finally(job.go);
    assert.equal(await blocked, true);
  });
  await t.test("the engine can read an odd failure", async () => {
    await assert.rejects(call("throws", { name: "kind" }), { kind: "402" });
  });
  await t.test("waiting as told spends no attempt", async (t) => {
    assert.equal(await call("limited", (await jobOf(t)).input), "served");
  });
});
