/** An attempt's blobs, which pass to and from the engine in pieces. */

import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, createReadStream, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Frame } from "./channel.js";
import { type BlobRef, packJson } from "./values/codec.js";
import { parse } from "./values/json.js";

const PIECE_BYTES = 1024 * 1024;
/** The most transfers that the engine allows one attempt at a time. */
const TRANSFERS = 64;

type BlobSource = string | Uint8Array | AsyncIterable<Uint8Array>;

export class Blobs {
  #begun = 0;
  #free = TRANSFERS;
  readonly #queue: (() => void)[] = [];

  constructor(readonly ask: (about: Frame) => Promise<string>) {}

  put(source: BlobSource): Promise<BlobRef> {
    return this.#inTurn(async (transfer) => {
      const send = (piece: Buffer, last: boolean) =>
        this.ask({ type: "put_blob", transfer, data: piece.toString("base64"), last });
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      let filled = 0;
      for await (const chunk of typeof source === "string" || source instanceof Uint8Array ? [source] : source) {
        const bytes = Buffer.from(chunk);
        for (let at = 0; at < bytes.length;) {
          const copied = bytes.copy(piece, filled, at);
          at += copied;
          filled = (filled + copied) % PIECE_BYTES;
          if (filled === 0) await send(piece, false);
        }
      }
      return parse<BlobRef>(await send(piece.subarray(0, filled), true));
    });
  }

  /** Opens a blob. All of it is fetched first, so that a stream that is never read to its end holds no transfer. */
  open(ref: BlobRef): Promise<Readable> {
    return this.#inTurn(async (transfer) => {
      const about = { type: "read_blob", transfer, blob: packJson(ref, "blob") };
      const fd = namelessFile();
      try {
        for (let data; (data = JSON.parse(await this.ask(about))) !== null;) appendFileSync(fd, data, "base64");
      } catch (error) {
        closeSync(fd);
        throw error;
      }
      return createReadStream("", { fd, start: 0 });
    });
  }

  async #inTurn<T>(work: (transfer: number) => Promise<T>): Promise<T> {
    if (--this.#free < 0) await new Promise<void>((turn) => this.#queue.push(turn));
    try {
      return await work(this.#begun++);
    } finally {
      this.#free++;
      this.#queue.shift()?.();
    }
  }
}

/** Opens a temporary file and unlinks it, so that a kill leaves nothing behind. */
function namelessFile(): number {
  const path = join(tmpdir(), `durable-blob-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}
