/** The two sides of a model's step: the activity that calls the provider, and the model that a workflow is given. */

import { gateway, type LanguageModel, wrapLanguageModel } from "ai";
import type { Attempt } from "../attempt.js";
import { type Activity, activity, type ActivityOptions } from "../definitions.js";
import { forAttempt, fromStep } from "./errors.js";
import { type Delta, piecesOf } from "./items.js";
import { defined } from "./plain.js";
import type { Turns } from "./turns.js";

type Model = ReturnType<typeof wrapLanguageModel>;
type Params = Parameters<Model["doGenerate"]>[0];
type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
type Part = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer P> ? P : never;
type Headers = Record<string, string | undefined>;

export type ModelCall = Omit<Params, "abortSignal"> & { readonly stream: boolean };
export type ModelOptions = Omit<ActivityOptions<ModelCall, unknown>, "input" | "output" | "arity">;

export class ModelStep {
  readonly activity: Activity<ModelCall, Generated | Part[]>;
  readonly #model: Model;
  /** The agent's own headers. They may be secrets, so they stay out of the journal. */
  readonly #headers: Headers;

  constructor(name: string, model: LanguageModel, headers: Headers, options: ModelOptions) {
    this.#headers = Object.fromEntries(Object.entries(headers).map(([key, value]) => [key.toLowerCase(), value]));
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway;
    this.#model = wrapLanguageModel({
      model: typeof model === "string" ? provider.languageModel(model) : model,
      middleware: [],
    });
    this.activity = activity(name, options as object, async (attempt: Attempt, call: ModelCall) => {
      try {
        return defined(await this.#call(attempt, call));
      } catch (error) {
        attempt.signal.throwIfAborted();
        throw forAttempt(error);
      }
    });
  }

  /** Returns a model whose calls are steps. */
  within(turns: Turns): Model {
    const call = (params: Params, stream: boolean) =>
      turns.call(this.activity, this.#input(params, stream)).catch((error) => Promise.reject(fromStep(error)));
    return wrapLanguageModel({
      model: this.#model,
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
  }

  #input({ prompt, headers = {}, ...settings }: Params, stream: boolean): ModelCall {
    // The user agent has the AI SDK's version, so with it an upgrade would change the inputs of live runs.
    const added = Object.entries(headers).filter(([name, it]) => name !== "user-agent" && it !== this.#headers[name]);
    return defined({ stream, ...settings, abortSignal: undefined, headers: Object.fromEntries(added), prompt });
  }

  async #call(attempt: Attempt, { stream, ...call }: ModelCall): Promise<Generated | Part[]> {
    const params = { ...call, headers: { ...this.#headers, ...call.headers }, abortSignal: attempt.signal };
    if (stream) return collect(attempt, (await this.#model.doStream(params)).stream);
    const { response, ...result } = await this.#model.doGenerate(params);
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
  if (!parts.some(({ type }) => type === "finish")) throw new Error("the model's stream ended before its answer did");
  return parts;
}

function continues(last: Extract<Part, { delta: string }>, next: typeof last): boolean {
  return last.type === next.type && last.id === next.id && !last.providerMetadata && !next.providerMetadata;
}
