import { type Span, partitionPoint } from "../../base/positions.ts";
import { type SymbolKind, SymbolFlag, hasFlag, isTypeKind } from "../../model/facts.ts";
import { type Draft, type Space, type SymbolDraft, declared } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Walk } from "./walk.ts";

/** A symbol with the node's range and attributes. Its header is all the rest, until `setBody` ends it. */
export function addSymbol(
  walk: Walk,
  kind: SymbolKind,
  name: Span,
  node: SyntaxNode,
  title?: string,
): SymbolDraft {
  const { text, comments } = walk.facts;
  const attributes = walk.pickAll(node, walk.language.description.attributes);
  const end = trimmedEnd(text, node.start, node.end);
  let headerStart = node.start;
  for (const attribute of attributes) {
    if (attribute.start === headerStart) headerStart = nextCode(text, comments, attribute.end);
  }
  const symbol = walk.facts.addSymbol({
    name: title ?? walk.textOf(name),
    kind,
    flags: 0,
    start: Math.min(node.start, attributes[0]?.start ?? Infinity),
    end,
    parent: walk.enclosing,
    owner: walk.owner,
    nameStart: name.start,
    header: { start: Math.min(headerStart, end), end: trimmedEnd(text, headerStart, end, ";") },
  });
  if (attributes.length > 0) walk.atEnd(() => (symbol.decorators ??= annotationsIn(walk, attributes)));
  return symbol;
}

function annotationsIn(walk: Walk, nodes: readonly SyntaxNode[]): Draft[] {
  return nodes.flatMap((node) => walk.annotations.get(node) ?? annotationsIn(walk, node.children));
}

export function qualifiedNameOf({ parent, owner, name }: SymbolDraft): string {
  return [parent && qualifiedNameOf(parent), owner, name].filter(Boolean).join(".");
}

/** Ends the header before the body. A `declarator` is the symbol's own part of a statement that has several. */
export function setBody(
  walk: Walk,
  symbol: SymbolDraft,
  body: Span | undefined,
  declarator?: SyntaxNode,
): void {
  const { text } = walk.facts;
  const first = declarator?.parent?.childOfType(declarator.type);
  if (
    declarator &&
    first &&
    first !== declarator.parent?.children.findLast(({ type }) => type === first.type)
  ) {
    symbol.flags |= SymbolFlag.sharesStatement;
    if (first !== declarator) symbol.headerPrefix = text.slice(symbol.header.start, first.start);
    symbol.header = {
      start: first === declarator ? symbol.header.start : declarator.start,
      end: declarator.end,
    };
  }
  if (!body) return;
  symbol.body = { start: body.start, end: Math.min(body.end, symbol.end) };
  const { start } = symbol.header;
  symbol.header = { start, end: trimmedEnd(text, start, body.start, "=") };
}

export function bindSymbol(walk: Walk, symbol: SymbolDraft, space?: Space, key = symbol.name): void {
  if (hasFlag(symbol, "constructor")) return;
  const term = declared(symbol);
  walk.scope.bind(key, { term, space: space ?? (isTypeKind(symbol.kind) ? "type" : "value") });
  if (walk.language.description.isExport?.(walk, symbol) ?? (!symbol.parent && symbol.owner === undefined))
    walk.facts.addExport(key, term);
}

export function unquoted(walk: Walk, { start, end }: Span): Span {
  const isQuoted = /^(["'`]).+\1$/.test(walk.textOf({ start, end }));
  return isQuoted ? { start: start + 1, end: end - 1 } : { start, end };
}

function trimmedEnd(text: string, start: number, end: number, sign = ""): number {
  let at = end;
  while (at > start && (text[at - 1] === sign || /\s/.test(text.charAt(at - 1)))) at--;
  return at;
}

/** The first offset from `start` on that is neither white space nor in a comment. */
function nextCode(text: string, comments: readonly Span[], start: number): number {
  let at = start;
  while (/\s/.test(text.charAt(at))) at++;
  const comment = comments[partitionPoint(comments, (each) => each.start < at)];
  return comment?.start === at ? nextCode(text, comments, comment.end) : at;
}
