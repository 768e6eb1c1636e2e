import { App } from "durable-worker";
import { quote } from "./quote.mjs";

new App([quote]).main();
