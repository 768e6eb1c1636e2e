/** Chromium, driven through its DevTools pipe. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const FLAGS = [
  ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
  ...["--disable-component-update", "--disable-sync", "--remote-debugging-pipe"],
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

/** Opens a page for as long as a fleet lasts, and returns a function that evaluates JavaScript in it. */
export async function pageOf(fleet, url) {
  const flags = [...FLAGS, `--user-data-dir=${join(fleet.folder, "chromium")}`, "about:blank"];
  const browser = spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const [closed, waiting] = [once(browser, "close"), new Map()];
  let [count, rest] = [0, ""];
  browser.stdio[3].on("error", () => {});
  browser.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (rest + text).split("\0");
    rest = messages.pop();
    for (const { id, result } of messages.map((it) => JSON.parse(it))) waiting.get(id)?.(result);
  });
  function send(method, params, sessionId) {
    browser.stdio[3].write(`${JSON.stringify({ id: ++count, method, params, sessionId })}\0`);
    return Promise.race([new Promise((answered) => waiting.set(count, answered)), closed]);
  }
  fleet.after(() => (send("Browser.close"), closed));
  const { targetId } = await send("Target.createTarget", { url });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  return async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true }, sessionId))?.result.value;
}
