/** The time and the random numbers that a copy has while it runs on one frame. A replay gets the same. */

import { type Cipher, createCipheriv } from "node:crypto";

const NOTHING: Buffer = Buffer.alloc(0);

export class Moment {
  /** Whether the workflow has read the clock. The engine journals the time only if it has. */
  wasClockRead = false;
  readonly #now: number;
  readonly #seed: string;
  #generator?: Cipher;
  #spare = NOTHING;

  constructor(now: number, seed: string) {
    this.#now = now;
    this.#seed = seed;
  }

  now(): number {
    this.wasClockRead = true;
    return this.#now;
  }

  /** The next bytes of the seed's key stream. */
  bytes(count: number): Buffer {
    if (this.#spare.length < count) {
      this.#generator ??= createCipheriv("aes-256-ctr", Buffer.from(this.#seed, "hex"), Buffer.alloc(16));
      this.#spare = Buffer.concat([this.#spare, this.#generator.update(Buffer.alloc(Math.max(count, 512)))]);
    }
    const bytes = this.#spare.subarray(0, count);
    this.#spare = this.#spare.subarray(count);
    return bytes;
  }

  fill(view: ArrayBufferView): void {
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(this.bytes(view.byteLength));
  }

  /** Returns a random number from 0 up to 1. */
  fraction(): number {
    return Number(this.bytes(8).readBigUInt64BE() >> 11n) / 2 ** 53;
  }

  /** Returns a uniformly random integer from 0 up to `bound`, which is at most 2^48. */
  below(bound: number): number {
    for (const limit = 2 ** 48 - (2 ** 48 % bound); ;) {
      const drawn = this.bytes(6).readUIntBE(0, 6);
      if (drawn < limit) return drawn % bound;
    }
  }

  uuid(): string {
    const bytes = this.bytes(16);
    bytes[6] = (bytes[6]! & 0x0f) | 0x40;
    bytes[8] = (bytes[8]! & 0x3f) | 0x80;
    return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }
}
