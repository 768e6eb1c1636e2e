/** The names under which errors' classes are stored. A journal outlives a build, so no bundler may choose one. */

import { type Class, classWith } from "./values/classes.js";

/** Matches the names that minifiers make: up to three characters that do not look like a word. */
const SHORT = /^(?![A-Z][a-z]{2}$|[A-Z]{3}$).{1,3}$/;

const fixed = new WeakMap<object, string>();

/** Fixes the stored name of one of this package's own classes. */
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
  for (const type of types) {
    if (givenName(type.prototype) !== undefined || !(isMinified(type) || isDisambiguated(type.name, names))) continue;
    throw new TypeError(
      `the error class "${type.name}" seems to have been renamed by a bundler, and the next build may rename it again: ` +
        `name it with registerClass("Declined", Declined), or keep the names of classes, as esbuild's --keep-names does`,
    );
  }
}

/**
 * Whether a class's name looks minified. A short name is the author's own if the class names its parent in full, since
 * a minifier would shorten both.
 */
function isMinified(type: Class<object>): boolean {
  if (!SHORT.test(type.name)) return false;
  const parent = /extends\s+([\w$]{4,})\s*\{/.exec(Function.prototype.toString.call(type))?.[1];
  return parent === undefined || parent in globalThis;
}

/**
 * Whether a bundler seems to have made this name unique. Bundlers number the second of two classes, and esbuild puts an
 * underscore before one that refers to itself.
 */
function isDisambiguated(name: string, others: ReadonlySet<string>): boolean {
  return /^_...|.\$\d+$/.test(name) || (/\D\d$/.test(name) && others.has(name.slice(0, -1)));
}
