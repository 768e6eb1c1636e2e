/** Has a tool's call wait for a person. A decision names one request, since going back delivers signals again. */

import type { ToolApprovalConfiguration, ToolApprovalStatus, ToolSet } from "ai";
import type { Context } from "../context.js";
import { query, signal } from "../definitions.js";
import type { Schema } from "../values/schema.js";
import { checkTools } from "./tools.js";
import type { Turns } from "./turns.js";

export interface ApprovalRequest {
  /** The call's id, and a recorded UUID. It is new if the run goes back to before the question. */
  readonly id: string;
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

export interface Decision {
  readonly id: string;
  readonly approved: boolean;
  /** The model is told this, if the call is refused. */
  readonly reason?: string;
}

type Configuration = ToolApprovalConfiguration<ToolSet, unknown>;
type Approver = Extract<Configuration, (...rest: never[]) => unknown>;
type Question = Parameters<Approver>[0];

export function isDecision(value: unknown): value is Decision {
  const { id, approved, reason = "" } = (value ?? {}) as Decision;
  return typeof id === "string" && typeof approved === "boolean" && typeof reason === "string";
}

const issues = [{ message: "a decision is { id: string, approved: boolean, reason?: string }" }];
const decision: Schema<Decision> = {
  "~standard": {
    validate: (value) => (isDecision(value) ? { value } : { issues }),
  },
};

/** The signal that approves or refuses a tool's call. The first decision on a call counts. */
export const approval = signal("approval", decision);
/** The query that lists the calls that wait for a decision. */
export const approvals = query<void, ApprovalRequest[]>("approvals");

/** The requests of one run, which all of its agents share. */
export class Approvals {
  readonly #pending = new Set<ApprovalRequest>();
  readonly #decisions = new Map<string, Decision>();
  #isListening = false;

  constructor(readonly cx: Context) {
    cx.onQuery(approvals, () => [...this.#pending]);
  }

  /** Returns a `toolApproval` that waits wherever the agent's own would have ended the loop to ask a person. */
  approver(turns: Turns, own: Configuration | undefined, announce?: (request: ApprovalRequest) => unknown): Approver {
    return async (question) => {
      checkTools(turns, question.tools);
      const status = await statusOf(own, question);
      if ((typeof status === "object" ? status.type : status) !== "user-approval") return status;
      const { approved, reason } = await turns.wait(async () => {
        const request = this.#request(question);
        await announce?.(request);
        return this.#decision(request);
      });
      if (approved) turns.approved.add(question.toolCall.toolCallId);
      return { type: approved ? "approved" : "denied", reason };
    };
  }

  #request({ toolCall: { toolCallId, toolName, input } }: Question): ApprovalRequest {
    if (!this.#isListening) {
      this.#isListening = true;
      this.cx.allowLate(approval);
      this.cx.onSignal(approval, (it) => this.#decisions.has(it.id) || this.#decisions.set(it.id, it));
    }
    return { id: `${toolCallId}.${this.cx.uuid()}`, toolCallId, toolName, input };
  }

  async #decision(request: ApprovalRequest): Promise<Decision> {
    this.#pending.add(request);
    try {
      await this.cx.until(() => this.#decisions.has(request.id));
      return this.#decisions.get(request.id)!;
    } finally {
      this.#pending.delete(request);
    }
  }
}

/** Asks the agent's settings, and then the tool, in the order that the AI SDK does. */
async function statusOf(own: Configuration | undefined, question: Question): Promise<ToolApprovalStatus> {
  if (typeof own === "function") return own(question);
  const { toolCall, tools, toolsContext, messages, runtimeContext } = question;
  const { toolName, toolCallId, input } = toolCall;
  const context = Reflect.get(toolsContext ?? {}, toolName);
  const status = own && Object.hasOwn(own, toolName) ? own[toolName] : undefined;
  if (typeof status === "function")
    return status(input, { toolCallId, messages, toolContext: context as never, runtimeContext });
  if (status) return status;
  const needs = tools?.[toolName]?.needsApproval;
  const isNeeded = typeof needs === "function" ? await needs(input as never, { toolCallId, messages, context }) : needs;
  return isNeeded ? "user-approval" : undefined;
}
