// The text that replaces a match. Until `unmark`, a NUL and one character stand for what needs care later.
import { type Span, contains, slice } from "../../base/positions.ts";
import { indentAt } from "../../syntax/editing/text-edits.ts";
import { withLineFeeds } from "../layout/fit.ts";
import type { Code } from "./code-tokens.ts";
import type { Hole, Match, Matcher, Pattern, Range } from "./pattern.ts";

/** A line break in a string: the line after it must not move. */
export const FIXED_BREAK = "\0n";
const [GROUP_START, GROUP_END, OWN_NUL] = ["\0(", "\0)", "\0z"];

/** The plain text, and the spans in it that must each be read as one node. */
export function unmark(marked: string): { text: string; groups: Span[] } {
  const [first = "", ...pieces] = marked.split("\0");
  const [open, groups]: [number[], Span[]] = [[], []];
  let text = first;
  for (const piece of pieces) {
    const mark = `\0${piece.charAt(0)}`;
    if (mark === GROUP_START) open.push(text.length);
    else if (mark === GROUP_END) groups.push({ start: open.pop() ?? 0, end: text.length });
    else text += mark === FIXED_BREAK ? "\n" : "\0";
    text += piece.slice(1);
  }
  return { text, groups };
}

export function spanOf({ tokens }: Code, { first, end }: Range): Span {
  return { start: tokens[first]?.start ?? 0, end: tokens[end - 1]?.end ?? 0 };
}

/** Fills a template for one match, and for those inside what it captured. */
export class Filling {
  readonly text: string;
  count = 0;
  readonly #code: Code;
  readonly #template: Pattern;
  readonly #matcher: Matcher;
  readonly #match: Match;
  readonly #copied: Span[] = [];

  constructor(code: Code, template: Pattern, matcher: Matcher, match: Match) {
    this.#code = code;
    this.#template = template;
    this.#matcher = matcher;
    this.#match = match;
    this.text = this.#fill(match);
  }

  /** Those that lay between the tokens that the pattern named. */
  get droppedComments(): Span[] {
    const whole = spanOf(this.#code, this.#match);
    return this.#code.comments.filter(
      (comment) => contains(whole, comment) && !this.#copied.some((span) => contains(span, comment)),
    );
  }

  #fill(match: Match): string {
    this.count++;
    const code = this.#code;
    const indent = indentAt(code.text, spanOf(code, match).start);
    let text = "";
    let keptLayout = false;
    for (const [index, piece] of this.#template.entries()) {
      if (typeof piece === "string") {
        text += (keptLayout ? piece.trimStart() : piece).replace(/\n(?!\n)/g, `\n${indent}`);
        continue;
      }
      const range = match.captures.get(piece.name ?? "");
      keptLayout = false;
      if (!range || range.end === range.first) {
        // An empty run on a line of its own takes the line along.
        if (this.#textAfter(index).startsWith("\n")) text = text.replace(/\n[ \t]*$/, "");
        continue;
      }
      text += piece.commaBefore.replaceAll("\n", `\n${indent}`);
      const after = piece.commaAfter || this.#textAfter(index);
      const [left, right] = this.#layoutAround(match, range, text, after);
      if (left) text = text.trimEnd() + this.#copy(left);
      const to = text.includes("\n") ? indentAt(text, text.length) : indent;
      text += this.#capture(range, piece, to) + (right ? this.#copy(right) : "");
      text += right ? piece.commaAfter.trimStart() : piece.commaAfter;
      keptLayout = right !== undefined;
    }
    return GROUP_START + text + GROUP_END;
  }

  #textAfter(index: number): string {
    const next = this.#template[index + 1];
    return typeof next === "string" ? next : "";
  }

  /** Where the template has the same punctuation beside a hole as the code had, its line breaks and comments stay. */
  #layoutAround(match: Match, { first, end }: Range, before: string, after: string): (Span | undefined)[] {
    const { text, tokens } = this.#code;
    const gap = (from: number, to: number): Span | undefined => {
      const span = { start: tokens[from]?.end ?? 0, end: tokens[to]?.start ?? 0 };
      const isOwn = from >= match.first && to < match.end;
      return isOwn && !/^ *$/.test(slice(text, span)) ? span : undefined;
    };
    const [, opener] = /([([{,])[ \t]*$/.exec(before) ?? [];
    const [, closer] = /^[ \t]*([)\]},])/.exec(after) ?? [];
    const closing = end + Number(closer !== "," && tokens[end]?.text === ",");
    const isOnOneLine = !this.#template.some((piece) => typeof piece === "string" && piece.includes("\n"));
    return [
      isOnOneLine && opener === tokens[first - 1]?.text ? gap(first - 1, first) : undefined,
      isOnOneLine && closer === tokens[closing]?.text ? gap(end - 1, closing) : undefined,
    ];
  }

  #capture(range: Range, { isMany }: Hole, indent: string): string {
    const code = this.#code;
    const whole = spanOf(code, range);
    let [text, at] = ["", whole.start];
    for (const inner of this.#matcher.matchesIn(range)) {
      const { start, end } = spanOf(code, inner);
      text += this.#copy({ start: at, end: start }, range) + this.#fill(inner);
      at = end;
    }
    text += this.#copy({ start: at, end: whole.end }, range);
    const moved = text.replace(
      new RegExp(`\\n${indentAt(code.text, whole.start)}(?!\\n)`, "g"),
      `\n${indent}`,
    );
    return isMany ? moved : GROUP_START + moved + GROUP_END;
  }

  #copy(span: Span, range?: Range): string {
    this.#copied.push(span);
    const tokens = range ? this.#code.tokens.slice(range.first, range.end) : [];
    const strings = tokens.filter(({ text }) => text.includes("\n"));
    const text = slice(this.#code.text, span).replace(/\0|\r?\n/g, (found, offset: number) => {
      const start = span.start + offset;
      if (found === "\0") return OWN_NUL;
      return strings.some((token) => contains(token, { start, end: start + 1 })) ? FIXED_BREAK : found;
    });
    return withLineFeeds(text);
  }
}
