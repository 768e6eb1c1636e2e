import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { within } from "durable-worker";
import { fleetOf } from "./fleet.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [APP, SOON] = [`node ${here("app.mjs")}`, { timeout: 90_000 }];

for (const kind of ["postgres", "mysql", "mariadb"]) {
  const skip = !process.env[`DURABLE_TEST_${kind.toUpperCase()}`];
  test(`a start is part of its transaction, and once outlives a kill, on ${kind}`, { skip }, async (t) => {
    const fleet = await fleetOf(t, kind);
    await fleet.shell("durable setup");
    const [connection, client] = [await fleet.connect(), await fleet.serve(APP)];
    await connection.query("CREATE TABLE booked (n int)");
    for (const end of ["ROLLBACK", "COMMIT"]) {
      await connection.query("BEGIN");
      await within(connection).start("books", "connection", { id: `it's ${end}?` });
      await connection.query(end);
    }
    await fleet.logs(/SIGKILL/);
    assert.equal(await client.run("it's COMMIT?").result(SOON), 0);
    assert.equal(await (await client.start("books", "function")).result(SOON), 0);
    assert.equal((await client.find()).length, 2);
    const booked = await connection.query("SELECT n FROM booked");
    assert.equal((booked.rows ?? booked[0]).length, 2);
  });
}

test("an id of dots is no step in a path", async (t) => {
  const client = await (await fleetOf(t)).serve(APP);
  for (const id of [".", ".."]) {
    const run = await client.start("relay", null, { id });
    await run.signal("value", id);
    assert.equal(await run.result(SOON), id);
  }
});

test("concurrent calls share requests, and each has its own outcome", async (t) => {
  const client = await (await fleetOf(t)).serve(APP);
  const paths = [];
  const note = ({ request }) => paths.push(request.path);
  subscribe("http.client.request.start", note);
  t.after(() => unsubscribe("http.client.request.start", note));
  await client.start("relay", "another", { id: "run-7" });

  const numbers = [...Array(80).keys()];
  const starts = await Promise.allSettled(
    numbers.map((number) => client.start("relay", null, { id: `run-${number}` })),
  );
  assert.equal(starts[7].reason.code, "conflict");
  const runs = starts.filter((start) => start.value?.isNew).map((start) => start.value);
  const values = numbers.filter((number) => number !== 7).map((number) => ({ at: new Date(number), big: 2n ** 70n }));
  await Promise.all(runs.map((run, index) => run.signal("value", values[index])));
  // The second time, each run has ended before its result is asked for.
  assert.deepEqual(await Promise.all(runs.map((run) => run.result(SOON))), values);
  assert.deepEqual(await Promise.all(runs.map((run) => run.result(SOON))), values);
  const count = (path) => paths.filter((it) => it === path).length;
  assert.deepEqual([count("/api/starts"), count("/api/results")], [2, 4]);
});

test("a workflow's mistake is named, and spares the run beside it", async (t) => {
  const fleet = await fleetOf(t);
  const client = await fleet.serve(APP);
  const beside = await client.start("relay");
  const logged = {
    timer: /sets a real timer at \S+app\.mjs:\d+/,
    fetch: /calls fetch at \S+app\.mjs:\d+/,
    file: /does I\/O \(\w+\) at \S+app\.mjs:\d+/,
    never: /awaits something that its context did not give it/,
  };
  for (const [name, pattern] of Object.entries(logged)) {
    await client.start("mistaken", name);
    await fleet.logs(pattern);
  }
  for (const [name, kind, message] of [
    ["bug", /panic/, /unheard/],
    ["failure", /^(?!panic)/, /unheard/],
    ["unawaited", /panic/, /the call of "echo" at \S+app\.mjs:\d+:\d+ was never awaited/],
    ["each", /panic/, /the call of "echo" at \S+ is cancelled/],
    ["receive", /panic/, /a receive of "value" at \S+ was never awaited/],
    ["sleep", /panic/, /a sleep at \S+ was never awaited/],
  ]) {
    await assert.rejects((await client.start("mistaken", name)).result(SOON), { kind, message });
  }

  const value = { large: 2n ** 64n + 1n, small: 1, text: "9007199254740993" };
  await beside.signal("value", value);
  assert.deepEqual(await beside.result(SOON), value);
  const events = [];
  for await (const event of beside.stream()) events.push(event.value ?? event.status);
  assert.deepEqual(events, [value, "completed"]);
});

test("the guide runs from the package that npm has installed", async (t) => {
  const [fleet, guide] = [await fleetOf(t), readFileSync(here("../../../docs/typescript.md"), "utf8")];
  for (const [, name, code] of guide.matchAll(/^```ts\n\/\/ (\S+)\n(.*?)^```/gms)) {
    appendFileSync(join(fleet.folder, name), code);
  }
  const install = guide.match(/^npm install.*?(?=^```)/ms)[0];
  const tools = here("../node_modules");
  await fleet.shell(`mkdir small && echo {} >package.json
    strip -o small/durable "$(command -v durable)"
    export DURABLE_BINARIES=$PWD/small DIST=$PWD/dist npm_config_offline=true npm_config_audit=false
    ${here("../pack")} dist
    ${install}
    ln -s ${tools}/{tsx,@types,pg,zod} node_modules`);

  const misuse = `import { Client } from "durable-worker";
    import type { checkout } from "./shop.mjs";
    const run = await new Client().start<typeof checkout>("checkout", { cents: "5" });
    export const result: number = await run.result();
    import { signal, workflow } from "durable-worker";
    import { z } from "zod";
    workflow("trusting", async (cx): Promise<boolean> => await cx.receive(signal<boolean>("approve")));
    workflow("checking", async (cx): Promise<boolean> => await cx.receive(signal("approve", z.boolean())));
    workflow("guessing", async (cx): Promise<boolean> => await cx.call("approves"));`;
  writeFileSync(join(fleet.folder, "misuse.mts"), misuse);
  const errors = await fleet.shell(`! ${tools}/.bin/tsc --strict --noEmit --module nodenext --types node *.mts`);
  assert.deepEqual(
    errors.match(/^\S+\(\d+/gm),
    [3, 4, 7, 9].map((line) => `misuse.mts(${line}`),
    errors,
  );

  await fleet.serve("node --import tsx app.mts", "node_modules/.bin/durable-supervisor");
  assert.match(await fleet.shell("node --import tsx start.mts"), /^charged 90000 under /);
  assert.match(await fleet.shell("node --import tsx --test-reporter=tap shop.test.mts"), /# pass 2/);
  await fleet.shell(`sed -i s/node:test/vitest/ shop.test.mts; ln -s ${tools}/vitest node_modules`);
  assert.match(await fleet.shell(`NO_COLOR=1 ${tools}/.bin/vitest run`), /2 passed/);
});
