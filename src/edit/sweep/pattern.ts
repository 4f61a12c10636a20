// ast-grep's patterns, matched with no parse of the pattern: its text must be the code's tokens, each hole
// whole nodes, and all of it one node. That holds the tree's shape, and works alike in every grammar.
import { PleatError } from "../../base/errors.ts";
import { isFirstOnLine } from "../../base/positions.ts";
import { indentAt } from "../../syntax/editing/text-edits.ts";
import { type Code, type Part, isBracket, isComma, isRun, nodesOf } from "./code-tokens.ts";

export interface Hole {
  /** Undefined for `$_` and `$$$`, which capture nothing. */
  readonly name: string | undefined;
  readonly isMany: boolean;
  /** The comma, with its blanks, that is there only where the hole is not empty. */
  readonly commaBefore: string;
  readonly commaAfter: string;
}

export type Pattern = readonly (string | Hole)[];

/** The tokens from `first` up to `end`. */
export interface Range {
  readonly first: number;
  readonly end: number;
}

export interface Match extends Range {
  readonly captures: ReadonlyMap<string, Range>;
}

const HOLE = /\\\$|\$\$\$(?:[A-Z_][A-Z_\d]*)?(?![\w$])|(?<!\$)\$[A-Z_][A-Z_\d]*(?![a-z\w])/g;
const CLOSER = /^[)\]}>]$/;
const WORD = /[\p{L}\p{N}_]/u;
/** What reads like an expression, and is part of a declaration or names a member. */
const DECLARES = /(?:declarator|signature)$|(?:property|field)_identifier/;
/** A pattern of signs alone, such as `$A[$B]` or `$A = $B`, means the expression and not these. */
const NO_EXPRESSION = /(?:type|parameter|pattern|argument|field_definition)$/;

/** `\$` is a plain dollar sign, and so is that of a name for which `isPlain` holds. */
export function parsePattern(text: string, isPlain: (name: string) => boolean): Pattern {
  const pattern: (string | Hole)[] = [];
  let [at, literal] = [0, ""];
  for (const { 0: written, index } of text.matchAll(HOLE)) {
    literal += text.slice(at, index);
    at = index + written.length;
    if (written === "\\$" || isPlain(written)) {
      literal += written.replace("\\", "");
      continue;
    }
    const isMany = written.startsWith("$$$");
    const commaBefore = (isMany && /,\s*$/.exec(literal)?.[0]) || "";
    const commaAfter = (isMany && !commaBefore && /^\s*,\s*/.exec(text.slice(at))?.[0]) || "";
    const name = /^\$+([A-Z].*)/.exec(written)?.[1];
    pattern.push(literal.slice(0, literal.length - commaBefore.length), {
      name,
      isMany,
      commaBefore,
      commaAfter,
    });
    [at, literal] = [at + commaAfter.length, ""];
  }
  return [...pattern, literal + text.slice(at)];
}

export function requireSomeCode(pattern: Pattern): void {
  if (pattern.every((piece) => typeof piece !== "string" || piece.trim() === ""))
    throw new PleatError("INVALID_INPUT", '"old" needs some code beside its holes, as in f($X, $$$REST).');
}

/** Finds the outermost matches in a range. `isWanted` has the last word. */
export class Matcher {
  readonly #code: Code;
  readonly #pattern: Pattern;
  readonly #isWanted: (range: Range) => boolean;
  /** Whether a block of the pattern is told by its indentation alone. */
  readonly #hasOffside: boolean;
  readonly #hasWord: boolean;
  readonly #captures = new Map<string, Range>();
  /** For each line of the pattern that has been passed: its indentation, and the token that it began with. */
  readonly #lines: [indent: number, token: number][] = [];
  #within: Range = { first: 0, end: 0 };

  constructor(code: Code, pattern: Pattern, isWanted: (range: Range) => boolean) {
    this.#code = code;
    this.#pattern = pattern;
    this.#isWanted = isWanted;
    this.#hasWord = pattern.some((piece) => typeof piece === "string" && WORD.test(piece));
    this.#hasOffside = pattern.some((piece) => typeof piece === "string" && /: *\n/.test(piece));
  }

  matchesIn({ first: from, end: limit }: Range): Match[] {
    const matches: Match[] = [];
    const [opening] = this.#pattern;
    const initial = typeof opening === "string" ? opening.charAt(0) : "";
    for (let first = from; first < limit; first++) {
      if (!this.#code.tokens[first]?.text.startsWith(initial)) continue;
      this.#within = { first, end: limit };
      const end = this.#from(0, first);
      if (end === undefined) continue;
      matches.push({ first, end, captures: new Map(this.#captures) });
      this.#captures.clear();
      this.#lines.length = 0;
      first = end - 1;
    }
    return matches;
  }

  /** Where the match ends, if the rest of the pattern matches from this token on. */
  #from(index: number, at: number): number | undefined {
    const piece = this.#pattern[index];
    if (at > this.#within.end) return undefined;
    if (piece === undefined) return this.#isWhole(at) ? at : undefined;
    if (typeof piece !== "string") return this.#fill(piece, index, at);
    const lineCount = this.#lines.length;
    const next = this.#pastText(piece, at);
    const end = next === undefined ? undefined : this.#from(index + 1, next);
    if (end === undefined && this.#lines.length > lineCount) this.#lines.length = lineCount;
    return end;
  }

  #pastText(text: string, from: number): number | undefined {
    const { tokens } = this.#code;
    let at = from;
    for (let position = 0; position < text.length;) {
      const [token, following] = [tokens[at], tokens[at + 1]];
      let blanks = "";
      while (!token?.isQuoted && /\s/.test(text.charAt(position))) blanks += text.charAt(position++);
      if (blanks.includes("\n")) {
        if (token?.text === ";" && text[position] !== ";") at++;
        this.#lines.push([blanks.length - blanks.lastIndexOf("\n") - 1, at]);
        continue;
      }
      if (position === text.length) break;
      if (!token || token.isMasked) return undefined;
      if (text.startsWith(token.text, position)) {
        position += token.text.length;
        const isInWord = WORD.test(text.charAt(position - 1)) && WORD.test(text.charAt(position));
        if (isInWord && following?.start !== token.end) return undefined;
        at++;
      } else if (at > this.#within.first && /^[,;]$/.test(token.text) && CLOSER.test(following?.text ?? ""))
        at++;
      else if (text[position] === "," && CLOSER.test(token.text)) position++;
      else return undefined;
    }
    return at;
  }

  #fill({ name, isMany, commaBefore, commaAfter }: Hole, index: number, at: number): number | undefined {
    const { tokens } = this.#code;
    const isCommaAt = (token: number): boolean => tokens[token]?.text === ",";
    const first = at + Number(commaBefore !== "");
    const ends = commaBefore && !isCommaAt(at) ? [] : isMany ? this.#runEnds(first) : this.#nodeEnds(first);
    const ranges = ends.filter((end) => !commaAfter || isCommaAt(end)).map((end) => ({ first, end }));
    const earlier = name === undefined ? undefined : this.#captures.get(name);
    for (const range of isMany ? [{ first: at, end: at }, ...ranges] : ranges) {
      if (earlier && !this.#isSame(earlier, range)) continue;
      if (name !== undefined && !earlier) this.#captures.set(name, range);
      const end = this.#from(index + 1, range.end + Number(commaAfter !== "" && range.end > range.first));
      if (end !== undefined) return end;
      if (name !== undefined && !earlier) this.#captures.delete(name);
    }
    return undefined;
  }

  #nodeEnds(first: number): number[] {
    const { tokens } = this.#code;
    // Some grammars have a node for the inside of the brackets, and that is not one argument.
    const isBareList = ({ node }: Part): boolean =>
      /^[(,]$/.test(tokens[first - 1]?.text ?? "") &&
      node.children.some(isComma) &&
      !node.children.some(isBracket);
    const parts = (tokens[first]?.parts ?? []).filter(
      (part) => part.node.isNamed && !isComma(part.node) && !isBareList(part),
    );
    return [...new Set([...parts.map(({ end }) => end), ...this.#looseArgumentEnd(first)])];
  }

  /** A macro's arguments are bare tokens, so one reaches to the next comma, unless that may lie within it. */
  #looseArgumentEnd(first: number): number[] {
    const { siblings = [], position = 0 } = this.#code.tokens[first]?.parts[0] ?? {};
    if (siblings[0]?.node.type !== "(" || !/^[(,]$/.test(siblings[position - 1]?.node.type ?? "")) return [];
    const stop = siblings.findIndex(({ node }, at) => at >= position && (isComma(node) || node.type === ")"));
    const run = siblings.slice(position, Math.max(0, stop));
    const count = (type: string): number => run.filter(({ node }) => node.type === type).length;
    const isOpen = count("|") % 2 === 1 || count("<") !== count(">") || count(";") > 0;
    return isOpen ? [] : run.slice(-1).map(({ end }) => end);
  }

  /** Shortest first. A run stays within its brackets; where there are none, within one branch. */
  #runEnds(first: number): number[] {
    const ends = new Set<number>();
    for (const { siblings, position, node: opening } of this.#code.tokens[first]?.parts ?? []) {
      const isEnclosed = siblings.some(({ node }) => isBracket(node));
      for (const { node, end } of siblings.slice(position)) {
        if (isBracket(node) || (!isEnclosed && node.isNamed && node.fieldName !== opening.fieldName)) break;
        if (!isComma(node)) ends.add(end);
      }
    }
    return [...ends].sort((a, b) => a - b);
  }

  #isSame(a: Range, b: Range): boolean {
    const { tokens } = this.#code;
    return (
      a.end - a.first === b.end - b.first &&
      tokens.slice(a.first, a.end).every(({ text }, at) => text === tokens[b.first + at]?.text)
    );
  }

  #isWhole(end: number): boolean {
    const [code, { first }] = [this.#code, this.#within];
    const nodes = nodesOf(code, first, end);
    if (end <= first || (nodes.length === 0 && !isRun(code, first, end))) return false;
    const type = nodes.at(-1)?.node.type ?? "";
    if (DECLARES.test(type) || (!this.#hasWord && NO_EXPRESSION.test(type))) return false;
    if (code.tokens[first - 1]?.text === ".") return false;
    if (code.tokens.slice(first, end).some(({ isMasked }) => isMasked)) return false;
    return (!this.#hasOffside || this.#isIndentedAlike()) && this.#isWanted({ first, end });
  }

  #isIndentedAlike(): boolean {
    const { text, tokens } = this.#code;
    const startOf = (token: number): number => tokens[token]?.start ?? 0;
    const lines = this.#lines.filter(
      ([, token], at) => token !== this.#lines[at + 1]?.[1] && isFirstOnLine(text, startOf(token)),
    );
    return lines.every(([indent, token], at) => {
      const [indentAbove, tokenAbove] = lines[at - 1] ?? [0, this.#within.first];
      const deepening = indentAt(text, startOf(token)).length - indentAt(text, startOf(tokenAbove)).length;
      return Math.sign(indent - indentAbove) === Math.sign(deepening);
    });
  }
}
