import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { fleetOf } from "./fleet.mjs";
import { tidy } from "./jobs.mjs";

const JOBS = `node ${fileURLToPath(new URL("jobs.mjs", import.meta.url))}`;
const SOON = { timeout: "90s" };

test("deleting", async (t) => {
  const client = await (await fleetOf(t)).serve(JOBS);

  await t.test("a handle deletes its own run, and a live one only with terminate", async () => {
    const first = await client.start(tidy, undefined, { id: "a/b" });
    await first.result(SOON);
    const second = await client.start(tidy, undefined, { id: "a/b", reuseId: true, delay: "1h" });
    for (const options of [{ dryrun: true }, { dry_run: true }, { dryRun: undefined }, { dryRun: "" }, true, null]) {
      await assert.rejects(first.delete(options), TypeError);
    }
    assert.equal((await second.delete({ dryRun: true })).former, 1);
    assert.equal((await first.delete()).former, 1);
    await assert.rejects(second.delete(), /is live/);
    assert.deepEqual(await second.delete({ terminate: true }), { runs: ["a/b"], children: 0, former: 0, live: 1 });
    await assert.rejects(client.run("a/b").delete(), { code: "unknown_run" });
  });

  await t.test("only what matches is deleted, and nothing empty or unknown is left out", async () => {
    const labels = { customer: "é &=1", shop: 0 };
    const [ours, other] = [
      await client.start(tidy, undefined, { labels }),
      await client.start(tidy, undefined, { labels: { shop: 0 } }),
    ];
    await Promise.all([ours.result(SOON), other.result(SOON)]);
    const empty = [undefined, null, "", [], {}].flatMap((it) => [
      { labels: it },
      { labels: { a: it } },
      { status: it },
    ]);
    for (const options of [...empty, { dryRun: undefined }, { dryrun: true }, { dry_run: "true" }, { limit: 1 }]) {
      await assert.rejects(client.delete({ workflow: "tidy", ...options }), TypeError);
    }
    await assert.rejects(client.delete({ workflow: "tidy", state: "failed" }), /"state" is unknown/);
    await assert.rejects(client.delete({ terminate: true }), /say which runs/);
    assert.deepEqual((await client.delete({ labels, idPrefix: "no" })).runs, []);
    const deletion = { runs: [ours.id], children: 0, former: 0, live: 0 };
    assert.deepEqual(await client.delete({ labels, dryRun: true }), deletion);
    assert.deepEqual(await client.delete({ labels }), deletion);
    assert.deepEqual([await client.find({ labels }), await other.result(SOON)], [[], "tidied"]);
  });
});
