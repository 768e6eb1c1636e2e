/** A model on loopback that speaks OpenAI's chat completions, and keeps the bill. */

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const USAGE = { prompt_tokens: 3, completion_tokens: 2, total_tokens: 5 };

/**
 * `reply` is given each request's body, and returns `{ status, headers }` or `{ words, calls, isCut }`. A word that is a
 * function is called with the response and awaited, which holds the answer there.
 */
export async function modelOf(t, reply) {
  const bill = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const entry = { ...body, headers: request.headers, isAborted: false };
    bill.push(entry);
    response.on("close", () => (entry.isAborted = !response.writableFinished));
    const { status, headers, words = [], calls = [], isCut } = await reply(body);
    if (status) return response.writeHead(status, headers).end(`{"error":{"message":"it said ${status}"}}`);

    const toolCalls = calls.map(([id, name, input], index) => {
      return { index, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    });
    const end = { index: 0, finish_reason: calls.length > 0 ? "tool_calls" : "stop" };
    const answer = (choice) => JSON.stringify({ id: "1", created: 1, model: "mock", choices: [choice], usage: USAGE });
    const send = (choice) => body.stream && response.write(`data: ${answer({ index: 0, ...choice })}\n\n`);
    for (const word of words) {
      if (typeof word === "function") await word(response);
      else send({ delta: { content: word } });
    }
    if (isCut) return response.end();
    send({ ...end, delta: { tool_calls: toolCalls } });
    const content = words.filter((word) => typeof word === "string").join("");
    const message = { role: "assistant", content, tool_calls: toolCalls };
    response.end(body.stream ? "data: [DONE]\n\n" : answer({ ...end, message }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => (server.close(), server.closeAllConnections()));
  return { bill, env: { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}`, OPENAI_API_KEY: "mock" } };
}

/** A word that holds an answer until its request is aborted. */
export const forever = (response) => once(response, "close");

/** What the tools have answered since the last question. */
export function resultsIn({ messages }) {
  const since = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  return since.filter(({ role }) => role === "tool").map(({ content }) => content);
}
