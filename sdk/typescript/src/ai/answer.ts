/**
 * Turns a run's events into the chunks of one message. A model's tokens are a draft: they are taken off the page if their
 * attempt is lost, and are replaced by the stored answer once their step has ended.
 */

import type { UIMessageChunk } from "ai";
import type { StreamEvent } from "../run.js";
import type { Delta, Piece } from "./items.js";

const ITEM_TYPES = ["text-delta", "reasoning-delta", "message"];

/** Whether a page may see an event. A run's progress, and the items that the app adds, are not for it. */
export function isAboutTheAnswer(event: StreamEvent): boolean {
  if (event.kind !== "item") return event.kind !== "progress";
  return ITEM_TYPES.includes((event.value as { type?: string } | null)?.type ?? "");
}

export class Answer {
  /** The id of the last event that was added. */
  after = 0;
  hasEnded = false;
  /** Whether the page shows something that no chunk can remove, so that it has to begin the message again. */
  isRewound = false;

  readonly #chunks: UIMessageChunk[] = [];
  /** Where each step's tokens and each of the workflow's pieces began, among the chunks. */
  readonly #places = new Map<string, number>();
  #draft?: { readonly step: number; readonly place: number; type?: Delta["type"] };
  #json = "";
  /** How many chunks the page has. */
  #shown = 0;
  /** After a `reset-step`, the page keeps the step's start. */
  #reset?: "due" | "sent";

  add(event: StreamEvent): void {
    if ("id" in event) this.after = event.id;
    if (event.kind === "gap") throw new Error("This answer is too long to be shown from its start.");
    if (event.kind === "restart" && event.step === 0) this.#clear();
    else if (event.kind === "restart") this.#goBackTo(`step ${event.step}`);
    if (event.kind === "end") this.#end(event.status);
    if (event.kind !== "item" || !isAboutTheAnswer(event)) return;
    const item = event.value as Delta | Piece;
    if (item.type === "message") this.#addPiece(item);
    else this.#addTokens(event.step, item);
  }

  /** Returns the chunks that bring the page up to date. */
  take(): UIMessageChunk[] {
    const chunks = this.#chunks.slice(this.#shown);
    this.#shown = this.#chunks.length;
    const isDue = this.#reset === "due";
    if (this.#reset) this.#reset = chunks[0]?.type === "start-step" ? void chunks.shift() : "sent";
    return isDue ? [{ type: "reset-step" }, ...chunks] : chunks;
  }

  /** Notes that the page has begun the message again. */
  showAgain(): void {
    [this.#shown, this.#reset, this.isRewound] = [0, undefined, false];
  }

  #addTokens(step: number, { type, delta }: Delta): void {
    if (this.#draft?.step !== step) {
      this.#dropDraft();
      this.#draft = { step, place: this.#chunks.length };
      this.#places.set(`step ${step}`, this.#chunks.length);
      this.#chunks.push({ type: "start-step" });
    }
    if (this.#draft.type !== type) {
      this.#chunks.push({ type: type === "text-delta" ? "text-start" : "reasoning-start", id: "draft" });
    }
    this.#draft.type = type;
    this.#chunks.push({ type, id: "draft", delta });
  }

  #addPiece({ index, json, isLast }: Piece): void {
    this.#dropDraft();
    this.#goBackTo(`piece ${index}`);
    this.#places.set(`piece ${index}`, this.#chunks.length);
    this.#json += json;
    if (!isLast) return;
    this.#chunks.push(JSON.parse(this.#json));
    this.#json = "";
  }

  #end(status: string): void {
    this.hasEnded = true;
    this.#dropDraft();
    if (status !== "completed") this.#chunks.push(...closing(this.#chunks));
    const isError = status !== "completed" && status !== "cancelled";
    this.#chunks.push(isError ? { type: "error", errorText: "The answer has failed." } : { type: "finish" });
  }

  /** The workflow's own items have been withdrawn. Whatever stays will come again, from the first item. */
  #clear(): void {
    this.#cut(0);
    this.#places.clear();
    this.#json = "";
  }

  #dropDraft(): void {
    if (this.#draft) this.#cut(this.#draft.place);
  }

  #goBackTo(name: string): void {
    const place = this.#places.get(name);
    if (place === undefined) return;
    this.#cut(place);
    for (const [other, its] of this.#places) if (its > place || other === name) this.#places.delete(other);
  }

  #cut(place: number): void {
    if (place < this.#shown) {
      let start = this.#shown - 1;
      while (start >= 0 && this.#chunks[start]!.type !== "start-step") start--;
      this.isRewound ||= this.#reset !== undefined || start < 0 || place < start;
      [this.#shown, this.#reset] = [Math.max(Math.min(start, place), 0), "due"];
    }
    this.#chunks.length = place;
    this.#draft = undefined;
  }
}

/** Returns the chunks that end each tool's call that is still open, since a model refuses a history that has one. */
function closing(chunks: readonly UIMessageChunk[]): UIMessageChunk[] {
  const open = new Map<string, UIMessageChunk[]>();
  for (const chunk of chunks) {
    if (!("toolCallId" in chunk)) continue;
    const { toolCallId } = chunk;
    if (chunk.type === "tool-approval-request" && !chunk.isAutomatic) {
      const refusal = { type: "tool-approval-response", approvalId: chunk.approvalId, approved: false } as const;
      open.set(toolCallId, [refusal, { type: "tool-output-denied", toolCallId }]);
    } else if (chunk.type === "tool-input-available" || chunk.type === "tool-approval-request") {
      open.set(toolCallId, [{ type: "tool-output-error", toolCallId, errorText: "The answer was stopped." }]);
    } else {
      open.delete(toolCallId);
    }
  }
  return [...open.values()].flat();
}
