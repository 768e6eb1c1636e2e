import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, within } from "durable-worker";
import { eventually, fleetOf, interpreterOf } from "./fleet.mjs";

const PROGRAM = fileURLToPath(new URL("answers.mjs", import.meta.url));
const [APP, SOON] = [`node ${PROGRAM}`, { timeout: 30_000 }];

test("under a supervisor", async (t) => {
  const fleet = await fleetOf(t);
  const client = await fleet.serve(APP);
  const resultOf = async (...start) => (await client.start(...start)).result(SOON);

  await t.test("a value keeps its types on its way to a run and back", async () => {
    const value = {
      at: new Date(5),
      cents: 5n,
      none: undefined,
      lines: new Map([
        ["b", -0],
        ["a", 1],
      ]),
    };
    const run = await client.signalWithStart("draws", null, "go", value, { id: "typed" });
    assert.deepEqual((await run.result(SOON))[1], value);
    const [batched] = await client.startAll("same", [{ input: value }]);
    assert.deepEqual([...(await batched.result(SOON)).lines], [...value.lines]);
    assert.deepEqual([await resultOf("same"), await resultOf("same", null)], [undefined, null]);
    assert.equal(await resultOf("dated"), "none");
  });

  await t.test("a replay has the clock and the random numbers of the first pass", async () => {
    const run = await client.start("draws");
    assert.deepEqual(await run.update("echo", new Set([5n])), new Set([5n]));
    await run.signal("go", new Date(5));
    const [drawn, payload] = await run.result(SOON);
    assert.deepEqual([await run.query("drawn"), payload], [drawn, new Date(5)]);
    assert.ok(Math.abs(drawn[0] - Date.now()) < 60_000);
    const [other] = await (await client.signalWithStart("draws", null, "go", null, { id: "other" })).result(SOON);
    assert.equal(new Set([...drawn, ...other]).size, 8);
  });

  await t.test("a decimal from outside is not rounded", async () => {
    await fleet.shell(
      `durable start amounts '{"exact": 12345678901234567.89, "float": 0.10000000000000001}' --id long`,
    );
    assert.deepEqual(await client.run("long").result(SOON), { exact: "12345678901234567.89", float: 0.1 });
  });

  await t.test("a result that cannot be sent does not repeat its activity, whatever a hook does", async () => {
    const run = await client.start("converts");
    await eventually(async () => (await run.describe()).status !== "running");
    assert.equal((await run.describe()).status, "stalled");
    assert.equal(readFileSync(join(fleet.folder, "effects"), "utf8"), "1\n");
  });

  await t.test("a random default of an activity's input is the same on each attempt of a step", async () => {
    const [[first, second], [other]] = await resultOf("keys");
    assert.deepEqual(first[0], second[0]);
    assert.notEqual(first[1], second[1]);
    for (const field of ["id", "short", "share"]) assert.notEqual(first[0][field], other[0][field]);
  });

  await t.test("a store that one run or attempt enters does not reach the next", async () => {
    for (const name of ["a", "b", "c"]) assert.deepEqual(await resultOf("tenants", name), ["none", "none"]);
  });

  await t.test("an equal set repeats a start, and useExisting joins a run whatever its input", async () => {
    const start = (items, options) => client.start("same", new Set(items), { id: "set", ...options });
    assert.deepEqual([(await start([10, 9, "a"])).isNew, (await start(["a", 9, 10])).isNew], [true, false]);
    await assert.rejects(start([1]), { name: "ApiError" });
    assert.deepEqual(await (await start([1], { useExisting: true })).result(SOON), new Set([9, 10, "a"]));
  });

  await t.test("a handle keeps to its run when the id is reused", async () => {
    const first = await client.start("same", 1, { id: "reused" });
    await first.result(SOON);
    assert.equal(await resultOf("same", 2, { id: "reused", reuseId: true }), 2);
    assert.equal(await first.result(SOON), 1);
  });

  await t.test("a start whose reply is lost is still its creator's, and keeps its trace", async (t) => {
    let requests = 0;
    const proxy = createServer((incoming, outgoing) => {
      const { method, headers } = incoming;
      const relay = (answer) => (requests++ === 0 ? outgoing.destroy() : answer.pipe(outgoing));
      incoming.pipe(request(fleet.api() + incoming.url, { method, headers }, relay));
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    t.after(() => proxy.close().closeAllConnections());
    const lossy = new Client({ url: `127.0.0.1:${proxy.address().port}` });
    const run = await lossy.start("traced", null, { id: "lost", reuseId: true, trace: "req-7" });
    assert.deepEqual([run.isNew, requests], [true, 2]);
    assert.equal(await run.result(SOON), "req-7");
  });

  await t.test("the sender of a misspelt signal is warned", async () => {
    const run = await client.start("paid");
    await eventually(async () => (await run.describe()).waiting_on.some(({ type }) => type === "signal"));
    const warned = once(process, "warning", { signal: AbortSignal.timeout(SOON.timeout) });
    await run.signal("paymnet", { cents: 7 });
    assert.match(String((await warned)[0]), /^DurableWarning.*paymnet/);
    await run.terminate();
  });

  await t.test("the check before a deploy names a type that has gained a field", async () => {
    const [billed, paid] = [
      await client.start("bills", null, { id: "billed" }),
      await client.start("paid", null, { id: "was-paid" }),
    ];
    const invoiced = await client.start("invoiced", null, { id: "was-invoiced" });
    await eventually(async () => (await invoiced.describe()).waiting_on.some(({ type }) => type === "signal"));
    for (const payload of ["seven", { cents: 700 }]) await paid.signal("payment", payload);
    await eventually(async () => (await paid.describe()).labels?.paid);
    await eventually(async () => /the hook has seen it/.test(JSON.stringify(await billed.describe())));
    await fleet.shell(
      `durable replay --app '${APP}' --workflow paid && durable replay --app '${APP}' --workflow bills`,
    );
    writeFileSync(join(fleet.folder, "second-edition"), "");
    const report = await fleet.shell(`! durable replay --app '${APP}' 2>&1`);
    assert.match(report, /billed[^]*currency/);
    assert.match(report, /was-paid/);
    assert.match(report, /was-invoiced[^]*"fee".*defaults/);
  });
});

test("a run stalls on a stored value that lacks a field of its class", async (t) => {
  const fleet = await fleetOf(t);
  const run = await (await fleet.serve(APP)).start("invoiced", null, { id: "invoiced" });
  await eventually(async () => (await run.describe()).waiting_on.some(({ type }) => type === "signal"));
  await fleet.stop();
  writeFileSync(join(fleet.folder, "second-edition"), "");
  const later = (await fleet.serve(APP)).run("invoiced");
  await later.signal("go");
  await eventually(async () => (await later.describe()).status !== "running");
  await assert.rejects(later.result({ timeout: 1 }), /is stalled.*"fee".*defaults/s);
});

test("within signals a run, and starts it if need be", { skip: !process.env.DURABLE_TEST_POSTGRES }, async (t) => {
  const fleet = await fleetOf(t, "postgres");
  await fleet.shell("durable setup");
  const client = await fleet.serve(APP);
  const inbox = within(await fleet.connect());
  const run = client.run(await inbox.signalWithStart("draws", undefined, "go", 5n, { id: "both" }));
  await eventually(() => run.describe().catch(() => false));
  assert.equal((await run.result(SOON))[1], 5n);
  for (const time of [5, 6]) await inbox.start("same", new Date(time), { id: "joined", useExisting: true });
  await eventually(() =>
    client
      .run("joined")
      .describe()
      .catch(() => false),
  );
  assert.deepEqual(await client.run("joined").result(SOON), new Date(5));
});

test("a run of an earlier format reads, writes and ends as it always did", async (t) => {
  const app = interpreterOf(t, PROGRAM);
  await app.next();
  app.send({ type: "welcome", version: 1 });
  const turn = async (frame) => {
    const frames = [];
    app.send({ copy: 1, ...frame });
    for (let it; (it = await app.next()).type !== "idle";) frames.push(it);
    return frames;
  };
  const input = '{"due": "2027-02-31", "Rush": true}';
  const [, call] = await turn({ type: "start", workflow: "lax", run_id: "old", format: 2, input });
  assert.equal(call.on.input, "null");
  const [warning, end] = await turn({ type: "resolve", wait: call.wait, value: "null" });
  assert.match(warning.text, /a sleep.* was never awaited/);
  assert.deepEqual(end, { type: "return", value: '["2027-03-03T00:00:00.000Z",true]' });
});
