import { quickHash } from "../../base/hashes.ts";
import { type Span, partitionPoint } from "../../base/positions.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import { COMMON_KEYWORDS } from "../../syntax/common-keywords.ts";

/** What is known of a file beyond its text. */
export interface FileTokens {
  readonly text: string;
  readonly comments: readonly Span[];
  /** Where a name means something outside its function. */
  readonly referenceStarts: ReadonlySet<number>;
}

const RUN_LENGTH = 4;
const TOKEN =
  /("""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`)|(\d[\w.]*)|([\p{L}_$][\p{L}\p{N}_$]*)|[^\s;]/gu;

/** A function's tokens from its name on, with locals, literals and its own name made alike. */
export function tokensOf({ text, comments, referenceStarts }: FileTokens, symbol: IndexedSymbol): string[] {
  const tokens: string[] = [];
  const addCode = (start: number, end: number): void => {
    for (const { index, 0: token, 1: string, 2: number, 3: word } of text.slice(start, end).matchAll(TOKEN)) {
      const isKept =
        !word ||
        COMMON_KEYWORDS.has(word.toLowerCase()) ||
        tokens.at(-1) === "." ||
        referenceStarts.has(start + index);
      tokens.push(string ? '""' : number ? "0" : isKept && word !== symbol.name ? token : "_");
    }
  };
  let at = Math.max(symbol.start, symbol.nameStart);
  for (let next = partitionPoint(comments, ({ start }) => start < at); ; next++) {
    const comment = comments[next];
    if (!comment || comment.start >= symbol.end) break;
    addCode(at, comment.start);
    at = comment.end;
  }
  addCode(at, symbol.end);
  return tokens;
}

/** A hash for each run of tokens. A run that comes again gets another, so that the result is a set. */
export function fingerprintOf(tokens: readonly string[]): Uint32Array {
  const hashes = new Set<number>();
  const latest = new Map<number, number>();
  for (let at = 0; at + RUN_LENGTH <= tokens.length; at++) {
    const first = tokens.slice(at, at + RUN_LENGTH).reduce((seed, token) => quickHash(token, seed), 1);
    const earlier = latest.get(first);
    const hash = earlier === undefined ? first : quickHash("again", earlier);
    latest.set(first, hash);
    hashes.add(hash);
  }
  return Uint32Array.from(hashes).sort();
}
