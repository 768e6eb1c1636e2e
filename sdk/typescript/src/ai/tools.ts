/** The two sides of a tool's step: the activity that runs its function, and the tool that a workflow is given. */

import { isDeepStrictEqual } from "node:util";
import { asSchema, type Tool, type ToolExecutionOptions, type ToolSet } from "ai";
import type { Attempt } from "../attempt.js";
import { type Activity, activity, type ActivityOptions } from "../definitions.js";
import { Failure } from "../failure.js";
import { HINTED, pack } from "../values/codec.js";
import { isRecord } from "../values/json.js";
import { parametersIn, takesAnyNumber } from "../values/source.js";
import { defined } from "./plain.js";
import type { Turns } from "./turns.js";

type Execution = ToolExecutionOptions<unknown>;

export type ToolCall = Partial<Pick<Execution, "context" | "messages">> & { toolCallId: string; input: unknown };
export type ToolOptions = Omit<ActivityOptions<ToolCall, unknown>, "input" | "output" | "arity">;

/** Wraps a result that the tool's `outputSchema` would refuse or change. The AI SDK takes a tool's own result as it is. */
const AS_IS = "durable.unchecked";

const attempts = new WeakMap<AbortSignal, Attempt>();
/** The functions that run a tool as a step. */
const executors = new WeakSet<object>();

/** Returns the attempt that a tool runs in, given the second argument of its `execute`. */
export function attemptOf({ abortSignal }: { abortSignal?: AbortSignal }): Attempt {
  const attempt = abortSignal && attempts.get(abortSignal);
  if (!attempt) throw new TypeError("this tool is not running as a step: give it to a DurableAgent");
  return attempt;
}

/** Stalls the run if one of the loop's tools would run in the workflow, where each replay would repeat it. */
export function checkTools(turns: Turns, tools: ToolSet = {}): void {
  for (const [name, { execute }] of Object.entries(tools)) {
    if (execute && !executors.has(execute)) refuseTool(turns, name);
  }
}

export function refuseTool(turns: Turns, name: string): never {
  turns.stall(
    `the tool "${name}" is not a step, so a replay would run it again: ` +
      "put it in the tools that DurableAgent is given, and choose among those with activeTools",
  );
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
      // Approved calls are numbered first, so that going back to another call of their turn does not repeat them.
      if (!turns.approved.delete(toolCallId) && turns.approved.size > 0)
        await turns.wait(() => turns.cx.until(() => true));
      try {
        const given = this.#takesMessages ? { ...call, messages: defined(messages) } : call;
        return await this.#read(turns, await turns.call(this.activity, given));
      } catch (error) {
        // The model reads the error's name.
        if (error instanceof Failure && error.name === "Failure") error.name = error.kind;
        throw error;
      }
    };
    executors.add(execute);
    return { ...this.tool, execute } as Tool;
  }

  /** Checks a step's result, which may be a person's or a mock's. */
  async #read(turns: Turns, result: unknown): Promise<unknown> {
    if (isRecord(result) && AS_IS in result) return result[AS_IS];
    const checked = await this.#check(result);
    if (checked.success) return checked.value;
    turns.stall(
      `the result of "${this.activity.name}" does not fit the tool's outputSchema: ` +
        `give one that does with durable retry --from-step. ${checked.error.message}`,
    );
  }

  async #check(value: unknown): Promise<{ success: true; value: unknown } | { success: false; error: Error }> {
    try {
      const { outputSchema } = this.tool;
      return (outputSchema && (await asSchema(outputSchema).validate?.(value))) ?? { success: true, value };
    } catch (error) {
      return { success: false, error: error as Error };
    }
  }

  async #execute(attempt: Attempt, { input, toolCallId, context, messages = [] }: ToolCall): Promise<unknown> {
    attempts.set(attempt.signal, attempt);
    let result = await this.tool.execute!(input, { toolCallId, context, messages, abortSignal: attempt.signal });
    if (typeof result?.[Symbol.asyncIterator] === "function") {
      const preliminary = result;
      result = undefined;
      for await (result of preliminary) attempt.heartbeat();
    }
    const value = this.tool.toModelOutput ? result : sendable(result);
    return isDeepStrictEqual(await this.#check(value), { success: true, value }) ? value : { [AS_IS]: value };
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
