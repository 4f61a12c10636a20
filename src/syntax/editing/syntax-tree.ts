import { type Span, contains } from "../../base/positions.ts";
import type { SymbolFact } from "../../model/facts.ts";
import type { SyntaxNode } from "../syntax-node.ts";

/** The outermost nodes of the given types, in order. For `literalSpans`. */
export function nodesOfType(roots: readonly SyntaxNode[], types: ReadonlySet<string>): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const pending = roots.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (types.has(node.type)) found.push(node);
    else for (const child of node.children.toReversed()) pending.push(child);
  }
  return found;
}

/** The innermost node of one of the types that holds the symbol's name. */
export function declarationOf(
  roots: readonly SyntaxNode[],
  { nameStart }: SymbolFact,
  types: ReadonlySet<string>,
): SyntaxNode | undefined {
  const name: Span = { start: nameStart, end: nameStart + 1 };
  const holdsName = (node: SyntaxNode): boolean => contains(node, name);
  let found: SyntaxNode | undefined;
  for (let node = roots.find(holdsName); node; node = node.children.find(holdsName))
    if (types.has(node.type)) found = node;
  return found;
}
