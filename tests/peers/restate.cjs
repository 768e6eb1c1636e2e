// The worker and the client for with_restate.py: restate.cjs COMMAND PORT [RUNS]. The client prints times in seconds.
const fs = require("node:fs");
const http = require("node:http");
const http2 = require("node:http2");
const { setTimeout: sleep } = require("node:timers/promises");

const CALLERS = 128;
const LONGEST_PAUSE_MS = 20;

const command = process.argv[2];
const [port, runs] = process.argv.slice(3).map(Number);
const agent = new http.Agent({ keepAlive: true });

function worker() {
  const restate = require("@restatedev/restate-sdk");
  const run = async (context, number) => {
    for (const name of "abc") number = await context.run(name, () => number + 1);
    return number;
  };
  const services = [restate.workflow({ name: "three", handlers: { run } })];
  http2
    .createServer(restate.createEndpointHandler({ services }))
    .listen(port, "127.0.0.1", () => fs.writeFileSync(`ready-${process.pid}`, ""));
}

// `fetch` costs several times as much, on cores that the server needs.
function call(path, input) {
  const sent = input === undefined ? {} : { method: "POST", headers: { "content-type": "application/json" } };
  return new Promise((resolve, reject) => {
    http
      .request({ host: "127.0.0.1", port, path, agent, ...sent }, (response) => {
        let body = "";
        response.on("data", (part) => (body += part));
        response.on("end", () => (response.statusCode < 300 ? resolve(JSON.parse(body)) : reject(new Error(body))));
      })
      .on("error", reject)
      .end(JSON.stringify(input));
  });
}

const workflow = (number) => `three/${command}-${number}`;

function check(number, result) {
  if (result !== number + 3) throw new Error(`the workflow for ${number} gave ${result}`);
}

async function time(job) {
  const began = performance.now();
  await job();
  console.log((performance.now() - began) / 1000);
}

async function oneByOne() {
  for (let number = 0; number < runs; number++) {
    await sleep(Math.random() * LONGEST_PAUSE_MS);
    await time(async () => check(number, await call(`/${workflow(number)}/run`, number)));
  }
}

function forEachRun(job) {
  let next = 0;
  const caller = async () => {
    while (next < runs) await job(next++);
  };
  return Promise.all(Array.from({ length: CALLERS }, caller));
}

function allAtOnce() {
  return time(async () => {
    await forEachRun((number) => call(`/${workflow(number)}/run/send`, number));
    await forEachRun(async (number) => check(number, await call(`/restate/workflow/${workflow(number)}/attach`)));
  });
}

({ worker, oneByOne, allAtOnce })[command]();
