import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { Client } from "durable-worker";
import { chatRoute } from "durable-worker/ai";
import { build } from "esbuild";

const PAGE = `<!doctype html><meta charset="utf-8"><title>Chat</title><main></main><script type="module" src="/page.js"></script>`;
const MAX_BODY = 8 * 1024 * 1024;

const entryPoints = [fileURLToPath(new URL("page.tsx", import.meta.url))];
const bundle = await build({ entryPoints, bundle: true, format: "esm", jsx: "automatic", minify: true, write: false });
const chats = chatRoute(new Client(), "chat");

async function route(incoming: IncomingMessage): Promise<Response> {
  const { method, headers } = incoming;
  const url = new URL(incoming.url ?? "/", "http://localhost");
  const file = (body: string, type: string) => new Response(body, { headers: { "content-type": type } });
  if (url.pathname === "/") return file(PAGE, "text/html");
  if (url.pathname === "/page.js") return file(bundle.outputFiles[0].text, "text/javascript");

  // Here whoever knows a chat's id may use it. Your app should check that the chat is the user's own.
  const chatId = /^\/api\/chats\/([\w-]{1,64})$/.exec(url.pathname)?.[1];
  if (!chatId) return new Response("no such page", { status: 404 });
  if (method === "POST" && !(Number(headers["content-length"]) <= MAX_BODY)) return new Response(null, { status: 413 });
  const body = method === "POST" ? new Uint8Array(await buffer(incoming)) : undefined;
  return chats(new Request(url, { method, headers: headers as Record<string, string>, body }), chatId);
}

const server = createServer(async (incoming, outgoing) => {
  const response = await route(incoming).catch((error: unknown) => {
    console.error(error);
    return new Response("something went wrong", { status: 500 });
  });
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  // A page that is closed breaks the pipe, which is no error.
  await pipeline(Readable.fromWeb((response.body ?? new Blob([]).stream()) as never), outgoing).catch(() => {});
});

server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  console.error(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
