import type { Span } from "../../base/positions.ts";
import { type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import { type Draft, type SymbolDraft, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { collectionOf } from "../../syntax/walker/terms.ts";
import { SPECIFIER_NAME } from "./syntax/guesses.ts";
import type { CWalk } from "./walk.ts";

/** What a declarator such as `*a::b[3] = {}` says. */
export interface Declarator {
  readonly name?: SyntaxNode;
  /** The classes and namespaces before the name. */
  readonly qualifiers: readonly SyntaxNode[];
  /** The node with the parameters, where the name is a function's and not a pointer's to one. */
  readonly signature?: SyntaxNode;
  readonly value?: SyntaxNode;
  /** Sizes, template arguments and the like, which hold references. */
  readonly others: readonly SyntaxNode[];
  /** Gives what the name holds or returns, from a value of the declaration's type. */
  readonly wrap: (value: Draft) => Draft;
}

export function readDeclarator(declarator: SyntaxNode | undefined): Declarator {
  const qualifiers: SyntaxNode[] = [];
  const others: (SyntaxNode | undefined)[] = [];
  const layers: SyntaxNode[] = [];
  let value: SyntaxNode | undefined;
  let node = declarator;
  while (node) {
    if (node.type === "qualified_identifier") {
      const scope = node.field("scope");
      if (scope) qualifiers.push(scope);
      node = node.field("name");
    } else if (/^template_(?:function|method|type)$/.test(node.type)) {
      others.push(node.field("arguments"));
      node = node.field("name");
    } else if (node.type.endsWith("_declarator") && node.type !== "structured_binding_declarator") {
      if (/(?:function|array|pointer|reference)_/.test(node.type)) layers.push(node);
      value ??= node.field("value");
      others.push(node.field("size"));
      node =
        node.field("declarator") ??
        node.namedChildren.find(
          (child) =>
            !child.fieldName && /(?:_declarator|identifier|_name|_cast|template_\w+)$/.test(child.type),
        );
    } else break;
  }
  const innermost = node?.type === "operator_cast" ? node.field("declarator") : layers.at(-1);
  const signature = innermost?.type.endsWith("function_declarator") ? innermost : undefined;
  const outer = layers.filter((layer) => layer !== signature);
  const wrap = (base: Draft): Draft =>
    outer.reduce((of: Draft, { type }): Draft => {
      if (type.endsWith("array_declarator")) return collectionOf(of);
      return type.endsWith("function_declarator") ? { op: "callable", of } : of;
    }, base);
  const parts = [...others, ...outer.map((layer) => layer.field("parameters"))];
  return {
    name: node,
    qualifiers,
    signature,
    value,
    others: parts.filter((part) => part !== undefined),
    wrap,
  };
}

export function hasWord(walk: CWalk, node: SyntaxNode, word: string): boolean {
  return node.children.some(
    (child) => child.end - child.start === word.length && walk.textOf(child) === word,
  );
}

/** The name of a class or namespace, without template arguments. */
export function bareName(node: SyntaxNode): SyntaxNode {
  return node.type === "template_type" ? (node.field("name") ?? node) : node;
}

/** A symbol whose range is the node's, with its templates, its semicolon and the attributes that the grammar did not see. */
export function addSymbol(
  walk: CWalk,
  kind: SymbolKind,
  name: Span,
  node: SyntaxNode,
  title?: string,
): SymbolDraft {
  let outer = node;
  while (
    outer.parent &&
    /^(?:template_declaration|friend_declaration|linkage_specification)$/.test(outer.parent.type)
  )
    outer = outer.parent;
  const { code } = walk.syntax;
  let next = walk.tokenIndexAt(outer.end);
  const takesSemicolon =
    outer.type.endsWith("_specifier") || (node !== outer && node.type.endsWith("_specifier"));
  while (takesSemicolon && code[next]?.shown === "") next++;
  const semicolon = takesSemicolon && code[next]?.text === ";" ? code[next] : undefined;
  const [start, end] = [startWithSpecifiers(walk, outer.start), semicolon?.end ?? outer.end];
  const last = code[walk.tokenIndexAt(end) - 1];
  const headerEnd = last?.text === ";" ? (code[walk.tokenIndexAt(end) - 2]?.end ?? end) : end;
  const symbol = walk.facts.addSymbol({
    name: title ?? walk.textOf(name),
    kind,
    flags: walk.isPrivate && walk.ownType ? SymbolFlag.private : 0,
    start,
    end,
    parent: walk.enclosing,
    nameStart: name.start,
    header: { start, end: headerEnd },
  });
  walk.symbols.push(symbol);
  return symbol;
}

/** Ends the header at the last token before `cut`, or before its `=`. */
export function setBody(walk: CWalk, symbol: SymbolDraft, body: Span, cut: Span = body): void {
  const index = walk.tokenIndexAt(cut.start) - 1;
  const last = walk.syntax.code[walk.syntax.code[index]?.text === "=" ? index - 1 : index];
  symbol.body = spanOf(body);
  symbol.header = { start: symbol.header.start, end: Math.max(symbol.header.start, last?.end ?? 0) };
}

/** Hidden words before a declaration belong to it where they share its line, or are named like attributes. */
function startWithSpecifiers(walk: CWalk, offset: number): number {
  const { code } = walk.syntax;
  let first = walk.tokenIndexAt(offset);
  for (let last = code[first - 1]; last?.shown === ""; last = code[first - 1]) {
    const index = last.text === ")" ? last.partner - 1 : first - (last.text === "(" ? 2 : 1);
    const word = code[index];
    const gap = walk.facts.text.slice(last.end, code[first]?.start);
    if (word?.kind !== "word" || word.shown !== "" || gap.trim() !== "") break;
    // With arguments, most macros on a line of their own are declarations themselves.
    const names = last.text === ")" ? /^__|ATTR|DEPRECATED|NODISCARD/ : SPECIFIER_NAME;
    const isAttribute = names.test(word.text) && !/BEGIN|END|PUSH|POP/.test(word.text);
    if (gap.split("\n").length > (isAttribute ? 2 : 1)) break;
    first = index;
  }
  return Math.min(offset, code[first]?.start ?? offset);
}
