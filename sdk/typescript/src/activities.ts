/** An interpreter of activities. It runs any number of attempts at once. */

import { AsyncLocalStorage } from "node:async_hooks";
import { inspect } from "node:util";
import { Attempt, type Engine } from "./attempt.js";
import type { Channel, Frame } from "./channel.js";
import { formatOf, inputOf, outputOf } from "./contracts.js";
import type { AnyActivity, AnyDefinition } from "./definitions.js";
import { seeded } from "./determinism.js";
import { milliseconds } from "./duration.js";
import { dump, load, RetryAfter } from "./failure.js";
import { isolated } from "./isolation.js";
import { Misfit } from "./misfit.js";
import { capture } from "./output.js";
import { pack, unpack } from "./values/codec.js";

export type Around = (attempt: Attempt, next: () => Promise<void>) => unknown;

export class Activities implements Engine {
  readonly #attempts = new Map<number, Attempt>();
  readonly #asked = new Map<number, (reply: Frame) => void>();
  readonly #current = new AsyncLocalStorage<number>();
  #asks = 0;

  constructor(
    readonly channel: Channel,
    readonly activities: ReadonlyMap<string, AnyActivity>,
    readonly hooks: readonly Around[],
  ) {}

  serve(hello: Frame): Promise<void> {
    capture(() => {
      const attempt = this.#current.getStore();
      return attempt === undefined ? undefined : (text) => this.send({ type: "log", attempt, text });
    });
    // By default Node would exit, and take every other attempt with it.
    process.on("unhandledRejection", (error) => console.error("a rejection was not handled:", inspect(error)));
    this.send(hello);
    return this.channel.listen(() => {
      for (let frame; (frame = this.channel.next());) this.#hear(frame);
    });
  }

  send(frame: Frame): boolean {
    this.channel.put(frame);
    return this.channel.flush();
  }

  async ask(attempt: number, about: Frame): Promise<string> {
    const ask = this.#asks++;
    this.send({ type: "ask", attempt, ask, about });
    const reply = await new Promise<Frame>((answered) => this.#asked.set(ask, answered));
    this.#asked.delete(ask);
    if (reply.failure) throw load(reply.failure);
    return reply.value;
  }

  #hear(frame: Frame): void {
    if (frame.type === "attempt") void isolated()(() => this.#current.run(frame.attempt, () => this.#run(frame)));
    else if (frame.type === "stop") this.#attempts.get(frame.attempt)?.stop();
    else if (frame.type === "ping") this.send({ type: "pong" });
    else if (frame.type === "reply") this.#asked.get(frame.ask)?.(frame);
  }

  async #run(frame: Frame): Promise<void> {
    const isSent = this.send({ type: "begun", attempt: frame.attempt });
    const now = Date.now();
    if (!isSent || now > frame.begin_by) return void this.send({ type: "declined", attempt: frame.attempt, now });
    const [activity, attempt] = [this.activities.get(frame.activity)!, new Attempt(this, frame)];
    this.#attempts.set(frame.attempt, attempt);
    const outcome = await perform(activity, attempt, frame, this.hooks).then(
      (value) => ({ value }),
      (error) => failed(activity, error),
    );
    this.#attempts.delete(frame.attempt);
    this.send({ type: "done", attempt: frame.attempt, ...outcome });
  }
}

/** Runs one attempt within its hooks, and gives its result as text. */
export async function perform(activity: AnyActivity, attempt: Attempt, frame: Frame, hooks: readonly Around[] = []) {
  let value: string | undefined;
  const run = async () => {
    const format = formatOf(frame);
    const read = () => attempt.convert(() => unpack(frame.input, inputOf(activity, format)));
    // A schema's random default must be the same on each attempt. A vendor may know the key, so that is not the whole seed.
    const input = activity.options.input ? seeded(frame.run_key + attempt.idempotencyKey, read) : read();
    const result = await activity.run!(attempt, input);
    value = attempt.convert(() => pack(result, outputOf(activity, format)));
  };
  // A hook may be what commits, so the hooks run within the attempt.
  return attempt.perform(async () => {
    await hooks.reduceRight<() => Promise<void>>((next, hook) => async () => void (await hook(attempt, next)), run)();
    if (value === undefined) throw new Error("a hook did not await next(), or swallowed its error");
    return value;
  });
}

export function failed({ options }: AnyDefinition, error: unknown): Frame {
  const isFatal = (options as AnyActivity["options"]).fatal?.some((errorClass) => error instanceof errorClass);
  const delay = error instanceof RetryAfter && Number.isFinite(error.delay) ? milliseconds(error.delay) : undefined;
  return { failure: dump(error, !isFatal), retry_after_ms: delay, stalls: error instanceof Misfit };
}
