/** One copy of a workflow. It goes as far as it can after each frame, and tells the engine what it waits for. */

import { setImmediate } from "node:timers";
import type { Channel, Frame } from "./channel.js";
import { asFailure, calls, Cancelled, dump, type Failure, load } from "./failure.js";
import { Scope, Step } from "./step.js";

const later = setImmediate;

export class Copy {
  readonly scope: Scope = new Scope(this);
  readonly queries = new Map<string, (argument: string) => string>();
  /** The failures of promises and steps that nothing has handled so far. */
  readonly unhandled = new Map<unknown, Failure>();
  isAnswering = false;

  /** The last frame, which is sent once all is quiet. What the copy asks for meanwhile is ignored. */
  #end?: Frame;
  #last = 0;
  readonly #waits = new Map<number, (frame: Frame) => void>();
  readonly #conditions = new Map<Step<void>, () => unknown>();
  /** The steps that are worth a word if they are open as the workflow returns, each with its name in the log. */
  readonly #open = new Map<Step<unknown>, { what: string; hasEffect: boolean }>();

  constructor(readonly channel: Channel) {}

  get isOver(): boolean {
    return this.#end !== undefined;
  }

  number(): number {
    return ++this.#last;
  }

  step<T = void>(on: Frame, read?: (text: string) => T): Step<T> {
    const step = new Step<T>(Scope.within(this));
    const wait = (step.wait = this.open(on, ({ value, failure }) => {
      if (!failure) return step.end(() => read?.(value) as T);
      const error = load(failure);
      if (!step.wasAwaited && !(error instanceof Cancelled)) this.unhandled.set(step, error);
      step.fail(error);
    }));
    step.changed = () => {
      if (step.isDone) this.drop(wait);
      if (step.isDone) this.forget(step);
      if (step.wasAwaited) this.unhandled.delete(step);
    };
    if (on.name !== undefined && on.on_parent_close !== "abandon") this.mind(step, `the call of "${on.name}"`, true);
    else if (on.type.startsWith("sleep")) this.mind(step, "a sleep");
    return step;
  }

  /** Has the log name a step that the workflow forgets to await. */
  mind<T>(step: Step<T>, what: string, hasEffect = false): void {
    this.#open.set(step as Step<unknown>, { what, hasEffect });
  }

  forget<T>(step: Step<T>): void {
    this.#open.delete(step as Step<unknown>);
  }

  until(condition: () => unknown, scope = Scope.within(this)): Step<void> {
    const step = new Step<void>(scope);
    this.#conditions.set(step, condition);
    step.changed = () => step.isDone && this.#conditions.delete(step);
    return step;
  }

  open(on: Frame, ended: (frame: Frame) => void): number {
    const wait = this.number();
    this.send({ type: "wait", wait, on });
    this.#waits.set(wait, ended);
    return wait;
  }

  /** Returns whether it was still open. */
  drop(wait: number): boolean {
    const wasOpen = this.#waits.delete(wait);
    if (wasOpen) this.send({ type: "drop", wait });
    return wasOpen;
  }

  resolve(frame: Frame): void {
    const ended = this.#waits.get(frame.wait);
    this.#waits.delete(frame.wait);
    ended?.(frame);
  }

  cancel(failure: string): void {
    for (const step of [...this.#conditions.keys()]) step.fail(load(failure));
  }

  send(frame: Frame): void {
    if (this.isAnswering) throw new Error("a query's handler only reads: change the run with an update");
    if (!this.isOver) this.channel.put(frame);
  }

  log(text: string): void {
    this.channel.put({ type: "log", text });
  }

  ask(type: string, about?: Frame): string {
    this.send({ type: "ask", about: { type, ...about } });
    const reply = this.isOver ? undefined : this.channel.receive();
    if (!reply) throw new Cancelled();
    if (reply.failure) throw load(reply.failure);
    return reply.value;
  }

  end(frame: Frame): void {
    this.#end ??= frame;
  }

  /** For what has left the workflow's function, or a handler. */
  fail(error: unknown): void {
    const failure = asFailure(error);
    this.end(failure ? { type: "return", failure: dump(failure) } : { type: "bug", failure: dump(error) });
  }

  /** It is for the caller to say so at once, while the app's line is on the stack. */
  refuse(what: string): Error {
    const [limit, traced] = [Error.stackTraceLimit, ((Error.stackTraceLimit = 50), new Error())];
    Error.stackTraceLimit = limit;
    const line = calls(traced).find((call) => !call.includes("/node_modules/"));
    const place = line?.match(/\(?(?:file:\/\/)?(\/[^)]+)\)?$/)?.[1];
    const message = `the workflow ${what}${place ? ` at ${place}` : ""}: do that in an activity, or wait with cx.sleep`;
    this.end({ type: "not_durable", message });
    return new Error(message);
  }

  /** Waits until no promise can move, and no condition is true. Then it sends the end, if there is one. */
  async settle(): Promise<void> {
    do await new Promise((quiet) => later(quiet));
    while (!this.isOver && Scope.current.run(this.scope, () => this.#endOneCondition()));
    if (this.#waits.size + this.#conditions.size === 0 && !this.isOver) {
      this.refuse("awaits something that its context did not give it");
    }
    if (this.#end?.value !== undefined) {
      const [missed] = this.unhandled.values();
      this.#end = missed ? { type: "return", failure: dump(missed) } : this.#end;
      for (const [step, { what, hasEffect }] of this.#open) {
        if (!step.wasAwaited) this.log(`${what} was never awaited, and has no result`);
        else if (hasEffect) this.log(`${what} is cancelled, since the workflow returned first: is an await missing?`);
      }
    }
    if (this.#end) this.channel.put(this.#end);
  }

  /** One at a time, since what follows it may make another's condition false again. */
  #endOneCondition(): boolean {
    try {
      for (const [step, condition] of this.#conditions) {
        const holds = condition();
        if (holds instanceof Promise) throw new TypeError("a condition is not async: have it only read variables");
        if (holds) {
          step.end(() => {});
          return true;
        }
      }
    } catch (error) {
      this.fail(error);
    }
    return false;
  }
}
