import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { eventually, fleetOf } from "./fleet.mjs";

const APP = fileURLToPath(new URL("tooling.mjs", import.meta.url));
const SOON = { timeout: 90_000 };
const LOGGERS = "console pino pino-child pino-stream pino-thread winston winston-file winston-both".split(" ");

test("what a run logs is kept with it, once, and still reaches the logger's file", async (t) => {
  const fleet = await fleetOf(t);
  const client = await fleet.serve(`node ${APP}`);
  const names = ["ann", "bob", "cyd"];
  await Promise.all(names.map(async (id) => (await client.start("speaks", id, { id })).result(SOON)));
  for (const name of names) {
    const said = (place) => LOGGERS.map((logger) => `${logger} says ${name} in ${place}.`);
    const expected = ["the workflow", "attempt 1", "attempt 2"].flatMap(said).sort();
    const kept = async () => (await fleet.shell(`durable logs ${name}`)).match(/[\w-]+ says .*?\.|nobody asked/g) ?? [];
    await eventually(async () => (await kept()).length >= expected.length);
    assert.deepEqual((await kept()).sort(), expected);
  }
  for (const file of ["pino.log", "thread.log", "winston.log", "both.log"]) {
    await eventually(() => readFileSync(join(fleet.folder, file), "utf8").includes("says cyd in attempt 2"));
  }
});
