/** One try at an activity, as its function sees it. */

import type { Readable } from "node:stream";
import { Blobs } from "./blobs.js";
import type { Frame } from "./channel.js";
import { formatOf } from "./contracts.js";
import type { Lease } from "./lease.js";
import { Loan, originalOf } from "./loan.js";
import { fitting, type Misfit } from "./misfit.js";
import { Records } from "./once.js";
import type { Connection, Dialect } from "./sql.js";
import { type Pool, transact } from "./transaction.js";
import { type BlobRef, HINTED, pack, packJson, rowSized, type Slot, unpack } from "./values/codec.js";
import type { Schema } from "./values/schema.js";
import { Watched } from "./watched.js";

const BEATS_APART = 10;

/** What an attempt needs of its worker. */
export interface Engine {
  send(frame: Frame): void;
  ask(attempt: number, about: Frame): Promise<string>;
}

export interface OnceOptions<T> {
  /** The name of the write. A step that has several such writes gives each its own name. */
  readonly name?: string;
  /** The connection's SQL dialect, if the connection is a function of your own. Giving it saves a query. */
  readonly dialect?: Dialect;
  readonly schema?: Schema<T>;
}

/** The context of one attempt. When it has to stop, its `signal` aborts, and its methods throw `Cancelled`. */
export class Attempt {
  readonly activity: string;
  readonly runId: string;
  /** The attempt's number, from 1. An attempt that runs again after a crash keeps its number. */
  readonly number: number;
  /** How many times a worker or an interpreter was lost while it held this activity. */
  readonly interruptions: number;
  /**
   * A UUID for this step of this run, the same through attempts and crashes. Pass it to any operation that must not
   * happen twice.
   */
  readonly idempotencyKey: string;
  /** The trace context that the run was started with. */
  readonly trace: string | undefined;

  readonly #engine: Engine;
  readonly #frame: Frame;
  readonly #lease: Lease;
  #records?: Records;
  /** The writes that the activity has not awaited. The attempt has not succeeded until they have ended. */
  #unawaited?: Set<Promise<unknown>>;
  #madeBlobs?: Blobs;
  #misfit?: Misfit;
  #beat = -Infinity;

  /** @internal */
  constructor(engine: Engine, frame: Frame, lease: Lease) {
    this.#engine = engine;
    this.#frame = frame;
    this.#lease = lease;
    ({ activity: this.activity, run_id: this.runId, number: this.number } = frame);
    ({ interruptions: this.interruptions, idempotency_key: this.idempotencyKey } = frame);
    this.trace = frame.trace || undefined;
  }

  /**
   * A signal that aborts when the step is cancelled, the attempt times out, or its claim is lost. Pass it to `fetch`
   * and the like.
   */
  get signal(): AbortSignal {
    return this.#lease.signal;
  }

  /**
   * Whether the attempt is still wanted. Check it just before an effect: it is false from the moment that a frozen host
   * wakes.
   */
  holds(): boolean {
    return this.#lease.holds();
  }

  /** Shows that the attempt is making progress, for its `heartbeatTimeout`. It is cheap, so call it freely. */
  heartbeat(): void {
    this.#lease.throwIfStopped();
    if (performance.now() - this.#beat < BEATS_APART) return;
    this.#beat = performance.now();
    this.#engine.send({ type: "heartbeat", attempt: this.#frame.attempt });
  }

  /** Replaces the run's progress, a value of up to 8 KiB. It does not wait for the database. */
  async setProgress(value: unknown): Promise<void> {
    await this.#ask({ type: "progress", value: packJson(value, "progress") });
  }

  /** Appends an item of up to 64 KiB to the run's stream. It waits only if the database is behind. */
  async stream(item: unknown): Promise<void> {
    await this.#ask({ type: "stream", value: packJson(item, "stream's item") });
  }

  /** Stores how far the activity has got, for the next attempt to resume from. */
  async checkpoint(value: unknown): Promise<void> {
    const slot = this.#slot("checkpoint");
    const text = slot.format < HINTED ? packJson(value, slot.what) : this.convert(() => pack(value, slot));
    await this.#ask({ type: "checkpoint", value: rowSized(text, slot.what) });
    this.#frame.checkpoint = text;
  }

  /** The latest checkpoint, of this attempt or an earlier one. */
  lastCheckpoint<T>(schema?: Schema<T>): T | undefined {
    return this.#frame.checkpoint ? unpack(this.#frame.checkpoint, this.#slot("checkpoint", schema)) : undefined;
  }

  /** Stores up to 256 MiB as a blob, which is kept until this run is pruned. */
  putBlob(source: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<BlobRef> {
    return this.#blobs.put(source);
  }

  /** Fetches a blob, of this run or any other. */
  openBlob(blob: BlobRef): Promise<Readable> {
    return this.#blobs.open(blob);
  }

  /**
   * Runs `work` in a transaction of its own, records its result there, and commits. Every later attempt of the step gets
   * that result, and does not call `work`. The connection refuses queries once `work` has ended, so await them all.
   */
  transaction<C extends Connection, T>(
    pool: Pool<C>,
    work: (connection: C) => T | PromiseLike<T>,
    options: OnceOptions<T> = {},
  ): Promise<T> {
    const write = async (connection: C) => {
      const loan = new Loan();
      const result = await this.#once(connection, () => loan.run(connection, work), options, false);
      loan.check();
      return result;
    };
    return this.#watch(transact(pool, write));
  }

  /** Like `transaction`, but within a transaction that you have begun. If you do not commit it, the attempt fails. */
  once<T>(connection: Connection, work: () => T | PromiseLike<T>, options: OnceOptions<T> = {}): Promise<T> {
    return this.#watch(this.#once(originalOf(connection), work, options, true));
  }

  /** @internal Runs the activity's function, and then sees that what `once` wrote is committed. */
  async perform(work: () => unknown, write: (result: unknown) => string): Promise<string> {
    let result, uncommitted;
    try {
      result = write(await work());
      if (this.#unawaited) await Promise.all(this.#unawaited);
    } catch (error) {
      throw this.#misfit ?? error;
    } finally {
      if (this.#records) uncommitted = await this.#records.uncommitted();
    }
    if (uncommitted) throw uncommitted;
    return result;
  }

  /** @internal Converts a value. If that fails, the run stalls, whatever a hook or a driver makes of the error. */
  convert<T>(convert: () => T): T {
    try {
      return fitting(convert);
    } catch (error) {
      throw (this.#misfit = error as Misfit);
    }
  }

  async #once<T>(connection: Connection, work: () => T | PromiseLike<T>, options: OnceOptions<T>, isForeign: boolean) {
    const { name = "", dialect, schema } = options;
    const slot = this.#slot("result of once", schema);
    const make = async () => {
      const result = await work();
      return this.convert(() => rowSized(pack(result, slot), slot.what));
    };
    this.#records ??= new Records(this.#frame.run_key, Number(this.#frame.step));
    const text = await this.#records.recall(connection, { name, dialect, isForeign, make });
    return this.convert(() => unpack(text, slot));
  }

  #watch<T>(write: Promise<T>): Promise<T> {
    const unawaited = (this.#unawaited ??= new Set()).add(write);
    return Watched.of(write, () => unawaited.delete(write));
  }

  get #blobs(): Blobs {
    return (this.#madeBlobs ??= new Blobs((about) => this.#ask(about)));
  }

  #slot<T>(what: string, schema?: Schema<T>): Slot<T> {
    return { what, schema, format: formatOf(this.#frame) };
  }

  async #ask(about: Frame): Promise<string> {
    this.#lease.throwIfStopped();
    return this.#engine.ask(this.#frame.attempt, about);
  }
}
