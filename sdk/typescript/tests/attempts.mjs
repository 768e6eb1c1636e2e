/** Activities as users write them. Each waits for the test to make the file `go`, and its effect is the file `effect`. */

import { exec, execFile, execSync, fork, spawn } from "node:child_process";
import { AsyncResource } from "node:async_hooks";
import { scrypt } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import http from "node:http";
import http2 from "node:http2";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { activity, App, Failure, RetryAfter, workflow } from "durable-worker";

const block = (time) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time);
const script = (folder) => `until [ -e ${folder}/go ]; do sleep 0.01; done; touch ${folder}/effect`;
const WORKER = `const { parentPort, workerData } = require("node:worker_threads");
  const { execSync } = require("node:child_process");
  if (workerData) execSync(workerData);
  else parentPort.on("message", (script) => parentPort.postMessage(execSync(script).length));`;
const queue = [];
const UNORDERED = `const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (script) => require("node:child_process").exec(script, () => parentPort.postMessage(0)));`;
let shared, unordered;

async function poll(folder) {
  while (!existsSync(`${folder}/go`)) await sleep(5);
}

/** A module among the packages, which the test has written. */
const library = (folder) => createRequire(`${folder}/`)("library");

/** Each has its effect once the test lets it. */
const charges = {
  timers: ({ folder }) => poll(folder),
  interval: ({ folder }) =>
    new Promise((done) => {
      const timer = setInterval(() => existsSync(`${folder}/go`) && done(clearInterval(timer)), 5);
    }),
  async late(job) {
    for (let turn = 0; turn < 20; turn++) await new Promise(process.nextTick);
    await poll(job.folder);
  },
  spawn: ({ folder }) => once(spawn("sh", ["-c", script(folder)], { detached: true, stdio: "ignore" }), "exit"),
  exec: ({ folder }) => promisify(exec)(script(folder)),
  grandchild: ({ folder }) => promisify(execFile)("sh", ["-c", `(${script(folder)}) &`]),
  fork({ folder }) {
    writeFileSync(`${folder}/child.cjs`, `process.once("message", (it) => require("child_process").execSync(it))`);
    const child = fork(`${folder}/child.cjs`);
    child.send(script(folder));
    return once(child, "exit");
  },
  thread: ({ folder }) => once(new Worker(WORKER, { eval: true, workerData: script(folder) }), "exit"),
  sharedThread: ({ folder }) => (shared.postMessage(script(folder)), once(shared, "message")),
  packagedPool: ({ folder }) => library(folder).run(WORKER, script(folder)),
  task: ({ folder }) =>
    new Promise((done) => {
      const task = new AsyncResource("Piscina.Task");
      const timer = setInterval(() => existsSync(`${folder}/go`) && done(task.emitDestroy(), clearInterval(timer)), 5);
      timer.unref();
    }),
  packagedRetry: ({ folder }) => library(folder).retry(() => existsSync(`${folder}/go`)),
  file: ({ folder }) => readFile(`${folder}/pipe`),
  fetch: async ({ url }) => (await fetch(`${url}/slow`)).text(),
  fetchedBody: async ({ url }) => (await fetch(`${url}/slow-body`)).text(),
  http: async ({ url }) => buffer((await once(http.get(`${url}/slow`), "response"))[0]),
  socket({ url }) {
    const socket = connect(new URL(url).port, "127.0.0.1");
    socket.write("GET /slow HTTP/1.1\r\nHost: vendor\r\n\r\n");
    return once(socket, "data");
  },
  async http2({ folder }) {
    const gate = (response) => setInterval(() => existsSync(`${folder}/go`) && response.end(), 5).unref();
    const server = http2.createServer((request, response) => gate(response)).unref();
    await once(server.listen(0, "127.0.0.1"), "listening");
    await buffer(http2.connect(`http://127.0.0.1:${server.address().port}`).request());
  },
  crypto: () => promisify(scrypt)("password", "salt", 64),
};

/** None leaves anything that could have an effect. */
const chores = {
  fetch: async ({ url }) => (await fetch(url)).text(),
  unread: ({ url }) => fetch(`${url}/large`),
  http: async ({ url }) => buffer((await once(http.get(url), "response"))[0]),
  unrefd: () => (setTimeout(() => {}, 60_000).unref(), spawn("sleep", ["5"], { stdio: "ignore" }).unref()),
  missing: () => once(spawn("no-such-program"), "error"),
  housekeeping: ({ folder }) => library(folder).keepHouse(),
  idlePool: ({ folder }) => library(folder).run(WORKER, "true"),
  async postgres() {
    const { default: pg } = await import("pg");
    await new pg.Pool({ connectionString: process.env.DURABLE_TEST_POSTGRES }).query("SELECT 1");
  },
};

class Declined extends Error {}
const unreadable = { get: () => JSON.parse("{"), enumerable: true };

const throws = {
  symbol: () => Symbol("odd"),
  bare: () => Object.create(null),
  revoked() {
    const { proxy, revoke } = Proxy.revocable({}, {});
    return (revoke(), proxy);
  },
  fields: () => Object.assign(new Error(), { name: 7, message: Object.create(null), stack: 7 }),
  getters: () => Object.defineProperties(new Declined(), { stack: unreadable, message: unreadable, cause: unreadable }),
  kind: () => new Failure("\ud800", { kind: 402, details: { "\ud800": "\udc00" } }),
  group: () => new AggregateError([new Error("flaky"), new AggregateError([new Declined("no")])]),
  ...Object.fromEntries([NaN, -5, 1.5, 1e300, "soon", 5n].map((it) => [`wait ${it}`, () => new RetryAfter(it)])),
};

const activities = {
  async besideFailure(attempt, job) {
    await Promise.race([charges[job.name](job), Promise.reject(new Failure("no stock"))]);
  },
  async queued() {
    const turn = new Promise((resolve) => queue.push(resolve));
    await Promise.all([turn, Promise.reject(new Failure("no stock"))]);
  },
  dequeues: () => queue.shift()(),
  async raced(attempt, job) {
    await Promise.race([charges[job.name](job), once(attempt.signal, "abort")]);
  },
  racedInQueue: ({ signal }) => Promise.race([new Promise((resolve) => queue.push(resolve)), once(signal, "abort")]),
  leavesAndBlocks(attempt, { folder }) {
    void charges.timers({ folder: `${folder}/later` });
    writeFileSync(`${folder}/blocked`, "");
    while (!existsSync(`${folder}/go`)) block(5);
  },
  asksUnordered(attempt, { folder, name }) {
    unordered.on("message", () => {}).postMessage(script(folder));
    if (name === "fails") throw new Failure("no stock");
    return once(unordered, "message");
  },
  async failsAfter(attempt, job) {
    await chores[job.name](job);
    throw new Failure("no stock");
  },
  abortable: ({ signal }, { url }) => Promise.all([sleep(60_000, 0, { signal }), fetch(`${url}/slow`, { signal })]),
  naps: () => sleep(30),
  leaves: (attempt, job) => void charges.timers(job),
  throws(attempt, { name }) {
    throw throws[name]();
  },
  callback: () => new Promise((done) => setTimeout(() => done(JSON.parse("{")))),
  exits: () => sleep(0).then(() => process.exit(3)),
  background: () => void setTimeout(() => JSON.parse("{")),
  waits: (attempt, { folder }) => poll(folder),
  touches: (attempt, { folder }) => writeFileSync(`${folder}/effect`, ""),
  blocks(attempt, { folder, asks }) {
    const { signal } = attempt;
    writeFileSync(`${folder}/blocked`, "");
    while (!existsSync(`${folder}/go`)) block(5);
    return asks === "signal" ? !signal.aborted : attempt.holds();
  },
  inherits() {
    const script = "readlink /proc/$$/fd/0; echo $DURABLE_SOCKET$DURABLE_INTERPRETER";
    return execSync(script, { stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).trim();
  },
  spins(attempt) {
    while (attempt.holds());
  },
  async blobs(attempt) {
    let files;
    async function* source() {
      yield Buffer.alloc(1_500_000, 1);
      files = readdirSync(tmpdir()).filter((name) => name.startsWith("durable-blob"));
      yield Buffer.alloc(597_152, 2);
    }
    const sources = [source(), "", ...Array.from({ length: 70 }, () => "é")];
    const read = async (it) =>
      (await buffer(await attempt.openBlob(await attempt.putBlob(it)))).reduce((a, b) => a + b, 0);
    return { sums: (await Promise.all(sources.map(read))).slice(0, 3), files };
  },
  refund: (attempt, { folder }) => writeFileSync(`${folder}/refund`, String(existsSync(`${folder}/effect`))),
  limited(attempt, { folder }) {
    appendFileSync(`${folder}/calls`, ".");
    if (readFileSync(`${folder}/calls`).length < 3) throw new RetryAfter(0);
    return "served";
  },
};

const mistakes = { exit: () => process.exit(3), tick: () => process.nextTick(() => JSON.parse("{")) };

new App([
  ...Object.entries(activities).map(([name, run]) => activity(name, { fatal: [Declined], attempts: 2 }, run)),
  workflow("call", async (cx, [name, job]) => await cx.call(name, job)),
  workflow("mistaken", async (cx, name) => (mistakes[name](), await cx.sleep(1))),
  workflow("order", (cx, job) =>
    cx.saga(async (saga) => {
      saga.undo("refund", job);
      await cx.call("besideFailure", job);
    }),
  ),
])
  .onStart(() => ([shared, unordered] = [WORKER, UNORDERED].map((code) => new Worker(code, { eval: true }))))
  .main();
