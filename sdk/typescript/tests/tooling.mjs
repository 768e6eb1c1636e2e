import { activity, App, query, workflow } from "durable-worker";
import pino from "pino";
import winston from "winston";

const { File, Console } = winston.transports;
const loggers = {
  console,
  pino: pino(),
  "pino-child": pino(pino.destination("pino.log")).child({ part: "child" }),
  "pino-stream": pino(process.stdout),
  "pino-thread": pino(pino.transport({ target: "pino/file", options: { destination: "thread.log" } })),
  winston: winston.createLogger({ transports: [new Console({ format: winston.format.simple() })] }),
  "winston-file": winston.createLogger({ transports: [new File({ filename: "winston.log" })] }).child({ part: 1 }),
  "winston-both": winston.createLogger({ transports: [new Console(), new File({ filename: "both.log" })] }),
};

function say(words) {
  for (const [name, logger] of Object.entries(loggers)) {
    logger.info(`${name} says ${words}.`);
    if (logger !== console) logger.debug("nobody asked");
  }
}

const MIB = 1024 * 1024;

const speak = activity("speak", async (attempt, name) => {
  await new Promise(setImmediate);
  say(`${name} in attempt ${attempt.number}`);
  if (attempt.number === 1) throw new Error("once more");
});
const pause = activity("pause", { attempts: 1, attemptTimeout: "2s", heartbeatTimeout: "2s" }, (attempt) => {
  // eslint-disable-next-line no-debugger -- A test stops here.
  debugger;
  return [attempt.holds(), attempt.interruptions];
});
const make = activity("make", (attempt, mib) => "x".repeat(mib * MIB));
const measure = activity("measure", (attempt, text) => text.length / MIB);
const keep = activity("keep", (attempt, mib) => attempt.checkpoint("x".repeat(mib * MIB)));

new App([
  ...[speak, pause, make, measure, keep],
  workflow("speaks", async (cx, name) => {
    say(`${name} in the workflow`);
    await cx.call(speak, name, { backoff: 1 });
  }),
  workflow("pauses", async (cx) => {
    const answer = 42;
    // eslint-disable-next-line no-debugger -- A test stops here.
    debugger;
    return [answer, ...(await cx.call(pause))];
  }),
  workflow("passes", async (cx, mib) => await cx.call(measure, await cx.call(make, mib))),
  workflow("sends", async (cx, mib) => await cx.call(measure, "x".repeat(mib * MIB))),
  workflow("returns", async (cx, mib) => {
    cx.onQuery(query("large"), () => "x".repeat(mib * MIB));
    return "x".repeat(mib * MIB);
  }),
]).main();
