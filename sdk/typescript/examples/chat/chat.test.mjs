import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { pageOf } from "../../tests/chromium.mjs";
import { eventually, fleetOf } from "../../tests/fleet.mjs";
import { forever, modelOf, resultsIn } from "../../tests/model.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TSX = import.meta.resolve("tsx");

async function webServer(fleet, port = 0) {
  const options = { env: { ...fleet.env, PORT: port }, stdio: ["ignore", "ignore", "pipe"] };
  const server = spawn("node", ["--import", TSX, here("server.mts")], options);
  const exited = once(server, "exit");
  const kill = () => (server.kill("SIGKILL"), exited);
  fleet.after(kill);
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  await eventually(() => /listening on \S+\n/.test(log) || (server.exitCode !== null && assert.fail(log)), 90_000);
  return { kill, url: new URL(log.match(/listening on (\S+)/)[1]) };
}

test("a chat in Chromium", { timeout: 600_000 }, async (t) => {
  let reply;
  const [fleet, { bill, env }] = [await fleetOf(t), await modelOf(t, (body) => reply(body))];
  Object.assign(fleet.env, env);
  const client = await fleet.serve(`node --import ${TSX} ${here("app.mts")}`);
  let web = await webServer(fleet);
  const page = await pageOf(fleet, web.url.href);

  /** What the page has shown up to the question that is being answered. */
  const history = [];
  async function shows(status, ...answer) {
    const read = `[document.querySelector("output").value, ...[...document.querySelectorAll("p")].map((p) => p.textContent)]`;
    const expected = [status, ...history, ...answer];
    await eventually(async () => isDeepStrictEqual(await page(read), expected), 60_000).catch(async () =>
      assert.deepEqual(await page(read), expected),
    );
  }
  async function ends(...answer) {
    await shows("ready", ...answer);
    history.push(...answer);
  }
  const click = (name) => page(`document.querySelector("[name=${name}]").click()`);
  async function ask(text) {
    bill.length = 0;
    await page(`document.forms[0].text.value = ${JSON.stringify(text)}`);
    await click("send");
    history.push(text);
  }
  async function reload() {
    await page("window.isOld = true; location.reload()");
    await eventually(async () => (await page("window.isOld ?? false")) === false);
  }
  await shows("ready");

  await t.test("goes on after a reload", async () => {
    const gate = Promise.withResolvers();
    reply = () => ({ words: ["<b>One</b> ", () => gate.promise, "two."] });
    await ask("Count");
    await shows("streaming", "<b>One</b> ");
    await reload();
    await shows("streaming", "<b>One</b> ");
    gate.resolve();
    await ends("<b>One</b> two.");
    assert.equal(bill.length, 1);
  });

  await t.test("loses the half answer of a worker that is killed, and keeps the steps before it", async () => {
    const gate = Promise.withResolvers();
    const replies = [
      { words: ["Looking."], calls: [["find", "findOrder", { order: 7 }]] },
      { words: ["It is ", "on its ", forever] },
      { words: ["Sorry, ", () => gate.promise, "it is lost."] },
    ];
    reply = () => replies.shift();
    await ask("Where is order 7?");
    const before = ["Looking.", 'findOrder {"order":7}: order 7 is lost'];
    await shows("streaming", ...before, "It is on its ");
    fleet.kill("workers");
    await shows("streaming", ...before, "Sorry, ");
    await reload();
    await shows("streaming", ...before, "Sorry, ");
    gate.resolve();
    await ends(...before, "Sorry, it is lost.");
    assert.equal(bill.length, 3);
  });

  await t.test("goes on by itself after the web server is killed", async () => {
    const [away, back] = [Promise.withResolvers(), Promise.withResolvers()];
    reply = () => ({ words: ["Before, ", () => away.promise, "during, ", () => back.promise, "after."] });
    await ask("Go on");
    await shows("streaming", "Before, ");
    await web.kill();
    away.resolve();
    web = await webServer(fleet, web.url.port);
    await shows("streaming", "Before, during, ");
    back.resolve();
    await ends("Before, during, after.");
    assert.equal(bill.length, 1);
  });

  await t.test("asks for an approval, also after a reload", async () => {
    reply = (body) =>
      resultsIn(body).length > 0 ? { words: ["Done."] } : { calls: [["pay", "refund", { order: 7 }]] };
    await ask("Refund it");
    await shows("streaming", 'refund {"order":7}? Approve Refuse');
    await reload();
    await shows("streaming", 'refund {"order":7}? Approve Refuse');
    await click("approve");
    await ends('refund {"order":7}: order 7 is refunded', "Done.");
  });

  await t.test("shows only the new answer when its run goes back, also after a reload", async () => {
    const find = (order) => ({ words: [`Trying ${order}.`], calls: [[`c${order}`, "findOrder", { order }]] });
    const found = (order) => [`Trying ${order}.`, `findOrder {"order":${order}}: order ${order} is lost`];
    const replies = [find(1), find(2), { words: ["Bad ", forever] }, { words: ["Worse ", forever] }];
    reply = () => replies.shift();
    await ask("Find mine");
    await shows("streaming", ...found(1), ...found(2), "Bad ");
    const run = client.run((await client.find({ limit: 1 }))[0].id);
    await run.retry({ fromStep: 3 });
    await shows("streaming", ...found(1), "Worse ");
    await reload();
    await shows("streaming", ...found(1), "Worse ");
    await run.retry({ fromStep: 1, result: "Which order?" });
    await ends("Which order?");
    await reload();
    await shows("ready");
  });

  await t.test("stops the model when the user does, and can go on from there", async () => {
    reply = () => ({ words: ["Once upon ", forever] });
    await ask("Tell a story");
    await shows("streaming", "Once upon ");
    await click("stop");
    await ends();
    await eventually(() => bill[0].isAborted);

    reply = () => ({ words: ["Bye."] });
    await ask("Thanks");
    await ends("Bye.");
    await reload();
    await shows("ready");
    assert.match(JSON.stringify(bill[0].messages), /Count.*two\..*order 7 is lost.*is refunded.*Tell a story.*Thanks/);
    assert.doesNotMatch(JSON.stringify(bill[0].messages), /on its|Once upon/);
  });
});
