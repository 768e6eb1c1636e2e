/** Tests for your own workflows and activities, under any test runner. */

import { AssertionError } from "node:assert";
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { App, type Member } from "./app.js";
import { arityOf, inputFrom, readArguments, splitCall } from "./arguments.js";
import { Attempt } from "./attempt.js";
import { Channel, type Frame, hello } from "./channel.js";
import { inputOf, outputOf, packInput, readOutput, resolve } from "./contracts.js";
import type * as D from "./definitions.js";
import { makeDeterministic } from "./determinism.js";
import { type Duration, milliseconds } from "./duration.js";
import { load } from "./failure.js";
import { isolated } from "./isolation.js";
import { Lease } from "./lease.js";
import { fitting, packResult } from "./misfit.js";
import { failed, perform } from "./perform.js";
import { newId } from "./start.js";
import { HINTED } from "./values/codec.js";
import { parse } from "./values/json.js";
import { Workflows } from "./workflows.js";

// The test's own process is the interpreter, and its other code keeps the real clock and real randomness.
makeDeterministic();

type Mockable = D.AnyActivity | D.AnyWorkflow;
type Mock = (...given: unknown[]) => unknown;

export interface TestRunOptions {
  /** The children that run their own code, and the error classes that the workflow catches. */
  readonly with?: readonly Member[];
  /** Where the run's clock starts. */
  readonly now?: Date;
}

/**
 * One run, on the real engine, with mocks for its activities, a clock that skips, and no database.
 *
 * Nothing runs until a method needs it to, so add the mocks first. Where the run would stall, or an activity has no mock,
 * the method rejects with an `AssertionError`.
 */
export class TestRun<W extends D.AnyWorkflow> {
  readonly #workflow: W;
  readonly #engine: ChildProcess;
  readonly #channel: Channel;
  readonly #workflows: Workflows;
  readonly #mocks = new Map<string, { it: Mockable; mock: Mock; calls: unknown[] }>();
  /** The commands to the engine that are waiting their turn. */
  #queue: Promise<unknown> = Promise.resolve();
  #mistake?: unknown;

  /** Starts the run. */
  constructor(workflow: W, ...rest: D.Call<W, TestRunOptions>) {
    if (workflow.kind !== "workflow") throw new TypeError("TestRun takes a workflow: test a job with TestStep");
    const [input, options] = splitCall<TestRunOptions>(workflow, rest);
    const { workflows } = new App([workflow, ...(options?.with ?? [])]);
    const now = options?.now === undefined ? undefined : (options.now.getTime?.() ?? NaN);
    if (now !== undefined && !(now >= 0))
      throw new TypeError("now is where the clock starts: give a Date from 1970 on");
    const begin = { type: "begin", workflow: workflow.name, input: packInput(workflow, input), now };
    const packaged = fileURLToPath(new URL("../bin/durable", import.meta.url));
    this.#engine = spawn(existsSync(packaged) ? packaged : "durable", ["test-kit"], {
      stdio: ["pipe", "ignore", "inherit"],
    });
    if (!this.#engine.on("error", () => {}).pid) throw new Error("cannot run durable: install the package that has it");
    const socket = this.#engine.stdin as Socket;
    socket.unref();
    this.#engine.unref();
    [this.#workflow, this.#channel] = [workflow, new Channel(socket).blocking()];
    this.#workflows = new Workflows(this.#channel, workflows);
    this.#channel.put(hello({ workflows: [...workflows.keys()] }));
    this.#channel.receive();
    this.#channel.put(begin);
  }

  /**
   * Stands in for an activity, once for each attempt, or for a child workflow. It can throw as they would. A name alone
   * is taken for an activity's.
   */
  mock<M extends Mockable>(
    target: D.Named<M>,
    mock: (...given: D.ArgumentsOf<M>) => D.OutputOf<M> | Promise<D.OutputOf<M>>,
  ): this {
    const it = mockable(target);
    const child = it.kind === "workflow";
    this.#mocks.set(`${child} ${it.name}`, {
      it,
      mock: mock as Mock,
      calls: this.#mocks.get(`${child} ${it.name}`)?.calls ?? [],
    });
    void this.#order({ type: "mock", name: it.name, child });
    return this;
  }

  /** The input of each call of a mock so far. Several arguments are an array. */
  async calls<M extends Mockable>(target: D.Named<M>): Promise<D.InputOf<M>[]> {
    const it = mockable(target);
    const mocked = this.#mocks.get(`${it.kind === "workflow"} ${it.name}`);
    if (!mocked) throw new Error(`there is no mock of "${it.name}": add one`);
    await this.advance(0);
    return [...mocked.calls] as D.InputOf<M>[];
  }

  /** Moves the clock on, running all that falls due on the way. */
  async advance(time: Duration): Promise<void> {
    await this.#order({ type: "advance", ms: milliseconds(time) });
  }

  /** Sends a signal, to the run or to the child with that id, and runs all that follows at once. */
  async signal<In>(signal: D.Signal<In>, ...[payload, options]: D.Arguments<In, { child?: string }>): Promise<void> {
    const it = resolve<D.AnySignal>(signal, "signal");
    await this.#order({ type: "signal", name: it.name, payload: packInput(it, payload), child_id: options?.child });
  }

  /** Sends an update, and skips time until it is answered. */
  async update<In, Out>(update: D.Named<D.Update<In, Out>>, ...[payload]: D.Arguments<In>): Promise<Out> {
    const it = resolve(update, "update");
    return readOutput(it, await this.#order({ type: "update", name: it.name, payload: packInput(it, payload) }));
  }

  async query<In, Out>(query: D.Named<D.Query<In, Out>>, ...[argument]: D.Arguments<In>): Promise<Out> {
    const it = resolve(query, "query");
    return readOutput(it, await this.#order({ type: "query", name: it.name, argument: packInput(it, argument) }));
  }

  /** Asks the run to cancel, and runs all that follows at once. */
  async cancel(): Promise<void> {
    await this.#order({ type: "cancel" });
  }

  /** Skips time until the run ends. It rejects with the run's `Failure`, whose kind is `panic` for a bug. */
  async result(): Promise<D.OutputOf<W>> {
    return readOutput(this.#workflow, await this.#order({ type: "result" }));
  }

  /** Checks that from each point at which a crash could leave the run, a fresh copy decides what this one did. */
  async assertReplays(): Promise<void> {
    await this.#order({ type: "assert_replays" });
  }

  /** Returns how far the clock has moved, and the workflow's own stream items, progress and labels. */
  async inspect(): Promise<{
    elapsed: number;
    streamed: unknown[];
    progress: unknown;
    labels: Record<string, string>;
  }> {
    await this.advance(0);
    const { elapsed_ms: elapsed, streamed, progress, labels } = parse<Frame>(await this.#order({ type: "inspect" }));
    return { elapsed, streamed, progress, labels };
  }

  /** Ends the engine's process, which otherwise ends with this one. */
  close(): void {
    this.#engine.kill();
  }

  #order(order: Frame): Promise<string> {
    const outcome = this.#queue.then(() => this.#obey(order));
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  async #obey(order: Frame): Promise<string> {
    if (this.#engine.killed || this.#engine.exitCode !== null) throw new Error("this run has been closed");
    this.#channel.put(order);
    let frame;
    while ((frame = this.#channel.receive()) && frame.type !== "outcome" && frame.type !== "trouble") {
      if (frame.type === "mock") this.#channel.put({ type: "done", ...(await this.#callMock(frame)) });
      else await this.#handle(frame);
    }
    const mistake = this.#mistake;
    this.#mistake = undefined;
    if (mistake) throw mistake;
    if (frame?.type !== "outcome")
      throw new AssertionError({ message: frame?.message ?? "durable test-kit has ended" });
    if (frame.failure) throw load(frame.failure);
    return frame.value;
  }

  #handle(frame: Frame): Promise<void> {
    return new Promise((handled) => this.#workflows.handle(frame, handled));
  }

  async #callMock({ name, child, input }: Frame): Promise<Frame> {
    const { it, mock, calls } = this.#mocks.get(`${child} ${name}`)!;
    try {
      const given = fitting(() => readArguments(it, input, inputOf(it, HINTED)));
      calls.push(arityOf(it) > 1 ? given : given[0]);
      const result = await isolated()(() => mock(...given));
      return { value: packResult(result, outputOf(it, HINTED)) };
    } catch (error) {
      // An assertion that fails in a mock fails the test, and is no reason for another attempt.
      if ((error as Error | undefined)?.name === "AssertionError") this.#mistake ??= error;
      return failed(it, error);
    }
  }
}

function mockable(target: D.Named<Mockable>): Mockable {
  return typeof target === "string" ? resolve<D.AnyActivity>(target, "activity") : target;
}

/**
 * A step for calling an activity directly. Its attempts share an idempotency key, and what they store is kept in
 * memory.
 */
export class TestStep {
  readonly streamed: unknown[] = [];
  progress: unknown;

  readonly #key = newId();
  readonly #blobs = new Map<string, string[]>();
  /** The pieces that each transfer has uploaded, or has yet to download. */
  readonly #transfers = new Map<string, string[]>();
  #checkpoint?: string;
  #attempts = 0;
  #lease?: Lease;

  /** Runs the activity as the step's next attempt. */
  async attempt<A extends D.AnyActivity>(activity: A, ...given: D.Call<A>): Promise<D.OutputOf<A>> {
    const input = inputFrom(activity, given);
    const step = { run_id: "test", run_key: this.#key.replaceAll("-", ""), step: 1, idempotency_key: this.#key };
    const own = { activity: activity.name, number: ++this.#attempts, interruptions: 0 };
    const engine = { send: () => {}, ask: async (_: number, about: Frame) => this.#answer(own.number, about) };
    const frame = { ...step, ...own, input: packInput(activity, input), checkpoint: this.#checkpoint, format: HINTED };
    const attempt = new Attempt(engine, frame, (this.#lease = new Lease()));
    return readOutput(activity, await isolated()(() => perform(activity, attempt, frame)));
  }

  /** Aborts the latest attempt's signal, as a cancel would. */
  stop(): void {
    this.#lease?.stop();
  }

  #answer(attempt: number, { type, value, transfer, data, last, blob }: Frame): string {
    if (type === "stream") this.streamed.push(parse(value));
    if (type === "progress") this.progress = parse(value);
    if (type === "checkpoint") this.#checkpoint = value;
    if (type === "read_blob") return this.#readPiece(`${attempt} ${transfer}`, JSON.parse(blob).blob);
    return type === "put_blob" ? this.#putPiece(`${attempt} ${transfer}`, data, last) : "null";
  }

  #readPiece(transfer: string, name: string): string {
    const pieces = this.#transfers.get(transfer) ?? this.#blobs.get(name)?.slice();
    if (!pieces) throw new Error(`this step has stored no blob ${name}`);
    this.#transfers.set(transfer, pieces);
    return JSON.stringify(pieces.shift() ?? null);
  }

  #putPiece(transfer: string, data: string, isLast: boolean): string {
    const pieces = [...(this.#transfers.get(transfer) ?? []), data];
    this.#transfers.set(transfer, pieces);
    if (!isLast) return "null";
    const [blob, bytes] = [newId(), pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece, "base64"), 0)];
    this.#blobs.set(blob, pieces);
    return JSON.stringify({ blob, bytes });
  }
}
