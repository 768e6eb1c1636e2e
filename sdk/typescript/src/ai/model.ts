/** The two sides of a model's step: the activity that calls the provider, and the model that a workflow is given. */

import { gateway, type LanguageModel, wrapLanguageModel } from "ai";
import type { Attempt } from "../attempt.js";
import { type Activity, activity, type ActivityOptions } from "../definitions.js";
import { Failure } from "../failure.js";
import { forAttempt, fromStep } from "./errors.js";
import { type Delta, piecesOf } from "./items.js";
import { defined } from "./plain.js";
import { endOf, type Generated, type Model, type Part, type Reply, replyOf } from "./reply.js";
import { refuseTool } from "./tools.js";
import type { Turns } from "./turns.js";

type Params = Parameters<Model["doGenerate"]>[0];
type Headers = Record<string, string | undefined>;

/** `model` is the name of one of the agent's other models. */
export type ModelCall = Omit<Params, "abortSignal"> & { readonly stream: boolean; readonly model?: string };
export type ModelOptions = Omit<ActivityOptions<ModelCall, unknown>, "input" | "output" | "arity">;

/** How many of a step's answers may end with no finish reason. Each is paid for, and some servers never send one. */
const MAX_UNFINISHED = 3;

/** The models whose calls are steps. */
const standIns = new WeakSet<object>();

export class ModelStep {
  readonly activity: Activity<ModelCall, unknown>;
  /** The agent's own model, which has no name, and its others. */
  readonly #models: { readonly name?: string; readonly given: LanguageModel; readonly model: Model }[];
  /** The agent's own headers. They may be secrets, so they stay out of the journal. */
  readonly #headers: Headers;
  readonly #tools: readonly string[];

  constructor(
    name: string,
    { model, headers = {}, tools = {} }: { model: LanguageModel; headers?: Headers; tools?: object },
    others: Record<string, LanguageModel>,
    options: ModelOptions,
  ) {
    this.#headers = Object.fromEntries(Object.entries(headers).map(([key, value]) => [key.toLowerCase(), value]));
    this.#tools = Object.keys(tools);
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway;
    this.#models = [[undefined, model] as const, ...Object.entries(others)].map(([name, given]) => {
      const model = typeof given === "string" ? provider.languageModel(given) : given;
      return { name, given, model: wrapLanguageModel({ model, middleware: [] }) };
    });
    this.activity = activity(name, options as object, async (attempt: Attempt, call: ModelCall) => {
      try {
        return defined(await finished(attempt, await this.#call(attempt, call)));
      } catch (error) {
        attempt.signal.throwIfAborted();
        throw forAttempt(error);
      }
    });
  }

  /** Returns a stand-in for one of the agent's models, whose calls are steps. */
  within(turns: Turns, wanted: LanguageModel): LanguageModel {
    if (standIns.has(wanted as object)) return wanted;
    const { name, model } =
      this.#models.find(({ given }) => given === wanted) ??
      turns.stall(
        `"${this.activity.name}" was not given the model that prepareStep or prepareCall chose: ` +
          "name it in DurableAgent's options, as in { models: { small } }, and return that same object",
      );
    const call = async (params: Params, stream: boolean) => {
      for (const tool of params.tools ?? []) {
        if (tool.type === "function" && !this.#tools.includes(tool.name)) refuseTool(turns, tool.name);
      }
      const input = { ...(name !== undefined && { model: name }), ...this.#input(params, stream) };
      const result = await turns.call(this.activity, input).catch((error) => Promise.reject(fromStep(error)));
      // No attempt has streamed a text that a person or a mock gave.
      if (stream && typeof result === "string") {
        for (const delta of piecesOf(result)) turns.cx.stream({ type: "text-delta", delta } satisfies Delta);
      }
      return (
        replyOf(result, stream) ??
        turns.stall(
          `the result of "${this.activity.name}" is not a model's answer: ` +
            `give its text as a JSON string, as in durable retry ID --from-step N --result '"Hello"'`,
        )
      );
    };
    const standIn = wrapLanguageModel({
      model,
      middleware: {
        wrapGenerate: ({ params }) => call(params, false) as Promise<Generated>,
        async wrapStream({ params }) {
          // `streamText` only reports an error, and then gives the answer so far as if it were whole.
          const parts = (await call(params, true).catch((error) => turns.fail(error))) as Part[];
          const start = (controller: ReadableStreamDefaultController<Part>) => {
            for (const part of parts) controller.enqueue(part);
            controller.close();
          };
          return { stream: new ReadableStream({ start }) };
        },
      },
    });
    standIns.add(standIn);
    return standIn;
  }

  #input({ prompt, headers = {}, ...settings }: Params, stream: boolean): ModelCall {
    // The user agent has the AI SDK's version, so with it an upgrade would change the inputs of live runs.
    const added = Object.entries(headers).filter(([name, it]) => name !== "user-agent" && it !== this.#headers[name]);
    return defined({ stream, ...settings, abortSignal: undefined, headers: Object.fromEntries(added), prompt });
  }

  async #call(attempt: Attempt, { stream, model: name, ...call }: ModelCall): Promise<Reply> {
    const { model } = this.#models.find((it) => it.name === name) ?? {};
    if (!model) throw new Error(`"${this.activity.name}" has no model "${name}": put it back in the option models`);
    const params = { ...call, headers: { ...this.#headers, ...call.headers }, abortSignal: attempt.signal };
    if (stream) return collect(attempt, (await model.doStream(params)).stream);
    const { response, ...result } = await model.doGenerate(params);
    // The request would repeat the prompt, and the response's body the answer.
    return { ...result, request: undefined, response: { ...response, headers: undefined, body: undefined } };
  }
}

/** Passes tokens on to the run's stream, and returns all the parts, with each text's tokens joined. */
async function collect(attempt: Attempt, stream: ReadableStream<Part>): Promise<Part[]> {
  const parts: Part[] = [];
  for await (const part of stream as unknown as AsyncIterable<Part>) {
    attempt.heartbeat();
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta" || part.type === "reasoning-delta") {
      for (const delta of piecesOf(part.delta)) await attempt.stream({ type: part.type, delta } satisfies Delta);
    }
    const last = parts.at(-1);
    if (last && "delta" in last && "delta" in part && continues(last, part)) last.delta += part.delta;
    else if (part.type !== "ping") parts.push({ ...part });
  }
  return parts;
}

/** Returns a reply that is whole. One with no finish reason counts as a broken connection. */
async function finished(attempt: Attempt, reply: Reply): Promise<Reply> {
  if ((endOf(reply)?.finishReason.unified ?? "interrupted") !== "interrupted") return reply;
  const count = Number(attempt.lastCheckpoint() ?? 0) + 1;
  await attempt.checkpoint(count);
  const message = "the model's answer ended with no finish reason";
  if (count < MAX_UNFINISHED) throw new Error(message);
  const remedy = "if its server never sends one, add it in a middleware, with wrapLanguageModel";
  throw new Failure(`${message}, ${count} times: ${remedy}`, { kind: "unfinished" });
}

function continues(last: Extract<Part, { delta: string }>, next: typeof last): boolean {
  return last.type === next.type && last.id === next.id && !last.providerMetadata && !next.providerMetadata;
}
