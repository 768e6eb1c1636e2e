import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { eventually, fleetOf, interpreterOf } from "./fleet.mjs";

const APP = fileURLToPath(new URL("tooling.mjs", import.meta.url));
const SOON = { timeout: 90_000 };

test("the inspector can stop a workflow and an activity for longer than their timeouts", async (t) => {
  const fleet = await fleetOf(t);
  const client = await fleet.dev(`node --inspect=0 ${APP}`, "--hang-timeout=3s");
  await fleet.logs(/serving/);
  const stops = [];
  for (const [url] of fleet.log().matchAll(/ws:\/\/127\.0\.0\.1:\S+/g)) {
    const socket = new WebSocket(url);
    // An interpreter that only checked the app has exited.
    const [{ type }] = await Promise.race([once(socket, "open"), once(socket, "error")]);
    if (type === "error") continue;
    const waiting = [];
    const post = (method, params) =>
      new Promise((answered) => socket.send(JSON.stringify({ id: waiting.push(answered), method, params })));
    socket.onmessage = ({ data }) => {
      const { id, result, method, params } = JSON.parse(data);
      if (method === "Debugger.paused") stops.push({ post, callFrameId: params.callFrames[0].callFrameId });
      else waiting[id - 1]?.(result);
    };
    await post("Debugger.enable");
  }

  const run = await client.start("pauses");
  for (const [place, [expression, value]] of [
    ["answer", 42],
    ["attempt.activity", "pause"],
  ].entries()) {
    await eventually(() => stops.length > place);
    const { post, callFrameId } = stops[place];
    // Outlasting the timeouts is the point.
    await setTimeout(4000);
    assert.equal((await post("Debugger.evaluateOnCallFrame", { callFrameId, expression })).result.value, value);
    await post("Debugger.resume");
  }
  assert.deepEqual([await run.result(SOON), stops.length], [[42, true, 0], 2]);
});

test("the engine hears of a debugger only if it allows one, and one can attach", async (t) => {
  const app = fileURLToPath(new URL("app.mjs", import.meta.url));
  for (const [debuggers, flags, first] of [
    [true, ["--inspect=0"], "debugging"],
    [true, [], "begun"],
    [undefined, ["--inspect=0"], "begun"],
  ]) {
    const interpreter = interpreterOf(t, app, "activities", flags);
    await interpreter.next();
    interpreter.send({ type: "welcome", version: 3, debuggers });
    interpreter.send({ type: "attempt", attempt: 1, activity: "echo", input: "1", begin_by: null });
    assert.equal((await interpreter.next()).type, first);
  }
});
