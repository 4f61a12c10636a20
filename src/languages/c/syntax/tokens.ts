import { wordSet } from "../../../base/text.ts";
import type { Span } from "../../../base/positions.ts";

export interface Token extends Span {
  readonly kind: "word" | "string" | "number" | "sign";
  readonly text: string;
  readonly startsLine: boolean;
  /** What the grammar gets to see in its place, never longer. Empty where it is hidden. */
  shown: string;
  /** The file defines it as a macro, or it is spelled like one. */
  isMacro?: boolean;
  /** For a bracket, the index of its counterpart; otherwise -1. */
  partner: number;
}

export interface Scan {
  /** In order. A preprocessor line is a list of its tokens. */
  readonly items: readonly (Token | Token[])[];
  readonly comments: Span[];
}

export const TYPE_WORDS = wordSet(`void char short int long float double signed unsigned bool _Bool auto
  struct union enum class typename`);

const C_KEYWORDS = wordSet(`auto break case char const continue default do double else enum extern
  float for goto if inline int long register restrict return short signed sizeof static struct switch typedef
  union unsigned void volatile while _Bool _Atomic _Noreturn _Generic _Static_assert bool true false`);

/** C may use these as names. */
export const CPP_KEYWORDS = wordSet(`and and_eq bitand bitor catch class compl concept const_cast consteval
  constinit co_await co_return co_yield decltype delete dynamic_cast explicit export final friend import module
  mutable namespace new noexcept not not_eq operator or or_eq override private protected public
  reinterpret_cast requires static_cast template this throw try typeid typename using virtual xor xor_eq`);

export function isKeyword({ shown }: Token): boolean {
  return C_KEYWORDS.has(shown) || CPP_KEYWORDS.has(shown) || shown === "constexpr";
}

/** Written as macros and compilers' extensions are: `MAX`, `PyAPI_FUNC`, `__cdecl`, `_In_`. */
export function looksLikeMacro(word: string): boolean {
  return /^(?:[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*|\w*[A-Z]{2}_\w+|\w+_[A-Z]{2}\w*)$/.test(word);
}

const TOKEN = new RegExp(
  [
    String.raw`(\/\/(?:\\\r?\n|[^\r\n])*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`((?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\([^]*?\)\3"|"(?:\\\r\n|\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'))`,
    String.raw`(\.?\d(?:[eEpP][+-]|'?[\w.])*)`,
    String.raw`([A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*)`,
    String.raw`\\\r?\n|\n|::|->|\.\.\.|[=!]=|\S`,
  ].join("|"),
  "g",
);

export function scan(text: string): Scan {
  const items: (Token | Token[])[] = [];
  const comments: Span[] = [];
  let directive: Token[] | undefined;
  let startsLine = true;
  for (const match of text.matchAll(TOKEN)) {
    const { 0: written, index: start } = match;
    const end = start + written.length;
    if (written === "\n") [directive, startsLine] = [undefined, true];
    else if (match[1]) comments.push({ start, end });
    else if (!written.endsWith("\n")) {
      const kind = match[2] ? "string" : match[4] ? "number" : match[5] ? "word" : "sign";
      if (startsLine && written === "#") items.push((directive = []));
      (directive ?? items).push({ kind, text: written, start, end, startsLine, shown: written, partner: -1 });
      startsLine = false;
    }
  }
  return { items, comments };
}

const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[", "}": "{" };

/** Sets each bracket's `partner`. Gives the depth of the deepest, or undefined where some have none. */
export function pairBrackets(tokens: readonly Token[]): number | undefined {
  const open: number[] = [];
  let deepest = 0;
  let isBalanced = true;
  tokens.forEach((token, index) => {
    if (token.kind !== "sign") return;
    token.partner = -1;
    if ("([{".includes(token.text)) deepest = Math.max(deepest, open.push(index));
    else if (OPENERS[token.text]) {
      const opener = tokens[open.at(-1) ?? -1];
      if (opener && opener.text === OPENERS[token.text])
        [token.partner, opener.partner] = [open.pop() ?? -1, index];
      else isBalanced = false;
    }
  });
  return isBalanced && open.length === 0 ? deepest : undefined;
}

/** The index of the last token of the word at `index` with its arguments, if it has any. */
export function endOfInvocation(tokens: readonly Token[], index: number): number {
  const next = tokens[index + 1];
  return next?.text === "(" ? Math.max(index, next.partner) : index;
}

/** Hides the tokens from `first` to `last`, both included. */
export function hide(tokens: readonly Token[], first: number, last = first): void {
  for (const token of tokens.slice(first, last + 1)) token.shown = "";
}

/** The text for the grammar, with every token at its own offset. */
export function render(tokens: readonly Token[]): string {
  let text = "";
  for (const { start, shown } of tokens) if (shown) text += " ".repeat(start - text.length) + shown;
  return text;
}
