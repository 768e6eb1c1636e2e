/** Starting runs and talking to them, over the HTTP API. Durations are in milliseconds. */

import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { packInput, readOutput, resolve, snakeCase } from "./contracts.js";
import type * as D from "./definitions.js";
import { ApiError, load } from "./failure.js";
import { Http, LONGEST_WAIT, path, persistently } from "./http.js";
import { type Inbox, newId, span, startFields, type StartOptions, within } from "./inbox.js";
import type { Connection } from "./sql.js";
import { type BlobRef, parse, stringify } from "./values.js";

/** Before asking again a server that would not wait any longer. */
const PAUSE = 50;

/** Pass an `id` as `after` to resume. After a `restart`, discard that step's earlier items. */
export type StreamEvent =
  | { kind: "item"; id: number; step: number; value: unknown }
  | { kind: "restart"; id: number; step: number; attempt: number }
  | { kind: "gap"; id: number; missed: number }
  | { kind: "progress"; value: unknown }
  | { kind: "end"; status: string };

/** A request that is refused, or cannot be made, rejects with `ApiError`. Make one client and share it. */
export class Client {
  readonly #http: Http;

  /** By default it uses DURABLE_URL or 127.0.0.1:7878, and DURABLE_TOKEN if that is set. */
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

  start<W extends D.AnyWorkflow>(
    workflow: D.Named<W>,
    ...[input, options]: D.Arguments<D.InputOf<W>, StartOptions>
  ): Promise<Run<D.OutputOf<W>>> {
    return this.#start(workflow, input, options);
  }

  /** Signals the run that has the id, and in the same transaction starts it if there is none. */
  async signalWithStart<W extends D.AnyWorkflow, S extends D.AnySignal>(
    workflow: D.Named<W>,
    input: D.InputOf<W>,
    signal: D.Named<S>,
    payload: D.InputOf<S>,
    { key = newId(), ...options }: StartOptions & { readonly id: string; readonly key?: string },
  ): Promise<Run<D.OutputOf<W>>> {
    const it = resolve(signal, "signal");
    return this.#start(workflow, input, options, withRaw({ name: it.name, key }, { payload: packInput(it, payload) }));
  }

  /** Starts up to 1,000 runs, or none of them. */
  async startAll<W extends D.AnyWorkflow>(
    workflow: D.Named<W>,
    runs: readonly { readonly id?: string; readonly input: D.InputOf<W> }[],
  ): Promise<Run<D.OutputOf<W>>[]> {
    const it = resolve<D.AnyWorkflow>(workflow, "workflow");
    const each = runs.map(({ id = newId(), input }) =>
      withRaw({ workflow: it.name, id }, { input: packInput(it, input) }),
    );
    const answer = await this.#http.call("/api/batches", { body: `{"runs":[${each.join(",")}]}` });
    return answer.runs.map((run: { id: string; started: boolean }) => new Run(this.#http, it, run.id, run.started));
  }

  /** A handle on a run that exists. */
  run<W extends D.AnyWorkflow>(id: string, workflow?: D.Named<W>): Run<D.OutputOf<W>> {
    return new Run(this.#http, resolve<D.AnyWorkflow>(workflow ?? id, "workflow"), id, false);
  }

  /** Lists runs, newest first. The filters are those of `durable list`. */
  async find({
    limit = 50,
    labels = {},
    ...filters
  }: {
    limit?: number;
    labels?: Record<string, string | number>;
    status?: string;
    workflow?: string;
    idPrefix?: string;
  } = {}) {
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

  /** Stores up to 256 MiB for the run with this id, which may be started afterwards. */
  async putBlob(runId: string, source: string | Uint8Array | AsyncIterable<Uint8Array>): Promise<BlobRef> {
    return (await this.#http.call(path(runId, "blobs"), { body: source, once: true })) as BlobRef;
  }

  openBlob({ blob }: BlobRef): Promise<Readable> {
    return this.#http.open(`/api/blobs/${encodeURIComponent(blob)}`);
  }

  async #start<Out>(workflow: D.Named<D.AnyWorkflow>, input: unknown, options?: StartOptions, signal?: string) {
    const [it, { trace, ...fields }] = [resolve(workflow, "workflow"), startFields(options)];
    const body = withRaw({ workflow: it.name, ...fields }, { input: packInput(it, input), signal: signal ?? "null" });
    const headers = trace ? { traceparent: trace } : undefined;
    const { id, started } = await this.#http.call("/api/runs", { body, headers, once: fields.reuse_id && !signal });
    return new Run<Out>(this.#http, it, id, started);
  }
}

/** A handle on one run. */
export class Run<Out> {
  readonly #http: Http;
  readonly #workflow: D.AnyWorkflow;
  readonly id: string;
  /** Whether the start that gave this handle started the run, and did not find it there. */
  readonly isNew: boolean;

  /** @internal */
  constructor(http: Http, workflow: D.AnyWorkflow, id: string, isNew: boolean) {
    [this.#http, this.#workflow] = [http, workflow];
    this.id = id;
    this.isNew = isNew;
  }

  /** Waits for the run to end. It rejects with the run's `Failure`, or after the timeout. A stalled run has not ended. */
  async result({ timeout = Infinity, signal }: { timeout?: number; signal?: AbortSignal } = {}): Promise<Out> {
    let stalled = "";
    for (const wait of waits(timeout)) {
      const { status, result, error } = await this.#http.call(`${path(this.id, "result")}?wait=${wait}`, {
        signal,
      });
      if (status === "completed") return readOutput(this.#workflow, stringify(result, "result"));
      if (status !== "running" && status !== "stalled")
        throw load(error ?? { kind: status, message: "the run was stopped" });
      stalled = error ? `, and is stalled: ${error.message}` : "";
      await sleep(PAUSE);
    }
    throw new ApiError("timeout", `the run "${this.id}" did not end within the timeout${stalled}`);
  }

  /** The run gets one signal for each key, however often it is sent. */
  async signal<S extends D.AnySignal>(
    signal: D.Named<S>,
    ...[payload, options]: D.Arguments<D.InputOf<S>, { key?: string }>
  ): Promise<void> {
    const [it, key] = [resolve(signal, "signal"), encodeURIComponent(options?.key ?? newId())];
    await this.#http.call(`${path(this.id, "signals", it.name)}?key=${key}`, { body: packInput(it, payload) });
  }

  /** Gives the workflow's answer, or rejects with its `Failure`. After the timeout the run still gets the update. */
  async update<U extends D.AnyUpdate>(
    update: D.Named<U>,
    ...[payload, options]: D.Arguments<D.InputOf<U>, { key?: string; timeout?: number }>
  ): Promise<D.OutputOf<U>> {
    const [it, { key = newId(), timeout = 30_000 } = {}] = [resolve(update, "update"), options];
    const [target, body] = [
      `${path(this.id, "updates", it.name)}?key=${encodeURIComponent(key)}`,
      packInput(it, payload),
    ];
    for (const wait of waits(timeout)) {
      const { answer } = await this.#http.call(`${target}&wait=${wait}`, { body });
      if (answer !== undefined) return readOutput(it, stringify(answer, "answer"));
      await sleep(PAUSE);
    }
    throw new ApiError("timeout", `the update "${it.name}" with the key "${key}" was sent, and not answered in time`);
  }

  async query<Q extends D.AnyQuery>(
    query: D.Named<Q>,
    ...[argument]: D.Arguments<D.InputOf<Q>>
  ): Promise<D.OutputOf<Q>> {
    const it = resolve(query, "query");
    const { answer } = await this.#http.call(path(this.id, "queries", it.name), {
      body: packInput(it, argument),
      once: true,
    });
    return readOutput(it, stringify(answer, "answer"));
  }

  /** Asks the run to stop and compensate. */
  cancel(): Promise<void> {
    return this.#act("cancel", {});
  }

  /** Stops the run now, running no code. */
  terminate(reason?: string): Promise<void> {
    return this.#act("terminate", { reason });
  }

  /** Has a failed or stalled run go on. */
  retry(how: { now?: boolean; fromStart?: boolean } = {}): Promise<void> {
    return this.#act("retry", snakeCase(how));
  }

  /** What `durable show --json` prints, with the first page of its events. */
  describe(): Promise<Record<string, unknown>> {
    return this.#http.call(path(this.id));
  }

  /** The path of a signed link, for a browser to follow this run, or else to send it that signal. */
  async link({ signal, validFor }: { signal?: D.Named<D.AnySignal>; validFor?: number } = {}): Promise<string> {
    const body = JSON.stringify({ signal: signal && resolve(signal, "signal").name, valid_for: span(validFor) });
    return (await this.#http.call(path(this.id, "links"), { body })).path;
  }

  /** Follows the run's progress and stream until it ends, reconnecting as needed. */
  async *stream({ after = 0, signal }: { after?: number; signal?: AbortSignal } = {}): AsyncGenerator<StreamEvent> {
    for (;;) {
      const response = await persistently(() =>
        this.#http.open(`${path(this.id, "stream")}?after=${after}`, { signal }),
      );
      let rest = "";
      try {
        for await (const piece of response.setEncoding("utf8")) {
          const events = (rest + piece).split("\n\n");
          rest = events.pop()!;
          for (const [, id, kind, data] of events.map(
            (it) => /^(?:id: (\d+)\n)?event: (\w+)\ndata: (.*)$/s.exec(it) ?? [],
          )) {
            after = Number(id ?? after);
            if (data) yield { kind, ...(id && { id: after }), ...parse<object>(data) } as StreamEvent;
            if (kind === "end") return;
          }
        }
      } catch (error) {
        signal?.throwIfAborted();
        if ((error as NodeJS.ErrnoException).code !== "ECONNRESET") throw error;
        await sleep(1000);
      }
    }
  }

  async #act(action: string, body: object): Promise<void> {
    await this.#http.call(path(this.id, action), { body: JSON.stringify(body), once: true });
  }
}

/** An object whose last members are JSON already. */
function withRaw(fields: object, raw: Record<string, string>): string {
  return `${JSON.stringify(fields).slice(0, -1)}${Object.entries(raw)
    .map(([name, text]) => `,"${name}":${text}`)
    .join("")}}`;
}

/** How long each request may wait. */
function* waits(timeout: number): Generator<string | undefined> {
  for (const end = performance.now() + timeout; ;) {
    yield span(Math.min(end - performance.now(), LONGEST_WAIT));
    if (performance.now() >= end) return;
  }
}
