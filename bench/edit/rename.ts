import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PleatError } from "../../src/base/errors.ts";
import type { Patch } from "../../src/edit/patch.ts";
import { planPatches } from "../../src/edit/plan.ts";
import { addressOf } from "../../src/index/outline.ts";
import { goRoot, run } from "../support/corpora.ts";
import { withView } from "../support/view.ts";
import { picker } from "./picker.ts";

const PACKAGES = fileURLToPath(new URL("../../node_modules", import.meta.url));
const SAMPLED = 50;

function copyOf(source: string, manifest: string, content: string): string {
  const root = mkdtempSync(join(tmpdir(), "pleat-rename-"));
  process.on("exit", () => rmSync(root, { recursive: true, force: true }));
  cpSync(source, root, { recursive: true, filter: (path) => !/[\\/](?:tests|benchmarks)$/.test(path) });
  run("chmod", ["-R", "u+w", root]);
  writeFileSync(join(root, manifest), content);
  return root;
}

const compilerOptions = { noEmit: true, strict: true, module: "preserve", target: "es2022", types: [] };

const PROJECTS = {
  zod: {
    command: [process.execPath, join(PACKAGES, "typescript/bin/tsc"), "--pretty", "false"],
    copy: () => copyOf(join(PACKAGES, "zod/src/v3"), "tsconfig.json", JSON.stringify({ compilerOptions })),
  },
  mod: {
    command: ["go", "vet", "./..."],
    copy: () =>
      copyOf(
        join(goRoot(), "src/cmd/vendor/golang.org/x/mod"),
        "go.mod",
        "module golang.org/x/mod\n\ngo 1.25\n",
      ),
  },
};

export const RENAME_PROJECTS = Object.keys(PROJECTS) as (keyof typeof PROJECTS)[];

/** Every rename that leaves no code behind is written, and the compiler judges their sum. */
export async function sampleRenames(project: keyof typeof PROJECTS) {
  const {
    command: [program = "", ...args],
  } = PROJECTS[project];
  const root = PROJECTS[project].copy();
  const errors = () => {
    const { stdout, stderr, error } = spawnSync(program, args, {
      cwd: root,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    if (error) throw error;
    const lines = (stdout + stderr).split("\n").filter((line) => /^\S.*\.\w+[(:]\d/.test(line));
    return lines.map((line) => line.replace(/\(\d+,\d+\)|:\d+:\d+/, "").replace(/Zq\d+/g, ""));
  };
  const before = new Set(errors());
  const pick = picker(2);
  const counts = { renames: 0, refused: 0, "with leftovers": 0, clean: 0, "files changed": 0 };
  await withView(root, async (view) => {
    const symbols = [...view.outlines()]
      .flatMap((outline) => outline.symbols)
      .filter(({ name, kind }) => /^(?!constructor$|default$)\w+$/.test(name) && kind !== "test");
    const names = new Set<string>();
    const clean: Patch[] = [];
    while (counts.renames < SAMPLED) {
      const symbol = pick(symbols);
      // Two symbols of one name may be one family.
      if (names.size === names.add(symbol.name).size) continue;
      const patch: Patch = {
        target_node: addressOf(symbol),
        action: "RENAME",
        value: `${symbol.name}Zq${counts.renames++}`,
      };
      try {
        const { leftovers } = await planPatches(view, [patch]);
        if (leftovers.some(({ kind }) => kind !== "prose")) counts["with leftovers"]++;
        else counts.clean = clean.push(patch);
      } catch (error) {
        if (!(error instanceof PleatError)) throw error;
        counts.refused++;
        console.error(`refused: ${patch.target_node}: ${error.message}`);
      }
    }
    const { changes } = await planPatches(view, clean);
    for (const { path, after } of changes) writeFileSync(join(root, path), after ?? "");
    counts["files changed"] = changes.length;
  });
  const fresh = errors().filter((line) => !before.has(line));
  for (const line of fresh) console.error(`new error: ${line}`);
  return { project, ...counts, "errors before": before.size, "new errors": fresh.length };
}
