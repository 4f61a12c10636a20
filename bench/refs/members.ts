// How many uses of methods and fields are certain in any checkout, by its language's type checker.
// Usage: tsx bench/refs/members.ts FOLDER... [--misses N]
import { cpSync, mkdtempSync, rmSync, symlinkSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/collections.ts";
import type { IndexView } from "../../src/index/view.ts";
import { percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { type Judgement, describeMiss, judgePleat, kindOfMiss } from "./judge.ts";
import { usesIn } from "./oracles.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "string", default: "0" } },
});

/** Uses of members that have no symbol, such as those of an anonymous type, are counted apart. */
function score(judgements: Judgement[]) {
  const real = judgements.filter(({ use }) => use.verdict === "project" && use.member);
  const share = (member: string): string => {
    const all = real.filter(({ use, hasSymbol }) => hasSymbol && use.member === member);
    return `${percent(all.filter((each) => each.isCertainlyRight).length, all.length, 2)} of ${all.length}`;
  };
  const claims = judgements.filter(({ claimsCertain }) => claimsCertain);
  return {
    "Methods certain": share("method"),
    "Fields certain": share("field"),
    "Not even possible": real.filter((each) => each.hasSymbol && kindOfMiss(each) === "dropped").length,
    "No symbol": real.filter(({ hasSymbol }) => !hasSymbol).length,
    Wrong: `${claims.filter(({ isCertainlyRight }) => !isCertainlyRight).length} of ${claims.length}`,
  };
}

/** An even sample of each kind of miss, with its line. */
function printMisses(view: IndexView, judgements: Judgement[], count: number): void {
  const misses = judgements.filter(
    (each) => kindOfMiss(each) && (each.claimsCertain || (each.hasSymbol && each.use.member)),
  );
  for (const [kind, all] of groupBy(misses, (each) => `${kindOfMiss(each)} ${each.use.member ?? "other"}`)) {
    console.log(`\n## ${kind}: ${all.length}`);
    for (const miss of all.filter((_, index) => index % Math.ceil(all.length / count) === 0)) {
      const line = view.source(miss.use.path).text.split("\n")[miss.use.line - 1] ?? "";
      console.log(`${describeMiss(miss)}\n    ${line.trim().slice(0, 140)}`);
    }
  }
}

const rows: Record<string, string | number>[] = [];
for (const folder of positionals.map((each) => resolve(each))) {
  const all = usesIn(folder).filter(({ verdict }) => verdict !== "unknown");
  const root = mkdtempSync(join(tmpdir(), "pleat-members-"));
  process.on("exit", () => rmSync(root, { recursive: true, force: true }));
  cpSync(folder, root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => ![".git", ".pleat", "node_modules"].some((name) => path === join(folder, name)),
  });
  if (existsSync(join(folder, "node_modules")))
    symlinkSync(join(folder, "node_modules"), join(root, "node_modules"), "junction");
  await withView(root, (view) => {
    const uses = all.filter(({ path }) => view.files.get(path)?.status === "parsed");
    const judgements = judgePleat(view, uses);
    if (Number(values.misses) > 0) printMisses(view, judgements, Number(values.misses));
    rows.push({ Project: basename(folder), Server: "no", ...score(judgements) });
  });
}
printTable(rows);
