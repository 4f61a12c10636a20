import { uniqueBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { Link } from "../../semantics/links.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import { isTestPath } from "../../languages/registry.ts";
import { type Mention, mentionsOf } from "../unread.ts";
import { type Incoming, incomingLinks, linksNaming, ownerOf } from "./edges.ts";
import { containerOf, overriddenBy, overridesOf, subtypesOf, supertypesOf } from "./hierarchy.ts";

/** One row of a `refs` reply: a use at some line, or a related symbol. */
export interface Relation {
  readonly path: string;
  readonly line: number;
  /** Undefined for a use at the top level of a file. */
  readonly symbol: IndexedSymbol | undefined;
  /** Present for a use, whose line of text is shown. */
  readonly link?: Link;
  /** Present for a use in code that was not parsed. */
  readonly mention?: Mention;
  readonly isCertain: boolean;
  /** How many steps from the target it is, and the symbol one step nearer. */
  readonly depth?: number;
  readonly via?: IndexedSymbol;
}

export const SECTIONS = [
  "callers",
  "references",
  "possible",
  "callees",
  "subtypes",
  "supertypes",
  "tests",
  "impact",
] as const;
export type Section = (typeof SECTIONS)[number];
export type Relations = Record<Section, Relation[]>;

/** How many calls away a test may be. */
const TEST_DEPTH = 4;
const MAX_VISITED = 2000;

export function relationsOf(
  view: IndexView,
  symbol: IndexedSymbol,
  depth: number,
  { certain, possible }: Incoming = incomingLinks(view, symbol),
): Relations & { isCut: boolean } {
  const use = (link: Link, isCertain: boolean): Relation => ({
    path: link.path,
    line: link.line,
    symbol: view.originOf(link),
    link,
    isCertain,
  });
  const uses = (links: Link[], isCertain: boolean): Relation[] =>
    uniqueBy(links.sort(byImportance(symbol)), ({ path, line, within }) => `${line} ${within} ${path}`).map(
      (link) => use(link, isCertain),
    );
  const mentions = mentionsOf(view, symbol);
  const isType = isTypeKind(symbol.kind);
  const { reached, requests, isCut } = reach(view, symbol, Math.max(depth, TEST_DEPTH));
  const possibleTests = [...possible, ...requests].flatMap((link) => testAround(view.originOf(link)) ?? []);
  const tests = [
    ...reached.filter((each) => each.symbol?.kind === "test"),
    ...possibleTests.map((test) => definition(test, false)),
  ];
  return {
    callers: uses(
      certain.filter((link) => link.isCall),
      true,
    ),
    references: uses(
      certain.filter((link) => !link.isCall),
      true,
    ),
    possible: [
      ...uses(possible, false),
      ...mentions.map((mention) => ({
        ...mention,
        symbol: view.outline(mention.path)?.atLine(mention.line),
        mention,
        isCertain: false,
      })),
    ],
    callees: calleesOf(view, symbol),
    subtypes: (isType ? subtypesOf(view, symbol) : overridesOf(view, symbol)).map((each) =>
      definition(each.symbol, each.isCertain),
    ),
    supertypes: (isType ? supertypesOf(view, symbol) : overriddenBy(view, symbol)).map((each) =>
      // An interface that is never declared as a base was matched by method names alone.
      definition(
        each,
        isType || !symbol.file.language.modules.implementsImplicitly || isInherited(view, symbol, each),
      ),
    ),
    tests: uniqueBy(tests, (test) => test.symbol),
    impact: reached.filter((each) => each.depth > 1 && each.depth <= depth),
    isCut,
  };
}

function isInherited(view: IndexView, member: IndexedSymbol, from: IndexedSymbol): boolean {
  const [type, base] = [containerOf(view, member), containerOf(view, from)];
  return type !== undefined && base !== undefined && supertypesOf(view, type).includes(base);
}

function definition(symbol: IndexedSymbol, isCertain: boolean): Relation {
  return { path: symbol.file.path, line: symbol.startLine, symbol, isCertain };
}

/** Calls before other uses and imports last; source before tests; the symbol's own file first. */
function byImportance({ file }: IndexedSymbol): (a: Link, b: Link) => number {
  const rank = ({ isCall, kind, path }: Link): number =>
    (isCall ? 0 : kind === "import" ? 8 : 4) + (path === file.path ? 0 : isTestPath(path) ? 2 : 1);
  return (a, b) => rank(a) - rank(b) || compareText(a.path, b.path) || a.start - b.start;
}

function calleesOf(view: IndexView, symbol: IndexedSymbol): Relation[] {
  const calls = view.certainLinksFrom(symbol.file.path, symbol).filter((link) => link.isCall);
  return [...new Set(calls.flatMap((link) => view.targetOf(link) ?? []))].map((callee) =>
    definition(callee, true),
  );
}

function testAround(symbol: IndexedSymbol | undefined): IndexedSymbol | undefined {
  return !symbol || symbol.kind === "test" ? symbol : testAround(parentOf(symbol));
}

/** All that certainly uses a symbol, and what uses those in turn, nearest first. */
function reach(
  view: IndexView,
  target: IndexedSymbol,
  maxDepth: number,
): { reached: (Relation & { depth: number })[]; requests: Link[]; isCut: boolean } {
  const requests: Link[] = [];
  const reached: (Relation & { depth: number })[] = [];
  const seen = new Set<IndexedSymbol | string>([target]);
  const queue = [{ symbol: target, depth: 0 }];
  for (const [position, { symbol: via, depth }] of queue.entries()) {
    if (position >= MAX_VISITED) return { reached, requests, isCut: true };
    for (const link of linksNaming(view, via)) {
      const symbol = ownerOf(view, link);
      if (link.isImplied && !link.isCertain) requests.push(link);
      if (!link.isCertain || link.kind === "import" || seen.has(symbol ?? link.path)) continue;
      seen.add(symbol ?? link.path);
      reached.push({
        path: link.path,
        line: symbol?.startLine ?? link.line,
        symbol,
        isCertain: true,
        depth: depth + 1,
        via,
      });
      if (symbol && symbol.kind !== "test" && depth + 1 < maxDepth) queue.push({ symbol, depth: depth + 1 });
    }
  }
  return { reached, requests, isCut: false };
}
