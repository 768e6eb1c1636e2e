/** Sends what a run prints to the engine, which logs it with the run's id. */

import { text } from "./failure.js";

const PIECE = 8000;

/** Captures stdout and stderr. `sink` returns the running code's logger, or undefined for the process's own output. */
export function capture(sink: () => ((line: string) => void) | undefined): void {
  for (const stream of [process.stdout, process.stderr]) {
    const original = stream.write.bind(stream) as (...rest: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      const send = sink();
      if (!send) return original(chunk, ...rest);
      const written = Buffer.from(chunk).toString();
      for (let start = 0; start < written.length; start += PIECE) send(text(written.slice(start, start + PIECE)));
      const done = rest.at(-1);
      if (typeof done === "function") queueMicrotask(() => done());
      return true;
    };
  }
}
