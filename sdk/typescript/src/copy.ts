/**
 * A copy is one run's workflow in memory. It goes as far as it can after each frame, and tells the engine what it waits
 * for.
 */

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
  /** A further remedy for timers and I/O, from a library that the workflow uses. */
  advice = "";
  /** The copy's clock and random numbers, which are set while it handles a frame. */
  moment?: Moment;

  /** The copy's last frame, which is sent once no promise can move. Whatever it asks for meanwhile is ignored. */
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

  /** Whether the run follows the stricter rules of format 3. An older run must end as it would have without them. */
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

  /**
   * Decodes a result. One that does not fit is a bug, since a workflow that caught the error would mistake a step that
   * has succeeded for a failure.
   */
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

  /** Closes a wait, and returns whether it was still open. */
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

  /** Ends the copy with an error that the workflow's function, or a handler, has thrown. */
  fail(error: unknown): void {
    const failure = asFailure(error);
    this.end(failure ? { type: "return", failure: dump(failure) } : { type: "bug", failure: dump(error) });
  }

  /** Stalls the run for doing what cannot be replayed. Call it at once, while the app's line is on the stack. */
  refuse(what: string, remedy = `do that in an activity, or wait with cx.sleep${this.advice}`): Error {
    const [limit, traced] = [Error.stackTraceLimit, ((Error.stackTraceLimit = 50), new Error())];
    Error.stackTraceLimit = limit;
    const line = calls(traced).find((call) => !call.includes("/node_modules/"));
    const message = `the workflow ${what}${placeIn(line)}: ${remedy}`;
    this.end({ type: "not_durable", message });
    return new Error(message);
  }

  /**
   * Finishes a frame, once no promise can move. If a condition is true, this ends that wait and returns false.
   * Otherwise it sends the copy's last frame, if there is one, and returns true.
   */
  finishFrame(): boolean {
    if (!this.isOver && this.#conditions.size > 0 && this.run(() => this.#endOneCondition())) return false;
    if (this.#waits.size + this.#conditions.size === 0 && !this.isOver) {
      this.refuse("awaits something that its context did not give it");
    }
    if (this.#end) this.channel.put(this.#reviewed(this.#end));
    return true;
  }

  /** Returns the last frame to send. A workflow does not succeed if it overlooked a failure, or forgot a call. */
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

  /** Ends one wait whose condition is true. Only one, since what follows may make another condition false again. */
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
