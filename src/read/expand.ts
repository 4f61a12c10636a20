import { uniqueBy } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { slice, linesBetween } from "../base/positions.ts";
import { escapeRegExp } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import type { Answer, Ladder } from "./answer.ts";
import {
  type Excerpt,
  type LineSpan,
  docAbove,
  excerptOf,
  fold,
  headingOf,
  indentBefore,
  runsOf,
} from "./excerpt.ts";
import { type Target, spellTarget } from "./targets.ts";

export interface ExpandedNode {
  /** A symbol's id; for lines or a file, the target that names them. */
  id: string;
  name: string;
  kind: string;
  path: string;
  start_line: number;
  end_line: number;
  content_hash: string;
  source: string;
  /** The comment above it. */
  doc?: string;
  /** The first and last line of each part that `source` leaves out. */
  folded?: [number, number][];
  frozen?: true;
}

export interface Expansion {
  nodes: ExpandedNode[];
  notes?: string[];
  /** The targets that were missing or ambiguous, with the fields of each error. */
  errors?: { target: string; code: string; message: string }[];
}

const LINES_AROUND = 4;
const SHORT_BODY_LINES = 16;

/** A step is a limit on the lines of each node, so short nodes stay whole while long ones are cut. */
export function expand(
  view: IndexView,
  targets: readonly Target[],
  around: string | undefined,
): Ladder<Expansion> {
  const excerpts = uniqueBy(targets, spellTarget).map((target) => excerptOf(view, target));
  const hits = excerpts.map((excerpt) => (around === undefined ? [] : linesHolding(excerpt, around)));
  if (around !== undefined && hits.every((lines) => lines.length === 0)) {
    throw new PleatError(
      "TEXT_NOT_FOUND",
      `The text for "around" is not in ${targets.map(spellTarget).join(", ")}. Leave it out, or find it with search.`,
    );
  }
  const parts = excerpts.map((excerpt, index) => ({
    excerpt,
    wanted: wantedLines(excerpt, hits[index] ?? []),
    doc: docAbove(view, excerpt),
  }));
  const sizes = parts.map(({ wanted, doc }) => wanted.length + (doc?.split("\n").length ?? 0));
  const problems = [...new Set(excerpts.map(({ target }) => view.requireFile(target.path)))]
    .filter((file) => file.status === "parsed" && file.reason)
    .map((file) => `${file.path} has a ${file.reason}`);

  return {
    steps: Math.max(...sizes),
    at(limit): Answer<Expansion> {
      const nodes = parts.map(({ excerpt, wanted, doc }, index) => {
        const kept = limit >= wanted.length ? wanted : wanted.slice(0, limit);
        return showNode(view, excerpt, runsOf(kept), limit >= (sizes[index] ?? 0) ? doc : undefined);
      });
      const notes = [...problems];
      if (sizes.some((size) => size > limit)) {
        const docs = parts.some(({ doc }, index) => doc && (sizes[index] ?? 0) > limit)
          ? ", doc comments too"
          : "";
        notes.push(`Cut to the budget${docs}. Raise it, or expand PATH:FIRST-LAST for a fold.`);
      }
      return {
        // Ids cost a look at git's history, and only JSON holds them.
        get data(): Expansion {
          return { nodes: nodes.map((node) => node.data()), ...(notes.length > 0 && { notes }) };
        },
        text: [...nodes.map(({ text }) => text), ...notes].join("\n\n"),
        shown: nodes.map(({ shown }) => shown),
        covers: excerpts.map(({ target }) => target.path),
      };
    },
  };
}

/** The first step only names the targets that failed; the later ones say why. */
export function withFailures(
  ladder: Ladder<Expansion>,
  failures: readonly [string, PleatError][],
): Ladder<Expansion> {
  if (failures.length === 0) return ladder;
  return {
    steps: ladder.steps + 1,
    at(step): Answer<Expansion> {
      const answer = ladder.at(Math.max(0, step - 1));
      const errors = failures.map(([target, { code, message, details }]) =>
        step === 0 ? { target, code, message: target } : { ...details, target, code, message },
      );
      return {
        get data(): Expansion {
          return { ...answer.data, errors };
        },
        text: [answer.text, ...errors.map(({ code, message }) => `${code}: ${message}`)].join("\n\n"),
        shown: answer.shown,
        covers: answer.covers,
        isNegative: true,
      };
    },
  };
}

function showNode(
  view: IndexView,
  excerpt: Excerpt,
  kept: readonly LineSpan[],
  doc: string | undefined,
): { text: string; shown: ReturnType<typeof fold>["shown"]; data(): ExpandedNode } {
  const { target, source, span } = excerpt;
  const { text, folds, shown } = fold(view, excerpt, kept);
  const indent = indentBefore(source, span.start);
  const lines = [
    headingOf(excerpt),
    ...(doc ? [indent + doc] : []),
    (kept[0]?.firstLine === excerpt.firstLine ? indent : "") + text.replace(/\r?\n$/, ""),
  ];
  const symbol = target.is === "symbol" ? target.symbol : undefined;
  return {
    text: lines.join("\n"),
    shown,
    data: () => ({
      id: symbol ? view.idOf(symbol) : spellTarget(target),
      name: symbol?.qualifiedName ?? spellTarget(target),
      kind: symbol?.kind ?? target.is,
      path: target.path,
      start_line: excerpt.firstLine,
      end_line: excerpt.lastLine,
      content_hash: excerpt.contentHash,
      source: text,
      ...(doc && { doc }),
      ...(folds.length > 0 && {
        folded: folds.map(({ firstLine, lastLine }): [number, number] => [firstLine, lastLine]),
      }),
      ...(symbol?.isFrozen && { frozen: true }),
    }),
  };
}

/** An exact match is preferred to one in another case. */
function linesHolding({ source, span }: Excerpt, wanted: string): number[] {
  const text = slice(source.text, span);
  const pattern = escapeRegExp(wanted).replace(/\r?\n/g, "\\r?\\n");
  const exact = [...text.matchAll(new RegExp(pattern, "g"))];
  return (exact.length > 0 ? exact : [...text.matchAll(new RegExp(pattern, "gi"))]).flatMap(
    ({ index, 0: match }) => {
      const start = span.start + index;
      return linesBetween(
        source.lines.lineOf(start),
        source.lines.lastLineOf({ start, end: start + match.length }),
      );
    },
  );
}

/** The lines to show, most wanted first. */
function wantedLines({ firstLine, lastLine, target, source }: Excerpt, hits: readonly number[]): number[] {
  if (hits.length === 0 || lastLine - firstLine < SHORT_BODY_LINES) return linesBetween(firstLine, lastLine);
  const header =
    target.is === "symbol" ? linesBetween(firstLine, source.lines.lastLineOf(target.symbol.header)) : [];
  const near = linesBetween(1, LINES_AROUND).flatMap((distance) =>
    hits.flatMap((line) => [line - distance, line + distance]),
  );
  return [...new Set([...hits, ...header, ...near])].filter((line) => line >= firstLine && line <= lastLine);
}
