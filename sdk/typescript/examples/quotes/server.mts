import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { ApiError, Client } from "durable-worker";
import { z } from "zod";
import { quote } from "./quote.mjs";

type Answer = [status: number, body: object];

const QuoteRequest = z.object({
  // It comes as text because JSON.parse would round it, and 18 digits always fit in PHP's int.
  id: z
    .string()
    .regex(/^[1-9]\d{0,17}$/)
    .transform(BigInt),
  grams: z.int().positive(),
});

const client = new Client();

async function create(request: IncomingMessage): Promise<Answer> {
  // A body is read into memory, so its size has to be known first.
  if (!request.headers["content-length"]) return [411, { error: "Content-Length is needed" }];
  if (Number(request.headers["content-length"]) > 1024) return [413, { error: "the body is too large" }];
  const parcel = QuoteRequest.safeParse(await json(request).catch(() => undefined));
  if (!parcel.success) return [400, { error: z.prettifyError(parcel.error) }];
  const run = await client.start(quote, parcel.data);
  return [202, { id: run.id }];
}

async function read(id: string): Promise<Answer> {
  try {
    return [200, await client.run(id, quote).result({ timeout: 1000 })];
  } catch (error) {
    if (error instanceof ApiError && error.code === "timeout") return [202, { status: "pending" }];
    if (error instanceof ApiError && error.code === "unknown_run") return [404, { error: "no such quote" }];
    throw error;
  }
}

async function route(request: IncomingMessage): Promise<Answer> {
  const { method, url = "" } = request;
  if (method === "POST" && url === "/quotes") return await create(request);
  const id = /^\/quotes\/([\da-f-]{36})$/.exec(url)?.[1];
  return method === "GET" && id ? await read(id) : [404, { error: "no such route" }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await route(request).catch((error: unknown): Answer => {
    console.error(error);
    return [500, { error: "something went wrong" }];
  });
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});

server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  console.error(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
