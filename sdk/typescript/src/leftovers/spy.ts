/** For what Node reports in no other way. */

/** Has `spy` see each call of a method, before that runs as it always does. */
export function before<T extends object>(owner: T, name: keyof T, spy: (this: T, ...rest: unknown[]) => unknown): void {
  const original = owner[name] as (...rest: unknown[]) => unknown;
  function method(this: T, ...rest: unknown[]) {
    spy.apply(this, rest);
    return original.apply(this, rest);
  }
  Reflect.set(owner, name, method);
}
