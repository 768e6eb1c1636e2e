/** The socket to the engine: JSON objects, each after its length. */

import { readSync, writeSync } from "node:fs";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- docs/frames.md has their fields.
export type Frame = Record<string, any>;

export function encode(frame: Frame): Buffer {
  const body = JSON.stringify(frame);
  const bytes = Buffer.allocUnsafe(4 + Buffer.byteLength(body));
  bytes.writeUInt32BE(bytes.write(body, 4));
  return bytes;
}

/** Takes bytes as they come, and gives whole frames. */
export class Decoder {
  #pieces: Buffer[] = [];
  #held = 0;
  #needed = 4;

  push(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#held += piece.length;
  }

  next(): Frame | undefined {
    if (this.#held < this.#needed) return undefined;
    const bytes = this.#pieces.length === 1 ? this.#pieces[0]! : Buffer.concat(this.#pieces);
    const end = 4 + bytes.readUInt32BE();
    const used = bytes.length < end ? 0 : end;
    this.#pieces = used < bytes.length ? [bytes.subarray(used)] : [];
    [this.#held, this.#needed] = [bytes.length - used, used ? 4 : end];
    return used ? JSON.parse(bytes.toString("utf8", 4, end)) : undefined;
  }
}

/** It blocks, so that a workflow can have an answer without awaiting it, and nothing else runs meanwhile. */
export class Channel {
  readonly #decoder = new Decoder();
  readonly #buffer = Buffer.allocUnsafe(64 * 1024);
  #waiting: Buffer[] = [];

  constructor(readonly descriptor: number) {}

  /** The frame goes before the next is read. */
  put(frame: Frame): void {
    this.#waiting.push(encode(frame));
  }

  /** Undefined once the engine has closed its end. */
  receive(): Frame | undefined {
    const bytes = Buffer.concat(this.#waiting.splice(0));
    for (let sent = 0; sent < bytes.length;) {
      sent += patiently(() => writeSync(this.descriptor, bytes, sent)) || bytes.length;
    }
    for (;;) {
      const frame = this.#decoder.next();
      const read = frame ? 0 : patiently(() => readSync(this.descriptor, this.#buffer));
      if (read === 0) return frame;
      this.#decoder.push(Buffer.from(this.#buffer.subarray(0, read)));
    }
  }
}

export function hello(about: Frame): Frame {
  return { type: "hello", versions: [2, 2], pid: process.pid, ...about };
}

/** Node stops a descriptor from blocking once anything has touched its stream. */
function patiently(call: () => number): number {
  for (;;) {
    try {
      return call();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE" || code === "ECONNRESET") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
    }
  }
}
