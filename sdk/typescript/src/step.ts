/**
 * The steps that a workflow awaits. A step is cancelled only by a call of `cancel`, by its branch losing, or by the
 * run's end. Being unused never cancels it.
 */

import { AsyncLocalStorage } from "node:async_hooks";
import type { Copy } from "./copy.js";
import { Cancelled } from "./failure.js";

/** A part of a workflow that is cancelled as one: the whole, or a function that was given to `race` or the like. */
export class Scope {
  static readonly current = new AsyncLocalStorage<Scope>();
  /** The steps that have not ended, in this scope and in the scopes within it. */
  readonly open = new Set<Step<unknown>>();
  /** This scope, and the scopes around it. */
  readonly lineage: readonly Scope[];

  constructor(
    readonly copy: Copy,
    outer?: Scope,
  ) {
    this.lineage = outer ? [this, ...outer.lineage] : [this];
  }

  static within(copy: Copy): Scope {
    const scope = Scope.current.getStore();
    return scope?.copy === copy ? scope : copy.scope;
  }
}

/** A promise of a step's result, or of a signal. A step begins when it is made, whether or not it is awaited yet. */
export class Step<T> implements Promise<T> {
  readonly [Symbol.toStringTag] = "Step";
  /** @internal The engine's number for this step's wait. */
  wait?: number;
  /** @internal */
  isDone = false;
  /** @internal How many callers are waiting for this step. */
  watchers = 0;
  /** @internal Whether anything has ever waited for this step. */
  wasAwaited = false;
  /** @internal Called when `watchers` changes, and when the step ends. */
  changed?: () => void;

  readonly #scope: Scope;
  readonly #promise: Promise<T>;
  #settle!: { resolve(value: T): void; reject(error: unknown): void };

  /** @internal */
  constructor(scope: Scope) {
    this.#scope = scope;
    this.#promise = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    for (const it of scope.lineage) it.open.add(this as Step<unknown>);
  }

  then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.watch(1);
    return this.#promise.then(fulfilled, rejected);
  }

  catch<B = never>(rejected?: ((error: unknown) => B | PromiseLike<B>) | null): Promise<T | B> {
    return this.then(undefined, rejected);
  }

  finally(ended?: (() => void) | null): Promise<T> {
    return this.then().finally(ended);
  }

  /**
   * Cancels the step. The returned step ends once this one can have no more effect, and a child has finished undoing.
   */
  cancel(): Step<void> {
    this.fail(new Cancelled());
    return this.#scope.copy.step({ type: "settled", undone: this.wait });
  }

  /** @internal */
  watch(more: number): void {
    this.watchers += more;
    this.wasAwaited = true;
    this.changed?.();
    if (this.isDone) this.#scope.copy.unawaited.forget(this);
  }

  /** @internal */
  end(outcome: () => T): void {
    if (this.isDone) return;
    this.isDone = true;
    for (const it of this.#scope.lineage) it.open.delete(this as Step<unknown>);
    this.changed?.();
    if (this.wasAwaited) this.#scope.copy.unawaited.forget(this);
    try {
      this.#settle.resolve(outcome());
    } catch (error) {
      // The step may fail long before the workflow comes to await it.
      this.#promise.catch(() => {});
      this.#settle.reject(error);
    }
  }

  /** @internal */
  fail(error: unknown): void {
    if (error instanceof Cancelled) this.#scope.copy.unawaited.forget(this);
    this.end(() => {
      throw error;
    });
  }
}
