/** A folder, a database of its own, and a supervisor on them, for as long as a test lasts. */

import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { Client } from "durable-worker";
import mysql from "mysql2/promise";
import pg from "pg";

/** The tests' own server has no TLS, so its first login needs its key. */
const KEY = { allowPublicKeyRetrieval: true };

export async function connect(url) {
  if (!url.startsWith("postgres")) return mysql.createConnection({ uri: url.split("?")[0], ...KEY });
  const client = new pg.Client(url);
  await client.connect();
  return client;
}

/** Adds a test for each database that has a server. */
export function onEachDatabase(name, run) {
  for (const kind of ["sqlite", "postgres", "mysql", "mariadb"]) {
    const skip = kind !== "sqlite" && !process.env[`DURABLE_TEST_${kind.toUpperCase()}`];
    test(`${name}, on ${kind}`, { skip, timeout: 300_000 }, (t) => run(t, kind));
  }
}

export async function eventually(holds, patience = 30_000) {
  for (const end = Date.now() + patience; !(await holds()); await setTimeout(20)) {
    if (Date.now() > end) throw new Error(`this never held: ${holds}`);
  }
}

/** Plays the worker to an app. `next` gives the app's next frame, or rejects with what it printed as it exited. */
export function interpreterOf(t, app, role = "workflows", flags = []) {
  const name = randomUUID().padEnd(107, "-");
  const server = createServer().listen(`\0${name}`).unref();
  const env = { ...process.env, DURABLE_INTERPRETER: role, DURABLE_SOCKET: `@${name}` };
  const interpreter = spawn(process.execPath, [...flags, app], { env, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => (interpreter.kill("SIGKILL"), server.close()));
  const printed = text(interpreter.stderr);
  let [socket, pieces, held] = [undefined, undefined, Buffer.alloc(0)];
  const connected = once(server, "connection").then(([it]) => {
    [socket, pieces] = [it, it[Symbol.asyncIterator]()];
    socket.on("error", () => {});
  });
  return {
    process: interpreter,
    send(frame) {
      const [length, body] = [Buffer.alloc(4), Buffer.from(JSON.stringify(frame))];
      length.writeUInt32BE(body.length);
      socket.write(Buffer.concat([length, body]));
    },
    async next() {
      if (!socket) await Promise.race([connected, printed]);
      while (held.length < 4 || held.length < 4 + held.readUInt32BE()) {
        const { value } = (await pieces?.next()) ?? {};
        if (!value) throw new Error(await printed);
        held = Buffer.concat([held, value]);
      }
      const body = held.subarray(4, 4 + held.readUInt32BE());
      held = held.subarray(4 + body.length);
      return JSON.parse(body);
    },
  };
}

function childrenOf(pid) {
  const ofThread = (task) => unlessGone(() => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g));
  return unlessGone(() => readdirSync(`/proc/${pid}/task`))
    .flatMap(ofThread)
    .map(Number);
}

function unlessGone(work) {
  try {
    return work() ?? [];
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return [];
    throw error;
  }
}

export async function fleetOf(t, kind = "sqlite") {
  const [folder, undos] = [mkdtempSync(join(tmpdir(), "durable-")), [() => rmSync(folder, { recursive: true })]];
  t.after(async () => {
    for (const undo of undos.reverse()) await undo();
  });
  const open = async (url) => {
    const connection = await connect(url);
    undos.push(() => connection.end());
    return connection;
  };
  let [url, log] = [`sqlite:${folder}/durable.db`, ""];
  if (kind !== "sqlite") {
    const [server, name] = [process.env[`DURABLE_TEST_${kind.toUpperCase()}`], `ts_${randomUUID().slice(-12)}`];
    const admin = await open(server);
    await admin.query(`CREATE DATABASE ${name}`);
    undos.push(() => admin.query(`DROP DATABASE ${name} ${kind === "postgres" ? "WITH (FORCE)" : ""}`));
    url = server.replace(/^(\w+:\/\/[^/?]*)[^?]*/, `$1/${name}`);
  }
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, DURABLE_DATABASE_URL: url, DATABASE_URL: url };
  const options = { cwd: folder, env };
  const logs = async (pattern) => {
    for (const end = Date.now() + 90_000; !pattern.test(log); await setTimeout(20)) {
      if (Date.now() > end) throw new Error(`the log lacks ${pattern}:\n${log}`);
    }
    return log.match(pattern)[0];
  };
  return {
    folder,
    env,
    url,
    logs,
    api: () => env.DURABLE_URL,
    after: (undo) => undos.push(undo),
    connect: () => open(url),
    /** Returns a function that runs a statement and gives its rows, on any of the databases. */
    async querier() {
      if (kind === "sqlite") {
        const { createClient } = await import("@libsql/client");
        const client = createClient({ url: `file:${folder}/durable.db`, timeout: 60_000 });
        undos.push(() => client.close());
        return async (sql) => (await client.execute(sql)).rows;
      }
      const connection = await open(url);
      return (sql) => connection.query(sql).then((result) => result.rows ?? result[0]);
    },
    async shell(script) {
      const { stdout } = await promisify(execFile)("bash", ["-ec", script], options).catch((error) => {
        throw new Error(error.message + error.stdout);
      });
      return stdout;
    },
    log: () => log,
    /** Kills the fleet's workers, or their interpreters. Each interpreter is the child of a worker's keeper. */
    kill(victims) {
      const workers = childrenOf(this.pid);
      const pids = victims === "workers" ? workers : workers.flatMap(childrenOf).flatMap(childrenOf);
      if (pids.length === 0) throw new Error(`there are no ${victims} to kill`);
      for (const pid of pids) unlessGone(() => process.kill(pid, "SIGKILL"));
    },
    dev(app, ...flags) {
      return this.serve(app, "durable", ["dev", ...flags]);
    },
    async serve(app, program = "durable-supervisor", flags = ["--journal=1", "--activity=1"]) {
      const supervisor = spawn(program, [...flags, "--ui=127.0.0.1:0", "--app", app], options);
      this.pid = supervisor.pid;
      const ended = once(supervisor, "exit");
      [log, this.stop] = ["", () => (supervisor.kill(), ended)];
      undos.push(this.stop);
      for (const pipe of [supervisor.stdout, supervisor.stderr]) pipe.on("data", (text) => (log += text));
      env.DURABLE_URL = await logs(/http:\/\/127\.0\.0\.1:\d+(?=\D)/);
      return new Client({ url: env.DURABLE_URL });
    },
  };
}
