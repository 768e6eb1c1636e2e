/**
 * The server's record of a chat: the input of its last run, and the answers that have ended since that began. It wins
 * over a page's copy, which lacks an answer that was mended, or that the page stopped listening to.
 */

import { isDeepStrictEqual } from "node:util";
import { isToolUIPart, readUIMessageStream, type UIMessage } from "ai";
import type { Client } from "../client.js";
import { ApiError } from "../failure.js";
import { Answer } from "./answer.js";

type Listed = Awaited<ReturnType<Client["find"]>>[number];

const MAX_RUNS = 1000;
/** How long a new message waits for a cancelled run. One that ends later is put right with the message after. */
const PATIENCE = "10s";

export function isLive({ status }: Listed): boolean {
  return status === "running" || status === "stalled";
}

export class History {
  private constructor(
    readonly client: Client,
    readonly chatId: string,
    /** The chat's runs, newest first. */
    public runs: Listed[],
  ) {}

  static async of(client: Client, chatId: string): Promise<History> {
    const runs = await client.find({ labels: { chat: chatId }, idPrefix: `${chatId}/`, limit: MAX_RUNS });
    return new History(client, chatId, runs);
  }

  /** Cancels the answers that are under way, since no page will follow them or decide on their calls. */
  async stop(): Promise<void> {
    const stops = this.runs.filter(isLive).map(async ({ id, status }) => {
      const run = this.client.run(id);
      await run.cancel().catch((error) => {
        if (!(error instanceof ApiError) || !["conflict", "run_ended"].includes(error.code)) throw error;
      });
      if (status === "running") await run.result({ timeout: PATIENCE }).catch(() => {});
    });
    if ((await Promise.all(stops)).length > 0) this.runs = (await History.of(this.client, this.chatId)).runs;
  }

  async beforeLastAnswer(): Promise<UIMessage[]> {
    return this.#withAnswers(await this.#inputOf(this.runs[0]!), this.runs.slice(1));
  }

  /** Returns a page's messages, with the recorded parts of those that are on record. */
  async correct(sent: UIMessage[]): Promise<UIMessage[]> {
    if (this.runs.length === 0) return sent;
    // A page may edit the question that it is asking.
    const edited = sent.at(-1)!.role === "user" ? sent.at(-1)!.id : undefined;
    const known = (await this.#inputOf(this.runs[0]!)).filter(({ id }) => id !== edited);
    const recorded = await this.#withAnswers(replaced(sent, known), this.runs);
    return recorded.map((message, at) => withToolResults(message, sent[at]!));
  }

  async #withAnswers(messages: UIMessage[], runs: Listed[]): Promise<UIMessage[]> {
    const since = Date.parse(this.runs[0]!.started_at as string);
    const recent = runs.filter((run) => !isLive(run) && Date.parse(run.updated_at as string) >= since);
    for (const run of recent.reverse()) messages = replaced(messages, [await this.#answerOf(run, messages)]);
    return messages;
  }

  /** Reads an answer from its run's stream, as a page does, since the workflow may return anything. */
  async #answerOf(run: Listed, messages: UIMessage[]): Promise<UIMessage | undefined> {
    const [id, answer] = [run.id.slice(this.chatId.length + 1), new Answer()];
    // After a tool that the page ran, the answer goes on with the message before it, unless the page has reloaded.
    const last = messages.some((it) => it.id === id) ? undefined : (await this.#inputOf(run)).at(-1);
    let message: UIMessage = last?.role === "assistant" ? last : { id, role: "assistant", parts: [] };
    for await (const event of this.client.run(run.id).stream()) {
      if (event.kind === "gap") return undefined;
      answer.add(event);
    }
    const stream = new ReadableStream({
      start(controller) {
        for (const chunk of answer.take()) controller.enqueue(chunk);
        controller.close();
      },
    });
    for await (message of readUIMessageStream({ message, stream }));
    // A page's messages are JSON, which has no undefined.
    return JSON.parse(JSON.stringify(message));
  }

  async #inputOf({ id }: Listed): Promise<UIMessage[]> {
    return ((await this.client.run(id).describe({ limit: 1 })).input as { messages: UIMessage[] }).messages;
  }
}

function replaced(messages: UIMessage[], records: (UIMessage | undefined)[]): UIMessage[] {
  const parts = new Map(records.map((it) => [it?.id, it?.parts]));
  return messages.map((message) => ({ ...message, parts: parts.get(message.id) ?? message.parts }));
}

/** Adds the results of the tools that a page has run, which only the page knows. */
function withToolResults(recorded: UIMessage, sent: UIMessage): UIMessage {
  const parts = recorded.parts.map((part) => {
    if (!isToolUIPart(part) || part.state !== "input-available") return part;
    const call = [part.type, part.toolCallId, part.input];
    return (
      sent.parts.find((it) => isToolUIPart(it) && isDeepStrictEqual([it.type, it.toolCallId, it.input], call)) ?? part
    );
  });
  return { ...recorded, parts };
}
