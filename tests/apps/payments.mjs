// See README.md.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";

import { App, activity, workflow } from "durable-worker";

const leaked = [];

function mark(what, label, at = Date.now()) {
  appendFileSync("ledger", `${JSON.stringify({ what, label, pid: process.pid, attempt: 0, key: "", at: at / 1000 })}\n`);
}

const IN_A_THREAD = `
  const { appendFileSync } = require("node:fs"), { id, ms } = require("node:worker_threads").workerData;
  setTimeout(() => (${mark})("charged", id), ms);`;

async function pay(attempt, order) {
  mark("charging", order.id);
  const [command, stop] = [["charge.sh", order.id, `${order.ms / 1000}`], { signal: attempt.signal }];
  if (order.how === "thread") {
    await once(new Worker(IN_A_THREAD, { eval: true, workerData: order }), "exit", stop);
  } else if (order.how === "process") {
    await once(spawn("sh", command, { stdio: "ignore" }), "exit", stop);
  } else if (order.how === "orphan") {
    spawnSync("setsid", ["--fork", "env", "-i", "sh", ...command], { stdio: "ignore" });
    while (!existsSync(`landed-${order.id}`)) await sleep(20, null, stop);
  } else {
    await sleep(order.ms);
    const at = Date.now();
    mark(attempt.holds() ? "charged" : "held back", order.id, at);
  }
}

const charge = activity("typescript_charge", { atMostOnce: true }, pay);

const refund = activity("typescript_refund", async (_, order) => mark("refunded", order.id));

const work = activity("typescript_work", async (attempt, job) => {
  mark("start", job.id);
  await sleep(job.ms, null, { signal: attempt.signal });
  mark("end", job.id);
});

const misbehave = activity("typescript_misbehave", { attempts: 1, attemptTimeout: 3000 }, async (attempt, how) => {
  mark(how, attempt.runId);
  if (how === "crashes") process.kill(process.pid, "SIGKILL");
  else if (how === "leaks") leaked.push(Buffer.alloc(200_000_000, 1));
  else if (how === "lingers") await sleep(600_000);
  else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);
});

const order = workflow("typescript_order", async (cx, order) => {
  await cx.saga(async (saga) => {
    const step = cx.call(charge, order, order.hasty ? { attemptTimeout: 200 } : {});
    await saga.undoOf(step, refund, order);
  });
});

const plain = workflow("typescript_plain", async (cx, job) => await cx.call(work, job));

const bad = workflow("typescript_bad", async (cx, how) => {
  while (how === "loops");
  await cx.call(misbehave, how);
});

new App([charge, refund, work, misbehave, order, plain, bad]).main();
