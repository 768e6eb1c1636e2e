/** Sends what a run prints or logs to the engine, which keeps it with the run. */

import fs from "node:fs";
import { text } from "./failure.js";
import { isolated } from "./isolation.js";
import { watchLoggers } from "./loggers.js";

const PIECES = /.{1,4000}/gsu;

export type Sink = (text: string) => void;

/** Captures stdout, stderr and loggers. `findSink` gives undefined for the process's own output. */
export function capture(findSink: () => Sink | undefined): void {
  /** Where output goes while a logger writes one of a run's records. */
  let redirect: Sink | undefined;
  const outside = isolated();

  for (const stream of [process.stdout, process.stderr]) {
    const original = stream.write.bind(stream) as (...rest: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      const sink = redirect ?? findSink();
      if (!sink) return original(chunk, ...rest);
      send(sink, chunk);
      const done = rest.at(-1);
      if (typeof done === "function") queueMicrotask(() => done());
      return true;
    };
  }
  // Pino writes to the descriptor of stdout, and not to the stream.
  fs.writeSync = new Proxy(fs.writeSync, {
    apply(original, self, rest) {
      const [fd, chunk] = rest;
      if (!redirect || (fd !== 1 && fd !== 2) || typeof chunk !== "string") return Reflect.apply(original, self, rest);
      send(redirect, chunk);
      return Buffer.byteLength(chunk);
    },
  });

  watchLoggers(findSink, (sink, line, write) => {
    const before = redirect;
    let isPrinted = false;
    redirect = (piece) => ((isPrinted = true), sink(piece));
    try {
      // The logger's own timers and I/O belong to no run: they would stall a workflow, or hold up an attempt.
      return outside(write);
    } finally {
      redirect = before;
      if (!isPrinted && line) send(sink, line);
    }
  });
}

function send(sink: Sink, chunk: string | Uint8Array): void {
  for (const piece of Buffer.from(chunk).toString().match(PIECES) ?? []) sink(text(piece));
}
