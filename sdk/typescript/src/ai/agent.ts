/** An agent whose loop runs in a workflow, and whose model and tools run as steps. */

import {
  type Agent,
  type AgentCallParameters,
  type AgentStreamParameters,
  convertToModelMessages,
  type Experimental_DownloadFunction as Download,
  type GenerateTextResult,
  isStepCount,
  type LanguageModel,
  type OutputInterface,
  type StreamTextResult,
  ToolLoopAgent,
  type ToolLoopAgentSettings,
  type ToolSet,
  toUIMessageStream,
  type UIMessage,
  type UIMessageChunk,
} from "ai";
import type { Context } from "../context.js";
import type { AnyActivity } from "../definitions.js";
import { type ApprovalRequest, Approvals } from "./approval.js";
import { DownloadStep } from "./download.js";
import { type Piece, piecesOf } from "./items.js";
import { type ModelOptions, ModelStep } from "./model.js";
import { defined } from "./plain.js";
import { type ToolOptions, ToolStep } from "./tools.js";
import { Turns } from "./turns.js";

type Fields = Record<string, unknown>;

/** How the steps are attempted. A model has an activity's defaults, and a tool has one attempt. */
export interface AgentOptions<Tools> {
  readonly model?: ModelOptions;
  /** The other models that `prepareStep` or `prepareCall` may return, by names that the journal keeps. */
  readonly models?: Record<string, LanguageModel>;
  readonly tools?: { readonly [Name in keyof Tools]?: ToolOptions };
}

/** The page learns these from the run itself, since a run that has failed can be retried. */
const OF_THE_RUN = ["start", "finish", "error", "abort"];

const NO_TRANSFORM =
  "experimental_transform would run after the tokens have gone to the run's stream: " +
  "leave out smoothStream, and put any other change in a middleware of the model, with wrapLanguageModel";

/** What the agents of one run share. */
const runs = new WeakMap<Context, { readonly approvals: Approvals; pieces: number }>();

export class DurableAgent<
  Call = never,
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- This is the AI SDK's own default.
  Tools extends ToolSet = {},
  Runtime extends Fields = Fields,
  Out extends OutputInterface = never,
> {
  /** The agent's steps. Add them to the `App`. */
  readonly activities: readonly AnyActivity[];

  readonly #settings: ToolLoopAgentSettings<Call, Tools, Runtime, Out>;
  readonly #model: ModelStep;
  readonly #download: DownloadStep;
  readonly #tools = new Map<string, ToolStep>();

  /** The steps are named `NAME.model`, `NAME.download` and `NAME.tool.TOOL`, so keep the name while runs are live. */
  constructor(
    name: string,
    agent: ToolLoopAgent<Call, Tools, Runtime, Out> | ToolLoopAgentSettings<Call, Tools, Runtime, Out>,
    options: AgentOptions<NoInfer<Tools>> = {},
  ) {
    // By default an agent loops, and `generateText` makes one step.
    this.#settings =
      "settings" in agent
        ? (agent.settings as Settings<Call, Tools, Runtime, Out>)
        : { ...agent, stopWhen: agent.stopWhen ?? isStepCount(1) };
    const { model, tools = {} as ToolSet, maxRetries, timeout } = this.#settings;
    if (typeof name !== "string" || !model)
      throw new TypeError("DurableAgent takes a name, and then an agent or its settings");
    if (timeout !== undefined) {
      throw new TypeError(
        `"${name}" has a timeout, which is a real timer: use attemptTimeout in its options, or cx.timeout`,
      );
    }
    if (Reflect.get(this.#settings, "experimental_transform")) throw new TypeError(NO_TRANSFORM);
    const attempts = maxRetries === undefined ? undefined : maxRetries + 1;
    this.#model = new ModelStep(`${name}.model`, this.#settings, options.models ?? {}, { attempts, ...options.model });
    this.#download = new DownloadStep(`${name}.download`, this.#settings.experimental_download as Download);
    for (const [key, tool] of Object.entries(tools)) {
      if (tool.execute) this.#tools.set(key, new ToolStep(`${name}.tool.${key}`, tool, options.tools?.[key]));
    }
    for (const key of Object.keys(options.tools ?? {})) {
      if (!this.#tools.has(key)) throw new TypeError(`"${name}" has options for "${key}", and no such tool to run`);
    }
    this.activities = [this.#model, this.#download, ...this.#tools.values()].map((step) => step.activity);
  }

  /** Does what the agent's `generate` does. */
  generate(
    cx: Context,
    call: AgentCallParameters<Call, Tools, Runtime>,
  ): Promise<GenerateTextResult<Tools, Runtime, Out>> {
    return this.run(cx, (settings) => agentOf(settings).generate(call));
  }

  /** Does what the agent's `stream` does, and returns once the answer is whole. The tokens go to the run's stream. */
  stream(
    cx: Context,
    call: AgentStreamParameters<Call, Tools, Runtime>,
  ): Promise<StreamTextResult<Tools, Runtime, Out>> {
    if (call.experimental_transform) new Turns(cx).stall(NO_TRANSFORM);
    return this.run(cx, async (settings) => {
      const result = await agentOf(settings).stream(call);
      for await (const part of result.stream) if (part.type === "error") throw part.error;
      return result;
    });
  }

  /** Answers a chat for a page that follows the run through `chatRoute`, and returns the answer. */
  chat<Message extends UIMessage>(cx: Context, history: Message[], options?: Call): Promise<Message> {
    const announce = async ({ id, toolCallId }: ApprovalRequest) => {
      // The chunk with the call itself is still on its way through the AI SDK's streams.
      await cx.until(() => true);
      publish(cx, { type: "tool-approval-request", approvalId: id, toolCallId });
    };
    return this.#run(cx, announce, async (settings) => {
      const tools = settings.tools as Tools | undefined;
      const messages = await convertToModelMessages(history, { tools, ignoreIncompleteToolCalls: true });
      const call = { messages, options } as unknown as AgentStreamParameters<Call, Tools, Runtime>;
      const result = await agentOf(settings).stream(call);
      let answer!: Message;
      const chunks = toUIMessageStream<Tools, Message>({
        stream: result.stream,
        tools,
        sendSources: true,
        originalMessages: history,
        generateMessageId: () => cx.runId,
        onEnd: ({ responseMessage }) => void (answer = responseMessage),
      });
      for await (const chunk of chunks as unknown as AsyncIterable<UIMessageChunk>) {
        if (!OF_THE_RUN.includes(chunk.type)) publish(cx, chunk);
      }
      for await (const part of result.stream) if (part.type === "error") throw part.error;
      return defined(answer);
    });
  }

  /**
   * Calls `loop` with the agent's settings, in which the model and the tools make steps. Spread them into `generateText`
   * or `streamText`, and await the answer within `loop`.
   */
  run<T>(cx: Context, loop: (settings: Settings<Call, Tools, Runtime, Out>) => T | PromiseLike<T>): Promise<T> {
    return this.#run(cx, undefined, loop);
  }

  #run<T>(
    cx: Context,
    announce: ((request: ApprovalRequest) => unknown) | undefined,
    loop: (settings: Settings<Call, Tools, Runtime, Out>) => T | PromiseLike<T>,
  ): Promise<T> {
    const turns = new Turns(cx);
    const { tools, toolApproval } = this.#settings;
    const steps = Object.fromEntries([...this.#tools].map(([key, step]) => [key, step.within(turns)]));
    const settings = {
      ...this.#withModelSteps(turns, this.#settings as Fields),
      tools: tools && { ...tools, ...steps },
      toolApproval: sharedBy(cx).approvals.approver(turns, toolApproval as never, announce),
      experimental_download: this.#download.within(turns),
    };
    return turns.run(() => loop(settings as never));
  }

  /** Replaces the model in some settings with its stand-in, and so too any model that their callbacks return. */
  #withModelSteps(turns: Turns, settings: Fields | undefined): Fields | undefined {
    if (!settings) return settings;
    const changed = { ...settings };
    if (settings.model) changed.model = this.#model.within(turns, settings.model as LanguageModel);
    for (const name of ["prepareCall", "prepareStep"]) {
      const prepare = settings[name] as ((given: unknown) => Promise<Fields | undefined>) | undefined;
      if (prepare) changed[name] = async (given: unknown) => this.#withModelSteps(turns, await prepare(given));
    }
    return changed;
  }
}

type Settings<Call, Tools extends ToolSet, Runtime extends Fields, Out extends OutputInterface> = ToolLoopAgentSettings<
  Call,
  Tools,
  Runtime,
  Out
>;

function agentOf<Call, Tools extends ToolSet, Runtime extends Fields, Out extends OutputInterface>(
  settings: Settings<Call, Tools, Runtime, Out>,
): Agent<Call, Tools, Runtime, Out> {
  return new ToolLoopAgent<Call, Tools, Runtime, Out>(settings as never);
}

function sharedBy(cx: Context) {
  if (!runs.has(cx)) runs.set(cx, { approvals: new Approvals(cx), pieces: 0 });
  return runs.get(cx)!;
}

function publish(cx: Context, chunk: UIMessageChunk): void {
  const [shared, pieces] = [sharedBy(cx), piecesOf(JSON.stringify(chunk))];
  pieces.forEach((json, at) => {
    cx.stream({ type: "message", index: shared.pieces++, json, isLast: at === pieces.length - 1 } satisfies Piece);
  });
}
