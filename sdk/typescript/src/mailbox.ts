/** Receives signals and updates. Each leaves the engine's mailbox only while something here is waiting for it. */

import type { Frame } from "./channel.js";
import { inputOf, outputOf } from "./contracts.js";
import type { Copy } from "./copy.js";
import type { AnySignal, AnyUpdate } from "./definitions.js";
import { asFailure, Cancelled, dump, Failure, load } from "./failure.js";
import { Scope, Step } from "./step.js";
import { accept, pack } from "./values/codec.js";

/** While this many handlers run, further signals wait. */
const MAX_RUNNING = 1000;

type Message = AnySignal | AnyUpdate;

/**
 * The way to answer one update. If the run ends first, the sender is told. If it continues as new, the run gets the
 * update again.
 */
export interface Reply<Out> {
  send(answer: Out): void;
  reject(reason: Failure | string): void;
}

export class Mailbox {
  readonly #listeners = new Map<string, Step<never>>();
  /** The scope that the handlers run in. */
  readonly #scope: Scope;
  #running = 0;
  #closings = 0;

  constructor(readonly copy: Copy) {
    this.#scope = new Scope(copy, copy.scope);
  }

  get isBusy(): boolean {
    return this.#running > 0;
  }

  receive<T>(message: Message): Step<T> {
    const step = new Step<T>(Scope.within(this.copy));
    this.#read(step, message, {
      isWanted: () => step.watchers > 0,
      deliver: (payload, reply) => step.end(() => (message.kind === "update" ? [payload, reply] : payload) as T),
      cancelled: (failure) => step.fail(failure),
    });
    return step;
  }

  handle(message: Message, handler: (payload: never) => unknown): void {
    const listener = new Step<never>(new Scope(this.copy));
    this.#read(listener, message, {
      isWanted: () => this.#closings === 0 && this.#running < MAX_RUNNING,
      deliver: (payload, reply) =>
        Scope.current.run(this.#scope, () =>
          this.#run(() => handler(payload as never), message.kind === "update" && reply),
        ),
      cancelled: () => {},
    });
    this.#listeners.get(message.name)?.fail(new Cancelled());
    this.#listeners.set(message.name, listener);
    this.#listen();
  }

  async idle(): Promise<void> {
    this.checkOutside("handlersIdle");
    const hasSignal = (name: string) => this.copy.ask("has_signal", { name }) === "true";
    await this.copy.until(() => this.#running === 0 && ![...this.#listeners.keys()].some(hasSignal));
  }

  /** Calls `then` once no handler is running, and lets no other begin meanwhile. */
  async close(then: () => void): Promise<void> {
    if (this.#running === 0) return then();
    this.#closings++;
    this.#listen();
    try {
      await this.copy.until(() => this.#running === 0);
      then();
    } finally {
      this.#closings--;
      this.#listen();
    }
  }

  /** Keeps a wait open for as long as the step has not ended, and the reader wants a message. */
  #read(
    step: Step<unknown> | Step<never>,
    message: Message,
    reader: {
      isWanted(): boolean;
      deliver(payload: unknown, reply: Reply<unknown>): void;
      cancelled(failure: Failure): void;
    },
  ): void {
    const copy = this.copy;
    let wait: number | undefined;
    const arrive = ({ value, key, failure, rejected }: Frame) => {
      const reply: Reply<unknown> = {
        send: (answer) => copy.send({ type: "answer", key, value: pack(answer, outputOf(message, copy.format)) }),
        reject: (it) =>
          copy.send({ type: "answer", key, failure: dump(typeof it === "string" ? new Failure(it) : it) }),
      };
      wait = undefined;
      try {
        if (failure) reader.cancelled(load(failure));
        else if (rejected) copy.send({ type: "reject", key, failure: dump(new Failure("it was rejected before")) });
        else reader.deliver(accept(value, { ...inputOf(message, copy.format), what: "signal's payload" }), reply);
      } catch (invalid) {
        copy.log(`the signal "${message.name}" was rejected: ${(invalid as Failure).message}`);
        copy.send({ type: "reject", key, failure: dump(invalid) });
      }
      step.changed?.();
    };
    step.changed = () => {
      if (!step.isDone && reader.isWanted()) wait ??= copy.open({ type: message.kind, name: message.name }, arrive);
      else if (wait !== undefined) wait = void copy.drop(wait);
    };
  }

  async #run(handler: () => unknown, reply: Reply<unknown> | false): Promise<void> {
    this.#running++;
    this.#listen();
    try {
      const answer = await handler();
      if (reply) reply.send(answer);
    } catch (error) {
      const failure = asFailure(error);
      if (reply && failure) reply.reject(failure);
      else if (!(error instanceof Cancelled)) this.copy.fail(error);
    }
    this.#running--;
    this.#listen();
  }

  #listen(): void {
    for (const listener of this.#listeners.values()) listener.changed?.();
  }

  checkOutside(call: string): void {
    if (Scope.within(this.copy).lineage.includes(this.#scope)) {
      throw new Error(
        `${call} would wait for the handler that calls it: set a flag there, and call it from the workflow`,
      );
    }
  }
}
