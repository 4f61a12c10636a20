// A fault is one operator or constant changed. The suite is every test that a change to the manifest selects.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Result } from "../../dist/index.js";
import { percent, printTable } from "../support/report.ts";
import { isSource, withClone } from "./clones.ts";

const SWAPS: Readonly<Record<string, string>> = {
  " == ": " != ",
  " != ": " == ",
  " === ": " !== ",
  " !== ": " === ",
  " && ": " || ",
  " || ": " && ",
  " is None": " is not None",
  " is not None": " is None",
  "if not ": "if ",
  " + 1": " - 1",
  "return true": "return false",
  "return False": "return True",
};
const SITE = new RegExp(
  Object.keys(SWAPS)
    .map((text) => text.replace(/[|+]/g, "\\$&"))
    .join("|"),
  "g",
);
const MANIFEST = /^(?:pyproject\.toml|setup\.py|package\.json|go\.mod|pom\.xml)$/;
const MAX_TRIES_PER_FAULT = 4;

/** What went wrong in a run: the failed tests, and the commands that did not finish. */
function troubles({ run }: Result<"diff">): string[] {
  return (run?.commands ?? []).flatMap(({ status, failures, reason = "" }) =>
    status === "error" ? reason : failures.map(({ name }) => name),
  );
}

export async function measureFaults(origins: readonly string[], count: number, seed: number): Promise<void> {
  const rows = [];
  let state = seed;
  const pick = <T>(items: readonly T[]): T =>
    items[((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % items.length] as T;
  for (const origin of origins) {
    rows.push(
      await withClone(origin, async (pleat, git) => {
        const paths = git("ls-files").split("\n");
        const runAll = (): Promise<Result<"diff">> => {
          appendFileSync(join(pleat.root, paths.find((path) => MANIFEST.test(path)) ?? ""), "\n");
          return pleat.diff({ run: true });
        };
        const baseline = await runAll();
        const { selected, total } = baseline.test_files;
        if (baseline.run?.commands.every(({ status }) => status === "error") || selected === 0)
          throw new Error(`The tests of ${origin} do not run: ${JSON.stringify(baseline.run)}`);
        const known = new Set(troubles(baseline));
        const catches = (result: Result<"diff">): boolean =>
          troubles(result).some((trouble) => !known.has(trouble));
        const sites = paths.filter(isSource).map((path) => {
          const text = readFileSync(join(pleat.root, path), "utf8");
          const isCode = ({ index }: RegExpExecArray): boolean =>
            !/^\s*(?:\*|>>>|\.\.\.)|#|\/\//.test(text.slice(text.lastIndexOf("\n", index) + 1, index));
          return [...text.matchAll(SITE)].filter(isCode).map((match) => ({ path, text, match }));
        });
        const tally = { seeded: 0, bySuite: 0, bySelection: 0, share: 0 };
        while (tally.bySuite < count && tally.seeded < count * MAX_TRIES_PER_FAULT) {
          const { path, text, match } = pick(pick(sites.filter(({ length }) => length > 0)));
          git("checkout", "--quiet", "--force", "HEAD");
          const faulty =
            text.slice(0, match.index) + SWAPS[match[0]] + text.slice(match.index + match[0].length);
          writeFileSync(join(pleat.root, path), faulty);
          const chosen = await pleat.diff({ run: true });
          // What a part of the suite catches, the whole does.
          const isCaught = catches(chosen);
          const isMissed = !isCaught && chosen.test_files.selected < selected && catches(await runAll());
          if (isMissed)
            console.error(
              `missed ${path}:${text.slice(0, match.index).split("\n").length} (${match[0].trim()})`,
            );
          tally.seeded++;
          tally.share += chosen.test_files.selected / total;
          tally.bySuite += Number(isCaught || isMissed);
          tally.bySelection += Number(isCaught);
        }
        return {
          project: basename(origin),
          "test files": `${selected} of ${total}`,
          seeded: tally.seeded,
          "caught by the suite": tally.bySuite,
          "by the selection": tally.bySelection,
          "suite selected": percent(tally.share, tally.seeded, 0),
        };
      }),
    );
  }
  printTable(rows);
}
