/** Observes method calls, for events that Node reports in no other way. */

/** Patches a method, so that `spy` sees each call before the original runs. */
export function before<T extends object>(owner: T, name: keyof T, spy: (this: T, ...rest: unknown[]) => unknown): void {
  const original = owner[name] as (...rest: unknown[]) => unknown;
  function method(this: T, ...rest: unknown[]) {
    spy.apply(this, rest);
    return original.apply(this, rest);
  }
  Reflect.set(owner, name, method);
}
