import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readUIMessageStream, tool, validateUIMessages } from "ai";
import { workflow } from "durable-worker";
import { approval, approvals, chatRoute, DurableAgent } from "durable-worker/ai";
import { DurableChatTransport } from "durable-worker/ai/transport";
import { TestRun } from "durable-worker/testing";
import { z } from "zod";
import { eventually, fleetOf } from "./fleet.mjs";
import { forever, modelOf, resultsIn } from "./model.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [APP, SOON, TURNS] = [`node ${here("agents.mjs")}`, { timeout: 120_000 }, 60];
const WAYS = ["generate", "stream", "generateText", "streamText"];
const range = (length) => [...Array(length).keys()];

/** A fleet with a model, whose `reply` a test can replace. */
async function siteOf(t, how = "serve") {
  const site = { fleet: await fleetOf(t) };
  const { bill, env } = await modelOf(t, (body) => site.reply(body));
  Object.assign(site.fleet.env, env);
  const file = (name) => join(site.fleet.folder, name);
  const effects = () => readFileSync(file("effects"), "utf8").split("\n").slice(0, -1);
  const reset = (reply) => ((site.reply = reply), (bill.length = 0), writeFileSync(file("effects"), ""));
  return Object.assign(site, { bill, file, effects, reset, client: how && (await site.fleet[how](APP)) });
}

/** A model that makes these calls, a turn at a time, and then repeats their results. */
const calling =
  (...turns) =>
  (body) => {
    const since = body.messages.slice(body.messages.findLastIndex(({ role }) => role === "user"));
    const calls = turns[since.filter(({ role }) => role === "assistant").length];
    return calls ? { words: ["Let ", "me. "], calls } : { words: ["Got ", resultsIn(body).join("|")] };
  };

const sixty = calling(...range(TURNS).map((n) => [[`call-${n}`, n % 2 ? "plain" : "slow", { n }]]));
const SIXTY = `Got ${range(TURNS)
  .map((n) => `did ${n}`)
  .join("|")}`;

async function pending(run) {
  let requests;
  await eventually(async () => (requests = await run.query(approvals).catch(() => [])).length > 0);
  return requests;
}

async function stalls(run, remedy) {
  await eventually(async () => (await run.describe()).status !== "running");
  const { status, error } = await run.describe();
  assert.equal(status, "stalled");
  assert.match(error.message, remedy);
}

/** The numbers of the steps with this name, including any that have been replaced. */
async function stepsOf(run, name) {
  const { events } = await run.describe();
  return events.filter((it) => it.type === "ActivityScheduled" && it.name === name).map(({ step }) => step);
}

/** The text that a reader of an ended run's stream is left with. */
async function streamedBy(run) {
  let items = [];
  for await (const event of run.stream()) {
    if (event.kind === "restart") items = items.filter(({ step }) => step !== event.step);
    if (event.kind === "item") items.push(event);
  }
  return items.map(({ value }) => value.delta).join("");
}

test("sixty turns end rightly under kills, and only the calls in flight are repeated", async (t) => {
  const { fleet, client, bill, effects, file, reset } = await siteOf(t);
  const kills = new Map([
    [5, "interpreters"],
    [17, "workers"],
    [29, "interpreters"],
    [41, "workers"],
    [60, "interpreters"],
  ]);
  const repeated = [...kills.keys()];
  reset((body) => {
    const [reply, turn] = [sixty(body), resultsIn(body).length];
    const victims = kills.get(turn);
    kills.delete(turn);
    return victims ? { words: ["Half ", (response) => (fleet.kill(victims), forever(response))] } : reply;
  });
  const held = new Map([
    [10, "workers"],
    [50, "interpreters"],
  ]);
  for (const n of held.keys()) writeFileSync(file(`hold-${n}`), "");
  const run = await client.start("stream", "go");
  for (const [n, victims] of held) {
    await eventually(() => effects().includes(`tool ${n}`), SOON.timeout);
    fleet.kill(victims);
    await eventually(() => effects().filter((it) => it === `tool ${n}`).length === 2, SOON.timeout);
    rmSync(file(`hold-${n}`));
  }
  assert.equal(await run.result(SOON), SIXTY);

  const twice = (length, again) => range(length).flatMap((n) => (again.includes(n) ? [n, n] : [n]));
  assert.deepEqual(
    bill.map((body) => resultsIn(body).length),
    twice(TURNS + 1, repeated),
  );
  assert.deepEqual(
    effects(),
    twice(TURNS, [...held.keys()]).map((n) => `tool ${n}`),
  );
  assert.equal(await streamedBy(run), "Let me. ".repeat(TURNS) + SIXTY);
});

test("sixty turns run under durable dev, and each step has the whole prompt", async (t) => {
  const { client, bill, reset } = await siteOf(t, "dev");
  for (const way of ["generate", "stream"]) {
    reset(sixty);
    const run = await client.start(way, "go");
    assert.equal(await run.result(SOON), SIXTY);
    assert.equal(bill.length, TURNS + 1);
    assert.equal(bill[0].headers["x-secret"], "hush");

    const { events } = await run.describe({ limit: 30 });
    const steps = events.filter(({ type, name }) => type === "ActivityScheduled" && name === "agent.model");
    const prompts = steps.map(({ input }) => JSON.stringify(input.prompt));
    assert.match(prompts[2], /"go".*"did 0".*"did 1"/);
    for (const at of [1, 2, 3]) assert.ok(prompts[at].startsWith(prompts[at - 1].slice(0, -1)));
    assert.deepEqual([steps[3].hints, steps[3].input.headers], [undefined, {}]);
  }
});

test("an agent", async (t) => {
  const site = await siteOf(t);
  const { client, bill, effects, file, reset } = site;

  await t.test("runs tools of every kind, and shows the model their errors", async () => {
    const calls = ["plain", "slow", "broken", "entity", "curious", "gradual"].map((name, n) => [`c${n}`, name, { n }]);
    for (const way of WAYS) {
      reset(calling(calls));
      const run = await client.start(way, "go");
      assert.equal(
        await run.result(SOON),
        `Got did 0|did 1|{"error":"Error: no stock"}|{"name":"ann"}|go c4 ${run.id}|ended`,
      );
      assert.deepEqual(effects().sort(), ["broken", "tool 0", "tool 1"]);
    }
  });

  await t.test("downloads a file once, as a step", async () => {
    reset(calling([["c", "plain", { n: 1 }]]));
    const content = [{ type: "file", mediaType: "image/png", data: "https://files.invalid/a.png" }];
    await (await client.start("generate", [{ role: "user", content }])).result(SOON);
    assert.deepEqual(effects(), ["https://files.invalid/a.png", "tool 1"]);
    assert.equal(bill[1].messages[0].content[0].image_url.url, `data:image/png;base64,${btoa("png")}`);
  });

  await t.test("waits out a 429, and tries again after a 500 or a broken stream", async () => {
    const limited = { status: 429, headers: { "retry-after": "1" } };
    const cut = {
      words: ["Half ", (response) => new Promise((sent) => response.write("\n", sent)), (it) => it.destroy()],
    };
    // The agent has three attempts, so the 429 must spend none.
    const replies = [limited, { status: 500 }, cut, { words: ["Whole"] }];
    reset(() => replies.shift());
    assert.equal(await (await client.start("stream", "go")).result(SOON), "Whole");
    assert.equal(bill.length, 4);
  });

  await t.test("fails at once on a 400, and never passes half an answer for a whole one", async () => {
    const first = calling([["c", "plain", { n: 1 }]]);
    for (const way of WAYS) {
      reset((body) => (bill.length === 1 ? first(body) : { status: 400 }));
      const refused = { kind: "AI_APICallError", message: "it said 400", statusCode: 400 };
      await assert.rejects((await client.start(way, "go")).result(SOON), refused);
      assert.equal(bill.length, 2);
    }
    for (const status of [400, 503]) {
      reset(() => ({ status }));
      assert.equal(await (await client.start("caught", "go")).result(SOON), status);
      assert.equal(bill.length, status === 400 ? 1 : 3);
    }
  });

  await t.test("gives structured output, and fails if the answer does not fit", async () => {
    reset(() => ({ words: ['{"n":4}'] }));
    assert.deepEqual(await (await client.start("object", "go")).result(SOON), { n: 4 });
    reset(() => ({ words: ["four"] }));
    await assert.rejects((await client.start("object", "go")).result(SOON), { kind: "AI_NoObjectGeneratedError" });
  });

  await t.test("aborts its request to the model when it is cancelled", async () => {
    for (const way of WAYS) {
      reset(() => ({ words: ["Half ", forever] }));
      const run = await client.start(way, "go");
      await eventually(() => bill.length === 1);
      await run.cancel();
      await assert.rejects(run.result(SOON), { kind: "cancelled" });
      await eventually(() => bill[0].isAborted);
      assert.equal(bill.length, 1);
    }
  });

  await t.test("does not go on to the model when it is cancelled in a tool or an approval", async () => {
    writeFileSync(file("hold-7"), "");
    for (const way of [...WAYS, "oneTurn"]) {
      for (const name of ["slow", "risky"]) {
        reset(calling([["c", name, { n: 7 }]]));
        const run = await client.start(way, "go");
        await (name === "risky" ? pending(run) : eventually(() => effects().length > 0));
        await run.cancel();
        await assert.rejects(run.result(SOON), { kind: "cancelled" });
        assert.deepEqual([bill.length, effects()], [1, name === "slow" ? ["tool 7"] : []]);
      }
    }
  });

  await t.test("stops when it loses a race, and the workflow goes on", async () => {
    for (const second of [
      { words: [forever] },
      { calls: [["d", "slow", { n: 7 }]] },
      { calls: [["d", "risky", { n: 7 }]] },
    ]) {
      const replies = [{ calls: [["c", "plain", { n: 1 }]] }, second, { words: ["Again"] }];
      reset(() => replies.shift());
      const run = await client.start("raced", "go");
      const name = second.calls?.[0][1];
      await (name === "risky" ? pending(run) : eventually(() => (name ? effects() : bill).length === 2));
      await run.signal("enough");
      assert.deepEqual([await run.result(SOON), await run.query(approvals), bill.length], ["Again", [], 3]);
      if (!name) await eventually(() => bill[1].isAborted);
    }
  });

  await t.test("replays beside another, and never repeats a tool that forbids it", async () => {
    reset(calling([["a", "plain", { n: 1 }]], [["b", "risky", { n: 2 }]]));
    const run = await client.start("both", "go");
    await eventually(async () => (await pending(run)).length === 2);
    site.fleet.kill("interpreters");
    for (const { id } of await pending(run)) await run.signal(approval, { id, approved: true });
    assert.deepEqual([await run.result(SOON), bill.length], [Array(2).fill("Got did 1|risked 2"), 6]);

    reset(calling([["a", "fatal", { n: 1 }]]));
    assert.match(await (await client.start("stream", "go")).result(SOON), /interrupted/);
    assert.deepEqual(effects(), ["fatal"]);
  });

  await t.test("waits for a decision on each call, even if the model uses an id again", async () => {
    for (const way of ["generate", "stream"]) {
      reset(calling(...[0, 1, 1].map((n) => [["same", "risky", { n }]])));
      const run = await client.start(way, "go");
      const [first] = await pending(run);
      assert.deepEqual({ ...first, id: 0 }, { id: 0, toolCallId: "same", toolName: "risky", input: { n: 1 } });
      await run.signal("approval", { id: first.id, approved: "yes" });
      await run.signal(approval, { id: "same", approved: true });
      assert.deepEqual([await pending(run), effects()], [[first], ["risky 0"]]);
      await run.signal(approval, { id: first.id, approved: true });
      await run.signal(approval, { id: first.id, approved: true });
      await eventually(() => bill.length === 3);
      await run.signal(approval, { id: (await pending(run))[0].id, approved: false, reason: "too much" });
      assert.equal(await run.result(SOON), "Got risked 0|risked 1|too much");
      assert.deepEqual(effects(), ["risky 0", "risky 1"]);
    }
  });

  await t.test("goes back to a step after it has completed, and asks again about another call", async () => {
    const script = (n) => calling([["a", "plain", { n: 0 }]], [["b", "risky", { n }]]);
    reset(script(1));
    const run = await client.start("stream", "go");
    await run.signal(approval, { id: (await pending(run))[0].id, approved: true });
    assert.equal(await run.result(SOON), "Got did 0|risked 1");

    reset(script(2));
    const plan = await run.retry({ fromStep: 3, dryRun: true });
    assert.deepEqual(plan.steps[0], { step: 3, kind: "activity", name: "agent.model", status: "completed" });
    assert.deepEqual([plan.fromStep, plan.signals, (await run.describe()).status], [3, ["approval"], "completed"]);
    assert.deepEqual(await run.retry({ fromStep: 3 }), plan);
    const [request] = await pending(run);
    assert.deepEqual([request.input, effects()], [{ n: 2 }, []]);
    await run.signal(approval, { id: request.id, approved: true });
    assert.equal(await run.result(SOON), "Got did 0|risked 2");
    assert.deepEqual([bill.length, effects()], [2, ["risky 2"]]);

    reset(calling([]));
    await run.retry({ fromStep: 2, result: null });
    assert.deepEqual([await run.result(SOON), effects()], ["Got null", []]);
    await assert.rejects(run.retry({ result: 1 }), /give fromStep too/);
    await assert.rejects(run.retry({ from_step: 1 }), /no option from_step: use .*fromStep/);
  });

  await t.test("asks again after going back to before the question, even about the very same call", async () => {
    reset(
      calling([
        ["a", "plain", { n: 0 }],
        ["b", "risky", { n: 1 }],
      ]),
    );
    const run = await client.start("stream", "go");
    const [first] = await pending(run);
    await run.signal(approval, { id: first.id, approved: true });
    await run.result(SOON);
    await run.retry({ fromStep: (await stepsOf(run, "agent.tool.plain"))[0] });
    await run.result(SOON);
    assert.deepEqual(effects().sort(), ["risky 1", "tool 0", "tool 0"]);

    await run.retry({ fromStep: 1 });
    const [second] = await pending(run);
    assert.notEqual(second.id, first.id);
    await run.signal(approval, { id: second.id, approved: false, reason: "paid" });
    assert.equal(await run.result(SOON), "Got did 0|paid");
    assert.deepEqual(effects().sort(), ["risky 1", "tool 0", "tool 0", "tool 0"]);
  });

  await t.test("takes a text by hand as the model's answer, and stalls on any other wrong shape", async () => {
    for (const way of ["generate", "stream"]) {
      reset(calling([["a", "plain", { n: 1 }]]));
      const run = await client.start(way, "go");
      await run.result(SOON);
      const giving = async (result) => run.retry({ fromStep: (await stepsOf(run, "agent.model")).at(-1), result });
      for (const wrong of [{ text: "Hi" }, null, [{ type: "finish" }]]) {
        await giving(wrong);
        await stalls(run, /"agent.model" is not a model's answer: give its text/);
      }
      for (const text of ["Which?", "Which order?"]) {
        await giving(text);
        assert.deepEqual([await run.result(SOON), bill.length], [text, 2]);
        assert.equal(await streamedBy(run), way === "stream" ? `Let me. ${text}` : "");
      }
    }
  });

  await t.test("checks a tool's result by hand against its schema", async () => {
    reset(calling([["a", "typed", { n: 5 }]]));
    const run = await client.start("stream", "go");
    assert.equal(await run.result(SOON), "Got year 2027");
    await run.retry({ fromStep: 2, result: { day: 5 } });
    await stalls(run, /"agent.tool.typed" does not fit the tool's outputSchema.*day/s);
    await run.retry({ fromStep: (await stepsOf(run, "agent.tool.typed")).at(-1), result: { day: "2030-06-06" } });
    assert.equal(await run.result(SOON), "Got year 2030");
  });

  await t.test("makes one step by default, if it was given the settings of generateText", async () => {
    reset(calling([["a", "plain", { n: 1 }]], [["b", "plain", { n: 2 }]]));
    assert.equal(await (await client.start("bare", "go")).result(SOON), "Let me. ");
    assert.deepEqual([bill.length, effects()], [1, ["tool 1"]]);
  });

  await t.test("refuses a tool that is not a step, before it runs", async () => {
    for (const name of ["local", "plain"]) {
      reset(calling([["a", name, { n: 1 }]]));
      await stalls(await client.start("added", name), new RegExp(`"${name}" is not a step.*DurableAgent`));
      assert.deepEqual(effects(), []);
    }
  });

  await t.test("tries again if a stream ends with no finish reason, but not for long", async () => {
    const cut = { words: ["Half "], isCut: true };
    reset(() => (bill.length === 1 ? cut : { words: ["Whole"] }));
    const run = await client.start("chosen", "own");
    assert.deepEqual([await run.result(SOON), await streamedBy(run)], ["Whole", "Whole"]);
    reset(() => cut);
    await assert.rejects((await client.start("chosen", "own")).result(SOON), { kind: "unfinished" });
    assert.equal(bill.length, 3);
  });

  await t.test("lets its callbacks choose among the models that it was given", async () => {
    reset(calling([["a", "plain", { n: 1 }]], [["b", "plain", { n: 2 }]]));
    assert.equal(await (await client.start("chosen", "small")).result(SOON), "Got did 1|did 2");
    await stalls(await client.start("chosen", "stranger"), /models: { small }/);
    assert.deepEqual(
      bill.map(({ model }) => model),
      ["small", "small", "own"],
    );
  });

  await t.test("names the remedy for smoothStream, and for returning a whole result", async () => {
    reset(() => ({ words: ["One ", "two"] }));
    await stalls(await client.start("smooth", "go"), /leave out smoothStream/);
    assert.equal(bill.length, 0);
    await stalls(await client.start("smoothText", "go"), /leave out smoothStream/);
    await assert.rejects((await client.start("whole", "go")).result(SOON), /: pass only the fields that you need/);
  });

  const route = chatRoute(client, "chat");
  const pageOf = (chat) =>
    new DurableChatTransport({
      api: "http://page.invalid/",
      fetch: async (url, init) => (t.signal.throwIfAborted(), route(new Request(url, init), chat)),
    });
  const messages = [{ id: "1", role: "user", parts: [{ type: "text", text: "go" }] }];
  const shown = ({ parts }) =>
    parts.filter(({ type }) => type !== "step-start").map((it) => it.text ?? it.output ?? it.state);
  function watch(stream) {
    const page = { message: { parts: [] } };
    page.ended = (async () => {
      for await (page.message of readUIMessageStream({ stream, terminateOnError: true }));
      return shown(page.message);
    })();
    return page;
  }
  const reloaded = async (chat) => watch(await pageOf(chat).reconnectToStream()).ended;
  const runOf = async (chat) => client.run((await client.find({ labels: { chat } }))[0].id);

  await t.test("shows a chat a result that is larger than a stream's item", async () => {
    const first = calling([["c", "large", { n: 50_000 }]]);
    reset((body) => (bill.length === 1 ? first(body) : { words: ["Done"] }));
    const expected = ["Let me. ", "😀".repeat(50_000), "Done"];
    assert.deepEqual(await watch(await pageOf("large").sendMessages({ messages })).ended, expected);
    assert.deepEqual(shown(await (await runOf("large")).result(SOON)), expected);
  });

  await t.test("leaves a valid history when a chat is cancelled during an approval", async () => {
    reset(calling([["c", "risky", { n: 1 }]]));
    const transport = pageOf("stopped");
    const page = watch(await transport.sendMessages({ messages }));
    await eventually(() => shown(page.message).includes("approval-requested"));
    await transport.cancel();
    assert.deepEqual(await page.ended, ["Let me. ", "output-denied"]);
    await validateUIMessages({ messages: [page.message] });
  });

  await t.test("shows a chat only the new answer after a retry", async () => {
    const first = calling([["c", "plain", { n: 1 }]]);
    reset((body) => (bill.length === 1 ? first(body) : { status: 400 }));
    await assert.rejects(watch(await pageOf("retried").sendMessages({ messages })).ended, /The answer has failed/);
    reset(first);
    const run = await runOf("retried");
    await run.retry();
    await run.result(SOON);
    assert.deepEqual(await reloaded("retried"), ["Let me. ", "did 1", "Got did 1"]);
  });

  await t.test("shows a chat only the new answer after going back", async () => {
    reset(calling([["a", "plain", { n: 1 }]], [["b", "risky", { n: 1 }]]));
    const transport = pageOf("rewound");
    let page = watch(await transport.sendMessages({ messages }));
    await eventually(() => shown(page.message).includes("approval-requested"));
    const rewound = new Promise((called) => (transport.onRewind = called));
    reset(calling([]));
    await (await runOf("rewound")).retry({ fromStep: 2, result: "by hand" });
    await rewound;
    page = watch(await transport.reconnectToStream());
    assert.deepEqual(await page.ended, ["Let me. ", "by hand", "Got by hand"]);
    assert.deepEqual(await reloaded("rewound"), await page.ended);
  });

  const question = (id) => ({ id, role: "user", parts: [{ type: "text", text: id }] });
  /** Sends a page's messages, and returns them with the answer. */
  async function send(chat, ...messages) {
    const page = watch(await pageOf(chat).sendMessages({ messages }));
    await page.ended;
    return [...messages, page.message];
  }
  const lastPrompt = () => bill.at(-1).messages.map(({ content }) => content);

  await t.test("gives the model a chat's mended answers, whatever the page still has", async () => {
    reset(() => ({ words: ["Bad"] }));
    let stale = await send("mended", question("one"));
    const first = await runOf("mended");
    await first.retry({ fromStep: 1, result: "Good" });
    await first.result(SOON);
    assert.deepEqual(await reloaded("mended"), ["Good"]);
    stale = await send("mended", ...stale, question("two"));
    assert.deepEqual(lastPrompt(), ["one", "Good", "two"]);
    stale = await send("mended", ...stale, question("three"));
    assert.deepEqual(lastPrompt(), ["one", "Good", "two", "Bad", "three"]);

    await first.retry({ fromStep: (await stepsOf(first, "agent.model")).at(-1), result: "Best" });
    await first.result(SOON);
    assert.deepEqual((await pageOf("mended").load()).flatMap(shown), ["one", "Best", "two", "Bad", "three"]);
    await send("mended", ...stale.slice(0, 2), { ...question("edited"), id: "two" });
    assert.deepEqual(lastPrompt(), ["one", "Best", "edited"]);
  });

  await t.test("keeps the result of a tool that a chat's page has run", async () => {
    reset(calling([["c", "paged", { n: 1 }]]));
    const [asked, answer] = await send("paged", question("one"));
    Object.assign(answer.parts.at(-1), { state: "output-available", output: "seen" });
    await send("paged", asked, answer);
    assert.deepEqual(lastPrompt(), ["one", "Let me. ", "seen"]);
    reset(() => ({ words: ["Bye"] }));
    await send("paged", asked, answer, question("two"));
    assert.deepEqual(lastPrompt(), ["one", "Let me. ", "seen", "Got seen", "two"]);
  });

  await t.test("cancels a chat's answer that waits for an approval when the next message comes", async () => {
    reset(calling([["c", "risky", { n: 1 }]]));
    const page = watch(await pageOf("late").sendMessages({ messages }));
    await eventually(() => shown(page.message).includes("approval-requested"));
    const old = await runOf("late");
    reset(() => ({ words: ["Fine"] }));
    const [transport, stale] = [pageOf("late"), structuredClone(page.message)];
    await watch(await transport.sendMessages({ messages: [...messages, stale, question("two")] })).ended;
    await assert.rejects(transport.decide({ id: stale.parts.at(-1).approval.id, approved: true }), /A later message/);
    await assert.rejects(old.result(SOON), { kind: "cancelled" });
    assert.deepEqual(await page.ended, ["Let me. ", "output-denied"]);
    assert.deepEqual((await pageOf("late").load()).flatMap(shown), ["go", "Let me. ", "output-denied", "two"]);
    assert.deepEqual(effects(), []);
  });

  await t.test("has a route that refuses bad requests, and starts an answer once", async () => {
    reset(() => ({ words: ["Hello"] }));
    const json = { "content-type": "application/json" };
    const post = (body, headers = json) => ({ method: "POST", headers, body: JSON.stringify(body) });
    const status = async (query, init, chat = "strict") =>
      (await route(new Request(`http://page.invalid/?${query}`, init), chat)).status;
    assert.equal(await status("answer=a/b", post({ messages })), 400);
    assert.equal(await status("answer=a", post({ messages: [{ role: "king" }] })), 400);
    assert.equal(await status("answer=a", post({ messages }, {})), 415);
    assert.equal(await status("answer=a", post({ id: "c", approved: true })), 404);
    assert.equal(await status("answer=a"), 404);
    assert.equal(await status("answer=a", post({ messages })), 204);
    await (await runOf("strict")).result(SOON);
    assert.equal(await status("answer=a", post({ messages })), 204);
    assert.equal(await status("answer=a&after=x"), 400);
    assert.equal(await status("answer=a", {}, "another"), 404);
    assert.deepEqual([await pageOf("strict").load(), await pageOf("another").load(), bill.length], [messages, [], 1]);
  });
});

test("in the test kit, a mock gives the model's answer as a text", async () => {
  const agent = new DurableAgent("a", {
    model: "a/b",
    tools: { b: tool({ inputSchema: z.object({}), execute() {} }) },
  });
  assert.deepEqual(
    agent.activities.map(({ name }) => name),
    ["a.model", "a.download", "a.tool.b"],
  );
  for (const way of ["generate", "stream"]) {
    const ask = workflow("ask", async (cx) => (await agent[way](cx, { prompt: "go" })).text);
    const run = new TestRun(ask).mock("a.model", () => "Hello");
    assert.deepEqual([await run.result(), await run.query("approvals")], ["Hello", []]);
    await run.assertReplays();
  }
});

test("settings that cannot be durable are refused", () => {
  assert.throws(() => new DurableAgent("a", { model: "a/b", timeout: 5 }), /use attemptTimeout/);
  assert.throws(() => new DurableAgent("a", { model: "a/b" }, { tools: { typo: {} } }), /no such tool/);
  assert.throws(() => new DurableAgent("a", {}), /an agent or its settings/);
});

test("the manual's agent has the right types, and runs", async (t) => {
  const { fleet, reset, file } = await siteOf(t, false);
  const manual = readFileSync(here("../../../docs/agents.md"), "utf8");
  writeFileSync(file("support.mts"), manual.match(/^```ts\n(\/\/ support\.mts\n.*?)^```/ms)[1]);
  await fleet.shell(`mkdir node_modules && ln -s ${here("../node_modules")}/{ai,@ai-sdk,@types,tsx,zod} node_modules`);
  symlinkSync(here(".."), file("node_modules/durable-worker"));
  await fleet.shell(
    `${here("../node_modules/.bin/tsc")} --strict --skipLibCheck --noEmit --module nodenext --types node *.mts`,
  );
  reset(calling([["c", "refund", { order: 42 }]]));
  const run = await (await fleet.serve("node --import tsx support.mts")).start("ask", "Refund order 42");
  await run.signal(approval, { id: (await pending(run))[0].id, approved: true });
  assert.match(await run.result(SOON), /^Got refunded 42 under [\da-f-]{36}$/);
});
