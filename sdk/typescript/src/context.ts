/** The handle through which a workflow does everything. */

import { type Branch, first, type ResultOf } from "./combine.js";
import { callOf, packInput, packOutput, readOutput, resolve } from "./contracts.js";
import type { Copy } from "./copy.js";
import type * as D from "./definitions.js";
import { accept, asFailure, dump, pack, TimedOut } from "./failure.js";
import { Mailbox, type Reply } from "./mailbox.js";
import { Scope, Step } from "./step.js";
import { decode, milliseconds, type Schema } from "./values.js";

const PARENT_CLOSES = ["cancel", "terminate", "abandon"] as const;

export interface ChildOptions {
  /** An id that others can signal it by. If the id is taken, the step fails. */
  readonly id?: string;
  /** It applies if the step is cancelled, or this run ends first. By default the child is cancelled. */
  readonly onParentClose?: (typeof PARENT_CLOSES)[number];
}

/** The list of what to undo. See `Context.saga`. */
export interface Saga {
  /** Adds an undo. Add it before its step, which may half happen. So it must cope with there being nothing to undo. */
  undo<A extends D.AnyActivity>(activity: D.Named<A>, ...input: D.Arguments<D.InputOf<A>, D.AttemptOptions>): void;
  /** Adds the undo of one call, and hands the call back. The undo is passed over if no attempt of that call began. */
  undoOf<T, A extends D.AnyActivity>(
    call: Step<T>,
    activity: D.Named<A>,
    ...input: D.Arguments<D.InputOf<A>, D.AttemptOptions>
  ): Step<T>;
}

/**
 * A workflow's only link to the world.
 *
 * A workflow is run again from its journal, so it must decide the same each time. It awaits only what this context gives
 * it, and leaves I/O, timers, the clock and `Math.random` alone. A request to cancel rejects the waits under way with
 * `Cancelled`, once. Later steps work, so it can compensate. Durations are in milliseconds.
 */
export class Context {
  readonly #copy: Copy;
  readonly #workflow: D.AnyWorkflow;
  readonly #mailbox: Mailbox;
  readonly runId: string;

  /** @internal */
  constructor(copy: Copy, workflow: D.AnyWorkflow, runId: string) {
    [this.#copy, this.#workflow, this.#mailbox] = [copy, workflow, new Mailbox(copy)];
    this.runId = runId;
  }

  /** Schedules an activity. It gives the result once an attempt succeeds, or rejects once none is left. */
  call<A extends D.AnyActivity>(
    activity: D.Named<A>,
    ...[input, options]: D.Arguments<D.InputOf<A>, D.AttemptOptions>
  ): Step<D.OutputOf<A>> {
    const read = (text: string) => readOutput(resolve(activity, "activity"), text);
    return this.#copy.step({ type: "activity", ...callOf(activity, input, options) }, read);
  }

  /** Starts a run of another workflow. */
  child<W extends D.AnyWorkflow>(
    workflow: D.Named<W>,
    ...[input, options]: D.Arguments<D.InputOf<W>, ChildOptions>
  ): Step<D.OutputOf<W>> {
    const [child, { id, onParentClose = "cancel" } = {}] = [resolve(workflow, "workflow"), options];
    if (!PARENT_CLOSES.includes(onParentClose))
      throw new TypeError(`onParentClose is one of ${PARENT_CLOSES.join(", ")}`);
    const on = { name: child.name, input: packInput(child, input), id: id?.toString(), on_parent_close: onParentClose };
    return this.#copy.step({ type: "child", ...on }, (text) => readOutput(child, text));
  }

  /** A durable timer. While it runs, the workflow occupies no worker. */
  sleep(delay: number): Step<void> {
    return this.#copy.step({ type: "sleep", ms: milliseconds(delay) });
  }

  /** A durable timer that ends once the database's clock has reached a time. */
  sleepUntil(time: Date): Step<void> {
    return this.#copy.step({ type: "sleep_until", unix_ms: milliseconds(time.getTime()) });
  }

  /** Ends once nothing that this run has given up on can still have an effect. Await it before compensating by hand. */
  settled(): Step<void> {
    return this.#copy.step({ type: "settled" });
  }

  /** The next signal of this name. They are kept in order. */
  receive<In>(signal: D.Signal<In>): Step<In> {
    return this.#mailbox.receive(resolve<D.AnySignal>(signal, "signal"));
  }

  /** The next update of this name. Its sender waits for the reply, which may come many steps later. */
  receiveUpdate<In, Out>(update: D.Update<In, Out>): Step<[In, Reply<Out>]> {
    return this.#mailbox.receive(resolve<D.AnyUpdate>(update, "update"));
  }

  /** Runs a handler for each signal, beside the workflow. If it fails, so does the run. */
  onSignal<In>(signal: D.Signal<In>, handler: (payload: In) => unknown): void {
    this.#mailbox.handle(resolve<D.AnySignal>(signal, "signal"), handler);
  }

  /** The same for updates. The sender gets the handler's answer or its `Failure`, and the run goes on. */
  onUpdate<In, Out>(update: D.Update<In, Out>, handler: (payload: In) => Out | PromiseLike<Out>): void {
    this.#mailbox.handle(resolve<D.AnyUpdate>(update, "update"), handler);
  }

  /** Waits until no handler is running, and no signal is waiting for one. */
  handlersIdle(): Promise<void> {
    return this.#mailbox.idle();
  }

  /** Answers a query from now on, even after the run has ended. The handler only reads. */
  onQuery<In, Out>(query: D.Query<In, Out>, handler: (argument: In) => Out): void {
    const it = resolve<D.AnyQuery>(query, "query");
    this.#copy.queries.set(it.name, (text) =>
      packOutput(it, handler(accept(text, "query's argument", it.options.input))),
    );
    this.#copy.send({ type: "on_query", name: it.name });
  }

  /** Waits until a condition over the workflow's own variables is true. */
  until(condition: () => unknown): Step<void> {
    return this.#copy.until(condition);
  }

  /** Gives every result, in the order given. Unlike with `Promise.all`, the first failure cancels the rest. */
  async all<const B extends readonly Branch[]>(branches: B): Promise<{ -readonly [K in keyof B]: ResultOf<B[K]> }> {
    const results = await first(this.#copy, [...branches], branches.length, false);
    return branches.map((_, place) => results.get(place)) as never;
  }

  /** Gives the first successes as they came, and cancels the rest. It rejects once that many are out of reach. */
  async some<B extends Branch>(count: number, branches: readonly B[]): Promise<ResultOf<B>[]> {
    return [...(await first(this.#copy, [...branches], count, true)).values()] as ResultOf<B>[];
  }

  /** Gives the first success, and cancels the rest. If all fail, it rejects with the last failure. */
  async any<B extends Branch>(branches: readonly B[]): Promise<ResultOf<B>> {
    return (await this.some(1, branches))[0]!;
  }

  /** Ends as whichever ends first does. Unlike `Promise.race`, it cancels the others. */
  async race<B extends Branch>(branches: readonly B[]): Promise<ResultOf<B>> {
    const [won] = (await first(this.#copy, [...branches], 1, false)).values();
    return won as ResultOf<B>;
  }

  /** Cancels the branch and rejects with `TimedOut`, if it takes too long. */
  async timeout<T>(limit: number, branch: Branch<T>): Promise<T> {
    const ended = await first(this.#copy, [branch, this.sleep(limit)], 1, false);
    if (!ended.has(0)) throw new TimedOut(`it had not ended after ${limit} ms`);
    return ended.get(0) as T;
  }

  /** Holds back a request to cancel the run until the work has ended. */
  async shield<T>(work: Branch<T>): Promise<T> {
    this.#copy.send({ type: "shield" });
    try {
      return await (typeof work === "function" ? work() : work);
    } finally {
      this.#copy.send({ type: "unshield" });
    }
  }

  /** Runs a function. If that fails or is cancelled, the undos that it added are called, last first. */
  async saga<T>(body: (saga: Saga) => PromiseLike<T>): Promise<T> {
    const [copy, saga] = [this.#copy, this.#copy.number()];
    let isOpen = true;
    const add = (of: number | undefined, ...call: Parameters<typeof callOf>) => {
      if (!isOpen) throw new Error("a saga takes undos only while its function is running: await all that it begins");
      copy.send({ type: "undo", saga, call: callOf(...call), of });
    };
    try {
      const result = await body({
        undo: (activity, ...[input, options]) => add(undefined, activity, input, options),
        undoOf(call, activity, ...[input, options]) {
          if (!(call instanceof Step)) throw new TypeError("undoOf takes a call that has not been awaited");
          add(call.wait, activity, input, options);
          return call;
        },
      });
      copy.send({ type: "keep", saga });
      return result;
    } catch (error) {
      const cause = asFailure(error);
      // A bug ends the run even if the workflow would catch it, since the saga has neither succeeded nor been undone.
      if (cause) await copy.step({ type: "unwind", saga, cause: dump(cause) });
      else copy.fail(error);
      throw error;
    } finally {
      isOpen = false;
    }
  }

  /** The time by the database's clock, recorded. */
  now(): Date {
    return new Date(Number(this.#copy.ask("now")));
  }

  /** A random number from 0 up to 1, recorded. */
  random(): number {
    return Number(BigInt(this.#copy.ask("random")) >> 11n) / 2 ** 53;
  }

  /** A random UUID, recorded. */
  uuid(): string {
    return JSON.parse(this.#copy.ask("uuid"));
  }

  /** Calls `make` and records its value. A replay gets that without the call. It must be quick, and safe to repeat. */
  record<T>(name: string, make: () => T, schema?: Schema<T>): T {
    let text = this.#copy.ask("recall", { name }).slice(1, -1);
    try {
      text ||= this.#copy.ask("record", { name, value: pack(Scope.current.exit(make), "recorded value", schema) });
    } catch (error) {
      // With no value in the journal a replay could not fail the same way, so the workflow must not go on.
      this.#copy.end({ type: "bug", failure: dump(error) });
      throw error;
    }
    return decode(text, "recorded value", schema);
  }

  /** Guards a change to the code: false in a run that passed this point before the change, true in every other. */
  changed(change: string): boolean {
    return this.#copy.ask("changed", { name: change }) === "true";
  }

  /** Replaces the run's progress, a value of up to 8 KiB. */
  setProgress(value: unknown): void {
    this.#copy.ask("progress", { value: pack(value, "progress", "loosely") });
  }

  /** Appends an item of up to 64 KiB to the run's stream. */
  stream(item: unknown): void {
    this.#copy.ask("stream", { value: pack(item, "stream's item", "loosely") });
  }

  /** Gives the run a label that it can be found by, in place of any that has this name. */
  setLabel(name: string, value: string | number | bigint): void {
    this.#copy.ask("label", { name, value: String(value) });
  }

  /** Begins this run afresh, so that its replay stays short. It keeps its id, and the signals it has not received. */
  async continueAsNew(input?: unknown): Promise<never> {
    await this.#mailbox.close(() => this.#copy.end({ type: "continue", input: packInput(this.#workflow, input) }));
    return new Promise(() => {});
  }
}
