/** The socket to the engine: JSON objects, each after its length. */

import { once } from "node:events";
import { readSync, writeSync } from "node:fs";
import { createConnection, type Socket } from "node:net";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- docs/frames.md has their fields.
export type Frame = Record<string, any>;

const BUFFER_BYTES = 64 * 1024;
/** A buffer that has grown to this is kept, since an agent sends its whole history again on each turn. */
const KEPT_BYTES = 16 * 1024 * 1024;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

/** A socket's private handle. Node has no public way to use a socket synchronously. */
interface Handle {
  readonly fd: number;
  setBlocking(blocks: boolean): void;
}

type Transfer = (fd: number, bytes: Buffer, start: number, length: number, position: null) => number;

export function hello(about: Frame): Frame {
  return { type: "hello", versions: [3, 3], ...about };
}

/** The connection to the engine. Writes are synchronous, so the kernel has a frame before the app's code goes on. */
export class Channel {
  readonly #socket: Socket;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  readonly #decoder = new Decoder();
  #output = Buffer.allocUnsafe(BUFFER_BYTES);
  #filled = 0;
  #heard?: () => void;

  /** Wraps a socket that nothing else reads, or connects to an address. */
  constructor(to: Socket | string) {
    const callback = (length: number) => {
      this.#decoder.push(this.#buffer.subarray(0, length));
      this.#heard?.();
      return true;
    };
    this.#socket =
      typeof to === "string"
        ? createConnection({ path: to.replace(/^@/, "\0"), onread: { buffer: this.#buffer, callback } }).pause()
        : to;
  }

  static async connect(address: string): Promise<Channel> {
    const channel = new Channel(address);
    await once(channel.#socket, "connect");
    return channel;
  }

  get #handle(): Handle | null {
    return Reflect.get(this.#socket, "_handle");
  }

  /** Makes `receive` block, so that a workflow gets a reply without awaiting it, and nothing else runs meanwhile. */
  blocking(): this {
    this.#handle!.setBlocking(true);
    return this;
  }

  /** Calls `heard` from the event loop whenever `next` may have more, until the engine closes its end. */
  listen(heard: () => void): Promise<void> {
    this.#heard = heard;
    this.#socket.on("error", () => {}).resume();
    return new Promise((closed) => this.#socket.on("close", () => closed()));
  }

  /** Buffers a frame until the next `flush` or `receive`. */
  put(frame: Frame): void {
    const body = JSON.stringify(frame);
    // No UTF-16 code unit takes more than three bytes in UTF-8.
    const needed = this.#filled + 4 + 3 * body.length;
    if (needed > this.#output.length) this.#output = grown(this.#output.subarray(0, this.#filled), needed);
    const length = this.#output.write(body, this.#filled + 4);
    this.#filled = this.#output.writeUInt32BE(length, this.#filled) + length;
  }

  /** Writes the buffered frames, and returns whether all of them were written. */
  flush(): boolean {
    const bytes = this.#output;
    const end = this.#filled;
    this.#filled = 0;
    if (bytes.length > KEPT_BYTES) this.#output = Buffer.allocUnsafe(BUFFER_BYTES);
    for (let sent = 0; sent < end;) {
      const written = this.#transfer(writeSync, bytes, sent, end);
      if (written === 0) return false;
      if (written === undefined) pause();
      else sent += written;
    }
    return true;
  }

  /** Returns the next frame that has already been read, without waiting. */
  next(): Frame | undefined {
    return this.#decoder.next();
  }

  /** Waits for a frame. Returns undefined once the engine has closed its end, or `isLate` returns true. */
  receive(isLate?: () => boolean): Frame | undefined {
    this.flush();
    for (let misses = 0; ;) {
      const frame = this.next();
      if (frame) return frame;
      const read = this.#transfer(readSync, this.#buffer, 0, BUFFER_BYTES);
      if (read) this.#decoder.push(this.#buffer.subarray(0, read));
      else if (read === 0 || isLate?.()) return undefined;
      else pause(isLate ? 0 : misses++);
    }
  }

  /** Reads or writes, and returns the byte count: 0 if the socket is closed, and undefined if it is not ready. */
  #transfer(call: Transfer, bytes: Buffer, start: number, end: number): number | undefined {
    const handle = this.#handle;
    try {
      return handle ? call(handle.fd, bytes, start, end - start, null) : 0;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE" || code === "ECONNRESET") return 0;
      if (code === "EAGAIN" || code === "EINTR") return undefined;
      throw error;
    }
  }
}

/** Sleeps for a moment, and for longer the more often the socket has not been ready. */
function pause(misses = 0): void {
  Atomics.wait(NEVER_SET, 0, 0, Math.min(0.2 + misses / 20, 20));
}

/** A buffer that begins with these bytes, and has room to spare. */
function grown(bytes: Buffer, needed: number): Buffer<ArrayBuffer> {
  const larger = Buffer.allocUnsafe(needed + Math.max(bytes.length, needed >>> 2));
  larger.set(bytes);
  return larger;
}

/** Collects bytes as they arrive, and returns whole frames. */
class Decoder {
  #bytes = Buffer.allocUnsafe(BUFFER_BYTES);
  #start = 0;
  #end = 0;

  push(piece: Buffer): void {
    if (this.#start === this.#end) this.#start = this.#end = 0;
    if (this.#end === 0 && this.#bytes.length > KEPT_BYTES) this.#bytes = Buffer.allocUnsafe(BUFFER_BYTES);
    if (this.#end + piece.length > this.#bytes.length) {
      const held = this.#bytes.subarray(this.#start, this.#end);
      [this.#bytes, this.#start, this.#end] = [grown(held, held.length + BUFFER_BYTES), 0, held.length];
    }
    this.#bytes.set(piece, this.#end);
    this.#end += piece.length;
  }

  next(): Frame | undefined {
    const body = this.#start + 4;
    if (body > this.#end) return undefined;
    const end = body + this.#bytes.readUInt32BE(this.#start);
    if (end > this.#end) return undefined;
    this.#start = end;
    return JSON.parse(this.#bytes.toString("utf8", body, end));
  }
}
