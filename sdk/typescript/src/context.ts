/** The handle through which a workflow does everything. */

import { inputFrom, splitCall } from "./arguments.js";
import type { Callee } from "./caller.js";
import { type Branch, first, type ResultOf } from "./combine.js";
import { callOf, inputOf, LINK, outputOf, packInput, readOutput, resolve, SIGNAL } from "./contracts.js";
import type { Copy } from "./copy.js";
import type * as D from "./definitions.js";
import { type Duration, milliseconds } from "./duration.js";
import { dump, TimedOut } from "./failure.js";
import type { Mailbox, Reply } from "./mailbox.js";
import { runSaga, type Saga } from "./saga.js";
import { Scope, type Step } from "./step.js";
import { accept, pack, packJson, rowSized, separate, unpack } from "./values/codec.js";
import { withMembers } from "./values/json.js";
import type { Schema } from "./values/schema.js";
import { Watched } from "./watched.js";

const PARENT_CLOSES = ["cancel", "terminate", "abandon"] as const;

export interface ChildOptions {
  /** An id that others can signal the child by. If the id is taken, the step fails. */
  readonly id?: string;
  /** What becomes of the child if the step is cancelled, or this run ends first. By default it is cancelled. */
  readonly onParentClose?: (typeof PARENT_CLOSES)[number];
}

/**
 * A workflow's only access to the outside world.
 *
 * A workflow is run again from its journal, so it must decide the same each time. It awaits only what this context gives
 * it, and leaves I/O and timers alone. A request to cancel rejects the waits under way with
 * `Cancelled`, once. Later steps work, so it can compensate.
 */
export class Context {
  readonly #copy: Copy;
  readonly #workflow: D.AnyWorkflow;
  readonly #mailbox: Mailbox;
  readonly runId: string;

  /** @internal */
  constructor(copy: Copy, workflow: D.AnyWorkflow, mailbox: Mailbox, runId: string) {
    this.#copy = copy;
    this.#workflow = workflow;
    this.#mailbox = mailbox;
    this.runId = runId;
  }

  /** Schedules an activity. The step resolves once an attempt succeeds, or rejects once none is left. */
  call<A extends D.AnyActivity>(activity: A, ...rest: D.Call<A, D.AttemptOptions>): Step<D.OutputOf<A>>;
  call<A extends D.AnyActivity>(
    name: A["name"],
    ...rest: D.Arguments<D.RawInputOf<A>, D.AttemptOptions>
  ): Step<D.OutputOf<A>>;
  call(activity: D.Named<D.AnyActivity>, ...rest: unknown[]): Step<unknown> {
    const it = resolve(activity, "activity");
    const { format } = this.#copy;
    const on = { type: "activity", ...callOf(format, it, rest) };
    const step = this.#copy.step(on, (text) => readOutput(it, text, format));
    return this.#note(`the call of "${it.name}"`, this.call, step, true);
  }

  /** Starts a run of another workflow. */
  child<W extends D.AnyWorkflow>(workflow: W, ...rest: D.Call<W, ChildOptions>): Step<D.OutputOf<W>>;
  child<W extends D.AnyWorkflow>(
    name: W["name"],
    ...rest: D.Arguments<D.RawInputOf<W>, ChildOptions>
  ): Step<D.OutputOf<W>>;
  child(workflow: D.Named<D.AnyWorkflow>, ...rest: unknown[]): Step<unknown> {
    const child = resolve(workflow, "workflow");
    const [input, { id, onParentClose = "cancel", ...others } = {}] = splitCall<ChildOptions>(
      child,
      rest,
      this.#copy.format,
    );
    for (const name of Object.keys(others)) throw new TypeError(`a child has no option ${name}`);
    if (!PARENT_CLOSES.includes(onParentClose))
      throw new TypeError(`onParentClose is one of ${PARENT_CLOSES.join(", ")}`);
    const { format } = this.#copy;
    const on = {
      type: "child",
      name: child.name,
      input: packInput(child, input, format),
      id: id?.toString(),
      on_parent_close: onParentClose,
    };
    const step = this.#copy.step(on, (text) => readOutput(child, text, format));
    return onParentClose === "abandon" ? step : this.#note(`the call of "${child.name}"`, this.child, step, true);
  }

  /** Sends a signal to another run, once. The step fails with the kind `unknown_run` or `run_ended` if it cannot. */
  signal<S extends D.AnySignal>(runId: string, signal: S, ...payload: D.Call<S>): Step<void>;
  signal<S extends D.AnySignal>(runId: string, name: S["name"], ...payload: D.Arguments<D.RawInputOf<S>>): Step<void>;
  signal(runId: string, signal: D.Named<D.AnySignal>, ...given: unknown[]): Step<void> {
    const it = resolve(signal, "signal");
    const [payload, hints] = separate(packInput(it, inputFrom(it, given)));
    const input = withMembers({ run_id: runId, name: it.name }, { payload, hints });
    const step = this.#copy.step({ type: "activity", name: SIGNAL, input, options: {} });
    return this.#note(`the sending of "${it.name}"`, this.signal, step, true);
  }

  /** Makes the path of a signed link. Whoever has it can post this signal's payload to this run, until it expires. */
  signalLink(signal: D.Named<D.AnySignal>, validFor: Duration): Step<string> {
    const input = JSON.stringify({ signal: resolve(signal, "signal").name, valid_for_ms: milliseconds(validFor) });
    const step = this.#copy.step<string>({ type: "activity", name: LINK, input, options: {} }, (text) =>
      unpack(text, { what: "link", format: this.#copy.format }),
    );
    return this.#note("cx.signalLink", this.signalLink, step);
  }

  /** From now on, this signal does no harm if the run never receives it, or if it comes after the run has ended. */
  allowLate(signal: D.Named<D.AnySignal>): void {
    this.#copy.ask("allow_late", { name: resolve(signal, "signal").name });
  }

  /** Starts a durable timer. A sleeping workflow occupies no worker. */
  sleep(delay: Duration): Step<void> {
    return this.#note("a sleep", this.sleep, this.#copy.step({ type: "sleep", ms: milliseconds(delay) }));
  }

  /** A durable timer that ends once the database's clock has reached a time. */
  sleepUntil(time: Date): Step<void> {
    const step = this.#copy.step({ type: "sleep_until", unix_ms: milliseconds(time.getTime()) });
    return this.#note("a sleep", this.sleepUntil, step);
  }

  /**
   * Waits until no step that this run has given up on can still have an effect. Await it before compensating by hand.
   */
  settled(): Step<void> {
    return this.#note("cx.settled", this.settled, this.#copy.step({ type: "settled" }));
  }

  /** Waits for the next signal of this name, in order. Its payload is `unknown`, unless the signal has a validator. */
  receive<In>(signal: D.Validated<D.Signal<In>, In>): Step<In>;
  receive<In>(signal: D.Signal<In>): Step<unknown>;
  receive(signal: D.AnySignal): Step<unknown> {
    const it = resolve(signal, "signal");
    return this.#note(`a receive of "${it.name}"`, this.receive, this.#mailbox.receive(it));
  }

  /** Waits for the next update of this name. Its sender waits for the reply, which may come many steps later. */
  receiveUpdate<In, Out>(update: D.Validated<D.Update<In, Out>, In>): Step<[In, Reply<Out>]>;
  receiveUpdate<In, Out>(update: D.Update<In, Out>): Step<[unknown, Reply<Out>]>;
  receiveUpdate(update: D.AnyUpdate): Step<[unknown, Reply<unknown>]> {
    const it = resolve(update, "update");
    return this.#note(`a receive of "${it.name}"`, this.receiveUpdate, this.#mailbox.receive(it));
  }

  /** Runs a handler for each signal, beside the workflow. If it fails, so does the run. */
  onSignal<In>(signal: D.Validated<D.Signal<In>, In>, handler: (payload: In) => unknown): void;
  onSignal<In>(signal: D.Signal<In>, handler: (payload: unknown) => unknown): void;
  onSignal(signal: D.AnySignal, handler: (payload: unknown) => unknown): void {
    this.#mailbox.handle(resolve(signal, "signal"), handler);
  }

  /** Runs a handler for each update. The sender gets the handler's answer or its `Failure`, and the run goes on. */
  onUpdate<In, Out>(update: D.Validated<D.Update<In, Out>, In>, handler: (payload: In) => Out | PromiseLike<Out>): void;
  onUpdate<In, Out>(update: D.Update<In, Out>, handler: (payload: unknown) => Out | PromiseLike<Out>): void;
  onUpdate(update: D.AnyUpdate, handler: (payload: unknown) => unknown): void {
    this.#mailbox.handle(resolve(update, "update"), handler);
  }

  /** Waits until no handler is running, and no signal is waiting for one. */
  handlersIdle(): Promise<void> {
    return this.#watch("cx.handlersIdle", this.handlersIdle, () => this.#mailbox.idle());
  }

  /** Answers a query from now on, even after the run has ended. The handler must only read. */
  onQuery<In, Out>(query: D.Validated<D.Query<In, Out>, In>, handler: (argument: In) => Out): void;
  onQuery<In, Out>(query: D.Query<In, Out>, handler: (argument: unknown) => Out): void;
  onQuery(query: D.AnyQuery, handler: (argument: unknown) => unknown): void {
    const [it, { format }] = [resolve(query, "query"), this.#copy];
    const argument = { ...inputOf(it, format), what: "query's argument" };
    const answer = outputOf(it, format);
    this.#copy.queries.set(it.name, (text) => rowSized(pack(handler(accept(text, argument)), answer), answer.what));
    this.#copy.send({ type: "on_query", name: it.name });
  }

  /** Waits until a condition over the workflow's own variables is true. */
  until(condition: () => unknown): Step<void> {
    return this.#note("cx.until", this.until, this.#copy.until(condition));
  }

  /** Returns every result, in the order given. Unlike with `Promise.all`, the first failure cancels the rest. */
  all<const B extends readonly Branch[]>(branches: B): Promise<{ -readonly [K in keyof B]: ResultOf<B[K]> }> {
    return this.#watch("cx.all", this.all, async () => {
      const results = await first(this.#copy, [...branches], branches.length, false);
      return branches.map((_, place) => results.get(place)) as never;
    });
  }

  /** Returns the first `count` successes as they came, and cancels the rest. It rejects once too many have failed. */
  some<B extends Branch>(count: number, branches: readonly B[]): Promise<ResultOf<B>[]> {
    return this.#watch("cx.some", this.some, () => this.#some(count, branches));
  }

  /** Returns the first success, and cancels the rest. If all fail, it rejects with the last failure. */
  any<B extends Branch>(branches: readonly B[]): Promise<ResultOf<B>> {
    return this.#watch("cx.any", this.any, async () => (await this.#some(1, branches))[0]!);
  }

  /** Settles with the outcome of whichever branch ends first. Unlike `Promise.race`, it cancels the others. */
  race<B extends Branch>(branches: readonly B[]): Promise<ResultOf<B>> {
    return this.#watch("cx.race", this.race, async () => {
      const [won] = (await first(this.#copy, [...branches], 1, false)).values();
      return won as ResultOf<B>;
    });
  }

  /** Waits for a branch for at most `limit`. After that, it cancels it and rejects with `TimedOut`. */
  timeout<T>(limit: Duration, branch: Branch<T>): Promise<T> {
    return this.#watch("cx.timeout", this.timeout, async () => {
      const ended = await first(this.#copy, [branch, this.sleep(limit)], 1, false);
      if (!ended.has(0)) throw new TimedOut(`it had not ended after ${milliseconds(limit)} ms`);
      return ended.get(0) as T;
    });
  }

  /** Holds back a request to cancel the run until the work has ended. */
  shield<T>(work: Branch<T>): Promise<T> {
    return this.#watch("cx.shield", this.shield, async () => {
      this.#copy.send({ type: "shield" });
      try {
        return await (typeof work === "function" ? work() : work);
      } finally {
        this.#copy.send({ type: "unshield" });
      }
    });
  }

  /** Runs a function. If that fails or is cancelled, the undos that it added are called, last first. */
  saga<T>(body: (saga: Saga) => PromiseLike<T>): Promise<T> {
    return this.#watch("cx.saga", this.saga, () => runSaga(this.#copy, body));
  }

  /** Returns the time by the database's clock, and records it in the journal. */
  now(): Date {
    return new Date(Number(this.#copy.ask("now")));
  }

  /** Returns a random number from 0 up to 1, and records it in the journal. */
  random(): number {
    return Number(BigInt(this.#copy.ask("random")) >> 11n) / 2 ** 53;
  }

  /** Returns a random UUID, and records it in the journal. */
  uuid(): string {
    return JSON.parse(this.#copy.ask("uuid"));
  }

  /**
   * Calls `make` and records its value. A replay gets the value without the call. `make` must be quick, and safe to
   * repeat.
   */
  record<T>(name: string, make: () => T, schema?: Schema<T>): T {
    const slot = { what: "recorded value", schema, format: this.#copy.format };
    let text: string | undefined = this.#copy.ask("recall", { name });
    try {
      text ??= this.#copy.ask("record", { name, value: Scope.current.exit(() => pack(make(), slot)) });
    } catch (error) {
      // With no value in the journal a replay could not fail the same way, so the workflow must not go on.
      this.#copy.end({ type: "bug", failure: dump(error) });
      throw error;
    }
    return unpack(text, slot);
  }

  /** Guards a change to the code: false in a run that passed this point before the change, true in every other. */
  changed(change: string): boolean {
    return this.#copy.ask("changed", { name: change }) === "true";
  }

  /** Replaces the run's progress, a value of up to 8 KiB. */
  setProgress(value: unknown): void {
    this.#copy.ask("progress", { value: packJson(value, "progress") });
  }

  /** Appends an item of up to 64 KiB to the run's stream. */
  stream(item: unknown): void {
    this.#copy.ask("stream", { value: packJson(item, "stream's item") });
  }

  /** Gives the run a label that it can be found by, in place of any that has this name. */
  setLabel(name: string, value: string | number | bigint): void {
    this.#copy.ask("label", { name, value: String(value) });
  }

  /**
   * Begins this run afresh, so that its replay stays short. It keeps its id, and the signals it has not received. If it
   * has handlers, await `handlersIdle` before you work out the input. To have the arguments checked, name the
   * workflow, as in `continueAsNew<typeof poll>(…)`.
   */
  async continueAsNew<W extends D.AnyWorkflow = never>(
    ...given: [W] extends [never] ? unknown[] : D.Call<W>
  ): Promise<never> {
    const [copy, mailbox, input] = [this.#copy, this.#mailbox, inputFrom(this.#workflow, given)];
    mailbox.checkOutside("continueAsNew");
    if (mailbox.isBusy && !copy.isStrict) {
      copy.log("continueAsNew waits for handlers, and its input may lack what they change: call handlersIdle first");
    } else if (mailbox.isBusy && input !== undefined && input !== null) {
      const message =
        "continueAsNew was called while a handler was running, so its input may lack what that changes: " +
        "wait for handlersIdle before you work out the input";
      copy.end({ type: "not_durable", message });
    }
    await mailbox.close(() => copy.end({ type: "continue", input: packInput(this.#workflow, input, copy.format) }));
    return new Promise(() => {});
  }

  async #some<B extends Branch>(count: number, branches: readonly B[]): Promise<ResultOf<B>[]> {
    return [...(await first(this.#copy, [...branches], count, true)).values()] as ResultOf<B>[];
  }

  /** Notes where the workflow called a method, in case it never awaits the step. */
  #note<T>(what: string, method: Callee, step: Step<T>, hasEffect = false): Step<T> {
    this.#copy.unawaited.add(step, what, method, hasEffect);
    return step;
  }

  /**
   * Notes where the workflow called a method that returns a promise, in case it never awaits that. Runs of earlier
   * formats are not watched, since one more promise in the chain could change the order of their steps.
   */
  #watch<T>(what: string, method: Callee, begin: () => Promise<T>): Promise<T> {
    if (!this.#copy.isStrict) return begin();
    const { unawaited } = this.#copy;
    const watched: Watched<T> = Watched.of(begin(), () => unawaited.forget(watched));
    unawaited.add(watched, what, method);
    return watched;
  }
}
