/** One try at an activity, as its function sees it. */

import { type FileHandle, mkdtemp, open, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Frame } from "./channel.js";
import { Cancelled, Failure, pack } from "./failure.js";
import { type Connection, Database, type Dialect } from "./sql.js";
import { type BlobRef, decode, parse, type Schema } from "./values.js";

const BEATS_APART = 10;

/** What an attempt needs of its worker. */
export interface Engine {
  send(frame: Frame): void;
  ask(attempt: number, about: Frame): Promise<string>;
}

export interface OnceOptions<T> {
  /** A step that has several such writes gives each its own. */
  readonly name?: string;
  /** The connection's, if that is a function. */
  readonly dialect?: Dialect;
  readonly schema?: Schema<T>;
}

/** The context of one attempt. When it has to stop, its `signal` aborts, and its methods throw `Cancelled`. */
export class Attempt {
  readonly activity: string;
  readonly runId: string;
  /** From 1. An attempt that runs again after a crash keeps its number. */
  readonly number: number;
  /** How many times a worker or an interpreter was lost while it held this activity. */
  readonly interruptions: number;
  /** A UUID for this step of this run, the same through attempts and crashes. Give it to what must not happen twice. */
  readonly idempotencyKey: string;
  /** The trace context that the run was started with. */
  readonly trace: string | undefined;

  readonly #engine: Engine;
  readonly #frame: Frame;
  readonly #stopper = new AbortController();
  readonly #onceNames = new Set<string>();
  #beat = -Infinity;

  /** @internal */
  constructor(engine: Engine, frame: Frame) {
    [this.#engine, this.#frame] = [engine, frame];
    ({ activity: this.activity, run_id: this.runId, number: this.number } = frame);
    ({ interruptions: this.interruptions, idempotency_key: this.idempotencyKey } = frame);
    this.trace = frame.trace || undefined;
  }

  /** It aborts when the step is cancelled, the attempt times out, or its claim is lost. Pass it to `fetch` and the like. */
  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  /** @internal */
  stop(): void {
    this.#stopper.abort(new Cancelled());
  }

  /** Shows that the attempt is getting on, for its `heartbeatTimeout`. It is cheap, so call it freely. */
  heartbeat(): void {
    this.signal.throwIfAborted();
    if (performance.now() - this.#beat < BEATS_APART) return;
    this.#beat = performance.now();
    this.#engine.send({ type: "heartbeat", attempt: this.#frame.attempt });
  }

  /** Replaces the run's progress, a value of up to 8 KiB. It does not wait for the database. */
  async setProgress(value: unknown): Promise<void> {
    await this.#ask({ type: "progress", value: pack(value, "progress", "loosely") });
  }

  /** Appends an item of up to 64 KiB to the run's stream. It waits only if the database is behind. */
  async stream(item: unknown): Promise<void> {
    await this.#ask({ type: "stream", value: pack(item, "stream's item", "loosely") });
  }

  /** Stores how far the activity has got, for the next attempt to resume from. */
  async checkpoint(value: unknown): Promise<void> {
    const text = pack(value, "checkpoint", "loosely");
    await this.#ask({ type: "checkpoint", value: text });
    this.#frame.checkpoint = text;
  }

  /** The latest checkpoint, of this attempt or an earlier one. */
  lastCheckpoint<T>(schema?: Schema<T>): T | undefined {
    return this.#frame.checkpoint ? decode(this.#frame.checkpoint, "checkpoint", schema) : undefined;
  }

  /** Stores up to 256 MiB, until this run is pruned. */
  putBlob(source: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<BlobRef> {
    return throughFile(async (path) => {
      await writeFile(path, source);
      return parse<BlobRef>(await this.#ask({ type: "put_blob", path }));
    });
  }

  /** Fetches a blob, of this run or any other. */
  async openBlob(blob: BlobRef): Promise<Readable> {
    const file: FileHandle = await throughFile(async (path) => {
      await this.#ask({ type: "read_blob", blob: pack(blob, "blob"), path });
      return open(path);
    });
    return file.createReadStream();
  }

  /**
   * Calls `work`, and records its result in this connection's transaction, which you then commit. Every later attempt of
   * the step gets that result, and does not call `work`.
   */
  async once<T>(connection: Connection, work: () => T | PromiseLike<T>, options: OnceOptions<T> = {}): Promise<T> {
    const database = new Database(connection);
    const { name = "", dialect = database.dialect, schema } = options;
    if (!dialect) throw new Failure('with a function, once needs the option dialect: "postgres", "mysql" or "sqlite"');
    if (Buffer.byteLength(name) > 200) throw new Failure("the name for once is over 200 bytes: shorten it");
    await database.checkInTransaction();
    // A literal, since drivers do not agree on how to bind bytes.
    const [hex, step] = [Buffer.from(this.#frame.run_key, "hex").toString("hex"), Number(this.#frame.step)];
    const run = dialect === "postgres" ? `decode('${hex}', 'hex')` : `X'${hex}'`;
    const into = `INTO durable_once (run_key, step, name) VALUES (${run}, ${step}, ?)`;
    const where = `WHERE run_key = ${run} AND step = ${step} AND name = ?`;
    const read = async () => {
      const lock = dialect === "sqlite" ? "" : " FOR UPDATE";
      const [row] = await database.run(`SELECT result FROM durable_once ${where}${lock}`, name);
      if (!row)
        throw new Error("the step's row in durable_once is not in sight: use one transaction, and return its rows");
      return Object.values(row)[0]?.toString() as string | undefined;
    };
    // On MySQL an ignored insert would take a shared lock, and two attempts that wait would then deadlock.
    await database.run(
      `INSERT ${into} ${dialect === "mysql" ? "ON DUPLICATE KEY UPDATE step = step" : "ON CONFLICT DO NOTHING"}`,
      name,
    );
    let text = await read();
    if (text !== undefined && this.#onceNames.has(name)) {
      throw new Failure(`this attempt has called once twice under the name "${name}": give each write its own name`);
    }
    this.#onceNames.add(name);
    if (text === undefined) {
      await database.run(
        `UPDATE durable_once SET result = ? ${where}`,
        pack(await work(), "result of once", schema),
        name,
      );
      text = await read();
    }
    return decode(text!, "result of once", schema);
  }

  async #ask(about: Frame): Promise<string> {
    this.signal.throwIfAborted();
    return this.#engine.ask(this.#frame.attempt, about);
  }
}

async function throughFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "durable-blob-"));
  try {
    return await use(join(folder, "blob"));
  } finally {
    await rm(folder, { recursive: true });
  }
}
