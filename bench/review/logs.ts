// Runs each real runner through `diff --run`, and gives its log to `context`, both at their default budgets.
import assert from "node:assert";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { openProject } from "../../dist/index.js";
import { npmPackages } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";
import { gitIn } from "./clones.ts";
import { SAMPLES } from "./runners.ts";

export async function measureLogs(chosen: readonly string[]): Promise<void> {
  const rows = [];
  for (const runner of chosen.length > 0 ? chosen : Object.keys(SAMPLES))
    for (const count of [1, 4, 50])
      rows.push({ runner, failures: count, ...(await tryRunner(runner, count)) });
  printTable(rows);
}

async function tryRunner(runner: string, count: number): Promise<Record<string, string | number>> {
  const { source, files, packages } = SAMPLES[runner] ?? assert.fail(`There is no sample for ${runner}.`);
  const names = Array.from({ length: count }, (_, index) => `rate_${index}_holds`);
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pleat-review-")));
  const texts: Record<string, string> = { ".gitignore": "node_modules\n", ...files(names) };
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  if (packages)
    symlinkSync(
      join(npmPackages(runner, [...packages]), "node_modules"),
      join(root, "node_modules"),
      "junction",
    );
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "sample"],
  ])
    gitIn(root)(...args);
  writeFileSync(join(root, source), texts[source]?.replace("1", "2") ?? "");
  const pleat = openProject({ root });
  try {
    const reply = await pleat.text.diff({ run: true });
    if (process.env.PLEAT_DEBUG && count === 4) console.error(reply);
    const log = /artifact get (\w+)/.exec(reply)?.[1];
    const packet = log ? await pleat.text.context({ task: "Fix the tests", evidence: [log] }) : "";
    const namedIn = (text: string): number =>
      names.filter((name) => new RegExp(`^\\W*FAIL.*${name}|${name}.* FAILED`, "m").test(text)).length;
    return {
      "counted by diff": /Tests FAIL \((\d+) failed/.exec(reply)?.[1] ?? reply.split("\n")[1] ?? "",
      "named by diff": namedIn(reply),
      "named by context": names.filter((name) => packet.split("\nEvidence (")[1]?.includes(name)).length,
    };
  } finally {
    await pleat.close();
    rmSync(root, { recursive: true, force: true });
  }
}
