import { execFile } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type CorpusName, copyOfCorpus, corpus, run } from "../support/corpora.ts";
import { chosenCorpora, percent, printTable } from "../support/report.ts";
import {
  PLEAT,
  type Tool,
  folderMegabytes,
  median,
  peer,
  release,
  resources,
  times,
  underGit,
} from "./timing.ts";

const ROUNDS = Number(process.env.PLEAT_BENCH_ROUNDS ?? 3);

type Field = keyof ReturnType<typeof build>;
type Row = Record<string, string>;

export function build(tool: Tool, root: string, verb = "index", state = ".pleat") {
  rmSync(join(root, state), { recursive: true, force: true });
  return { ...resources(tool, [verb], root), disk: folderMegabytes(join(root, state)) };
}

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

function repositoryOf(name: CorpusName): string {
  const root = underGit(copyOfCorpus(name));
  // No tool is to read another's state as source.
  appendFileSync(join(root, ".git/info/exclude"), ".pleat\n.codegraph\n");
  return root;
}

const geometricMean = (ratios: number[]): string =>
  times(ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length));

/** A first index of each corpus. The tools take turns, so that all meet the same load. */
export async function measureColdIndex(): Promise<void> {
  const earlier = release();
  const [rows, releaseRows, ratios, releaseRatios] = [[], [], [], []] as [Row[], Row[], number[], number[]];
  for (const name of chosenCorpora()) {
    const root = repositoryOf(name);
    const rounds = Array.from({ length: ROUNDS }, () => [
      build(PLEAT, root),
      build(peer(), root, "init", ".codegraph"),
      ...(earlier ? [build(earlier, root)] : []),
    ]);
    const of = (tool: number, field: Field): number => median(rounds.map((round) => round[tool][field]));
    const beside = (tool: number, field: Field, digits: number): string =>
      `${of(0, field).toFixed(digits)} / ${of(tool, field).toFixed(digits)}`;
    const speedUp = (tool: number): number => of(tool, "seconds") / of(0, "seconds");
    ratios.push(speedUp(1));
    rows.push({
      Corpus: name,
      "Seconds (Pleat / codegraph)": beside(1, "seconds", 1),
      "As fast": times(speedUp(1)),
      "Parsing alone, s": (await parsingSeconds(corpus(name))).toFixed(1),
      "Peak MB": beside(1, "megabytes", 0),
      "Disk MB": beside(1, "disk", 1),
    });
    if (!earlier) continue;
    releaseRatios.push(speedUp(2));
    releaseRows.push({
      Corpus: name,
      "Seconds (now / release)": beside(2, "seconds", 1),
      "As fast": times(speedUp(2)),
      "CPU seconds": beside(2, "cpu", 1),
      "Peak MB": beside(2, "megabytes", 0),
    });
  }
  printTable(rows);
  console.log(`Geometric mean: ${geometricMean(ratios)}\n`);
  if (!earlier) return;
  printTable(releaseRows);
  console.log(`Geometric mean: ${geometricMean(releaseRatios)}`);
}

/** The first index of a new worktree, beside that of the repository which it is added to. */
export function measureWorktree(): void {
  printTable(
    chosenCorpora().map((name) => {
      const root = repositoryOf(name);
      const rounds = Array.from({ length: ROUNDS }, () => [
        build(PLEAT, root).seconds,
        worktreeSeconds(root),
      ]);
      const [cold, worktree] = [0, 1].map((at) => median(rounds.map((round) => round[at])));
      return {
        Corpus: name,
        "Cold index, s": cold.toFixed(1),
        "New worktree, s": worktree.toFixed(2),
        Share: percent(worktree, cold, 0),
      };
    }),
  );
}
