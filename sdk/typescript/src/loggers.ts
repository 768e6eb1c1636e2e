/** Finds the records that a run gives to pino or winston, which may write them anywhere and at any later time. */

import { subscribe } from "node:diagnostics_channel";
import { createRequire } from "node:module";
import type { Sink } from "./output.js";

type FindSink = () => Sink | undefined;
/** Lets a logger write a record, and gives the line to the sink unless the logger has printed it. */
type Relay = (sink: Sink, line: string | undefined, write: () => unknown) => unknown;

interface WinstonRecord {
  readonly [key: string | symbol]: string | undefined;
}

const [LEVEL, MESSAGE] = [Symbol.for("level"), Symbol.for("message")];

export function watchLoggers(findSink: FindSink, relay: Relay): void {
  watchPino(findSink, relay);
  for (const [file, module] of Object.entries(createRequire(process.execPath).cache)) {
    if (file.endsWith("/winston/lib/winston/logger.js")) watchWinston(module!.exports.prototype, findSink, relay);
  }
}

/** Pino announces each record just before it writes that, which shows the logger's destination. */
function watchPino(findSink: FindSink, relay: Relay): void {
  const seen = new WeakSet<object>();
  subscribe("tracing:pino_asJson:start", (message) => {
    const { instance } = message as { instance: object };
    const key = symbolOf(instance, "pino.stream");
    const destination = key && Reflect.get(instance, key);
    if (!destination || seen.has(destination) || [process.stdout, process.stderr].includes(destination)) return;
    seen.add(destination);
    around(destination, "write", (write, line) => {
      const sink = findSink();
      return sink ? relay(sink, String(line), write) : write();
    });
  });
}

/** A logger is a stream, which holds records back while a file is busy. So each record remembers whose it is. */
function watchWinston(prototype: object, findSink: FindSink, relay: Relay): void {
  const sinks = new WeakMap<object, Sink>();
  let formatting: Sink | undefined;
  around(prototype, "write", (write, record) => {
    const sink = findSink();
    if (sink && record && typeof record === "object") sinks.set(record, sink);
    return write();
  });
  around(prototype, "_transform", (transform, record) => {
    const before = formatting;
    formatting = sinks.get(record as object);
    try {
      return transform();
    } finally {
      formatting = before;
    }
  });
  around(prototype, "push", (push, formatted, logger) => {
    if (!formatting || !formatted) return push();
    const record = formatted as WinstonRecord;
    const isEnabled = (logger as { isLevelEnabled(level?: string): boolean }).isLevelEnabled(record[LEVEL]);
    return relay(formatting, isEnabled ? `${record[MESSAGE] ?? record.message}\n` : undefined, push);
  });
}

function around(owner: object, name: string, wrap: (call: () => unknown, first: unknown, self: unknown) => unknown) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...rest: unknown[]) {
    return wrap(() => Reflect.apply(original, this, rest), rest[0], this);
  });
}

function symbolOf(object: object | null, description: string): symbol | undefined {
  if (!object) return undefined;
  const own = Object.getOwnPropertySymbols(object).find((symbol) => symbol.description === description);
  return own ?? symbolOf(Object.getPrototypeOf(object), description);
}
