/** Starting runs and talking to them, over the HTTP API. */

import type { Readable } from "node:stream";
import { inputIn, splitCall } from "./arguments.js";
import { packInput, packStart, resolve, resolveTarget, snakeCase } from "./contracts.js";
import type * as D from "./definitions.js";
import { type DeleteOptions, type Deletion, queryOfMatches, sendDeletion } from "./deletion.js";
import { span } from "./duration.js";
import { Http, path } from "./http.js";
import { type Inbox, within } from "./inbox.js";
import { Run, type Started } from "./run.js";
import { type Scheduled, scheduleOf, type ScheduleState, stateOf } from "./schedule.js";
import type { Connection } from "./sql.js";
import {
  checkInput,
  checkSignalWithStart,
  newId,
  type SignalWithStartOptions,
  startFields,
  type StartOptions,
} from "./start.js";
import { type BlobRef, rowSized, separate } from "./values/codec.js";
import { withMembers } from "./values/json.js";

interface Filters {
  labels?: Record<string, string | number>;
  status?: string;
  workflow?: string;
  idPrefix?: string;
}

/**
 * A client of the HTTP API. Make one and share it. A request that is refused, or cannot be made, rejects with
 * `ApiError`.
 */
export class Client {
  readonly #http: Http;

  /** By default the client uses DURABLE_URL or 127.0.0.1:7878, and DURABLE_TOKEN if that is set. */
  constructor({
    url = process.env.DURABLE_URL,
    token = process.env.DURABLE_TOKEN,
  }: { url?: string; token?: string } = {}) {
    this.#http = new Http(url || "127.0.0.1:7878", token);
  }

  /** The same as the function `within`. */
  within(connection: Connection): Inbox {
    return within(connection);
  }

  /** Starts a workflow, or an activity as a job. */
  start<W extends D.Startable>(target: W, ...rest: D.Call<W, StartOptions>): Promise<Run<D.OutputOf<W>>>;
  start<W extends D.Startable>(
    name: W["name"],
    ...rest: D.Arguments<D.RawInputOf<W>, StartOptions>
  ): Promise<Run<D.OutputOf<W>>>;
  async start(target: D.Named<D.Startable>, ...rest: unknown[]): Promise<Run<unknown>> {
    const it = resolveTarget(target);
    return this.#start(it, ...splitCall<StartOptions>(it, rest));
  }

  /** Signals the run that has the id, and in the same transaction starts it if there is none. */
  signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    workflow: W,
    input: D.InputOf<W>,
    ...rest: [...D.Addressed<S>, options: SignalWithStartOptions]
  ): Promise<Run<D.OutputOf<W>>>;
  signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    name: W["name"],
    input: D.RawInputOf<W>,
    ...rest: [...D.Addressed<S>, options: SignalWithStartOptions]
  ): Promise<Run<D.OutputOf<W>>>;
  async signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    workflow: D.Named<W>,
    input: D.InputOf<W>,
    signal: D.Named<S>,
    payload: D.InputOf<S>,
    { key = newId(), ...options }: SignalWithStartOptions,
  ): Promise<Run<D.OutputOf<W>>> {
    const [target, it] = [resolve<D.AnyWorkflow>(workflow, "workflow"), resolve(signal, "signal")];
    checkSignalWithStart(options);
    const [json, hints] = separate(packInput(it, payload));
    const first = withMembers({ name: it.name, key }, { payload: json, hints });
    return this.#start(target, inputIn(target, input), options, first);
  }

  /** Starts up to 1,000 runs, or none of them. Several arguments go in `input` as an array. */
  startAll<W extends D.Startable>(
    target: W,
    runs: readonly { readonly id?: string; readonly input: D.InputOf<W> }[],
  ): Promise<Run<D.OutputOf<W>>[]>;
  startAll<W extends D.Startable>(
    name: W["name"],
    runs: readonly { readonly id?: string; readonly input: D.RawInputOf<W> }[],
  ): Promise<Run<D.OutputOf<W>>[]>;
  async startAll<W extends D.Startable>(
    target: D.Named<W>,
    runs: readonly { readonly id?: string; readonly input: D.InputOf<W> }[],
  ): Promise<Run<D.OutputOf<W>>[]> {
    const it = resolveTarget(target);
    const each = runs.map(({ id, input }) => startBody(it, inputIn(it, input), { id }));
    const answer = await this.#http.call("/api/batches", { body: `{"runs":[${each.join(",")}]}` });
    return answer.runs.map((started: Started) => new Run(this.#http, it, started));
  }

  /** A handle on whichever run has this id when it is used. */
  run<W extends D.Startable>(id: string, target?: D.Named<W>): Run<D.OutputOf<W>> {
    return new Run(this.#http, resolveTarget(target ?? id), { id, started: false });
  }

  /** Lists runs, newest first. The filters are those of `durable list`. */
  async find({ limit = 50, labels = {}, ...filters }: Filters & { limit?: number } = {}) {
    const query = new URLSearchParams(JSON.parse(JSON.stringify(snakeCase(filters))));
    for (const [name, value] of Object.entries(labels)) query.append("label", `${name}=${value}`);
    const runs: ({ id: string; workflow: string; status: string } & Record<string, unknown>)[] = [];
    while (runs.length < limit) {
      query.set("limit", String(Math.min(limit - runs.length, 200)));
      const page = await this.#http.call(`/api/runs?${query}`);
      runs.push(...page.runs);
      if (!page.next) break;
      query.set("after", page.next);
    }
    return runs;
  }

  /** Deletes every run that matches, as a run's `delete` does. It takes `find`'s filters, and refuses empty ones. */
  async delete(options: Filters & DeleteOptions): Promise<Deletion> {
    return sendDeletion(this.#http, `/api/runs?${queryOfMatches(options)}`);
  }

  /** Makes a schedule, or replaces the one that has this name. */
  schedule<W extends D.Startable>(
    name: string,
    target: W,
    ...rest: Scheduled<D.ArgumentsOf<W>>
  ): Promise<ScheduleState>;
  schedule<W extends D.Startable>(
    name: string,
    target: W["name"],
    ...rest: Scheduled<[D.RawInputOf<W>]>
  ): Promise<ScheduleState>;
  async schedule(name: string, target: D.Named<D.Startable>, ...rest: unknown[]): Promise<ScheduleState> {
    const { it, input, every, fields } = scheduleOf(name, target, rest);
    const [json, hints] = separate(rowSized(packInput(it, input), `input of the schedule "${name}"`));
    const body = withMembers({ [it.kind]: it.name, every: span(every), ...fields }, { input: json, hints });
    return stateOf(await this.#http.call(schedulePath(name), { method: "PUT", body }));
  }

  /** Deletes a schedule, and returns whether there was one. */
  async unschedule(name: string): Promise<boolean> {
    return (await this.#http.call(schedulePath(name), { method: "DELETE" })).deleted;
  }

  /** Lists by name the schedules whose names begin with a prefix, including those in code. */
  async *schedules(prefix = ""): AsyncGenerator<ScheduleState> {
    for (const query = new URLSearchParams({ prefix }); ;) {
      const page = await this.#http.call(`/api/schedules?${query}`);
      yield* page.schedules.map(stateOf);
      if (!page.next) return;
      query.set("after", page.next);
    }
  }

  /** Stores up to 256 MiB for the run with this id, which may be started afterwards. */
  async putBlob(runId: string, source: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<BlobRef> {
    return (await this.#http.call(path(runId, "blobs"), { body: source, once: true })) as BlobRef;
  }

  openBlob({ blob }: BlobRef): Promise<Readable> {
    return this.#http.open(`/api/blobs/${encodeURIComponent(blob)}`);
  }

  async #start<Out>(it: D.Startable, input: unknown, options?: StartOptions, signal?: string) {
    const body = startBody(it, input, options, signal);
    const shared = signal ? undefined : await this.#http.starts.ask(body);
    const answer = shared ?? (await this.#http.text("/api/runs", { body }));
    return new Run<Out>(this.#http, it, JSON.parse(answer));
  }
}

function schedulePath(name: string): string {
  return `/api/schedules/${encodeURIComponent(name)}`;
}

/** Builds a start's JSON. Its key is the same each time that the request is sent, so it is safe to repeat. */
function startBody(it: D.Startable, input: unknown, options?: StartOptions, signal?: string): string {
  checkInput(it, input);
  const [key, [json, hints]] = [newId(), packStart(it, input)];
  const fields = { [it.kind]: it.name, run_key: key, ...startFields(options, key) };
  return withMembers(fields, { input: json, hints, signal });
}
