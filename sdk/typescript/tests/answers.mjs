// The app for answers.test.mjs. Where there is a file called second-edition, a payment has one more required field, and so has an invoice.

import { AsyncLocalStorage } from "node:async_hooks";
import { appendFileSync, existsSync } from "node:fs";
import { activity, App, query, registerClass, signal, update, workflow } from "durable-worker";
import { nanoid } from "nanoid";
import { z } from "zod";

const gained = existsSync("second-edition") ? { currency: z.string() } : {};
const Payment = z.object({ cents: z.number(), ...gained });
const tenant = new AsyncLocalStorage();

function enter(name) {
  const found = tenant.getStore() ?? "none";
  tenant.enterWith(name);
  return found;
}

const echo = activity("echo", (_, value) => value);
const enters = activity("enters", (_, name) => enter(name));
const bill = activity("bill", { input: Payment }, () => Promise.reject(new Error("it is down")));
const unsendable = activity("unsendable", { backoff: 1 }, (attempt) => {
  appendFileSync("effects", `${attempt.number}\n`);
  return new WeakMap();
});

const drawn = (draw) => z.any().default(draw);
const Keyed = z.object({ id: drawn(() => crypto.randomUUID()), short: drawn(nanoid), share: drawn(Math.random) });
const keyed = activity("keyed", { input: Keyed, backoff: 1 }, async (attempt, input) => {
  if (attempt.number > 1) return [attempt.lastCheckpoint(), [input, nanoid()]];
  await attempt.checkpoint([input, nanoid()]);
  throw new Error("it is down");
});

class Invoice {
  cents = 100;
}
class InvoiceWithFee extends Invoice {
  fee = 5;
}
const Current = gained.currency ? InvoiceWithFee : Invoice;
registerClass("Invoice", Current);

const Amounts = z.object({ exact: z.coerce.string(), float: z.number() });

new App([
  echo,
  enters,
  activity("trace", (attempt) => attempt.trace),
  bill,
  unsendable,
  keyed,
  activity("invoice", () => new Current()),
  workflow("keys", async (cx) => [await cx.call("keyed", {}), await cx.call("keyed", {})]),
  workflow("invoiced", async (cx) => {
    const { cents, fee } = await cx.call("invoice");
    await cx.receive(signal("go"));
    return cents + fee;
  }),
  workflow("same", async (_, value) => value),
  workflow("dated", { input: z.coerce.date().optional() }, async (_, date) => date ?? "none"),
  workflow("amounts", { input: Amounts }, async (_, amounts) => amounts),
  workflow(
    "lax",
    { input: z.object({ due: z.coerce.date().optional(), rush: z.boolean().default(false) }) },
    async (cx, { due }) => {
      cx.sleep(5);
      return [due.toISOString(), (await cx.call(echo)) === null];
    },
  ),
  workflow("tenants", async (cx, name) => [enter(name), await cx.call(enters, name)]),
  workflow("traced", async (cx) => await cx.call("trace")),
  workflow("converts", async (cx) => await cx.call(unsendable)),
  workflow("bills", async (cx) => await cx.call("bill", { cents: 7 }, { backoff: 3_600_000 })),
  workflow("paid", async (cx) => {
    const { cents } = await cx.receive(signal("payment", Payment));
    cx.setLabel("paid", cents);
    await cx.receive(signal("go"));
    return cents;
  }),
  workflow("draws", async (cx) => {
    const drawn = [new Date(), Math.random(), crypto.randomUUID(), nanoid()];
    cx.onQuery(query("drawn"), () => drawn);
    cx.onUpdate(update("echo"), (value) => value);
    await cx.call(echo, drawn);
    return [drawn, await cx.receive(signal("go"))];
  }),
])
  .aroundAttempt((_, next) => next().catch((cause) => Promise.reject(new Error("the hook has seen it", { cause }))))
  .main();
