/** The names under which errors' classes are stored. A journal outlives a build, so no bundler may choose one. */

import { type Class, classWith } from "./values/classes.js";

/** What minifiers make of a name, and what Rollup does to one of two that collide. */
const MANGLED = /^(?:.{0,2}|(?![A-Z][a-z]{2}|[A-Z]{3}).{3}|.*\$\d+)$/;

const fixed = new WeakMap<object, string>();

/** For this package's own classes. */
export function nameKind(type: Class<object>, name: string): void {
  fixed.set(type.prototype, name);
}

export function kindOf(prototype: object): string {
  return givenName(prototype) ?? prototype.constructor.name;
}

function givenName(prototype: object): string | undefined {
  return fixed.get(prototype) ?? classWith(prototype)?.name;
}

/** Throws a TypeError if one of these classes has a name that a bundler seems to have made. */
export function checkKinds(types: readonly Class<object>[]): void {
  const names = new Set(types.map((type) => type.name));
  for (const { name, prototype } of types) {
    // esbuild numbers the second of two classes, and puts an underscore before one that refers to itself.
    const isRenamed = (/\D\d$/.test(name) && names.has(name.slice(0, -1))) || name.startsWith("_");
    if (givenName(prototype) !== undefined || name === "" || !(isRenamed || MANGLED.test(name))) continue;
    throw new TypeError(
      `the error class "${name}" seems to have been renamed by a bundler, and the next build may rename it again: ` +
        `name it with registerClass("Declined", Declined), or keep the names of classes, as esbuild's --keep-names does`,
    );
  }
}
