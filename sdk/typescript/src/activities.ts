/** An interpreter of activities. It runs any number of attempts at once. */

import { AsyncResource } from "node:async_hooks";
import { setImmediate } from "node:timers";
import { Attempt, type Engine } from "./attempt.js";
import type { Channel, Frame } from "./channel.js";
import { Debugging } from "./debugging.js";
import type { AnyActivity } from "./definitions.js";
import { load } from "./failure.js";
import { Lease, wallClock } from "./lease.js";
import { currentOwner, Owner } from "./leftovers/index.js";
import { capture } from "./output.js";
import { type Around, failed, perform } from "./perform.js";
import { containErrors, containExits, report } from "./strays.js";

/** How long to wait for a renewal when a lease seems to have run out, in milliseconds. */
const RENEWAL_WAIT = 250;
/** Code that never yields to the event loop checks the socket for a stop at most this often, in milliseconds. */
const LOOKS_APART = 10;

const later = setImmediate;

interface Job {
  readonly frame: Frame;
  readonly lease: Lease;
  readonly owner: Owner;
}

export class Activities implements Engine {
  /** The attempts in flight. Each is here from its `attempt` frame until it is over. */
  readonly #jobs = new Map<number, Job>();
  readonly #unbegun: Job[] = [];
  readonly #asked = new Map<number, (reply: Frame) => void>();
  /** The frames that were read in the middle of an attempt's code, and wait for the event loop. */
  readonly #deferred: Frame[] = [];
  /** The async context that belongs to no attempt. */
  readonly #outside = new AsyncResource("DURABLE");
  #debugging?: Debugging;
  #asks = 0;
  #lookedAt = 0;
  #waitedAt = 0;
  #hasTurn = false;

  constructor(
    readonly channel: Channel,
    readonly activities: ReadonlyMap<string, AnyActivity>,
    readonly hooks: readonly Around[],
  ) {}

  serve(hello: Frame): Promise<void> {
    capture(() => {
      const attempt = currentOwner()?.attempt;
      return attempt === undefined ? undefined : (text) => this.send({ type: "log", attempt, text });
    });
    process.on("unhandledRejection", (error) => report("a rejection was not handled:", error));
    containErrors(currentOwner);
    containExits(currentOwner);
    this.send(hello);
    return this.channel.listen(() => this.#turn());
  }

  send(frame: Frame): boolean {
    this.channel.put(frame);
    return this.channel.flush();
  }

  async ask(attempt: number, about: Frame): Promise<string> {
    const ask = this.#asks++;
    this.send({ type: "ask", attempt, ask, about });
    currentOwner()?.add(ask, () => this.#asked.has(ask));
    const reply = await new Promise<Frame>((answered) => this.#asked.set(ask, answered));
    this.#asked.delete(ask);
    if (reply.failure) throw load(reply.failure);
    return reply.value;
  }

  #turn(): void {
    while (this.#deferred.length > 0) this.#hear(this.#deferred.shift()!);
    for (let frame; (frame = this.channel.next());) this.#hear(frame);
    this.#beginNext();
    if (this.#unbegun.length > 0) this.#turnSoon();
  }

  #turnSoon(): void {
    if (this.#hasTurn) return;
    this.#hasTurn = true;
    this.#outside.runInAsyncScope(later, undefined, () => {
      this.#hasTurn = false;
      this.#turn();
    });
  }

  #hear(frame: Frame): void {
    if (frame.type === "attempt") {
      const lease = new Lease(frame.holds_until ?? Infinity, this.#catchUp);
      const job = { frame, lease, owner: new Owner(frame.attempt, lease) };
      this.#jobs.set(frame.attempt, job);
      this.#unbegun.push(job);
    } else if (frame.type === "stop") {
      const job = this.#jobs.get(frame.attempt);
      job?.owner.runInAsyncScope(() => job.lease.stop());
    } else if (frame.type === "lease") this.#renew(frame);
    else if (frame.type === "welcome") this.#debugging = new Debugging(this.channel, frame);
    else if (frame.type === "ping") this.send({ type: "pong" });
    else if (frame.type === "reply") this.#asked.get(frame.ask)?.(frame);
  }

  #renew({ attempts }: Frame): void {
    for (const [attempt, until] of attempts) {
      const lease = this.#jobs.get(attempt)?.lease;
      if (lease) lease.until = until ?? Infinity;
    }
  }

  /** Reads waiting renewals and stops. It runs none of the app's code, since it is called from within that code. */
  readonly #catchUp = (lease: Lease): void => {
    const began = wallClock();
    if (!lease.isDue && Math.abs(began - this.#lookedAt) < LOOKS_APART) return;
    // One wait serves every lease that had run out by then.
    const [mayWait, deadline] = [this.#waitedAt <= lease.until, performance.now() + RENEWAL_WAIT];
    const isEnough = () => !mayWait || !lease.isDue || performance.now() > deadline;
    for (let frame; (frame = this.channel.receive(isEnough));) {
      const stopped = frame.type === "stop" && this.#jobs.get(frame.attempt);
      if (stopped) stopped.lease.isStopped = true;
      if (frame.type === "lease") this.#renew(frame);
      else this.#deferred.push(frame);
    }
    if (mayWait && lease.isDue) this.#waitedAt = began;
    if (this.#deferred.length > 0) this.#turnSoon();
    this.#lookedAt = began;
  };

  /** Begins one attempt at a time, so that those behind one that blocks the event loop do not count as begun. */
  #beginNext(): void {
    for (let job; (job = this.#unbegun.shift());) {
      const { attempt, begin_by: beginBy } = job.frame;
      this.#debugging?.announce();
      const isSent = this.send({ type: "begun", attempt });
      // The engine gives an attempt to another interpreter only if it has found no `begun` by `begin_by`.
      const now = wallClock();
      if (isSent && now <= (beginBy ?? Infinity) && !job.lease.isStopped)
        return job.owner.runInAsyncScope(this.#run, this, job);
      this.#forget(job);
      this.send({ type: "declined", attempt, now });
    }
  }

  #run(job: Job): void {
    const { frame, lease, owner } = job;
    const activity = this.activities.get(frame.activity)!;
    let isRunning = true;
    owner.fail = (error) => {
      owner.add(job, () => isRunning);
      this.#end(job, failed(activity, error));
    };
    perform(activity, new Attempt(this, frame, lease), frame, this.hooks).then(
      (value) => ((isRunning = false), this.#end(job, { value })),
      (error) => ((isRunning = false), this.#end(job, failed(activity, error))),
    );
  }

  #end(job: Job, outcome: Frame): void {
    const { owner, lease } = job;
    if (!owner.fail) return;
    owner.fail = undefined;
    // A stop may have come while the attempt blocked the event loop.
    if (owner.hasStarted) this.#catchUp(lease);
    if (!outcome.failure && !lease.isStopped) this.#done(job, outcome, false);
    else owner.whenQuiet(() => this.#done(job, outcome, owner.hasLeftovers));
  }

  #done(job: Job, outcome: Frame, lingers: boolean): void {
    const { attempt } = job.frame;
    const done = { type: "done", attempt, lapsed: job.lease.hasLapsed, lingers };
    this.channel.put(Object.assign(done, outcome));
    if (lingers) {
      job.owner.whenNothingIsLeft(() => {
        this.#forget(job);
        this.send({ type: "over", attempt });
      });
    } else {
      this.#forget(job);
    }
    // The next attempt's `begun` shares the write.
    if (this.#unbegun.length > 0) this.#beginNext();
    else this.channel.flush();
  }

  #forget({ frame, lease, owner }: Job): void {
    this.#jobs.delete(frame.attempt);
    lease.end();
    owner.end();
  }
}
