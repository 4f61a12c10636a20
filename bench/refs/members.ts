// How many uses of methods and fields are certain in any checkout, by its language's type checker.
// Usage: tsx bench/refs/members.ts FOLDER... [--server] [--misses N]
import { cpSync, mkdtempSync, rmSync, symlinkSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/collections.ts";
import { type Place, definitionsAt } from "../../src/compilers/definitions.ts";
import type { IndexedSymbol } from "../../src/model/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { percent, printTable } from "../support/report.ts";
import { withView } from "../support/view.ts";
import { type Judgement, describeMiss, judgePleat, kindOfMiss } from "./judge.ts";
import type { OracleUse } from "./oracle.ts";
import { usesIn } from "./oracles.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "string", default: "0" }, server: { type: "boolean" } },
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

/** What the language server makes of each use of a project member's name that is not certain. */
async function settle(view: IndexView, judgements: Judgement[]): Promise<Map<OracleUse, IndexedSymbol[]>> {
  process.env.PLEAT_SERVER_SECONDS ??= "600";
  const names = new Set(
    judgements.flatMap(({ use, hasSymbol }) => (hasSymbol && use.member ? use.name : [])),
  );
  const open = judgements.flatMap(({ use, claimsCertain }) =>
    claimsCertain || !names.has(use.name) ? [] : use,
  );
  const { found, notes } = await definitionsAt(view, open);
  for (const note of notes) console.error(note);
  const symbolsAt = (name: string, { path, start }: Place): IndexedSymbol[] => {
    const named = view.outline(path)?.named(name) ?? [];
    const declared = named.filter((each) => each.start <= start && start < (each.body?.start ?? each.end));
    const links = declared.length > 0 || named.length === 0 ? [] : view.linksFrom(path);
    return [
      ...declared,
      ...links.flatMap((link) => (link.start === start ? (view.targetOf(link) ?? []) : [])),
    ];
  };
  return new Map(
    [...found].map(([use, all]) => [
      use,
      all.flatMap((each) => (each === "library" ? [] : symbolsAt(use.name, each))),
    ]),
  );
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
  await withView(root, async (view) => {
    const uses = all.filter(
      ({ path, name, start }) =>
        view.files.get(path)?.status === "parsed" &&
        // The first assignment to an attribute is its declaration.
        !view
          .outline(path)
          ?.named(name)
          .some(({ nameStart }) => nameStart === start),
    );
    const judgements = judgePleat(view, uses);
    rows.push({ Project: basename(folder), Server: "no", ...score(judgements) });
    const settled = values.server ? judgePleat(view, uses, await settle(view, judgements)) : undefined;
    if (settled) rows.push({ Project: basename(folder), Server: "yes", ...score(settled) });
    if (Number(values.misses) > 0) printMisses(view, settled ?? judgements, Number(values.misses));
  });
}
printTable(rows);
