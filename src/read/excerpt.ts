import { PleatError } from "../base/errors.ts";
import { contentHash } from "../base/hashes.ts";
import { type Span, contains, isFirstOnLine, lineStartAt, overlaps, slice } from "../base/positions.ts";
import { lineRange } from "../base/text.ts";
import type { SourceText } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { Shown } from "../store/grounding.ts";
import { type Target, spellTarget } from "./targets.ts";

/** All that showing text needs. */
export type Sources = Pick<IndexView, "source" | "outline">;

export interface LineSpan {
  readonly firstLine: number;
  readonly lastLine: number;
}

/** The text that a target names, as it is on disk now. */
export interface Excerpt extends LineSpan {
  readonly target: Target;
  readonly source: SourceText;
  readonly span: Span;
  readonly contentHash: string;
  readonly holdsRestricted: boolean;
}

/** Some of an excerpt's lines, with a mark in place of each run of the others. */
export interface Folded {
  readonly text: string;
  readonly folds: readonly LineSpan[];
  readonly shown: Shown;
}

export function excerptOf(view: IndexView, target: Target): Excerpt {
  const source = view.source(target.path);
  const { lines, masked, text } = source;
  let span: Span = { start: 0, end: text.length };
  if (target.is === "symbol") span = target.symbol;
  else if (target.is === "lines") span = lines.spanOf(target.firstLine, target.lastLine);
  const holdsRestricted = masked.some((mask) => overlaps(mask, span) || contains(mask, span));
  const isAllRestricted =
    target.is === "symbol"
      ? target.symbol.isRestricted
      : holdsRestricted && !/[^\s\u2588]/.test(slice(text, span));
  if (isAllRestricted) throw restrictedError(target);
  return {
    target,
    source,
    span,
    holdsRestricted,
    firstLine: lines.lineOf(span.start),
    lastLine: lines.lastLineOf(span),
    contentHash: contentHash(slice(text, span)),
  };
}

export function restrictedError(target: Target): PleatError {
  const signature = target.is === "symbol" ? ` Its signature is: ${target.symbol.signature}` : "";
  return new PleatError(
    "ACCESS_RESTRICTED",
    `${spellTarget(target)} is restricted. Do not retry; ask the user about it.${signature}`,
  );
}

/** The text of a span, with a mark in place of each restricted part. */
export function displayText(view: Sources, source: SourceText, span: Span): string {
  let text = "";
  let at = span.start;
  for (const mask of source.masked.filter((each) => overlaps(each, span))) {
    const symbol = view
      .outline(source.path)
      ?.symbols.find((each) => contains(mask, each) && contains(span, each.header));
    const range = lineRange(source.lines.lineOf(mask.start), source.lines.lastLineOf(mask));
    text += `${source.text.slice(at, Math.max(at, mask.start))}${symbol ? `${symbol.signature} ` : ""}[restricted ${range}]`;
    at = Math.min(mask.end, span.end);
  }
  return text + source.text.slice(at, span.end);
}

/** Keeps the given runs of lines, which are sorted and apart. Without them, it keeps everything. */
export function fold(view: IndexView, excerpt: Excerpt, kept: readonly LineSpan[] = [excerpt]): Folded {
  const { source, span } = excerpt;
  const parts: string[] = [];
  const folds: LineSpan[] = [];
  let next = excerpt.firstLine;
  const foldUntil = (line: number): void => {
    if (line <= next) return;
    folds.push({ firstLine: next, lastLine: line - 1 });
    parts.push(`… folded ${next}-${line - 1}`);
  };
  for (const { firstLine, lastLine } of kept) {
    const whole = source.lines.spanOf(firstLine, lastLine);
    // Blank lines between two folds would only make two marks of one.
    if (firstLine > next && lastLine < excerpt.lastLine && slice(source.text, whole).trim() === "") continue;
    foldUntil(firstLine);
    const end = lastLine === excerpt.lastLine ? span.end : whole.end;
    parts.push(displayText(view, source, { start: Math.max(span.start, whole.start), end }));
    next = lastLine + 1;
  }
  foldUntil(excerpt.lastLine + 1);
  const isWhole = folds.length === 0 && !excerpt.holdsRestricted;
  return {
    text: parts.join("\n"),
    folds,
    shown: { path: source.path, contentHash: excerpt.contentHash, isWhole },
  };
}

/** Runs of consecutive numbers. A gap of one line is filled, as its mark would be no shorter. */
export function runsOf(lines: Iterable<number>): LineSpan[] {
  const runs: LineSpan[] = [];
  for (const line of [...lines].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && line <= last.lastLine + 2) runs[runs.length - 1] = { ...last, lastLine: line };
    else runs.push({ firstLine: line, lastLine: line });
  }
  return runs;
}

/** The blanks before an offset, where nothing else is before it on its line. */
export function indentBefore({ text }: SourceText, offset: number): string {
  return isFirstOnLine(text, offset) ? text.slice(lineStartAt(text, offset), offset) : "";
}

/** The comment above a symbol. A docstring is part of the source already. */
export function docAbove(view: IndexView, { target, source }: Excerpt): string | undefined {
  const doc = target.is === "symbol" ? target.symbol.doc : undefined;
  if (!doc || (target.is === "symbol" && contains(target.symbol, doc))) return undefined;
  return displayText(view, source, doc);
}

/** `src/calc.ts:12-30 Calculator.add 0x…`: where it is, and the hash that a patch needs. */
export function headingOf({ target, firstLine, lastLine, contentHash: hash }: Excerpt): string {
  const name =
    target.is === "symbol" ? ` ${target.symbol.label}${target.symbol.isFrozen ? " (frozen)" : ""}` : "";
  return `${target.path}:${firstLine}-${lastLine}${name} ${hash}`;
}
