/** The result of a model's step. A person who goes back to the step, or a test's mock, may give only its text. */

import type { wrapLanguageModel } from "ai";
import { isRecord } from "../values/json.js";

export type Model = ReturnType<typeof wrapLanguageModel>;
export type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
export type Part = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer P> ? P : never;
export type Reply = Generated | Part[];

/** The strings that a part of each type must have. */
const STRINGS = new Map([
  ["text", ["text"]],
  ["text-delta", ["id", "delta"]],
  ["tool-call", ["toolCallId", "toolName", "input"]],
]);

/** Returns the reply that a step's result stands for, or undefined if it has the wrong shape. */
export function replyOf(result: unknown, stream: boolean): Reply | undefined {
  if (typeof result === "string") return saying(result, stream);
  const parts: unknown = stream ? result : (result as Generated | null)?.content;
  if (!Array.isArray(parts) || !parts.every(isPart)) return undefined;
  const { finishReason, usage } = endOf(result as Reply) ?? {};
  const isWhole = typeof finishReason?.unified === "string" && usage?.inputTokens && usage.outputTokens;
  return isWhole ? (result as Reply) : undefined;
}

export function endOf(reply: Reply): Pick<Generated, "finishReason" | "usage"> | undefined {
  return Array.isArray(reply) ? reply.find((part) => part.type === "finish") : reply;
}

function isPart(part: unknown): boolean {
  return (
    isRecord(part) && ["type", ...(STRINGS.get(part.type as string) ?? [])].every((it) => typeof part[it] === "string")
  );
}

function saying(text: string, stream: boolean): Reply {
  const end = { finishReason: { unified: "stop" }, usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } } };
  if (!stream) return { content: [{ type: "text", text }], warnings: [], ...end } as unknown as Generated;
  return [
    { type: "text-start", id: "0" },
    { type: "text-delta", id: "0", delta: text },
    { type: "text-end", id: "0" },
    { type: "finish", ...end } as Part,
  ];
}
