import { linesBetween } from "../base/positions.ts";
import type { IndexView } from "../index/view.ts";
import {
  type Excerpt,
  type LineSpan,
  docAbove,
  excerptOf,
  fold,
  headingOf,
  indentBefore,
  runsOf,
} from "../read/excerpt.ts";
import { spellTarget } from "../read/targets.ts";
import type { ExpandedNode } from "../read/expand.ts";
import type { Shown } from "../store/grounding.ts";
import type { Held } from "./held.ts";
import { symbolOf } from "./passages.ts";
import type { Piece, Pieces } from "./pieces.ts";

/** Exact source in a packet. */
export interface PacketSource extends ExpandedNode {
  /** The estimated chance that the task is about it. */
  relevance: number;
  /** Why its contract was not enough. */
  escalated?: string;
}

export interface ShownSource {
  readonly excerpt: Excerpt;
  /** With its heading. */
  readonly text: string;
  readonly source: string;
  /** The lines that were sent; undefined where that is all of them. */
  readonly runs: readonly LineSpan[] | undefined;
  readonly shown: Shown;
  data(): PacketSource;
}

export function showSource(
  view: IndexView,
  held: Held,
  { candidate, header }: Pieces,
  pieces: readonly Piece[],
  escalated: string | undefined,
): ShownSource {
  const { target } = candidate.passage;
  const symbol = symbolOf(candidate.passage);
  const excerpt = excerptOf(view, target);
  const { firstLine, lastLine } = excerpt;
  const lines = new Set([...header, ...pieces.flatMap((piece) => piece.lines)]);
  const runs = runsOf([...lines].filter((line) => line >= firstLine && line <= lastLine));
  const { text: source, folds, shown } = fold(view, excerpt, runs);
  const doc = lines.has(firstLine - 1) ? docAbove(view, excerpt) : undefined;
  const indent = indentBefore(excerpt.source, excerpt.span.start);
  const isRestHeld = folds.every((run) =>
    linesBetween(run.firstLine, run.lastLine).every((line) => held.hasLine(target.path, line)),
  );
  const isWhole = isRestHeld && !excerpt.holdsRestricted;
  // Only what was shown whole can be replaced by its hash, so the others save those tokens.
  const heading = isWhole ? headingOf(excerpt) : headingOf(excerpt).slice(0, -excerpt.contentHash.length - 1);
  const body = (runs[0]?.firstLine === firstLine ? indent : "") + source.replace(/\r?\n$/, "");
  return {
    excerpt,
    text: [heading, ...(doc ? [indent + doc] : []), body].join("\n"),
    source,
    runs: folds.length > 0 ? runs : undefined,
    shown: { ...shown, isWhole },
    data: () => ({
      id: symbol ? view.idOf(symbol) : spellTarget(target),
      name: symbol?.qualifiedName ?? spellTarget(target),
      kind: symbol?.kind ?? target.is,
      path: target.path,
      start_line: firstLine,
      end_line: lastLine,
      content_hash: excerpt.contentHash,
      source,
      ...(doc && { doc }),
      ...(folds.length > 0 && { folded: folds.map(pairOf) }),
      ...(symbol?.isFrozen && { frozen: true }),
      relevance: roundChance(candidate.chance),
      ...(escalated && { escalated }),
    }),
  };
}

export function pairOf({ firstLine, lastLine }: LineSpan): [number, number] {
  return [firstLine, lastLine];
}

export function roundChance(chance: number): number {
  return Math.round(chance * 1000) / 1000;
}
