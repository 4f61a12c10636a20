import { PleatError } from "../../base/errors.ts";
import { type Span, slice } from "../../base/positions.ts";
import type { EditSource, Slot } from "../../model/editor.ts";
import type { SymbolFact } from "../../model/facts.ts";
import { skipTrivia } from "./text-edits.ts";

/** A part that goes with its punctuation, as ` -> int` does. The value may bring that punctuation itself. */
export function affixedSlot({ start, end }: Span, prefix: string, suffix = ""): Slot {
  const mark = prefix.trim();
  return {
    start,
    end,
    fill(value) {
      const isMarked = value.startsWith(mark) && !/^\w\w/.test(mark.slice(-1) + value.slice(mark.length));
      const bare = isMarked ? value.slice(mark.length).trimStart() : value;
      return bare === "" ? "" : prefix + bare + suffix;
    },
  };
}

/** A list in parentheses, which the span includes and the value may. An optional list goes when it is empty. */
export function listSlot({ start, end }: Span, { isOptional = false } = {}): Slot {
  return {
    start,
    end,
    fill: (value) => (isEnclosed(value, "(", ")") || (isOptional && value === "") ? value : `(${value})`),
  };
}

export const STRING_OR_COMMENT = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\/\/.*|\/\*[^]*?\*\//g;

/** Whether the bracket that opens the text closes only at its very end. */
export function isEnclosed(text: string, open: string, close: string): boolean {
  if (!text.startsWith(open) || !text.endsWith(close)) return false;
  let depth = 0;
  for (const character of text.slice(0, -1).replace(STRING_OR_COMMENT, "")) {
    if (character === open) depth++;
    else if (character === close && --depth === 0) return false;
  }
  return true;
}

/** The decorators, annotations or attributes before a symbol's header, each of which begins with `mark`. */
export function decoratorSlot({ text }: EditSource, symbol: SymbolFact, mark: string): Slot {
  const span = { start: symbol.start, end: symbol.header.start };
  const isInline = span.end > span.start && !slice(text, span).includes("\n");
  return {
    ...span,
    fill(value) {
      if (value === "") return "";
      const marked = value.startsWith(mark) ? value : value.replace(/^(?=[\p{L}_])/gmu, mark);
      return marked + (isInline && !marked.includes("\n") ? " " : "\n");
    },
  };
}

export interface CommentStyle {
  /** What begins each line: `// `, or ` * ` between `open` and `close`. */
  readonly line: string;
  readonly open?: string;
  readonly close?: string;
}

export const BLOCK_DOC: CommentStyle = { open: "/**", line: " * ", close: " */" };

/** The doc comment above a symbol. The value is prose, or a finished comment. */
export function docCommentSlot({ text }: EditSource, symbol: SymbolFact, style: CommentStyle): Slot {
  const doc = symbol.doc && symbol.doc.end <= symbol.start ? symbol.doc : undefined;
  return {
    start: doc?.start ?? symbol.start,
    end: doc ? skipTrivia(text, doc.end) : symbol.start,
    fill: (value) => (value === "" ? "" : `${asComment(value, style)}\n`),
  };
}

function asComment(value: string, { line, open, close = "" }: CommentStyle): string {
  const lines = value.split("\n");
  const prefixed = (): string => lines.map((each) => (line + each).trimEnd()).join("\n");
  if (open === undefined) return lines.every((each) => each.startsWith(line.trim())) ? value : prefixed();
  const closing = value.indexOf(close.trim());
  if (value.startsWith(open.slice(0, 2)) && closing === value.length - close.trim().length) return value;
  if (closing >= 0)
    throw new PleatError("INVALID_INPUT", `A doc comment cannot hold "${close.trim()}". Reword it.`);
  return lines.length === 1 ? `${open} ${value}${close}` : `${open}\n${prefixed()}\n${close}`;
}

/** The run of `words` at `offset`, such as `export async`, with the blank after it. */
export function modifierSlot(text: string, offset: number, words: readonly string[], limit: number): Slot {
  const word = /([\w-]+)\s+/y;
  let end = offset;
  for (word.lastIndex = offset; words.includes(word.exec(text)?.[1] ?? "") && word.lastIndex <= limit;)
    end = word.lastIndex;
  return {
    start: offset,
    end,
    fill(value) {
      const given = value.split(/[\s,]+/).filter((each) => each !== "");
      const unknown = given.find((each) => !words.includes(each));
      if (unknown !== undefined)
        throw new PleatError("INVALID_INPUT", `"${unknown}" is no modifier here. Use: ${words.join(", ")}.`);
      return given.map((each) => `${each} `).join("");
    },
  };
}
