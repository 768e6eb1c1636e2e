import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { within } from "durable-worker";
import { eventually, fleetOf } from "./fleet.mjs";

const APP = fileURLToPath(new URL("tooling.mjs", import.meta.url));
const SOON = { timeout: 90_000 };
const MIB = 1024 * 1024;

test("a value of up to 32 MiB passes, and a larger result only stalls its run", async (t) => {
  const fleet = await fleetOf(t, process.env.DURABLE_TEST_POSTGRES ? "postgres" : "sqlite");
  const client = await fleet.serve(`node ${APP}`);
  const resultOf = async (...given) => (await client.start(...given)).result(SOON);
  assert.equal(await resultOf("passes", 5), 5);
  await assert.rejects(resultOf("sends", 32), { kind: "payload", message: /input .* 32 MiB: store it as a blob/ });
  await assert.rejects(resultOf("keep", 4), { kind: "payload", message: /checkpoint is over the limit of 4 MiB/ });
  for (const name of ["passes", "returns"]) {
    const run = await client.start(name, 32);
    await eventually(async () => (await run.describe()).status === "stalled");
    await assert.rejects(run.result({ timeout: 0 }), /result .* is over the limit of 32 MiB/);
  }

  const run = await client.start("returns", 5);
  assert.equal((await run.result(SOON)).length, 5 * MIB);
  await assert.rejects(run.query("large"), /over the limit of 4 MiB/);
  await assert.rejects(client.schedule("large", "measure", "x".repeat(4 * MIB), { every: "1h" }), /limit of 4 MiB/);
  if (!process.env.DURABLE_TEST_POSTGRES) return;
  const inbox = within(await fleet.connect());
  await assert.rejects(inbox.start("measure", "x".repeat(4 * MIB)), /4 MiB: send it with a Client, or pass a blob/);
  const status = await inbox.status(run.id);
  assert.equal(status.status, "completed");
  assert.throws(() => status.result, /over 4 MiB, which status cannot read: get it from a Client/);
});
