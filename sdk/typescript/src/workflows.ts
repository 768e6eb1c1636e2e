/** An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn. */

import { setImmediate } from "node:timers";
import { readArguments } from "./arguments.js";
import type { Channel, Frame } from "./channel.js";
import { Context } from "./context.js";
import { formatOf, inputOf, limitKeyOf, outputOf } from "./contracts.js";
import { Copy } from "./copy.js";
import type { Debugging } from "./debugging.js";
import type { AnyActivity, AnyWorkflow, Startable } from "./definitions.js";
import { asFailure, dump, Failure } from "./failure.js";
import { install } from "./guard.js";
import { isolated } from "./isolation.js";
import { Mailbox } from "./mailbox.js";
import { Moment } from "./moment.js";
import { capture } from "./output.js";
import { Scope } from "./step.js";
import { containErrors, containExits } from "./strays.js";
import { accepting, isTooLarge, pack, type Slot } from "./values/codec.js";

const later = setImmediate;

export class Workflows {
  /** The copies in memory. A discarded one is simply dropped: no `finally` runs for a promise that never settles. */
  readonly #copies = new Map<number, Copy>();
  #active?: Copy;

  constructor(
    readonly channel: Channel,
    readonly workflows: ReadonlyMap<string, AnyWorkflow>,
    readonly activities: ReadonlyMap<string, AnyActivity> = new Map(),
  ) {
    install();
  }

  serve(debugging: Debugging): Promise<void> {
    const current = () => Scope.current.getStore()?.copy;
    capture(() => {
      const copy = current();
      return copy && ((line) => copy === this.#active && copy.log(line));
    });
    const findOwner = () => {
      const copy = current();
      return copy && { fail: (error: unknown) => copy.fail(error) };
    };
    containErrors(findOwner);
    containExits(findOwner);
    return new Promise((closed, failed) => {
      const turn = () => {
        try {
          const frame = this.channel.receive();
          if (!frame) return closed();
          debugging.announce();
          this.handle(frame, turn);
        } catch (error) {
          failed(error);
        }
      };
      turn();
    });
  }

  /** Handles one frame. It takes a callback, since the hooks that watch workflows make every promise costly. */
  handle(frame: Frame, handled: () => void): void {
    if (frame.type === "check") {
      this.channel.put({ type: "return", ...this.#check(frame) });
      this.channel.put({ type: "idle" });
      return void later(handled);
    }
    const copy = (this.#active = this.#copies.get(frame.copy) ?? new Copy(this.channel, formatOf(frame)));
    this.#copies.set(frame.copy, copy);
    const moment = (copy.moment = frame.seed ? new Moment(frame.now, frame.seed) : undefined);
    copy.run(() => {
      if (frame.type === "start") this.#run(copy, frame).catch((error) => copy.fail(error));
      else if (frame.type === "resolve") copy.resolve(frame);
      else if (frame.type === "cancel") copy.cancel(frame.failure);
      else if (frame.type === "query") this.channel.put({ type: "return", ...answer(copy, frame) });
      else copy.end({});
    });
    const quiet = () => {
      if (frame.type !== "query" && frame.type !== "forget" && !copy.finishFrame()) return void later(quiet);
      copy.moment = undefined;
      if (frame.type === "forget" || (copy.isOver && copy.queries.size === 0)) this.#copies.delete(frame.copy);
      this.channel.put({ type: "idle", read_clock: moment?.wasClockRead || undefined });
      handled();
    };
    later(quiet);
  }

  async #run(copy: Copy, frame: Frame): Promise<void> {
    const workflow = this.workflows.get(frame.workflow)!;
    const mailbox = new Mailbox(copy);
    const given = read(workflow, frame.input, { ...inputOf(workflow, copy.format), what: "workflow's input" });
    const result = await workflow.run!(new Context(copy, workflow, mailbox, frame.run_id), ...given);
    const end = () => copy.end(returning(result, outputOf(workflow, copy.format)));
    await (copy.isStrict ? mailbox.close(end) : end());
  }

  /** Answers whether an attempt could read this input, and with its limit key, which no caller works out for a job. */
  #check(frame: Frame): Frame {
    const activity = this.activities.get(frame.activity);
    try {
      if (!activity) return {};
      const slot = inputOf(activity, formatOf(frame));
      return {
        value: JSON.stringify(isolated()(() => limitKeyOf(activity, read(activity, frame.input, slot), slot.format))),
      };
    } catch (error) {
      return { failure: dump(error) };
    }
  }
}

/** Returns a workflow's last frame. Its work is done by now, so a result that is too large only stalls the run. */
function returning(result: unknown, slot: Slot): Frame {
  try {
    return { type: "return", value: pack(result, slot) };
  } catch (error) {
    if (!isTooLarge(error)) throw error;
    return { type: "not_durable", message: error.message };
  }
}

/** Decodes the arguments of an input from outside. */
function read(it: Startable, text: string, slot: Slot) {
  return accepting(() => readArguments(it, text, slot));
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
