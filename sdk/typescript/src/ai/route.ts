/** The web server's side of a chat. Each answer is a run, so the server keeps nothing, and any process can serve it. */

import { safeValidateUIMessages, type UIMessage } from "ai";
import type { Client } from "../client.js";
import type { Workflow } from "../definitions.js";
import { ApiError } from "../failure.js";
import type { Run } from "../run.js";
import { isAboutTheAnswer } from "./answer.js";
import { approval, isDecision } from "./approval.js";
import { History, isLive } from "./history.js";

const STATUSES: Record<string, number> = { unknown_run: 404, conflict: 409, run_ended: 409, invalid: 400 };
const UNCACHED = { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };

/**
 * Returns the handler of a chat's URL, for GET, POST and DELETE. Check first that the chat is the user's own.
 * The workflow's input is `{ messages }`, with the fields of `more`. Its runs have the id `CHAT/MESSAGE`, and the label `chat`.
 */
export function chatRoute<Input extends { messages: UIMessage[] }>(
  client: Client,
  workflow: Workflow<Input, unknown> | string,
): (request: Request, chatId: string, more?: Omit<Input, "messages">) => Promise<Response> {
  async function serve(request: Request, chatId: string, more?: object): Promise<Response> {
    const { searchParams } = new URL(request.url);
    const answerId = searchParams.get("answer");

    if (answerId === null && request.method === "GET") return latest(client, chatId);
    // An answer's id has no slash, so no page can name a run of another chat.
    if (!/^[\w-]{1,64}$/.test(answerId ?? "")) return refusal(400, "the answer's id is missing or malformed");
    const run = client.run(`${chatId}/${answerId}`);

    if (request.method === "GET") return follow(run, searchParams.get("after") ?? "0");
    if (request.method === "DELETE") return run.cancel().then(done);
    if (request.method !== "POST") return refusal(405, "use GET, POST or DELETE");
    // A form on another site cannot send this type.
    if (!request.headers.get("content-type")?.startsWith("application/json")) return refusal(415, "send JSON");
    const body: unknown = await request.json().catch(() => undefined);
    if (isDecision(body)) return run.signal(approval, body).then(done);
    const { messages: sent } = (body ?? {}) as { messages: UIMessage[] };
    if (!(await safeValidateUIMessages({ messages: sent })).success)
      return refusal(400, "send a chat's messages, or a decision");
    const history = await History.of(client, chatId);
    if (history.runs.some(({ id }) => id === run.id)) return done();
    await history.stop();
    const messages = await history.correct(sent);
    const options = { id: run.id, useExisting: true, labels: { chat: chatId } };
    return client.start(workflow as string, { ...more, messages }, options).then(done);
  }

  return (request, chatId, more) =>
    serve(request, chatId, more).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      // The engine's message may name its address, which is not for the page.
      if (!STATUSES[error.code]) console.error(error);
      return refusal(STATUSES[error.code] ?? 503, error.code);
    });
}

/** Answers with the chat's last answer, and the messages before that. */
async function latest(client: Client, chatId: string): Promise<Response> {
  const history = await History.of(client, chatId);
  const [found] = history.runs;
  if (!found) return Response.json({ messages: [] }, { headers: UNCACHED });
  const [messages, hasEnded] = [await history.beforeLastAnswer(), !isLive(found)];
  return Response.json({ messages, answerId: found.id.slice(chatId.length + 1), hasEnded }, { headers: UNCACHED });
}

/** Answers with a server-sent event for each of the run's events that is about the answer. */
async function follow(run: Run<unknown>, after: string): Promise<Response> {
  if (!/^\d{1,15}$/.test(after)) return refusal(400, "after is an event's id");
  // A run that does not exist has to be refused before the response begins.
  await run.result({ timeout: 0 }).catch((error) => {
    if (error instanceof ApiError && error.code !== "timeout") throw error;
  });
  const [stopper, encoder] = [new AbortController(), new TextEncoder()];
  const events = run.stream({ after: Number(after), signal: stopper.signal });
  const body = new ReadableStream({
    async pull(controller) {
      for (let next; !(next = await events.next()).done;) {
        if (isAboutTheAnswer(next.value))
          return controller.enqueue(encoder.encode(`data: ${JSON.stringify(next.value)}\n\n`));
      }
      controller.close();
    },
    cancel: () => stopper.abort(),
  });
  return new Response(body, { headers: { ...UNCACHED, "content-type": "text/event-stream" } });
}

function done(): Response {
  return new Response(null, { status: 204 });
}

function refusal(status: number, message: string): Response {
  return new Response(message, { status, headers: UNCACHED });
}
