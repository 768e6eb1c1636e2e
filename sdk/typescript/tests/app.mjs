import { readFile } from "node:fs/promises";
import { activity, App, Failure, signal, workflow } from "durable-worker";
import { connect } from "./fleet.mjs";

const echo = activity("echo", (attempt, value) => value);

const book = activity("book", async (attempt, through) => {
  const url = process.env.DATABASE_URL;
  const [connection, dialect] = [await connect(url), url.startsWith("postgres") ? "postgres" : "mysql"];
  const mark = (place) => (dialect === "postgres" ? `$${place}` : "?");
  const tag = (parts, ...values) =>
    connection.query(
      parts.reduce((text, part, place) => text + mark(place) + part),
      values,
    );
  const write = () => connection.query("INSERT INTO booked VALUES (1)").then(() => attempt.interruptions);
  await connection.query("BEGIN");
  const booked = await attempt.once(through === "function" ? tag : connection, write, { dialect });
  await connection.query("COMMIT");
  await connection.end();
  if (attempt.interruptions === 0) process.kill(process.pid, "SIGKILL");
  return booked;
});

const mistakes = {
  timer: () => new Promise((resolve) => setTimeout(resolve, 1)),
  fetch: () => fetch("data:,"),
  file: () => readFile("/dev/null"),
  never: () => new Promise(() => {}),
  bug: async (cx) => (Promise.reject(new RangeError("unheard")), await cx.sleep(1)),
  failure: async (cx) => (Promise.reject(new Failure("unheard")), await cx.sleep(1)),
  unawaited: (cx) => void cx.call(echo, 1),
  each: (cx) => [1].forEach(async (number) => await cx.call(echo, number)),
  receive: (cx) => Boolean(cx.receive(signal("value"))),
  sleep: (cx) => void cx.sleep(1000),
};

new App([
  echo,
  book,
  workflow("books", async (cx, through) => await cx.call(book, through)),
  workflow("mistaken", async (cx, name) => await mistakes[name](cx)),
  workflow("relay", async (cx) => {
    const value = await cx.call(echo, await cx.receive(signal("value")));
    cx.stream(value);
    return value;
  }),
]).main();
