// The worker and the client for with_restate.py.
const fs = require("node:fs");
const http = require("node:http");
const http2 = require("node:http2");
const { command, port, main } = require("./harness.cjs");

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

main({
  worker,
  start: (number) => call(`/${workflow(number)}/run/send`, number),
  result: (number) => call(`/restate/workflow/${workflow(number)}/attach`),
  whole: (number) => call(`/${workflow(number)}/run`, number),
});
