import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const patience = { timeout: 60_000 };
const stops = [];
let scratch, api, service;

// A developer's own settings could point the test at a real database.
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("DURABLE_")));

function start(command, args, env, ready) {
  const child = spawn(command, args, { cwd: here, env: { ...inherited, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  const closed = new Promise((resolve) => child.on("close", resolve));
  stops.push(() => {
    child.kill();
    return closed;
  });
  return new Promise((resolve, reject) => {
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      const address = /(http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1];
      if (address && log.includes(ready)) resolve(address);
    });
    child.on("error", reject);
    closed.then(() => reject(new Error(`${command} ended before it was ready:\n${log}`)));
  });
}

async function request(path, options) {
  const response = await fetch(service + path, options);
  return { status: response.status, body: await response.json() };
}

const post = (body) => request("/quotes", { method: "POST", body });

async function quote(parcel, signal) {
  const started = await post(JSON.stringify(parcel));
  assert.equal(started.status, 202);
  // The service holds each request for a while, so this loop needs no sleep.
  for (;;) {
    const { status, body } = await request(`/quotes/${started.body.id}`, { signal });
    if (status === 202) continue;
    assert.equal(status, 200);
    return body;
  }
}

before(async () => {
  scratch = await mkdtemp(join(tmpdir(), "quotes-"));
  const args = ["--database", join(scratch, "durable.db"), "--activity", "1", "--ui", "127.0.0.1:0"];
  const env = { AUTOLOAD: join(here, "../../../php/tests/autoload.php"), PYTHONDONTWRITEBYTECODE: "1" };
  api = await start("durable-supervisor", args, env, "serving");
  service = await start("node", ["--import", "tsx", "server.mts"], { DURABLE_URL: api, PORT: "0" }, "listening");
}, patience);

after(async () => {
  await Promise.all(stops.map((stop) => stop()));
  await rm(scratch, { recursive: true, force: true });
});

test("Python prices a parcel, and PHP renders the quote", patience, async ({ signal }) => {
  assert.deepEqual(await quote({ id: "42", grams: 1500 }, signal), {
    status: "quoted",
    text: "Parcel 42 ships for $5.50",
  });
});

test("a bad request is refused, and starts no run", patience, async () => {
  const runs = async () => (await (await fetch(`${api}/api/runs`)).json()).runs.length;
  const earlier = await runs();
  for (const body of ["not JSON", '{"id": "42"}', '{"id": "42", "grams": -1}', '{"id": "4.2", "grams": 1}']) {
    assert.equal((await post(body)).status, 400, body);
  }
  assert.equal((await post(" ".repeat(2000))).status, 413);
  assert.equal(await runs(), earlier);
});

test("an unknown quote is not found", patience, async () => {
  assert.deepEqual(await request(`/quotes/${randomUUID()}`), { status: 404, body: { error: "no such quote" } });
});

test("the workflow catches a failure raised in Python", patience, async ({ signal }) => {
  assert.deepEqual(await quote({ id: "42", grams: 31_000 }, signal), {
    status: "declined",
    reason: "31000 g is over the limit of 30000 g",
  });
});

test("an integer past 2^53 passes through all three languages unrounded", patience, async ({ signal }) => {
  const { text } = await quote({ id: String(2n ** 53n + 1n), grams: 1500 }, signal);
  assert.equal(text, "Parcel 9007199254740993 ships for $5.50");
});
