import { getOrCreate, groupBy } from "../../base/collections.ts";
import { lineRange } from "../../base/text.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { Answer, Ladder } from "../answer.ts";
import { lineText, mentionText } from "../line-text.ts";
import { listUnread, unsearchedFor } from "../unread.ts";
import type { Incoming } from "./edges.ts";
import { toMermaid } from "./mermaid.ts";
import { type Relation, type Relations, SECTIONS, type Section, relationsOf } from "./relations.ts";

export interface RefEntry {
  /** The symbol; for a use at the top level of a file, that file's path. */
  name: string;
  path: string;
  /** The line of a use, or a related symbol's first. */
  line: number;
  certain: boolean;
  /** For a use: its line of text, and whether it is a call, read, write, type, extends, import or throw; or a mention, in code that was not parsed. */
  text?: string;
  kind?: string;
  /** For tests and impact: how many steps from the target it is. */
  depth?: number;
}

export type RefsResult = Record<Section, RefEntry[]> & {
  target: { id: string; name: string; path: string; line: number };
  /** The full size of each list, whatever the budget cut. */
  totals: Record<Section, number>;
  notes: string[];
  mermaid?: string;
};

// How many rows of each section are shown for each row of the least wanted.
const SHARES: Record<Section, number> = {
  callers: 4,
  references: 2,
  possible: 2,
  callees: 2,
  subtypes: 2,
  supertypes: 2,
  tests: 1,
  impact: 4,
};

export function refs(
  view: IndexView,
  symbol: IndexedSymbol,
  depth: number,
  format: "text" | "mermaid",
  incoming?: Incoming,
): Ladder<RefsResult> {
  const all = relationsOf(view, symbol, depth, incoming);
  const totals = bySection((section) => all[section].length);
  const order = SECTIONS.flatMap((section) =>
    all[section].map((_, index) => ({ section, turn: index / SHARES[section] })),
  ).sort((a, b) => a.turn - b.turn);
  const unsearched = unsearchedFor(view, symbol);
  const caveats = [
    ...(incoming?.notes ?? []),
    ...(unsearched.length > 0
      ? [`Uses may be hidden in code that was not searched: ${listUnread(unsearched)}.`]
      : []),
    ...(all.isCut ? ["The search for tests and impact stopped early: too much depends on this."] : []),
  ];
  const isInDoubt = totals.possible + unsearched.length > 0;
  const texts = new Map<Relation, string>();
  const textOf = (relation: Relation): string | undefined => {
    const { link, mention } = relation;
    if (mention) return getOrCreate(texts, relation, () => mentionText(view, mention));
    return link && getOrCreate(texts, relation, () => lineText(view, link.path, link.line, link.start));
  };

  return {
    steps: order.length,
    at(count): Answer<RefsResult> {
      const kept = groupBy(order.slice(0, count), ({ section }) => section);
      const shown = bySection((section) => all[section].slice(0, kept.get(section)?.length ?? 0));
      const notes =
        count < order.length ? [...caveats, `${order.length - count} left out; raise the budget.`] : caveats;
      const mermaid =
        format === "mermaid"
          ? [...toMermaid(symbol, shown), ...notes.map((note) => `  %% ${note}`)].join("\n")
          : undefined;
      const entryOf = (relation: Relation): RefEntry => ({
        name: relation.symbol?.qualifiedName ?? relation.path,
        path: relation.path,
        line: relation.line,
        certain: relation.isCertain,
        ...(relation.link && { text: textOf(relation), kind: relation.link.kind }),
        ...(relation.mention && { text: textOf(relation), kind: "mention" }),
        ...(relation.depth !== undefined && { depth: relation.depth }),
      });
      return {
        get data(): RefsResult {
          const target = {
            id: view.idOf(symbol),
            name: symbol.qualifiedName,
            path: symbol.file.path,
            line: symbol.startLine,
          };
          return {
            target,
            ...bySection((section) => shown[section].map(entryOf)),
            totals,
            notes,
            ...(mermaid && { mermaid }),
          };
        },
        text: mermaid ?? [...renderSections(symbol, shown, totals, textOf, isInDoubt), ...notes].join("\n"),
        covers: [...new Set(SECTIONS.flatMap((section) => shown[section].map(({ path }) => path)))],
      };
    },
  };
}

function bySection<T>(valueOf: (section: Section) => T): Record<Section, T> {
  return Object.fromEntries(SECTIONS.map((section) => [section, valueOf(section)])) as Record<Section, T>;
}

function renderSections(
  symbol: IndexedSymbol,
  shown: Relations,
  totals: Record<Section, number>,
  textOf: (relation: Relation) => string | undefined,
  isInDoubt: boolean,
): string[] {
  const titles: Partial<Record<Section, string>> = isTypeKind(symbol.kind)
    ? {}
    : { subtypes: "overridden by", supertypes: "overrides" };
  const lines = [`${symbol.file.path}:${lineRange(symbol.startLine, symbol.endLine)} ${symbol.label}`];
  for (const section of SECTIONS) {
    const relations = shown[section];
    const title = titles[section] ?? section;
    if (totals[section] === 0) {
      if (section === "callers" || section === "tests")
        lines.push(`${title}: none ${isInDoubt && section === "callers" ? "certain" : "found"}`);
      continue;
    }
    lines.push(
      `${title} (${relations.length < totals[section] ? `${relations.length} of ` : ""}${totals[section]}):`,
    );
    for (const [path, inFile] of groupBy(relations, (relation) => relation.path)) {
      const [{ link, mention } = {}] = inFile;
      if (link || mention) {
        lines.push(
          ` ${path}${mention ? " (not parsed)" : ""}`,
          ...inFile.map(
            (each) => `  ${each.line}${each.symbol ? ` ${each.symbol.label}` : ""}: ${textOf(each)}`,
          ),
        );
      } else lines.push(` ${path}: ${inFile.map((each) => describeRelative(each, section)).join(", ")}`);
    }
  }
  return lines;
}

function describeRelative({ symbol, line, isCertain, via, depth = 1 }: Relation, section: Section): string {
  const route =
    via && depth > 1 && (section === "impact" || section === "tests") ? ` (via ${via.label})` : "";
  return `${symbol?.label ?? "top level"} ${line}${isCertain ? "" : " (possible)"}${route}`;
}
