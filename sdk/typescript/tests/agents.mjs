import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { openai } from "@ai-sdk/openai";
import { APICallError, generateText, isStepCount, Output, smoothStream, streamText, tool, ToolLoopAgent } from "ai";
import { App, signal, workflow } from "durable-worker";
import { attemptOf, DurableAgent } from "durable-worker/ai";
import { z } from "zod";

class Entity {
  name = "ann";
}

const note = (line) => appendFileSync("effects", `${line}\n`);
const inputSchema = z.object({ n: z.number() });
const tools = {
  plain: tool({ inputSchema, execute: ({ n }) => (note(`tool ${n}`), `did ${n}`) }),
  slow: tool({
    inputSchema,
    async execute({ n }, { abortSignal }) {
      note(`tool ${n}`);
      while (existsSync(`hold-${n}`)) await setTimeout(10, null, { signal: abortSignal });
      return `did ${n}`;
    },
  }),
  risky: tool({
    inputSchema,
    needsApproval: ({ n }) => n > 0,
    execute: ({ n }) => (note(`risky ${n}`), `risked ${n}`),
  }),
  broken: tool({ inputSchema, execute: () => (note("broken"), Promise.reject(new Error("no stock"))) }),
  fatal: tool({ inputSchema, replay: "never", execute: () => (note("fatal"), process.kill(process.pid, "SIGKILL")) }),
  entity: tool({ inputSchema, execute: () => new Entity() }),
  large: tool({ inputSchema, execute: ({ n }) => "😀".repeat(n) }),
  curious: tool({
    inputSchema,
    execute: (_, it) => `${it.messages[0].content} ${it.toolCallId} ${attemptOf(it).runId}`,
  }),
  typed: tool({
    inputSchema,
    outputSchema: z.object({ day: z.iso.date().transform((it) => new Date(it)) }),
    execute: ({ n }) => ({ day: new Date(2027, 0, n) }),
    toModelOutput: ({ output }) => ({ type: "text", value: `year ${output.day.getFullYear()}` }),
  }),
  paged: tool({ inputSchema }),
  gradual: tool({
    inputSchema,
    async *execute() {
      yield* ["begun", "ended"];
    },
  }),
};
const agent = new DurableAgent(
  "agent",
  new ToolLoopAgent({
    model: openai.chat("mock"),
    tools,
    headers: { "X-Secret": "hush" },
    stopWhen: isStepCount(1000),
    experimental_download: async ([{ url }]) => (note(url), [{ data: Buffer.from("png"), mediaType: "image/png" }]),
  }),
  { model: { attempts: 3, backoff: 1 } },
);

const models = { own: openai.chat("own"), small: openai.chat("small"), stranger: openai.chat("small") };
const chooser = new DurableAgent(
  "chooser",
  new ToolLoopAgent({
    model: models.own,
    tools: { plain: tools.plain },
    prepareCall: (call) => ({ ...call, model: models[call.prompt] }),
    prepareStep: ({ stepNumber, model }) => [undefined, { model }, { model: models.own }][stepNumber],
  }),
  { models: { small: models.small } },
);
const bare = new DurableAgent("bare", { model: models.own, tools: { plain: tools.plain } });

const ways = {
  chosen: async (cx, prompt) => (await chooser.stream(cx, { prompt })).text,
  bare: async (cx, prompt) => (await bare.generate(cx, { prompt })).text,
  added: (cx, name) =>
    agent
      .run(cx, (it) => generateText({ ...it, prompt: "go", tools: { ...it.tools, [name]: tools.plain } }))
      .catch(() => "caught"),
  smooth: (cx, prompt) => agent.stream(cx, { prompt, experimental_transform: smoothStream() }),
  smoothText: (cx, prompt) =>
    agent.run(cx, (it) => streamText({ ...it, prompt, experimental_transform: smoothStream() }).text),
  whole: (cx, prompt) => agent.generate(cx, { prompt }),
  generate: async (cx, prompt) => (await agent.generate(cx, { prompt })).text,
  stream: async (cx, prompt) => (await agent.stream(cx, { prompt })).text,
  generateText: async (cx, prompt) => (await agent.run(cx, (settings) => generateText({ ...settings, prompt }))).text,
  streamText: (cx, prompt) => agent.run(cx, (settings) => streamText({ ...settings, prompt }).text),
  oneTurn: async (cx, prompt) => {
    return (await agent.run(cx, (settings) => generateText({ ...settings, prompt, stopWhen: isStepCount(1) }))).text;
  },
  object: async (cx, prompt) => {
    const output = Output.object({ schema: inputSchema });
    return (await agent.run(cx, (settings) => generateText({ ...settings, prompt, output }))).output;
  },
  caught: (cx, prompt) =>
    agent.stream(cx, { prompt }).catch((error) => APICallError.isInstance(error) && error.statusCode),
  raced: async (cx, prompt) => {
    await cx.race([() => ways.stream(cx, prompt), cx.receive(signal("enough"))]);
    return await ways.stream(cx, "again");
  },
  both: (cx, prompt) => cx.all([() => ways.stream(cx, prompt), () => ways.generate(cx, prompt)]),
  chat: (cx, { messages }) => agent.chat(cx, messages),
};

new App([
  ...Object.entries(ways).map(([name, run]) => workflow(name, run)),
  ...[agent, chooser, bare].flatMap((it) => it.activities),
]).main();
