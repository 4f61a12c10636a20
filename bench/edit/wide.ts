// The CPU and tokens of the rename that comes nearest to 200 uses in 80 files. The reply gives its real size.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../../src/base/collections.ts";
import { countTokens } from "../../src/base/token-counter.ts";
import { addressOf } from "../../src/model/outline.ts";
import { PLEAT, median, underGit } from "../speed/timing.ts";
import { withView } from "../support/view.ts";
import { scratchCopyOf } from "./judges.ts";

const [USES, FILES, RUNS] = [200, 80, 3];

/** Counts the process's threads, and not its children: those are language servers. */
const REPORT_CPU = `if (require("node:worker_threads").isMainThread) process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  require("node:fs").writeSync(2, "cpu " + (user + system) / 1e6);
});`;

export async function timeWideRename(folder: string) {
  const { scratch, root } = scratchCopyOf(folder);
  const [node, launcher] = PLEAT.argv;
  const preload = join(scratch, "cpu.cjs");
  writeFileSync(preload, REPORT_CPU);
  const pleat = (args: string[], input = "") => {
    const options = { cwd: root, env: PLEAT.env, input, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(node, ["-r", preload, launcher, ...args], options);
    if (status !== 0) throw new Error(stdout + stderr);
    return { reply: stdout, seconds: Number(/cpu ([\d.]+)$/.exec(stderr)?.[1]) };
  };
  underGit(root);
  pleat(["graph", "--overview"]);
  const [nearest] = await withView(root, (view) => {
    const outlines = [...view.outlines()];
    const imported = groupBy(
      outlines.flatMap(({ imports }) => imports),
      ({ name }) => name,
    );
    return outlines
      .flatMap(({ symbols }) => symbols)
      .filter(({ kind, name }) => kind === "function" && (imported.get(name)?.length ?? 0) >= FILES / 2)
      .map((symbol) => {
        const paths = view.linksTo(symbol).flatMap(({ path, isCertain }) => (isCertain ? path : []));
        const files = Math.min(new Set(paths).size, FILES);
        return { target: addressOf(symbol), name: symbol.name, uses: paths.length, files };
      })
      .filter(({ uses }) => uses >= USES)
      .sort((a, b) => b.files - a.files || a.uses - b.uses);
  });
  if (!nearest) throw new Error(`${folder} has no widely imported function with ${USES} uses`);
  const patch = { action: "RENAME", target_node: nearest.target, value: `${nearest.name}Zq` };
  const runs = Array.from({ length: RUNS }, () => {
    const run = pleat(["patch", "-"], JSON.stringify(patch));
    pleat(["undo"]);
    return run;
  });
  const [{ reply }] = runs;
  console.log(reply);
  return {
    project: basename(folder),
    renamed: nearest.target,
    "CPU seconds, median": median(runs.map(({ seconds }) => seconds)).toFixed(2),
    "each run": runs.map(({ seconds }) => seconds.toFixed(2)).join(", "),
    tokens: countTokens(reply),
  };
}
