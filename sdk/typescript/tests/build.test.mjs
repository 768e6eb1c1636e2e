import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { fleetOf, interpreterOf } from "./fleet.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const shop = (naming) => `
  import { activity, App, Failure, registerClass, workflow } from "durable-worker";
  class Declined extends Failure {}
  ${naming}
  const charge = activity("charge", () => Promise.reject(new Declined("no")));
  const pay = workflow("pay", (cx) => cx.call(charge).catch((error) => [error.kind, error instanceof Declined]));
  new App([pay, charge]).main();`;

function lend(folder) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(here(".."), join(folder, "node_modules/durable-worker"));
}

test("a failure's kind does not depend on a minifier, or the app refuses to start", async (t) => {
  const fleet = await fleetOf(t);
  lend(fleet.folder);
  const minified = (contents, options) => {
    const [stdin, outfile] = [{ contents, resolveDir: fleet.folder }, join(fleet.folder, "app.mjs")];
    buildSync({ stdin, outfile, bundle: true, minify: true, platform: "node", format: "esm", ...options });
    return outfile;
  };
  for (const packages of ["bundle", "external"]) {
    await assert.rejects(
      interpreterOf(t, minified(shop(""), { packages })).next(),
      /renamed by a bundler.*registerClass/,
    );
  }
  await interpreterOf(t, minified(shop(""), { keepNames: true })).next();
  await interpreterOf(t, minified(shop("").replaceAll("Declined", "No"), { minify: false })).next();
  const client = await fleet.serve(`node ${minified(shop('registerClass("Declined", Declined);'))}`);
  assert.deepEqual(await (await client.start("pay")).result({ timeout: 90_000 }), ["Declined", true]);
});

test("a build changes with the version of a package", async (t) => {
  const { folder } = await fleetOf(t);
  const [app, library] = [join(folder, "app.mjs"), join(folder, "node_modules/library")];
  lend(folder);
  mkdirSync(library);
  writeFileSync(join(library, "index.js"), "");
  writeFileSync(app, `import "library"; ${shop("")}`);
  const digests = [];
  for (const [version, role] of [
    ["1.0.0", "workflows"],
    ["1.0.0", "activities"],
    ["1.0.1", "workflows"],
  ]) {
    writeFileSync(join(library, "package.json"), JSON.stringify({ version }));
    digests.push((await interpreterOf(t, app, role).next()).packages);
  }
  assert.equal(digests[0], digests[1]);
  assert.notEqual(digests[0], digests[2]);
});
