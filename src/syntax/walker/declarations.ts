import { type Span, partitionPoint } from "../../base/positions.ts";
import {
  type Parameter,
  type SymbolKind,
  SymbolFlag,
  hasFlag,
  isRoutineKind,
  isTypeKind,
} from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type Space, type SymbolDraft, declared, instance } from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { EXTENDS, type Rule, type Selector, select } from "./grammar.ts";
import { firstOf, typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

/** Where the parts of a declaration are. Children that nothing here picks are visited as they are. */
export interface Declaration {
  readonly kind: SymbolKind | ((walk: Walk, node: SyntaxNode) => SymbolKind);
  /** By default the field `name`. Without one, the node makes no symbol. */
  readonly name?: Selector;
  /** The symbol's name, where that is not the text of `name`. Such a symbol is not bound in its scope. */
  title?(walk: Walk, node: SyntaxNode): string;
  /** The name under which it is bound and exported, where that is not its own. */
  key?(name: string, node: SyntaxNode): string;
  /** By default the field `body`. */
  readonly body?: Selector;
  /** A variable's value. It counts as the body, and the header ends before its `=`. */
  readonly value?: Selector;
  /** The type that a routine returns, or that a variable or alias holds. */
  readonly type?: Selector;
  bases?(node: SyntaxNode): readonly SyntaxNode[];
  readonly flags?: number;
  /** By default `type` for a type and `value` for all else. */
  readonly space?: Space;
  /** The node that gives the range, attributes and flags, where that is not the node itself. */
  statement?(node: SyntaxNode): SyntaxNode;
  /** Runs before the symbol is bound, and may change it. */
  refine?(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void;
  /** Runs in the region of the body, before that is visited. */
  enter?(walk: Walk, symbol: SymbolDraft, node: SyntaxNode): void;
}

export function declaration(parts: Declaration): Rule {
  return (walk, node) => void declare(walk, node, parts);
}

/** Adds the node's symbol, binds it, and visits all of the node. `holds` is the type of a shared statement. */
export function declare(
  walk: Walk,
  node: SyntaxNode,
  parts: Declaration,
  holds?: Draft,
): SymbolDraft | undefined {
  const name = select(node, parts.name ?? "name");
  if (!name || name.start === name.end) {
    walk.inScope(() => walk.visitChildren(node));
    return undefined;
  }
  const value = select(node, parts.value);
  const body = select(node, parts.body ?? "body");
  const type = select(node, parts.type);
  const bases = parts.bases?.(node) ?? [];
  const statement = parts.statement?.(node) ?? node;
  const kind = typeof parts.kind === "string" ? parts.kind : parts.kind(walk, node);
  const symbol = addSymbol(walk, kind, name, statement, parts.title?.(walk, node));
  setBody(walk, symbol, body ?? value, statement === node ? undefined : node);
  symbol.flags |= (parts.flags ?? 0) | (walk.grammar.flagsOf?.(walk, statement, symbol) ?? 0);
  if (isRoutineKind(kind) && !symbol.body) symbol.flags |= SymbolFlag.declaration;
  parts.refine?.(walk, symbol, node);
  if (!parts.title) bindSymbol(walk, symbol, parts.space, parts.key?.(symbol.name, node));

  walk.inScope((region) => {
    walk.enclosing = symbol;
    walk.owner = undefined;
    if (isRoutineKind(kind)) symbol.parameterLists = [(region.parameters = [])];
    const typed = type ? walk.type(type) : holds;
    if (bases.length > 0) symbol.bases = bases.map((base) => typeOf(walk.type(base, EXTENDS)));
    visitAround(walk, node, [name, type, body, value, ...bases]);
    walk.inScope((inner) => {
      if (isTypeKind(kind)) inner.self = instance(declared(symbol));
      parts.enter?.(walk, symbol, node);
      walk.visit(body);
      const given = value && walk.visit(value);
      if (!isRoutineKind(kind)) symbol.holds ??= typed ?? given;
      else if (typed) symbol.returns ??= typed;
    });
  });
  return symbol;
}

/** Visits all of a node but some of its descendants. */
export function visitAround(walk: Walk, node: SyntaxNode, except: readonly (SyntaxNode | undefined)[]): void {
  for (const child of node.children) {
    if (!child.isNamed || except.includes(child)) continue;
    if (except.some((each) => each && each.start >= child.start && each.end <= child.end))
      visitAround(walk, child, except);
    else walk.visit(child);
  }
}

/** A symbol with the node's range and attributes. Its header is all the rest, until `setBody` ends it. */
export function addSymbol(
  walk: Walk,
  kind: SymbolKind,
  name: Span,
  node: SyntaxNode,
  title?: string,
): SymbolDraft {
  const { text, comments } = walk.facts;
  const attributes = walk.grammar.attributesOf?.(node) ?? [];
  const end = trimmedEnd(text, node.start, node.end);
  let headerStart = node.start;
  for (const attribute of attributes) {
    if (attribute.start === headerStart) headerStart = nextCode(text, comments, attribute.end);
  }
  return walk.facts.addSymbol({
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
  if (walk.grammar.isExport?.(walk, symbol) ?? (!symbol.parent && symbol.owner === undefined))
    walk.facts.addExport(key, term);
}

export interface Variable {
  /** By default the field `name`. */
  readonly name?: Selector;
  /** By default the field `type`. */
  readonly type?: Selector;
  readonly value?: Selector;
}

/** Binds a local to its type, or to its value where it states none. */
export function declareLocal(walk: Walk, node: SyntaxNode, parts: Variable, holds?: Draft): Draft {
  const [name, type, value] = [parts.name ?? "name", parts.type ?? "type", parts.value].map((part) =>
    select(node, part),
  );
  const given = walk.visit(value);
  const term = statedType(walk, type) ?? holds ?? given;
  if (name) walk.bindLocal(name, term, value && value.start > name.start ? value.end : name.start);
  visitAround(walk, node, [name, type, value]);
  return term;
}

const INFERRED = /^(?:var|auto|_)$/;

/** A value of the type, unless it is absent or left to be inferred. */
export function statedType(walk: Walk, type: SyntaxNode | undefined): Draft | undefined {
  return !type || INFERRED.test(walk.textOf(type)) ? undefined : walk.type(type);
}

export function local(parts: Variable = {}): Rule {
  return (walk, node) => void declareLocal(walk, node, parts);
}

/** A local that callers pass. Its `value` is its default. */
export function parameter(parts: Variable & { readonly passed?: Parameter["passed"] } = {}): Rule {
  return (walk, node) => {
    const name = select(node, parts.name ?? "name");
    const value = select(node, parts.value);
    const passed = parts.passed ?? "position";
    walk.facts.addDefaultValue(value);
    const type = select(node, parts.type ?? "type");
    const written = type ? walk.textOf(type).replace(/<[^]*>|[\s?]/g, "") : "";
    const isVariable = walk.lookUp({ name: written, at: node.start, space: "type" }).isLocal;
    walk.scope.parameters?.push({
      name: name ? walk.textOf(name) : "",
      passed,
      optional: value && true,
      type: isVariable ? undefined : written,
    });
    const term = statedType(walk, type) ?? UNKNOWN;
    if (name) walk.bindLocal(name, passed === "rest" ? { op: "collection", of: term } : term);
    visitAround(walk, node, [name, type]);
  };
}

/** A type parameter stands for its bounds. */
export function typeParameter(name: Selector, bounds?: (node: SyntaxNode) => readonly SyntaxNode[]): Rule {
  return (walk, node) => {
    const nameNode = select(node, name);
    const boundNodes = bounds?.(node) ?? [];
    const types = boundNodes.map((bound) => typeOf(walk.type(bound)));
    if (nameNode) walk.bindLocal(nameNode, types.length === 1 ? firstOf(types) : UNKNOWN, 0, "type");
    visitAround(walk, node, [nameNode, ...boundNodes]);
  };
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
