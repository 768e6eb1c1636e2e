// For types.test.mjs, which compiles it and never runs it.

import { activity, type App, type Client, type Context, type Inbox, type Run, type Saga } from "durable-worker";
import { query, signal, update, workflow, type Workflow } from "durable-worker";
import * as v from "valibot";
import { z } from "zod";

declare const [client, inbox, run, cx, saga, app]: [Client, Inbox, Run<void>, Context, Saga, App];

const input = z.string().transform(Number);
const flow = workflow("flow", { input }, async (_, cents) => cents.toFixed());
const act = activity("act", { input, limitKey: (cents) => cents.toFixed() }, (_, cents) => cents.toFixed());
const told = signal("told", v.pipe(v.string(), v.transform(Number)));
const [changed, asked] = [update("changed", { input }), query("asked", { input })];

// A name takes what the schema takes, and a definition takes what it gives.
client.start<typeof flow>("flow", "1");
client.start(flow, 1);
client.startAll<typeof flow>("flow", [{ input: "1" }]);
client.startAll(flow, [{ input: 1 }]);
client.signalWithStart<typeof flow, typeof told>("flow", "1", "told", "1", { id: "a" });
client.signalWithStart<typeof flow, typeof told>("flow", "1", told, 1, { id: "a" });
client.signalWithStart<typeof flow, typeof told>(flow, 1, "told", "1", { id: "a" });
client.signalWithStart(flow, 1, told, 1, { id: "a" });
inbox.start<typeof flow>("flow", "1");
inbox.start(flow, 1);
inbox.signal<typeof told>("a", "told", "1");
inbox.signal("a", told, 1);
inbox.signalWithStart<typeof flow, typeof told>("flow", "1", "told", "1", { id: "a" });
inbox.signalWithStart(flow, 1, told, 1, { id: "a" });
run.signal<typeof told>("told", "1");
run.signal(told, 1);
run.update<typeof changed>("changed", "1");
run.update(changed, 1);
run.query<typeof asked>("asked", "1");
run.query(asked, 1);
(await cx.call<typeof act>("act", "1")) satisfies string;
(await cx.call(act, 1)) satisfies string;
(await cx.child<typeof flow>("flow", "1")) satisfies string;
(await cx.child(flow, 1)) satisfies string;
(await cx.receive(told)) satisfies number;
saga.undo<typeof act>("act", "1");
saga.undo(act, 1);
saga.undoOf<string, typeof act>(cx.call(act, 1), "act", "1");
saga.undoOf(cx.call(act, 1), act, 1);
app.schedule<typeof flow>("often", "flow", "1", { every: 5 });
app.schedule("often", flow, 1, { every: 5 });

// @ts-expect-error -- It is the input.
client.start(flow, "1");
// @ts-expect-error -- It is the input.
cx.call(act, "1");
// @ts-expect-error -- It is the input.
client.signalWithStart(flow, 1, told, "1", { id: "a" });
// @ts-expect-error -- It is the output.
client.start<typeof flow>("flow", 1);
// @ts-expect-error -- It is the output.
client.startAll<typeof flow>("flow", [{ input: 1 }]);
// @ts-expect-error -- It is the output.
client.signalWithStart<typeof flow, typeof told>("flow", 1, told, 1, { id: "a" });
// @ts-expect-error -- It is the output.
client.signalWithStart<typeof flow, typeof told>(flow, 1, "told", 1, { id: "a" });
// @ts-expect-error -- It is the output.
inbox.start<typeof flow>("flow", 1);
// @ts-expect-error -- It is the output.
inbox.signal<typeof told>("a", "told", 1);
// @ts-expect-error -- It is the output.
inbox.signalWithStart<typeof flow, typeof told>("flow", "1", "told", 1, { id: "a" });
// @ts-expect-error -- It is the output.
run.signal<typeof told>("told", 1);
// @ts-expect-error -- It is the output.
run.update<typeof changed>("changed", 1);
// @ts-expect-error -- It is the output.
run.query<typeof asked>("asked", 1);
// @ts-expect-error -- It is the output.
cx.call<typeof act>("act", 1);
// @ts-expect-error -- It is the output.
cx.child<typeof flow>("flow", 1);
// @ts-expect-error -- It is the output.
saga.undo<typeof act>("act", 1);
// @ts-expect-error -- It is the output.
saga.undoOf<string, typeof act>(cx.call(act, 1), "act", 1);
// @ts-expect-error -- It is the output.
app.schedule<typeof flow>("often", "flow", 1, { every: 5 });

// What has a default can be left out.
export const lax = workflow(
  "lax",
  { input: z.object({ rush: z.boolean().default(false) }).optional() },
  async () => {},
);
client.start<typeof lax>("lax");
client.start<typeof lax>("lax", {});

// With no schema there is one type, and a name with no type takes anything.
export const plain = activity("plain", { limitKey: (cents: number) => cents }, (_, cents) => cents);
export const declared = activity<number, string>("declared", { attempts: 1 });
cx.call<typeof plain>("plain", 1);
// @ts-expect-error -- It takes a number.
cx.call<typeof declared>("declared", "1");
client.start("any", { at: 5 }, { id: "a" });
client.signalWithStart("any", 1, told, 1, { id: "a" });
run.signal("any");

// A schema changes nothing else about a definition's type.
flow satisfies Workflow<number, string>;
workflow<number, string>("explicit", { input }, async (_, cents) => cents.toFixed());
