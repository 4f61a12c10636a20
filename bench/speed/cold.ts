import { execFile } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { copyOfCorpus, corpus, run } from "../support/corpora.ts";
import { chosenCorpora, printTable } from "../support/report.ts";
import { PLEAT, type Tool, folderMegabytes, median, peer, resources, times, underGit } from "./timing.ts";

const ROUNDS = Number(process.env.PLEAT_BENCH_ROUNDS ?? 3);

function build(tool: Tool, verb: string, root: string, state: string) {
  rmSync(join(root, state), { recursive: true, force: true });
  return { ...resources(tool, [verb], root), disk: folderMegabytes(join(root, state)) };
}

/** The first index of a new worktree of an indexed repository. */
function worktreeSeconds(root: string): number {
  const tree = `${root}-worktree`;
  run("git", ["worktree", "add", "--quiet", "--detach", tree], root);
  try {
    return resources(PLEAT, ["index"], tree).seconds;
  } finally {
    run("git", ["worktree", "remove", "--force", tree], root);
  }
}

async function parsingSeconds(root: string): Promise<number> {
  const script = fileURLToPath(new URL("parse-only.ts", import.meta.url));
  const cores = availableParallelism();
  const shares = Array.from({ length: cores }, (_, share) =>
    promisify(execFile)(process.execPath, [...process.execArgv, script, root, `${share}`, `${cores}`]),
  );
  return Math.max(...(await Promise.all(shares)).map(({ stdout }) => Number(stdout))) / 1000;
}

/** A first index of each corpus. The tools take turns, so that both meet the same load. */
export async function measureColdIndex(): Promise<void> {
  const rows = [];
  const ratios = [];
  for (const name of chosenCorpora()) {
    const root = underGit(copyOfCorpus(name));
    // Neither tool is to read the other's state as source.
    appendFileSync(join(root, ".git/info/exclude"), ".pleat\n.codegraph\n");
    const rounds = Array.from({ length: ROUNDS }, () => [
      build(PLEAT, "index", root, ".pleat"),
      build(peer(), "init", root, ".codegraph"),
    ]);
    const both = (field: "seconds" | "megabytes" | "disk") =>
      [0, 1].map((tool) => median(rounds.map((round) => round[tool][field])));
    const show = (values: number[], digits: number) =>
      values.map((value) => value.toFixed(digits)).join(" / ");
    const [ours, theirs] = both("seconds");
    ratios.push(theirs / ours);
    const worktree = median(Array.from({ length: ROUNDS }, () => worktreeSeconds(root)));
    rows.push({
      Corpus: name,
      "Seconds (Pleat / codegraph)": show([ours, theirs], 1),
      "As fast": times(theirs / ours),
      "Parsing alone, s": (await parsingSeconds(corpus(name))).toFixed(1),
      "New worktree, s": `${worktree.toFixed(2)} (${Math.round((100 * worktree) / ours)}%)`,
      "Peak MB": show(both("megabytes"), 0),
      "Disk MB": show(both("disk"), 1),
    });
  }
  printTable(rows);
  console.log(
    `Geometric mean: ${times(ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length))}`,
  );
}
