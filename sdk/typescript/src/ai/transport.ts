/** The browser's side of a chat, for `useChat`. It needs nothing of Node. */

import { type ChatTransport, generateId, isToolUIPart, type UIMessage, type UIMessageChunk } from "ai";
import type { StreamEvent } from "../run.js";
import { Answer } from "./answer.js";
import type { Decision } from "./approval.js";

const [FIRST_PAUSE, LONGEST_PAUSE] = [100, 3000];

type Chunks = ReadableStream<UIMessageChunk>;

export interface TransportOptions {
  /** The chat's own URL, which `chatRoute` serves. */
  readonly api: string;
  /** Replaces `fetch`, to add headers or credentials. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** Talks to `chatRoute` about one chat. While the server is away, it repeats each request, which is always safe. */
export class DurableChatTransport<Message extends UIMessage = UIMessage> implements ChatTransport<Message> {
  readonly resumeStreamIsReplay = true;
  /** Set this to `useChat`'s `resumeStream`. It is called if the run goes back to a step that the page has shown. */
  onRewind?: () => unknown;

  readonly #options: TransportOptions;
  #latest?: { readonly id: string; readonly answer: Answer; readonly isOld?: boolean };
  /** The ids of the approvals in earlier answers. The page may still offer one, though its run has been cancelled. */
  #closed: (string | undefined)[] = [];

  constructor(options: TransportOptions) {
    this.#options = options;
  }

  /** Returns the messages before the last answer, for `useChat`'s `messages`. Its `resume` then adds that answer. */
  async load(signal?: AbortSignal): Promise<Message[]> {
    const response = await this.#request({}, { signal });
    const { messages, answerId: id, hasEnded } = (await response.json()) as Loaded<Message>;
    this.#latest = id ? { id, answer: new Answer(), isOld: hasEnded } : undefined;
    return messages;
  }

  async sendMessages({
    messages,
    abortSignal: signal,
  }: {
    messages: Message[];
    abortSignal?: AbortSignal;
  }): Promise<Chunks> {
    const [id, last] = [generateId(), messages.at(-1)];
    await this.#post(id, { messages }, signal);
    this.#latest = { id, answer: new Answer() };
    this.#closed = messages.flatMap(({ parts }) => parts.filter(isToolUIPart).map((part) => part.approval?.id));
    // After a tool that the page runs, `useChat` goes on with the same message.
    return streamOf(this.#chunks(last?.role === "assistant" ? last.id : id, signal));
  }

  async reconnectToStream({ abortSignal: signal }: { abortSignal?: AbortSignal } = {}): Promise<Chunks | null> {
    if (!this.#latest) await this.load(signal);
    return this.#latest ? streamOf(this.#chunks(this.#latest.id, signal)) : null;
  }

  /** Approves or refuses a tool's call. `id` is the `approval.id` of the message's part. */
  async decide(decision: Decision): Promise<void> {
    if (this.#closed.includes(decision.id)) throw new Error("A later message has ended this call: ask for it again.");
    if (this.#latest) await this.#post(this.#latest.id, decision);
  }

  /** Cancels the run that is answering. `useChat`'s `stop` only stops listening, as closing the page does. */
  async cancel(): Promise<void> {
    if (this.#latest) await this.#request({ answer: this.#latest.id }, { method: "DELETE" }, 409);
  }

  async *#chunks(messageId: string, signal?: AbortSignal): AsyncGenerator<UIMessageChunk> {
    const { id, answer: earlier, isOld } = this.#latest!;
    // An answer that was rewound is kept, or reading it from its start would rewind it again.
    const answer = earlier.isRewound ? earlier : new Answer();
    this.#latest = { id, answer, isOld };
    answer.showAgain();
    yield { type: "start", messageId };
    yield* answer.take();
    while (!answer.hasEnded) {
      const response = await this.#request({ answer: id, after: String(answer.after) }, { signal });
      for await (const events of eventsOf(response)) {
        for (const event of events) answer.add(event);
        if (answer.isRewound && !this.onRewind) throw new Error("This answer is being written again: reload the page.");
        if (answer.isRewound) return void setTimeout(() => this.onRewind?.());
        if (answer.hasEnded || !isOld) yield* answer.take();
      }
      if (!answer.hasEnded) await pause(FIRST_PAUSE);
    }
  }

  #post(answer: string, body: object, signal?: AbortSignal): Promise<Response> {
    const headers = { "content-type": "application/json" };
    return this.#request({ answer }, { method: "POST", headers, body: JSON.stringify(body), signal });
  }

  async #request(query: Record<string, string>, init: RequestInit, harmless?: number): Promise<Response> {
    const { api, fetch: send = fetch } = this.#options;
    const url = `${api}${api.includes("?") ? "&" : "?"}${new URLSearchParams(query)}`;
    for (let delay = FIRST_PAUSE; ; delay = Math.min(2 * delay, LONGEST_PAUSE)) {
      const response = await send(url, init).catch((error) => {
        if (!(error instanceof TypeError)) throw error;
      });
      if (response && (response.ok || response.status === harmless)) return response;
      if (response && ![502, 503, 504].includes(response.status)) {
        throw new Error(`The chat's server answered ${response.status}: ${await response.text()}`);
      }
      await response?.body?.cancel();
      await pause(delay);
      init.signal?.throwIfAborted();
    }
  }
}

interface Loaded<Message> {
  readonly messages: Message[];
  readonly answerId?: string;
  readonly hasEnded?: boolean;
}

/** Yields a response's events as they arrive together, until it ends or breaks. */
async function* eventsOf(response: Response): AsyncGenerator<StreamEvent[]> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = "", piece; (piece = await reader.read().catch(() => undefined))?.value !== undefined;) {
      const events = (rest + piece!.value).split("\n\n");
      rest = events.pop()!;
      yield events.map((event) => JSON.parse(event.slice("data: ".length)));
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

function streamOf(chunks: AsyncGenerator<UIMessageChunk>): Chunks {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void chunks.return(undefined).catch(() => {}),
  });
}

function pause(delay: number): Promise<void> {
  return new Promise((over) => setTimeout(over, delay));
}
