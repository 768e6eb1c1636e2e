import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the type checker takes the right calls, and refuses the wrong ones", () => {
  const options =
    "--ignoreConfig --noEmit --strict --skipLibCheck --jsx react-jsx --module nodenext --types node".split(" ");
  const command = [
    here("../node_modules/typescript/bin/tsc"),
    ...options,
    here("types.mts"),
    here("../examples/chat/page.tsx"),
  ];
  const { stdout, status } = spawnSync(process.execPath, command, { cwd: here(".."), encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});
