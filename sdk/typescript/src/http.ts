/** Requests to the HTTP API. They use node:http, since `fetch` costs several times as much. */

import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { urlToHttpOptions } from "node:url";
import type { Frame } from "./channel.js";
import { ApiError, load } from "./failure.js";
import { Sharing } from "./sharing.js";
import { parse } from "./values/json.js";

export const LONGEST_WAIT = 60_000;
/** The response header that says a request was accepted, but is probably a mistake. */
const WARNING = "durable-warning";
const RETRY_PAUSES = [100, 500, 1500];

export interface Request {
  /** By default a request is a POST if it has a body, and otherwise a GET. */
  readonly method?: "PUT" | "DELETE";
  readonly body?: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** Whether the request is unsafe to repeat, and so is not retried. */
  readonly once?: boolean;
  readonly signal?: AbortSignal;
  /** How long the server may be silent, in milliseconds, if that is longer than usual. */
  readonly timeout?: number;
}

export function path(runId: string, ...rest: string[]): string {
  return ["/api/runs", ...[runId, ...rest].map(encodeURIComponent)].join("/");
}

export class Http {
  readonly #url: URL;
  readonly #transport: typeof http | typeof https;
  readonly #options: http.RequestOptions;
  readonly #prefix: string;
  readonly starts = this.#sharing("/api/starts");
  readonly results = this.#sharing("/api/results");

  constructor(url: string, token: string | undefined) {
    this.#url = new URL(url.includes("://") ? url : `http://${url}`);
    this.#transport = this.#url.protocol === "https:" ? https : http;
    const agent = new this.#transport.Agent({ keepAlive: true, timeout: LONGEST_WAIT + 30_000 });
    const { hostname, port, auth } = urlToHttpOptions(this.#url);
    if (/\s/.test(token?.trim() ?? "")) {
      throw new ApiError("unauthorized", "the token has several words: give DURABLE_TOKEN the first word of one line");
    }
    const headers = token ? { authorization: `Bearer ${token.trim()}` } : undefined;
    this.#options = { hostname, port, auth, agent, headers };
    this.#prefix = this.#url.pathname.replace(/\/$/, "");
  }

  #sharing(target: string): Sharing {
    return new Sharing(async (body) => [...JSON.parse(await this.text(target, { body, once: true })).answers]);
  }

  async call(target: string, request: Request = {}): Promise<Frame> {
    return parse<Frame>(await this.text(target, request));
  }

  text(target: string, request: Request = {}): Promise<string> {
    const send = async () => (await this.#reading(text(await this.open(target, request)), request)) || "{}";
    return request.once ? send() : persistently(send);
  }

  /** Sends a request, and returns a successful response whose body is yet to be read. */
  async open(target: string, request: Request = {}): Promise<IncomingMessage> {
    const { body, signal } = request;
    const sending = new Promise<IncomingMessage>((answered, failed) => {
      // A spread here would add a twentieth to the cost of a request.
      const { hostname, port, auth, agent, headers } = this.#options;
      const method = request.method ?? (body === undefined ? "GET" : "POST");
      const options = { hostname, port, auth, agent, headers, method, path: this.#prefix + target, signal };
      const sent = this.#transport.request(options, answered).on("error", failed);
      if (request.timeout) sent.setTimeout(request.timeout);
      sent.on("timeout", () => sent.destroy(new Error("it is silent")));
      if (typeof body === "object" && Symbol.asyncIterator in body) pipeline(body, sent).catch(failed);
      else sent.end(body);
    });
    const response = await this.#reading(sending, request);
    const status = response.statusCode ?? 0;
    if (WARNING in response.headers) {
      for (const warning of response.headersDistinct[WARNING]!) process.emitWarning(warning, "DurableWarning");
    }
    if (status < 300) return response;
    const answer = await this.#reading(text(response), request);
    if (!response.headers["content-type"]?.includes("problem+json")) {
      const message = `${this.#url.host} answered ${status}, and not as the API: check DURABLE_URL`;
      throw new ApiError(status < 500 ? "invalid" : "unavailable", message);
    }
    const problem = parse<Frame>(answer);
    throw problem.error ? load(problem.error) : new ApiError(problem.code, problem.detail);
  }

  async #reading<T>(work: Promise<T>, { signal }: Request): Promise<T> {
    try {
      return await work;
    } catch (error) {
      signal?.throwIfAborted();
      const remedy = "run durable dev, or durable-supervisor with --ui, and check DURABLE_URL";
      throw new ApiError("unavailable", `cannot reach ${this.#url.host}: ${(error as Error).message}: ${remedy}`);
    }
  }
}

/** Reads a response's body. `text` from node:stream/consumers costs as much as the rest of a request. */
function text(response: IncomingMessage): Promise<string> {
  let body = "";
  response.setEncoding("utf8").on("data", (piece) => (body += piece));
  return new Promise((ended, failed) => response.on("end", () => ended(body)).on("error", failed));
}

/** Repeats a request a few times, if the server cannot be reached. */
export async function persistently<T>(send: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_PAUSES) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "unavailable")) throw error;
      await sleep(pause);
    }
  }
  return send();
}
