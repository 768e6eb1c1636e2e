import { App, activity, signal, workflow } from "durable-worker";

const approve = signal<boolean>("approve");

const charge = activity("charge", { attempts: 5 }, async (attempt, order: { cents: number }) => {
  return `charged ${order.cents} under ${attempt.idempotencyKey}`;
});

const checkout = workflow("checkout", async (cx, order: { cents: number }) => {
  if (order.cents > 50_000 && (await cx.receive(approve)) !== true) return null;
  return await cx.call(charge, order);
});

new App([checkout, charge]).main();
