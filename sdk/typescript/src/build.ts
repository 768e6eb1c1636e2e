/** Finds what this process has loaded. Only the inspector can list its modules, and the subclasses of a class. */

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The files in which npm, pnpm and Yarn list all that they have installed. */
const INVENTORIES = [".package-lock.json", ".pnpm/lock.yaml", ".yarn-integrity", ".yarn-state.yml"];
const PACKAGE = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** The app's own files, and a digest that changes with the version of Node or of any package. */
export function build(): { sources: string[]; packages: string } {
  const urls: string[] = [];
  inspecting((session) => {
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
    session.post("Debugger.enable");
  });
  const scripts = urls.filter((url) => url.startsWith("file:")).map((url) => fileURLToPath(url));
  // The inspector forgets a CommonJS module once its code has been collected as garbage.
  const files = [...new Set([...scripts, ...Object.keys(createRequire(process.execPath).cache)])];
  return { sources: files.filter((file) => !PACKAGE.test(file)), packages: packages(files) };
}

/**
 * Hashes the installed packages. The inventories cover what is imported later, and the manifests cover an install that
 * has left no inventory.
 */
function packages(files: string[]): string {
  const manifests = new Set(files.flatMap((file) => file.match(PACKAGE)?.[0].concat("/package.json") ?? []));
  const inventories = [...ancestors(process.argv[1] ?? process.cwd())].flatMap((folder) =>
    INVENTORIES.map((name) => join(folder, "node_modules", name)),
  );
  const digest = createHash("sha256").update(process.version);
  for (const file of [...inventories, ...[...manifests].sort()].filter(existsSync)) digest.update(readFileSync(file));
  return digest.digest("hex");
}

function* ancestors(path: string): Generator<string> {
  for (let folder = path; folder !== dirname(folder);) yield (folder = dirname(folder));
}

/** Returns every class defined so far that extends `parent`. */
export function subclassesOf<C extends object>(parent: C): C[] {
  const [key, exchange] = ["durable-worker", { parent, found: [] as C[] }];
  // The inspector can reach a value only from the global object.
  Reflect.set(globalThis, Symbol.for(key), exchange);
  const shared = `globalThis[Symbol.for("${key}")]`;
  inspecting((session) =>
    session.post("Runtime.evaluate", { expression: `${shared}.parent` }, (_, { result }) =>
      session.post("Runtime.queryObjects", { prototypeObjectId: result.objectId! }, (_, { objects }) =>
        session.post("Runtime.callFunctionOn", {
          objectId: objects.objectId,
          functionDeclaration: `function () { ${shared}.found = this; }`,
        }),
      ),
    ),
  );
  Reflect.deleteProperty(globalThis, Symbol.for(key));
  return exchange.found.filter((it) => typeof it === "function");
}

/** Calls `use` with an inspector session on this thread, which answers each request before `post` returns. */
function inspecting(use: (session: Session) => void): void {
  const session = new Session();
  session.connect();
  use(session);
  session.disconnect();
}
