// Which text of a comment may be code, by its marks and layout alone.
import { type Span, contains, isFirstOnLine, slice } from "../../base/positions.ts";
import type { SourceText } from "../../index/source-text.ts";
import type { ExampleRules } from "../../model/naming.ts";

export interface Passage {
  /** Without the comment's marks, prompts and shared indentation. */
  readonly lines: readonly Span[];
  /**
   * `prompted`, `fenced` and `tagged` ones are marked as code. A `bare` one is code only if it parses, and a
   * `phrase` is one expression within a sentence.
   */
  readonly form: "prompted" | "fenced" | "tagged" | "bare" | "phrase";
  /** The rest of the comment, if this is only a part of what may be one piece of code. */
  readonly around?: readonly Span[];
}

const LINE_MARK = /^(?:\/\/[/!]?|#)/;
const BLOCK_OPENING = /^(?:\/\*[*!]?|[a-zA-Z]{0,2}(?:"""|'''))/;
const BLOCK_CLOSING = /(?:\*\/|"""|''')$/;
const FENCE = /^\s*(?:```+|~~~+)\s*([^`]*)$/;
const OPENING_TAG = /^\s*(?:@example\b.*|(?:<pre\b[^>]*>|<code\b[^>]*>|\{@code|\{@snippet\b.*:|\s)+)$/;
const SHORT_EXAMPLE = /^\s*@example\s+/;
const OTHER_TAG = /^\s*(?:@[a-z]\w*(?:\s|$)|\}?\s*<\/(?:pre|code)>)/;
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const BRACKETS = String.raw`\((?:[^()]|\([^()]*\))*\)`;
const QUALIFIER = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$./\])-])${NAME}(?:(?:\.|::)${NAME}|\.?${BRACKETS})*(?:\.|::)$`,
  "u",
);
const MAX_LINE = 400;

/** What may be the code around the word at `word`, the largest first. */
export function passagesAt(source: SourceText, rules: ExampleRules, comment: Span, word: Span): Passage[] {
  const { text } = source;
  const all = linesOf(source, comment);
  const at = all.findIndex((line) => contains(line, word));
  const own = all[at];
  if (!own || own.end - own.start > MAX_LINE) return [];
  const written = all.map((line) => slice(text, line));
  const past = (line: Span, mark: RegExp | undefined): Span => ({
    start: line.start + (mark?.exec(slice(text, line))?.[0].length ?? 0),
    end: line.end,
  });
  const partOf = (lines: readonly Span[], form: Passage["form"]): Passage => ({
    lines: dedented(text, lines),
    form,
    around: all.filter(({ end }) => end < (lines[0]?.start ?? 0) || end > (lines.at(-1)?.end ?? 0)),
  });

  const statements = rules.prompt ? statementsOf(written, rules.prompt) : [];
  const statement = statements.find((each) => each.includes(at));
  if (statement) {
    const code = (indexes: number[]): Span[] =>
      indexes.map((index) => past(all[index] as Span, rules.prompt));
    return [{ lines: code(statements.flat()), form: "prompted" }, partOf(code(statement), "prompted")];
  }

  if (SHORT_EXAMPLE.test(slice(text, own))) return [{ lines: [past(own, SHORT_EXAMPLE)], form: "bare" }];
  const { first, last, opening } = sectionAt(written, at);
  const language = FENCE.exec(opening)?.[1]?.trim();
  if (language && !rules.fence.test(language)) return [];
  const form = language !== undefined ? "fenced" : OPENING_TAG.test(opening) ? "tagged" : "bare";
  const section = all
    .slice(first, last + 1)
    .map((line) => past(line, form === "fenced" ? rules.hidden : undefined));
  const depthOf = (line: Span): number => slice(text, line).search(/\S/);
  /** The word's line, and its neighbours as far as they pass. */
  const run = (test: (line: Span) => boolean): Span[] =>
    section.slice(
      section.findLastIndex((line) => line.end < own.end && !test(line)) + 1,
      (section.findIndex((line) => line.end > own.end && !test(line)) + 1 || section.length + 1) - 1,
    );
  const margin = Math.min(...section.map(depthOf).filter((depth) => depth >= 0));
  const parts = [
    ...(depthOf(own) > margin ? [run((line) => depthOf(line) !== margin)] : []),
    run((line) => depthOf(line) >= 0),
    run(() => false),
  ];
  const phrase = phraseAt(text, own, word);
  return [
    { lines: dedented(text, section), form },
    ...parts.map((lines) => partOf(lines, form)),
    ...(phrase ? [partOf([phrase], "phrase")] : []),
  ];
}

/** The comment's lines without its marks. Line comments that stand one above the other are one comment. */
function linesOf({ text, lines }: SourceText, comment: Span): Span[] {
  const whole = slice(text, comment);
  const spanOf = (line: number): Span => {
    const { start, end } = lines.spanOf(line);
    return { start, end: start + text.slice(start, end).trimEnd().length };
  };
  const markOn = (line: number): string | undefined =>
    line < 1 || line > lines.count ? undefined : LINE_MARK.exec(slice(text, spanOf(line)).trimStart())?.[0];
  let [first, last] = [lines.lineOf(comment.start), lines.lineOf(comment.start + whole.trimEnd().length - 1)];
  const mark = LINE_MARK.exec(whole)?.[0];
  if (mark && !isFirstOnLine(text, comment.start))
    return [{ start: comment.start + mark.length, end: spanOf(first).end }];
  while (mark && markOn(first - 1) === mark) first--;
  while (mark && markOn(last + 1) === mark) last++;
  const [opening, closing] = [BLOCK_OPENING.exec(whole)?.[0], BLOCK_CLOSING.exec(whole)?.[0]];
  if (!mark && !(opening && closing)) return [];
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const { start, end } = spanOf(first + index);
    if (mark) return { start: text.indexOf(mark, start) + mark.length, end };
    const star = closing === "*/" ? /^\s*\*(?!\/)/.exec(text.slice(start, end))?.[0] : undefined;
    const from = index === 0 ? comment.start + (opening?.length ?? 0) : start + (star?.length ?? 0);
    return { start: from, end: Math.max(from, Math.min(end, comment.end - (closing?.length ?? 0))) };
  });
}

/** The indexes of the lines of each statement that stands after a prompt. */
function statementsOf(lines: readonly string[], prompt: RegExp): number[][] {
  const statements: number[][] = [];
  for (const [index, line] of lines.entries()) {
    const match = prompt.exec(line);
    if (match?.[1]) statements.push([index]);
    else if (match && statements.at(-1)?.at(-1) === index - 1) statements.at(-1)?.push(index);
  }
  return statements;
}

/** The lines between the fences or tags around one, and the fence or tag that opens them. */
function sectionAt(lines: readonly string[], at: number): { first: number; last: number; opening: string } {
  let [first, opening] = [0, ""];
  for (const [index, line] of lines.entries()) {
    const isFenced = FENCE.test(opening);
    const isTag = !isFenced && line.trim() !== "" && (OPENING_TAG.test(line) || OTHER_TAG.test(line));
    if (!isTag && !FENCE.test(line)) continue;
    if (index === at) return { first: at, last: at, opening: "" };
    if (index > at) return { first, last: index - 1, opening };
    [first, opening] = [index + 1, isFenced ? "" : line];
  }
  return { first, last: lines.length - 1, opening };
}

function dedented(text: string, lines: readonly Span[]): Span[] {
  const margin = Math.min(
    ...lines.map((line) => slice(text, line).search(/\S/)).filter((depth) => depth >= 0),
  );
  return lines.map(({ start, end }) => ({ start: Math.min(start + margin, end), end }));
}

/** `Cart.total()`, or `Cart.total` where that is marked as code. A bare word may be about anything. */
function phraseAt(text: string, line: Span, word: Span): Span | undefined {
  const qualifier = QUALIFIER.exec(text.slice(line.start, word.start));
  if (!qualifier) return undefined;
  const start = line.start + qualifier.index;
  const isQuoted = /(?:`|\{@code\s+|<c(?:ode)?>)$/.test(text.slice(line.start, start));
  const [list = ""] = new RegExp(`^${BRACKETS}`).exec(text.slice(word.end, line.end)) ?? [];
  return isQuoted || list ? { start, end: word.end + list.length } : undefined;
}
