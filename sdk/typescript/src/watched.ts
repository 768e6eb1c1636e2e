/** A promise that knows whether anything has waited for it. */
export class Watched<T> extends Promise<T> {
  static override readonly [Symbol.species] = Promise;
  wasAwaited = false;
  #awaited?: () => void;

  static of<T>(work: Promise<T>, awaited: () => void): Watched<T> {
    const watched = new Watched<T>((resolve, reject) => work.then(resolve, reject));
    watched.#awaited = awaited;
    return watched;
  }

  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.wasAwaited = true;
    this.#awaited?.();
    return super.then(fulfilled, rejected);
  }
}
