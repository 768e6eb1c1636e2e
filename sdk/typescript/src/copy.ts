/** One copy of a workflow. It goes as far as it can after each frame, and tells the engine what it waits for. */

import { placeIn } from "./caller.js";
import type { Channel, Frame } from "./channel.js";
import { asFailure, calls, Cancelled, dump, type Failure, load } from "./failure.js";
import { isolated } from "./isolation.js";
import type { Moment } from "./moment.js";
import { Scope, Step } from "./step.js";
import { Unawaited } from "./unawaited.js";
import { HINTED } from "./values/codec.js";

export class Copy {
  readonly scope: Scope = new Scope(this);
  readonly queries = new Map<string, (argument: string) => string>();
  /** The failures of promises and steps that nothing has handled so far. */
  readonly unhandled = new Map<unknown, Failure>();
  readonly unawaited = new Unawaited();
  isAnswering = false;
  /** Its clock and its random numbers, for as long as it runs on one frame. */
  moment?: Moment;

  /** The last frame, which is sent once all is quiet. What the copy asks for meanwhile is ignored. */
  #end?: Frame;
  #last = 0;
  readonly #waits = new Map<number, (frame: Frame) => void>();
  readonly #conditions = new Map<Step<void>, () => unknown>();

  /** Runs the copy's code, in a context that no other copy shares. */
  readonly #isolated = isolated();

  constructor(
    readonly channel: Channel,
    readonly format: number,
  ) {}

  /** Whether the run is held to the rules that came with hints. One that began before must end as it would have. */
  get isStrict(): boolean {
    return this.format >= HINTED;
  }

  run<T>(work: () => T): T {
    return this.#isolated(() => Scope.current.run(this.scope, work));
  }

  get isOver(): boolean {
    return this.#end !== undefined;
  }

  number(): number {
    return ++this.#last;
  }

  step<T = void>(on: Frame, read?: (text: string) => T): Step<T> {
    const step = new Step<T>(Scope.within(this));
    const wait = (step.wait = this.open(on, ({ value, failure }) => {
      if (!failure) return step.end(() => this.#read(() => read?.(value) as T));
      const error = load(failure, this.isStrict);
      if (!step.wasAwaited && !(error instanceof Cancelled)) this.unhandled.set(step, error);
      step.fail(error);
    }));
    step.changed = () => {
      if (step.isDone) this.drop(wait);
      if (step.wasAwaited) this.unhandled.delete(step);
    };
    return step;
  }

  /** If the workflow could catch a result that does not fit, it would take a step that has succeeded for a failure. */
  #read<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (this.isStrict) this.fail(error);
      throw error;
    }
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
  refuse(what: string, remedy = "do that in an activity, or wait with cx.sleep"): Error {
    const [limit, traced] = [Error.stackTraceLimit, ((Error.stackTraceLimit = 50), new Error())];
    Error.stackTraceLimit = limit;
    const line = calls(traced).find((call) => !call.includes("/node_modules/"));
    const message = `the workflow ${what}${placeIn(line)}: ${remedy}`;
    this.end({ type: "not_durable", message });
    return new Error(message);
  }

  /** For when no promise can move. It ends a condition that is true, or else sends any end, and returns true. */
  settle(): boolean {
    if (!this.isOver && this.#conditions.size > 0 && this.run(() => this.#endOneCondition())) return false;
    if (this.#waits.size + this.#conditions.size === 0 && !this.isOver) {
      this.refuse("awaits something that its context did not give it");
    }
    if (this.#end) this.channel.put(this.#reviewed(this.#end));
    return true;
  }

  /** A workflow does not succeed if it has overlooked a failure, or forgotten a call. */
  #reviewed(end: Frame): Frame {
    const isReturn = end.value !== undefined;
    if (!isReturn && !(end.type === "continue" && this.isStrict)) return end;
    const missed = this.unhandled.values().next().value;
    const mistakes = this.unawaited.mistakes();
    if (missed) return { type: "return", failure: dump(missed) };
    if (this.isStrict && mistakes[0]) return { type: "bug", failure: dump(new Error(mistakes[0])) };
    for (const mistake of mistakes) this.log(mistake);
    return end;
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
