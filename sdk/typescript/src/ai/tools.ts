/** The two sides of a tool's step: the activity that runs its function, and the tool that a workflow is given. */

import type { Tool, ToolExecutionOptions } from "ai";
import type { Attempt } from "../attempt.js";
import { type Activity, activity, type ActivityOptions } from "../definitions.js";
import { Failure } from "../failure.js";
import { HINTED, pack } from "../values/codec.js";
import { parametersIn, takesAnyNumber } from "../values/source.js";
import { defined } from "./plain.js";
import type { Turns } from "./turns.js";

type Execution = ToolExecutionOptions<unknown>;

export type ToolCall = Partial<Pick<Execution, "context" | "messages">> & { toolCallId: string; input: unknown };
export type ToolOptions = Omit<ActivityOptions<ToolCall, unknown>, "input" | "output" | "arity">;

const attempts = new WeakMap<AbortSignal, Attempt>();

/** Returns the attempt that a tool runs in, given the second argument of its `execute`. */
export function attemptOf({ abortSignal }: { abortSignal?: AbortSignal }): Attempt {
  const attempt = abortSignal && attempts.get(abortSignal);
  if (!attempt) throw new TypeError("this tool is not running as a step: give it to a DurableAgent");
  return attempt;
}

export class ToolStep {
  readonly activity: Activity<ToolCall, unknown>;
  /** Whether the function can see the conversation. Sending that to each tool would double a turn's cost. */
  readonly #takesMessages: boolean;

  constructor(
    name: string,
    readonly tool: Tool,
    options?: ToolOptions,
  ) {
    const source = Function.prototype.toString.call(tool.execute);
    this.#takesMessages = parametersIn(source) > 1 || takesAnyNumber(source) || source.includes("[native code]");
    // The AI SDK shows a tool's first error to the model, which decides whether to try again.
    const defaults = tool.replay === "never" ? { atMostOnce: true } : { attempts: 1 };
    this.activity = activity(name, { ...defaults, ...options } as object, (attempt: Attempt, call: ToolCall) =>
      this.#execute(attempt, call),
    );
  }

  /** Returns a tool whose calls are steps. */
  within(turns: Turns): Tool {
    const execute = async (input: unknown, { toolCallId, context, messages }: Execution) => {
      const call = { toolCallId, input, ...(context !== undefined && { context }) };
      try {
        return await turns.call(this.activity, this.#takesMessages ? { ...call, messages: defined(messages) } : call);
      } catch (error) {
        // The model reads the error's name.
        if (error instanceof Failure && error.name === "Failure") error.name = error.kind;
        throw error;
      }
    };
    return { ...this.tool, execute } as Tool;
  }

  async #execute(attempt: Attempt, { input, toolCallId, context, messages = [] }: ToolCall): Promise<unknown> {
    attempts.set(attempt.signal, attempt);
    let result = await this.tool.execute!(input, { toolCallId, context, messages, abortSignal: attempt.signal });
    if (typeof result?.[Symbol.asyncIterator] === "function") {
      const preliminary = result;
      result = undefined;
      for await (result of preliminary) attempt.heartbeat();
    }
    return this.tool.toModelOutput ? result : sendable(result);
  }
}

/** A model only sees a result's JSON, so that can stand in for one that cannot be sent, such as an ORM's entity. */
function sendable(result: unknown): unknown {
  if (typeof result !== "object") return result;
  try {
    pack(result, { what: "result", format: HINTED });
    return result;
  } catch {
    return JSON.parse(JSON.stringify(result));
  }
}
