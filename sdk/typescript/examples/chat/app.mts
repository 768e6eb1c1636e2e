import { openai } from "@ai-sdk/openai";
import { tool, ToolLoopAgent, type UIMessage } from "ai";
import { App, workflow } from "durable-worker";
import { attemptOf, DurableAgent } from "durable-worker/ai";
import { z } from "zod";

const agent = new ToolLoopAgent({
  model: openai.chat(process.env.MODEL ?? "gpt-5"),
  instructions: "You help the customers of a shop.",
  tools: {
    findOrder: tool({
      description: "Says where an order is",
      inputSchema: z.object({ order: z.int() }),
      execute: ({ order }) => `order ${order} is lost`,
    }),
    refund: tool({
      description: "Refunds an order",
      inputSchema: z.object({ order: z.int() }),
      needsApproval: true,
      execute({ order }, options) {
        // A payment service would take this key, so that a call that a crash repeats refunds once.
        console.log(`refunding ${order} under ${attemptOf(options).idempotencyKey}`);
        return `order ${order} is refunded`;
      },
    }),
  },
});

const support = new DurableAgent("support", agent);
const chat = workflow("chat", (cx, { messages }: { messages: UIMessage[] }) => support.chat(cx, messages));

new App([chat, ...support.activities]).main();
