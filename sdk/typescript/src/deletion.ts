/** Deleting runs. Whatever is empty or unknown is refused, since leaving it out would delete more than was meant. */

import { inspect } from "node:util";
import { snakeCase } from "./contracts.js";
import type { Http } from "./http.js";

/** How long to wait, in milliseconds. The API says nothing until a deletion has finished. */
const TIMEOUT = 3_600_000;

export interface DeleteOptions {
  /** Whether to terminate the runs that are live. Otherwise nothing is deleted if there is one. */
  readonly terminate?: boolean;
  /** Whether to say what would go, and change nothing. */
  readonly dryRun?: boolean;
}

/** What a deletion has removed, or would remove. */
export interface Deletion {
  /** The ids of the runs, with each child after its parent. */
  readonly runs: readonly string[];
  /** How many of them are children. */
  readonly children: number;
  /** How many of them have given their ids up to later runs. */
  readonly former: number;
  /** How many of them were live. */
  readonly live: number;
}

/** Returns the query for one run. */
export function queryOfRun(options: DeleteOptions): Record<string, string> {
  const [flags, others] = splitFlags(options);
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new TypeError(`delete has no option ${unknown}: use terminate, dryRun`);
  return flags;
}

/** Returns the query for the runs that match. The API refuses the filters that it lacks. */
export function queryOfMatches(options: DeleteOptions): URLSearchParams {
  const [flags, filters] = splitFlags(options);
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(snakeCase(filters))) {
    if (name === "labels") {
      const labels = isRecord(value) ? Object.entries(value) : [];
      if (labels.length === 0 || !labels.every(([, it]) => isText(it) || typeof it === "bigint" || Number.isFinite(it)))
        refuse(name, value, "give one or more, each with a value");
      for (const [label, it] of labels) query.append("label", `${label}=${it}`);
    } else if (name === "dry_run") throw new TypeError("delete has no option dry_run: use dryRun");
    else if (isText(value)) query.append(name, value);
    else refuse(name, value, "a filter takes a text, and the other options are labels, terminate and dryRun");
  }
  if (!String(query)) throw new TypeError("say which runs to delete, such as with labels: { customer: 42 }");
  return new URLSearchParams([...query, ...Object.entries(flags)]);
}

export async function sendDeletion(http: Http, target: string): Promise<Deletion> {
  // A repeat could delete a run that has started since, and would not report what had already gone.
  const { runs, children, former, live } = await http.call(target, { method: "DELETE", once: true, timeout: TIMEOUT });
  return { runs, children, former, live };
}

function splitFlags(options: DeleteOptions): [flags: Record<string, string>, others: object] {
  if (!isRecord(options)) refuse("the argument", options, "pass an object of options");
  const { terminate, dryRun, ...others } = options;
  for (const [name, value] of Object.entries({ terminate, dryRun })) {
    if (name in options && typeof value !== "boolean") refuse(name, value, "pass true or false");
  }
  return [{ terminate: String(terminate ?? false), dry_run: String(dryRun ?? false) }, others];
}

function isRecord(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

function refuse(name: string, value: unknown, remedy: string): never {
  throw new TypeError(`nothing was deleted: ${name} is ${inspect(value)}: ${remedy}`);
}
