// The app and the client for with_typescript.py.
import { activity, App, Client, workflow } from "../../sdk/typescript/dist/index.js";
import harness from "./harness.cjs";

const addOne = activity("add_one", (attempt, number) => number + 1);

const three = workflow("three", async (cx, number) => {
  for (let step = 0; step < 3; step++) number = await cx.call(addOne, number);
  return number;
});

const [client, runs] = [new Client({ url: `127.0.0.1:${harness.port ?? 0}` }), []];

harness.main({
  worker: () => new App([three, addOne]).main(),
  start: async (number) => (runs[number] = await client.start(three, number)),
  result: (number) => runs[number].result(),
});
