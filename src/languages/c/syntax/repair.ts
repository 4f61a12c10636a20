// Each statement that the grammar failed on is parsed alone, with one guess after another, until it reads.
import { partitionPoint } from "../../../base/positions.ts";
import type { SyntaxNode } from "../../../syntax/syntax-node.ts";
import type { Parse, SyntaxTree } from "../../../syntax/tree-sitter.ts";
import { type Guess, guessesFor } from "./guesses.ts";
import { type Token, endOfInvocation, hide } from "./tokens.ts";

/** What a pair of braces holds, as the text around a statement that is parsed alone. */
const FRAMES = {
  file: ["", ""],
  members: ["struct s{", "};"],
  code: ["void f(){;", "}"],
  enumerators: ["enum e{", "};"],
  values: ["int v[]={", "};"],
} as const;

type Place = keyof typeof FRAMES;

/** Keeps the time in proportion for a file that is not C at all. */
const trialsFor = (tokens: readonly Token[]): number => 4000 + tokens.length;

/** Changes what the tokens show, and gives the offsets of the statements that no guess made readable. */
export function repair(parse: Parse, tokens: readonly Token[], tree: SyntaxTree): number[] {
  const sound = soundSpans(tree);
  const unreadable: number[] = [];
  const verdicts = new Map<string, boolean>();

  function reads(indexes: readonly number[], place: Place, guess: Guess): boolean {
    const changed = new Map<number, string>();
    for (const { first, last, shown = "" } of guess)
      for (let at = first; at <= last; at++) changed.set(at, at === first ? shown : "");
    let text = FRAMES[place][0];
    for (const index of indexes) {
      const token = tokens[index];
      const shown = changed.get(index) ?? token?.shown ?? "";
      text +=
        token?.start === tokens[index - 1]?.end && shown ? shown : ` ${shown} `.slice(0, shown ? -1 : 1);
    }
    text += FRAMES[place][1];
    if (!verdicts.has(text) && verdicts.size < trialsFor(tokens)) verdicts.set(text, isSound(parse(text)));
    return verdicts.get(text) ?? false;
  }

  function repairRange(from: number, to: number, place: Place): void {
    for (let first = from, last = from; first < to; first = last + 1) {
      last = place === "values" || place === "enumerators" ? to - 1 : endOfStatement(tokens, first, to);
      const indexes = outerIndexes(tokens, first, last);
      const start = tokens[indexes.find((index) => tokens[index]?.shown) ?? -1]?.start;
      if (start === undefined || sound.has(`${start} ${tokens[last]?.end}`)) continue;
      const blocks = indexes.filter((index) => tokens[index]?.text === "{");
      if (!reads(indexes, place, [])) {
        const guess = findGuess(guessesFor(tokens, indexes, place === "code"), (each) =>
          reads(indexes, place, each),
        );
        for (const change of guess ?? []) {
          hide(tokens, change.first, change.last);
          const replaced = tokens[change.first];
          if (replaced && change.shown) replaced.shown = change.shown;
        }
        if (!guess) unreadable.push(start);
        // The grammar's own recovery could take the neighbours with it.
        if (!guess && blocks.length === 0) hide(tokens, first, last);
      }
      for (const open of blocks) {
        const brace = tokens[open];
        if (brace?.shown === "{") repairRange(open + 1, brace.partner, placeIn(tokens, indexes, open, place));
      }
    }
  }

  repairRange(0, tokens.length, "file");
  return unreadable;
}

function findGuess(guesses: Iterable<Guess>, works: (guess: Guess) => boolean): Guess | undefined {
  for (const guess of guesses) if (works(guess)) return guess;
  return undefined;
}

export function isSound({ root, errors }: SyntaxTree): boolean {
  return errors.length === 0 && !root.children.some(isMisread);
}

/** The grammar takes `A B { }` for a function, and `f(void);` for a variable. */
function isMisread(node: SyntaxNode): boolean {
  const declarator = node.field("declarator");
  if (declarator?.type === "parenthesized_declarator")
    return declarator.firstNamedChild?.type === "identifier";
  return node.type === "function_definition" && declarator?.type === "identifier";
}

/** The start and end of each declaration and statement without an error. */
function soundSpans({ root, errors }: SyntaxTree): Set<string> {
  const starts = errors.map(({ start }) => start).sort((a, b) => a - b);
  const spans = new Set<string>();
  const visit = (node: SyntaxNode): void => {
    const hasError = (starts[partitionPoint(starts, (start) => start < node.start)] ?? Infinity) <= node.end;
    if (hasError || node === root) node.children.forEach(visit);
    else if (/(?:declaration|definition|statement|loop)$/.test(node.type) && !isMisread(node))
      spans.add(`${node.start} ${node.end}`);
  };
  visit(root);
  return spans;
}

function outerIndexes(tokens: readonly Token[], first: number, last: number): number[] {
  const indexes: number[] = [];
  for (let at = first; at <= last; at++) {
    indexes.push(at);
    const token = tokens[at];
    if (token?.text === "{") at = token.partner - 1;
  }
  return indexes;
}

function endOfStatement(tokens: readonly Token[], first: number, to: number): number {
  let openLoops = 0;
  for (let at = first, token = tokens[at]; token && at < to; token = tokens[++at]) {
    if (token.shown === "do") openLoops++;
    else if (token.shown === "while" && openLoops > 0) openLoops--;
    const open = at;
    at = Math.max(at, token.partner);
    if (token.shown !== ";" && token.shown !== "{") continue;
    const next = tokens[at + 1]?.shown ?? "";
    if (next === "else" || next === "catch" || (next === "while" && openLoops > 0)) continue;
    if (token.shown === ";") return at;
    const continues =
      /^[;,.(=?)]$/.test(next) ||
      (next === "{" && tokens[open - 1]?.kind === "word" && /^[:,]$/.test(tokens[open - 2]?.text ?? ""));
    const place = placeIn(tokens, outerIndexes(tokens, first, open - 1), open, "code");
    if (!continues && (place === "code" || place === "file")) return at;
  }
  return to - 1;
}

/** What the brace at `open` begins, judged by the tokens of its statement before it. */
function placeIn(tokens: readonly Token[], indexes: readonly number[], open: number, outer: Place): Place {
  const before = tokens[open - 1]?.text ?? "";
  if (/^(?:[=,(]|return)$/.test(before) || (outer === "values" && before !== ")")) return "values";
  let place: Place = "code";
  let angles = 0;
  let skipTo = -1;
  for (const index of indexes) {
    const token = tokens[index];
    if (!token?.shown || index >= open || index <= skipTo) continue;
    const { shown } = token;
    if (shown === "<" && tokens[index - 1]?.text !== "operator") angles++;
    else if (shown === ">") angles--;
    else if (angles > 0) continue;
    else if (shown === "namespace" || (shown === "extern" && tokens[open - 1]?.kind === "string"))
      return "file";
    else if (shown === "enum") place = "enumerators";
    else if (/^(?:struct|class|union)$/.test(shown) && place === "code") place = "members";
    else if (/^(?:decltype|alignas)$/.test(shown)) skipTo = endOfInvocation(tokens, index);
    else if (shown === "(" || shown === "}") [place, skipTo] = ["code", token.partner];
  }
  const close = tokens[open]?.partner ?? open;
  const holdsValues =
    close > open + 1 &&
    /^[;,)]$/.test(tokens[close + 1]?.text ?? "") &&
    !/^[;}]$/.test(tokens[close - 1]?.text ?? "");
  return place === "code" && holdsValues ? "values" : place;
}
