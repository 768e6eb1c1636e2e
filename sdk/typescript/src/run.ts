/** Talking to one run, over the HTTP API. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "./channel.js";
import { formatOf, packInput, readOutput, resolve, snakeCase } from "./contracts.js";
import type * as D from "./definitions.js";
import { type DeleteOptions, type Deletion, queryOfRun, sendDeletion } from "./deletion.js";
import { type Duration, milliseconds, span } from "./duration.js";
import { ApiError, load } from "./failure.js";
import { type Http, LONGEST_WAIT, path, persistently } from "./http.js";
import { newId } from "./start.js";
import { joined, packJson } from "./values/codec.js";
import { memberOf, parse } from "./values/json.js";

/** How long to pause, in milliseconds, before repeating a long poll that ended with no answer. */
const PAUSE = 50;
const RETRY_OPTIONS = ["now", "fromStart", "acceptInputs", "fromStep", "result", "dryRun"];

/**
 * An event of a run's stream. Pass an `id` as `after` to resume. After a `restart`, discard that step's earlier items.
 */
export type StreamEvent =
  | { kind: "item"; id: number; step: number; value: unknown }
  | { kind: "restart"; id: number; step: number; attempt: number }
  | { kind: "gap"; id: number; missed: number }
  | { kind: "progress"; value: unknown }
  | { kind: "end"; status: string };

export interface Rewind {
  /** The step to go back to. The steps before it are not run again. */
  readonly fromStep: number;
  /** The step's outcome, as plain JSON. Without it, the step runs again. */
  readonly result?: unknown;
  /** Whether to return the plan, and change nothing. */
  readonly dryRun?: boolean;
}

/** What going back to a step does again. */
export interface RetryPlan {
  readonly fromStep: number;
  readonly steps: readonly {
    readonly step: number;
    readonly kind: "activity" | "child" | "timer" | "value";
    readonly name: string | null;
    readonly status: "completed" | "failed" | "cancelled" | "open";
  }[];
  /** The names of the signals that are delivered again. */
  readonly signals: readonly string[];
}

/** The API's response to a start. */
export interface Started {
  readonly id: string;
  readonly started: boolean;
  readonly run_key?: string;
}

/** A handle on one run. A handle from a start keeps to that run, even after another has reused its id. */
export class Run<Out> {
  readonly #http: Http;
  readonly #workflow: D.Startable;
  readonly #key?: string;
  readonly id: string;
  /** Whether the start that returned this handle created the run, rather than finding an existing one. */
  readonly isNew: boolean;

  /** @internal */
  constructor(http: Http, workflow: D.Startable, { id, started, run_key }: Started) {
    this.#http = http;
    this.#workflow = workflow;
    this.#key = run_key;
    this.id = id;
    this.isNew = started;
  }

  /** Waits for the run to end. It rejects with the run's `Failure`, or after the timeout. A stalled run has not ended. */
  async result({ timeout = Infinity, signal }: { timeout?: Duration; signal?: AbortSignal } = {}): Promise<Out> {
    let [stalled, key] = ["", this.#key];
    // A shared request cannot be aborted, and does not wait.
    const ended = signal ? undefined : await this.#http.results.ask(JSON.stringify({ id: this.id, run_key: key }));
    for (const wait of waits(timeout)) {
      const text = ended ?? (await this.#http.text(this.#path(["result"], { wait, run_key: key }), { signal }));
      const answer: Frame = parse(text);
      const { status, error } = answer;
      if (status === "completed") return read(this.#workflow, text, answer, "result") as Out;
      key ??= answer.run_key;
      if (status !== "running" && status !== "stalled")
        throw load(error ?? { kind: status, message: "the run was stopped" });
      stalled = error ? `, and is stalled: ${error.message}` : "";
      await sleep(PAUSE);
    }
    throw new ApiError("timeout", `the run "${this.id}" did not end within the timeout${stalled}`);
  }

  /** Sends a signal. The run gets one signal for each key, however often it is sent. */
  signal<S extends D.AnySignal>(signal: S, ...rest: D.Arguments<D.InputOf<S>, { key?: string }>): Promise<void>;
  signal<S extends D.AnySignal>(
    name: S["name"],
    ...rest: D.Arguments<D.RawInputOf<S>, { key?: string }>
  ): Promise<void>;
  async signal<S extends D.AnySignal>(
    signal: D.Named<S>,
    ...[payload, options]: D.Arguments<D.InputOf<S>, { key?: string }>
  ): Promise<void> {
    const [it, key] = [resolve(signal, "signal"), options?.key ?? newId()];
    await this.#http.call(this.#path(["signals", it.name], { key }), { body: packInput(it, payload) });
  }

  /**
   * Sends an update, and returns the workflow's answer, or rejects with its `Failure`. After the timeout the run still
   * gets the update.
   */
  update<U extends D.AnyUpdate>(
    update: U,
    ...rest: D.Arguments<D.InputOf<U>, { key?: string; timeout?: Duration }>
  ): Promise<D.OutputOf<U>>;
  update<U extends D.AnyUpdate>(
    name: U["name"],
    ...rest: D.Arguments<D.RawInputOf<U>, { key?: string; timeout?: Duration }>
  ): Promise<D.OutputOf<U>>;
  async update<U extends D.AnyUpdate>(
    update: D.Named<U>,
    ...[payload, options]: D.Arguments<D.InputOf<U>, { key?: string; timeout?: Duration }>
  ): Promise<D.OutputOf<U>> {
    const [it, { key = newId(), timeout = 30_000 } = {}] = [resolve(update, "update"), options];
    const body = packInput(it, payload);
    for (const wait of waits(timeout)) {
      const text = await this.#http.text(this.#path(["updates", it.name], { key, wait }), { body });
      const answer: Frame = parse(text);
      if (answer.answer !== undefined) return read(it, text, answer, "answer");
      await sleep(PAUSE);
    }
    throw new ApiError("timeout", `the update "${it.name}" with the key "${key}" was sent, and not answered in time`);
  }

  query<Q extends D.AnyQuery>(query: Q, ...rest: D.Arguments<D.InputOf<Q>>): Promise<D.OutputOf<Q>>;
  query<Q extends D.AnyQuery>(name: Q["name"], ...rest: D.Arguments<D.RawInputOf<Q>>): Promise<D.OutputOf<Q>>;
  async query<Q extends D.AnyQuery>(
    query: D.Named<Q>,
    ...[argument]: D.Arguments<D.InputOf<Q>>
  ): Promise<D.OutputOf<Q>> {
    const it = resolve(query, "query");
    const text = await this.#http.text(this.#path(["queries", it.name]), { body: packInput(it, argument), once: true });
    return read(it, text, parse(text), "answer");
  }

  /** Asks the run to stop and compensate. */
  cancel(): Promise<void> {
    return this.#act("cancel", {});
  }

  /** Stops the run now, running no code. */
  terminate(reason?: string): Promise<void> {
    return this.#act("terminate", { reason });
  }

  /** Goes back to a step, even of a run that has completed, and returns what is done again. */
  retry(how: Rewind): Promise<RetryPlan>;
  /** Resumes a failed or stalled run. With `acceptInputs`, its steps' inputs may differ from those in its journal. */
  retry(how?: { now?: boolean; fromStart?: boolean; acceptInputs?: boolean }): Promise<void>;
  async retry(how: object = {}): Promise<RetryPlan | void> {
    const unknown = Object.keys(how).find((name) => !RETRY_OPTIONS.includes(name));
    if (unknown) throw new TypeError(`retry has no option ${unknown}: use ${RETRY_OPTIONS.join(", ")}`);
    const { result, ...others } = how as Partial<Rewind>;
    if (others.fromStep === undefined && (result !== undefined || others.dryRun))
      throw new TypeError("result and dryRun are about one step: give fromStep too");
    const body = packJson({ ...snakeCase(others), result }, "result");
    const plan = await this.#http.call(this.#path(["retry"]), { body, once: true });
    if (others.fromStep !== undefined) return { fromStep: plan.from_step, steps: plan.steps, signals: plan.signals };
  }

  /** Deletes the run for good, with its children, the former runs of its id, and all that belongs to them. */
  async delete(options: DeleteOptions = {}): Promise<Deletion> {
    return sendDeletion(this.#http, this.#path([], queryOfRun(options)));
  }

  /** Returns what `durable show --json` prints, with the first page of its events, or the first `limit`. */
  describe({ limit }: { limit?: number } = {}): Promise<Record<string, unknown>> {
    return this.#http.call(this.#path([], { limit: limit?.toString() }));
  }

  /** Returns the path of a signed link, with which a browser can follow this run, or send it `signal`. */
  async link({ signal, validFor }: { signal?: D.Named<D.AnySignal>; validFor?: Duration } = {}): Promise<string> {
    const body = JSON.stringify({ signal: signal && resolve(signal, "signal").name, valid_for: span(validFor) });
    return (await this.#http.call(this.#path(["links"]), { body })).path;
  }

  /** Follows the run's progress and stream until it ends, reconnecting as needed. */
  async *stream({ after = 0, signal }: { after?: number; signal?: AbortSignal } = {}): AsyncGenerator<StreamEvent> {
    for (;;) {
      const response = await persistently(() =>
        this.#http.open(this.#path(["stream"], { after: String(after) }), { signal }),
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
    await this.#http.call(this.#path([action]), { body: JSON.stringify(body), once: true });
  }

  #path(rest: string[], query: Record<string, string | undefined> = {}): string {
    const given: typeof query = { run_key: this.#key, ...query };
    let search = "";
    for (const name in given) {
      if (given[name] !== undefined) search += `${search ? "&" : "?"}${name}=${encodeURIComponent(given[name])}`;
    }
    return path(this.id, ...rest) + search;
  }
}

/** Decodes a response's member. With a schema or hints it uses the raw text, since parsing rounds long decimals. */
function read<T extends D.AnyDefinition>(it: T, text: string, answer: Frame, member: string): D.OutputOf<T> {
  if (!it.options.output && !answer.hints) return answer[member] ?? null;
  const value = joined(memberOf(text, member) ?? "null", answer.hints ? JSON.stringify(answer.hints) : undefined);
  return readOutput(it, value, formatOf(answer));
}

/** Yields how long each request may wait, until the timeout has passed. */
function* waits(timeout: Duration): Generator<string | undefined> {
  for (const end = performance.now() + milliseconds(timeout); ;) {
    yield span(Math.max(0, Math.min(end - performance.now(), LONGEST_WAIT)));
    if (performance.now() >= end) return;
  }
}
