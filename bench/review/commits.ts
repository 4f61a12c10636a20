// Each fix is replayed on its parent without its changes to tests. Tests that it added whole cannot be selected.
import { basename } from "node:path";
import { percent, printTable } from "../support/report.ts";
import { TEST_CASES, isSource, withClone } from "./clones.ts";

export async function measureCommits(origins: readonly string[], count: number): Promise<void> {
  const rows = [];
  for (const origin of origins) {
    rows.push(
      await withClone(origin, async (pleat, git) => {
        const log = git("log", "-1500", "--no-merges", "--no-renames", "--name-status", "--format=%x01%H %s");
        const fixes = log.split("\x01").flatMap((entry) => {
          const [title = "", ...lines] = entry.trim().split("\n");
          const modified = lines.flatMap((line) => (line.startsWith("M\t") ? line.slice(2) : []));
          const sources = lines
            .flatMap((line) => (/^[AM]\t/.test(line) ? line.slice(2) : []))
            .filter(isSource);
          const tests = modified.filter((path) => TEST_CASES.test(path));
          const isFix = /\bfix(?!ture)/i.test(title) && !/typo|lint|doc|spell|style|warning/i.test(title);
          return isFix && sources.length > 0 && sources.length <= 5 && tests.length > 0
            ? { title, sources, tests }
            : [];
        });
        const shares: number[] = [];
        let held = 0;
        for (const { title, sources, tests } of fixes.slice(0, count)) {
          const commit = title.slice(0, 40);
          git("checkout", "--quiet", "--force", `${commit}~`);
          git("checkout", "--quiet", commit, "--", ...sources);
          const { tests: selected, test_files, widened } = await pleat.diff();
          if (process.env.PLEAT_DEBUG) console.error(title.slice(0, 100), test_files, widened.slice(0, 3));
          const missed = tests.filter((path) => !selected.some((test) => test.path === path));
          if (missed.length === 0) held++;
          else console.error(`missed ${missed.join(" ")}: ${title.slice(0, 110)}`);
          shares.push(test_files.selected / test_files.total);
        }
        return {
          project: basename(origin),
          commits: shares.length,
          "all changed tests selected": held,
          "suite selected, mean": percent(
            shares.reduce((sum, share) => sum + share, 0),
            shares.length,
            0,
          ),
          median: percent(shares.toSorted((a, b) => a - b)[shares.length >> 1] ?? 0, 1, 0),
        };
      }),
    );
  }
  printTable(rows);
}
