/** An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn. */

import type { Channel, Frame } from "./channel.js";
import { Context } from "./context.js";
import { packOutput } from "./contracts.js";
import { Copy } from "./copy.js";
import type { AnyWorkflow } from "./definitions.js";
import { accept, asFailure, dump, Failure } from "./failure.js";
import { install } from "./guard.js";
import { capture } from "./output.js";
import { Scope } from "./step.js";

export class Workflows {
  /** One that is discarded is simply dropped: no `finally` runs for a promise that never ends. */
  readonly #copies = new Map<number, Copy>();

  constructor(
    readonly channel: Channel,
    readonly workflows: ReadonlyMap<string, AnyWorkflow>,
  ) {
    install();
  }

  async serve(): Promise<void> {
    let active: Copy | undefined;
    capture(() => {
      const copy = Scope.current.getStore()?.copy;
      return copy && ((line) => copy === active && copy.log(line));
    });
    for (let frame; (frame = this.channel.receive());) await this.handle(frame, (copy) => (active = copy));
  }

  async handle(frame: Frame, entered?: (copy: Copy) => void): Promise<void> {
    const copy = this.#copies.get(frame.copy) ?? new Copy(this.channel);
    this.#copies.set(frame.copy, copy);
    entered?.(copy);
    Scope.current.run(copy.scope, () => {
      if (frame.type === "start") this.#run(copy, frame).catch((error) => copy.fail(error));
      else if (frame.type === "resolve") copy.resolve(frame);
      else if (frame.type === "cancel") copy.cancel(frame.failure);
      else if (frame.type === "query") this.channel.put({ type: "return", ...answer(copy, frame) });
      else copy.end({});
    });
    if (frame.type !== "query" && frame.type !== "forget") await copy.settle();
    if (frame.type === "forget" || (copy.isOver && copy.queries.size === 0)) this.#copies.delete(frame.copy);
    this.channel.put({ type: "idle" });
  }

  async #run(copy: Copy, frame: Frame): Promise<void> {
    const workflow = this.workflows.get(frame.workflow)!;
    const input = accept(frame.input, "workflow's input", workflow.options.input);
    const result = await workflow.run!(new Context(copy, workflow, frame.run_id), input);
    copy.end({ type: "return", value: packOutput(workflow, result) });
  }
}

function answer(copy: Copy, { name, argument }: Frame): Frame {
  copy.isAnswering = true;
  try {
    return { value: copy.queries.get(name)!(argument) };
  } catch (error) {
    return { failure: dump(asFailure(error) ?? new Failure(String(error), { kind: "panic" })) };
  } finally {
    copy.isAnswering = false;
  }
}
