import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withView } from "../../bench/support/view.ts";
import { contentsOf } from "../support/incremental.ts";
import { createProject } from "../support/project.ts";

test("an index that threads share equals one that is made in small parts", async () => {
  const modules = Array.from({ length: 70 }, (_, n): [string, string] => [
    `m${n}.ts`,
    `import { f${(n + 1) % 70} as next } from "./m${(n + 1) % 70}";\nexport function f${n}() { next(); }\n` +
      Array.from(
        { length: 220 },
        (_, each) => `export const constantNumber${each} = ${each % 20 ? each : "next()"};\n`,
      ).join(""),
  ]);
  const whole = createProject(Object.fromEntries(modules));
  expect(whole.cli("index")).toMatchObject({ status: 0, stderr: "" });
  // A worker that left its connection open would leave the log too.
  expect(readdirSync(join(whole.root, ".pleat"))).not.toContain("index.db-wal");

  const piecemeal = createProject({});
  for (let at = 0; at < modules.length; at += 18) {
    piecemeal.write(Object.fromEntries(modules.slice(at, at + 18)));
    await piecemeal.pleat.index();
  }
  const shared = await withView(whole.root, contentsOf);
  expect(shared.flatMap(({ imports }) => imports)).toHaveLength(70);
  expect(shared).toEqual(await withView(piecemeal.root, contentsOf));
});

test("a file that is too deep for the main thread's stack goes to a worker", () => {
  const { cli } = createProject({ "sum.js": `export const sum = 1${" + a".repeat(4000)};\n` });
  expect(JSON.parse(cli("index", "--json").stdout)).toMatchObject({ symbols: 1, skipped: [] });
});
