/** A program's workflows and activities. */

import { relative } from "node:path";
import { Activities } from "./activities.js";
import { build, subclassesOf } from "./build.js";
import { Channel, type Frame, hello } from "./channel.js";
import { optionsOf, packInput, snakeCase, tagsOf } from "./contracts.js";
import { Debugging, detachDebugger } from "./debugging.js";
import type * as D from "./definitions.js";
import { makeDeterministic, makeSeedable } from "./determinism.js";
import { milliseconds } from "./duration.js";
import { type ErrorClass, Failure, register } from "./failure.js";
import { checkKinds } from "./kinds.js";
import { trackLeftovers } from "./leftovers/index.js";
import type { Around } from "./perform.js";
import { type Scheduled, scheduleOf } from "./schedule.js";
import { rowSized } from "./values/codec.js";
import { Workflows } from "./workflows.js";

// This cannot wait for `main`, since the modules that an app imports next may keep references to what it replaces.
if (process.env.DURABLE_INTERPRETER === "workflows") makeDeterministic();
else if (process.env.DURABLE_INTERPRETER) {
  makeSeedable();
  trackLeftovers();
}

export type Member = D.AnyWorkflow | D.AnyActivity | ErrorClass;

/** Holds workflows and activities. Call `main` from the program that `--app` runs. */
export class App {
  /** @internal */
  readonly workflows = new Map<string, D.AnyWorkflow>();
  readonly #activities = new Map<string, D.AnyActivity>();
  readonly #errors: ErrorClass[] = [];
  readonly #schedules: Frame[] = [];
  readonly #hooks = { start: [] as (() => unknown)[], stop: [] as (() => unknown)[], around: [] as Around[] };

  /**
   * Pass your error classes too, so that a workflow can catch them with `instanceof`. Subclasses of `Failure` are found
   * automatically.
   */
  constructor(members: readonly Member[]) {
    for (const member of members) {
      if (typeof member === "function") {
        this.#errors.push(member);
        continue;
      }
      if (typeof member?.run !== "function") {
        throw new TypeError(
          `an app takes workflows and activities that have functions, and "${member?.name}" has none`,
        );
      }
      const known: Map<string, Member> = member.kind === "workflow" ? this.workflows : this.#activities;
      if ((known.get(member.name) ?? member) !== member)
        throw new Error(`"${member.name}" is defined twice: rename one`);
      known.set(member.name, member);
      if (member.kind === "activity") this.#errors.push(...(member.options.fatal ?? []));
    }
    this.#errors.forEach(register);
  }

  /** Starts a workflow or a job at each tick. */
  schedule<W extends D.Startable>(name: string, target: W, ...rest: Scheduled<D.ArgumentsOf<W>>): this;
  schedule<W extends D.Startable>(name: string, target: W["name"], ...rest: Scheduled<[D.RawInputOf<W>]>): this;
  schedule(name: string, target: D.Named<D.Startable>, ...rest: unknown[]): this {
    const { it, input, every, fields } = scheduleOf(name, target, rest);
    const own = { every_ms: every === undefined ? undefined : milliseconds(every), is_job: it.kind === "activity" };
    const text = rowSized(packInput(it, input), `input of the schedule "${name}"`);
    this.#schedules.push({ name, workflow: it.name, input: text, ...own, ...fields });
    return this;
  }

  /** Registers a hook that runs as each interpreter of activities starts. */
  onStart(hook: () => unknown): this {
    this.#hooks.start.push(hook);
    return this;
  }

  /** Registers a hook that runs as each interpreter of activities stops, unless it is killed. */
  onStop(hook: () => unknown): this {
    this.#hooks.stop.push(hook);
    return this;
  }

  /** Registers a hook that wraps each attempt. The hook runs the attempt with `await next()`. */
  aroundAttempt(hook: Around): this {
    this.#hooks.around.push(hook);
    return this;
  }

  /** Serves the worker that started this process, and exits once the worker closes the connection. */
  main(): void {
    const { DURABLE_INTERPRETER: role, DURABLE_SOCKET: address } = process.env;
    delete process.env.DURABLE_SOCKET;
    delete process.env.DURABLE_INTERPRETER;
    if (!role) {
      const command = ["node", ...process.execArgv, relative(".", process.argv[1] ?? "")].join(" ");
      console.error(`A worker runs this program. Try: durable dev --app '${command}'`);
      process.exit(2);
    }
    // A service manager may signal every process, but only the worker decides when attempts stop.
    process.on("SIGTERM", () => {});
    this.#serve(role, address)
      .finally(detachDebugger)
      .then(
        () => process.exit(),
        (error) => {
          console.error(error);
          process.exit(1);
        },
      );
  }

  async #serve(role: string, address: string | undefined): Promise<void> {
    if (!address) throw new Error("the worker is older than this SDK: upgrade durable");
    // The rest of the program runs first, since serving may block the event loop.
    await new Promise(setImmediate);
    checkKinds([...this.#errors, ...subclassesOf<ErrorClass>(Failure)]);
    const activities = [...this.#activities.values()].map((it) => ({
      name: it.name,
      options: optionsOf(it),
      requires: tagsOf(it),
      limit: it.options.limit && snakeCase(it.options.limit),
      keyed: it.options.limitKey !== undefined,
    }));
    const greeting = hello({
      workflows: [...this.workflows.keys()],
      activities,
      schedules: this.#schedules,
      ...build(),
    });
    if (role === "workflows") {
      const channel = await Channel.connect(address);
      channel.put(greeting);
      const debugging = new Debugging(channel, channel.receive() ?? {});
      // The inspector gets no turn during a blocking read, so a debugger could not attach or set a breakpoint.
      if (!debugging.isPending) channel.blocking();
      return new Workflows(channel, this.workflows, this.#activities).serve(debugging);
    }
    for (const hook of this.#hooks.start) await hook();
    await new Activities(await Channel.connect(address), this.#activities, this.#hooks.around).serve(greeting);
    for (const hook of this.#hooks.stop) await hook();
  }
}
