import { groupBy } from "../../src/base/collections.ts";
import type { IndexedSymbol } from "../../src/index/outline.ts";
import type { IndexView } from "../../src/index/view.ts";
import { overriddenBy } from "../../src/read/refs/hierarchy.ts";
import type { OracleUse } from "./oracle.ts";

/** What one tool made of one use. */
export interface Judgement {
  use: OracleUse;
  /** The tool has a symbol for what is used, so that a user could ask about it. */
  hasSymbol: boolean;
  claimsCertain: boolean;
  isCertainlyRight: boolean;
  isPossiblyRight: boolean;
  claimed: string;
}

interface Declared {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
}

/** Every tool is judged by this. Declarations of one name in one file, such as overloads, are told apart by their lines. */
export function isTarget(use: OracleUse, { path, name, startLine, endLine }: Declared): boolean {
  return use.targets.some(
    (target) =>
      target.path === path &&
      target.line >= startLine &&
      target.line <= endLine &&
      (target.name === name || target.line === startLine),
  );
}

/** The symbols that the oracle's targets declare. Python assigns one attribute in many places. */
function wantedBy(view: IndexView, use: OracleUse): IndexedSymbol[] {
  return use.targets.flatMap(({ path, name, line }) =>
    (view.outline(path)?.named(name) ?? []).filter((symbol) => {
      const { startLine, endLine } =
        (path.endsWith(".py") && use.member && symbol.file.symbols[symbol.parent]) || symbol;
      return line >= startLine && line <= endLine;
    }),
  );
}

/** `settled` holds what a language server made of the uses that it was asked about. */
export function judgePleat(
  view: IndexView,
  uses: OracleUse[],
  settled?: ReadonlyMap<OracleUse, readonly IndexedSymbol[]>,
): Judgement[] {
  return [...groupBy(uses, ({ path }) => path)].flatMap(([path, inFile]) => {
    const links = groupBy(view.files.get(path) ? view.linksFrom(path) : [], ({ start }) => start);
    return inFile.map((use) => {
      const here = links.get(use.start) ?? [];
      const named = settled?.get(use) ?? here.flatMap((link) => view.targetOf(link) ?? []);
      const claimsCertain = settled?.has(use) ? named.length > 0 : here.some((link) => link.isCertain);
      const wanted = wantedBy(view, use);
      const isNamed = named.some(
        (symbol) => wanted.includes(symbol) || isTarget(use, { ...symbol, path: symbol.file.path }),
      );
      // As `refs` lists it: under every symbol of the name if it is loose, and under each override of what it names.
      const isListed = (symbol: IndexedSymbol): boolean =>
        here.some((link) => !link.target) || overriddenBy(view, symbol).some((base) => named.includes(base));
      const claimed =
        named.map((symbol) => `${symbol.file.path}:${symbol.startLine}`).join(" ") ||
        (here.length > 0 ? "loose" : "no edge");
      return {
        use,
        hasSymbol: isNamed || wanted.length > 0,
        claimsCertain,
        isCertainlyRight: claimsCertain && isNamed,
        isPossiblyRight: isNamed || wanted.some(isListed),
        claimed,
      };
    });
  });
}

export function kindOfMiss({ use, claimsCertain, isCertainlyRight, isPossiblyRight }: Judgement) {
  if (isCertainlyRight || (!claimsCertain && use.verdict !== "project")) return undefined;
  return claimsCertain ? "wrong" : isPossiblyRight ? "possible" : "dropped";
}

export function describeMiss(judgement: Judgement): string | undefined {
  const { use, claimed } = judgement;
  const kind = kindOfMiss(judgement);
  const wanted =
    use.targets
      .slice(0, 3)
      .map(({ path, line }) => `${path}:${line}`)
      .join(" ") || use.verdict;
  return kind && `${kind} ${use.path}:${use.line} ${use.name}: ${claimed}, not ${wanted}`;
}
