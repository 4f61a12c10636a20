// Code as patterns see it: a row of tokens, and the runs of them that are nodes of its tree.
// Node types are told by the words that all tree-sitter grammars use for them.
import { type Span, overlaps, partitionPoint } from "../../base/positions.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import type { SyntaxTree } from "../../syntax/tree-sitter.ts";
import { withLineFeeds } from "../layout/fit.ts";

export interface Token extends Span {
  readonly text: string;
  /** Inside a string, where a blank before it would be part of the text. */
  readonly isQuoted: boolean;
  readonly isMasked: boolean;
  /** The nodes that begin with it, outermost first. */
  readonly parts: Part[];
}

/** A node, as the tokens from `first` up to `end`. */
export interface Part {
  readonly node: SyntaxNode;
  readonly first: number;
  end: number;
  /** Prose, or the inside of a string. A hole may take it, but it is never a match. */
  readonly isText: boolean;
  readonly siblings: readonly Part[];
  readonly position: number;
}

export interface Code {
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly comments: readonly Span[];
  readonly errorCount: number;
}

const STRING =
  /string|str_lit|heredoc|nowdoc|regex|(?:^|_)char(?:acter|list)?(?:_lit|$)|rune|sigil|quote_scalar|quoted_|template_lit/;
const HOLDS_STRINGS = /concat|array|_type|dict/;
const CODE_IN_STRING = /interpolat|substitution|expansion|expression/;
const PROSE = /(?:^|_)(?:text|content|fragment)$|^inline$/;
const BRACKET = /^[()[\]{}]$/;

export function tokenize(
  text: string,
  { root, comments, errors }: SyntaxTree,
  masked: readonly Span[] = [],
): Code {
  const tokens: Token[] = [];
  const waiting: Part[] = [];
  let nextComment = 0;
  const add = (start: number, end: number, isQuoted: boolean): void => {
    const isMasked = masked.some((mask) => overlaps(mask, { start, end }));
    tokens.push({
      start,
      end,
      text: withLineFeeds(text.slice(start, end)),
      isQuoted,
      isMasked,
      parts: waiting.splice(0),
    });
  };
  const addText = (start: number, end: number, isQuoted: boolean): void => {
    if (start >= end) return;
    if (isQuoted)
      return add(
        start,
        end,
        waiting.every(({ isText }) => isText),
      );
    while ((comments[nextComment]?.end ?? Infinity) <= start) nextComment++;
    const comment = comments[nextComment];
    const written = text.slice(start, Math.max(start, Math.min(end, comment?.start ?? end)));
    const from = start + written.length - written.trimStart().length;
    if (!/^\s*(?:\\\r?\n\s*)?$/.test(written)) add(from, start + written.trimEnd().length, false);
    if (comment && comment.start < end) addText(comment.end, end, false);
  };
  const visit = (node: SyntaxNode, siblings: Part[], isInString: boolean): void => {
    const isQuoted = isInString && !CODE_IN_STRING.test(node.type);
    const isText = isQuoted || (node.isNamed && node.children.length === 0 && PROSE.test(node.type));
    const part = { node, first: tokens.length, end: 0, isText, siblings, position: siblings.length };
    const isString = isQuoted || (node.isNamed && STRING.test(node.type) && !HOLDS_STRINGS.test(node.type));
    waiting.push(part);
    const children: Part[] = [];
    let at = node.start;
    for (const child of node.children) {
      addText(at, child.start, isString);
      visit(child, children, isString);
      at = child.end;
    }
    addText(at, node.end, isString);
    part.end = tokens.length;
    if (part.end > part.first) siblings.push(part);
    else waiting.pop();
  };
  visit(root, [], false);
  return { text, tokens, comments, errorCount: errors.length };
}

/** The node that these tokens are, but for a final semicolon; the outermost where there are several. */
export function nodesOf({ tokens }: Code, first: number, end: number): Part[] {
  return (tokens[first]?.parts ?? []).filter(
    (part) => part.node.isNamed && !part.isText && endsAt(tokens, part, end),
  );
}

/** Whether they are statements in a row; or neighbours between brackets, which is all that a macro's arguments have. */
export function isRun({ text, tokens }: Code, first: number, end: number): boolean {
  return (tokens[first]?.parts ?? []).some(({ siblings, position }) => {
    const last = partitionPoint(siblings, (part) => part.end < end);
    const run = siblings.slice(position, last + 1).filter(({ node }) => node.type !== ";");
    const final = siblings[last];
    if (!final || run.length < 2 || !endsAt(tokens, final, end)) return false;
    if (run.some(({ node, isText }) => !node.isNamed || isText)) return false;
    const gaps = run.slice(1).map((part) => {
      const [before, after] = [tokens[part.first - 1], tokens[part.first]];
      return text.slice((before?.end ?? 1) - 1, after?.start);
    });
    if (gaps.every((gap) => /^[;}]|\n/.test(gap))) return true;
    const isQualified = /^(?:\.|::)$/.test(tokens[first - 1]?.text ?? "");
    return isBracket(siblings[0]?.node) && !isQualified && gaps.every((gap) => gap.length === 1);
  });
}

export function isBracket(node: SyntaxNode | undefined): boolean {
  return node !== undefined && BRACKET.test(node.type);
}

export function isComma(node: SyntaxNode | undefined): boolean {
  return node?.type === "," || node?.type === "comma";
}

function endsAt(tokens: readonly Token[], part: Part, end: number): boolean {
  return part.end === end || (part.end === end + 1 && tokens[end]?.text === ";");
}
