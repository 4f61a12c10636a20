import type { Span } from "../../base/positions.ts";
import { type SymbolKind, SymbolFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import {
  type Draft,
  type Space,
  type SymbolDraft,
  addSignature,
  declared,
  instance,
  member,
} from "../drafts.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import type { Declaration } from "./description.ts";
import { declareLocal, declareParameters, openRoutine } from "./locals.ts";
import { Region } from "./region.ts";
import { type Rule, EXTENDS, WRITE } from "./rule.ts";
import { addSymbol, bindSymbol, setBody, unquoted } from "./symbols.ts";
import { typeOf } from "./terms.ts";
import type { Walk } from "./walk.ts";

export function declaration(parts: Declaration): Rule {
  return (walk, node) => void declare(walk, node, parts);
}

export function variable(parts: Declaration): Rule {
  return (walk, node) => {
    const name = walk.pick(node, parts.name ?? "name");
    if (name && walk.isInRoutine) declareLocal(walk, node, parts);
    else if (!name || !walk.scope.own(walk.textOf(name))) declare(walk, node, parts);
    else {
      walk.useName(name, WRITE);
      walk.visitAround(node, [name]);
    }
  };
}

/** Adds the node's symbol, binds it, and visits all of the node. `holds` is the type of a shared statement. */
export function declare(
  walk: Walk,
  node: SyntaxNode,
  parts: Declaration,
  holds?: Draft,
): SymbolDraft | undefined {
  const name = walk.pick(node, parts.name ?? "name");
  if (!name || name.start === name.end) {
    walk.inScope(() => walk.visitChildren(node));
    return undefined;
  }
  const [value, type, owner] = [parts.value, parts.type, parts.owner].map((part) => walk.pick(node, part));
  const body = walk.pickAll(node, parts.body ?? "body");
  const [parameters, bases] = [walk.pickAll(node, parts.parameters), walk.pickAll(node, parts.bases)];
  const symbol = symbolOf(walk, node, parts, name, owner, spanOfAll(body) ?? value);
  const ownerType = owner && walk.visit(owner);
  const visitParts = (region: Region): void => {
    walk.enclosing = symbol;
    walk.owner = undefined;
    if (ownerType) region.self = instance(ownerType);
    const signature = isRoutineKind(symbol.kind) ? openRoutine(region) : undefined;
    declareParameters(walk, parameters);
    walk.visitAround(node, [name, owner, type, value, ...body, ...bases, ...parameters]);
    const typed = (region.result = type ? walk.type(type) : holds);
    if (signature)
      addSignature(symbol, { ...signature, of: typed ?? UNKNOWN, variables: variablesOf(symbol) });
    if (signature && !typed && symbol.signatures?.length === 1) symbol.returns = undefined;
    if (bases.length > 0) symbol.bases = bases.map((base) => typeOf(walk.type(base, EXTENDS)));
    if (!signature) walk.scope = new Region(region);
    if (isTypeKind(symbol.kind)) walk.scope.self = instance(declared(symbol));
    if (symbol.bases && walk.language.description.implicitSelf) inherit(walk);
    parts.enter?.(walk, symbol, node);
    for (const each of body) walk.visit(each);
    const given = value && walk.expecting(typed, value);
    if (!signature) symbol.holds ??= typed ?? given;
    else if (given && !typed)
      Object.assign(symbol.signatures?.at(-1) ?? {}, { of: (symbol.returns = given) });
  };
  walk.onceDeclared(() => walk.inScope(visitParts));
  for (const each of body) if (each.start >= node.end) walk.passOver(each);
  return symbol;
}

function symbolOf(
  walk: Walk,
  node: SyntaxNode,
  parts: Declaration,
  name: SyntaxNode,
  owner: SyntaxNode | undefined,
  body: Span | undefined,
): SymbolDraft {
  const statement = walk.pick(node, parts.statement) ?? node;
  const title = typeof parts.title === "function" ? parts.title(walk, node) : parts.title;
  const word = unquoted(walk, name);
  const earlier = parts.hasClauses ? walk.scope.own(walk.textOf(word))?.at(-1)?.term : undefined;
  if (earlier?.op === "declared" && earlier.symbol.end >= (statement.sibling(-1)?.start ?? Infinity) + 1) {
    const { symbol } = earlier;
    symbol.end = Math.max(statement.end, body?.end ?? 0);
    symbol.body = body && { start: (symbol.body ?? body).start, end: body.end };
    if (body) symbol.flags &= ~SymbolFlag.declaration;
    walk.refer(word, earlier, WRITE);
    return symbol;
  }

  const written = typeof parts.kind === "string" ? parts.kind : parts.kind(walk, node);
  const isMember = owner !== undefined || (walk.enclosing !== undefined && isTypeKind(walk.enclosing.kind));
  const kind = (isMember && MEMBER_KINDS[written]) || written;
  const symbol = addSymbol(walk, kind, word, statement, title);
  if (owner) symbol.owner = walk.textOf(owner);
  if (body && body.start >= symbol.end) symbol.end = body.end;
  setBody(walk, symbol, body, statement === node ? undefined : node);
  symbol.flags |= parts.flags ?? 0;
  symbol.flags |= flagsOf(walk, statement, symbol);
  if (isRoutineKind(kind) && !symbol.body) symbol.flags |= SymbolFlag.declaration;
  parts.refine?.(walk, symbol, node);
  const key = parts.key ? parts.key(symbol.name, node) : symbol.name;
  if (title === undefined && !owner && key !== undefined) bindSymbol(walk, symbol, parts.space, key);
  return symbol;
}

function variablesOf({ typeParameters = [] }: SymbolDraft): string[] {
  return typeParameters.flatMap((term) => (term.op === "variable" ? term.name : []));
}

const MEMBER_KINDS: Partial<Record<SymbolKind, SymbolKind>> = { function: "method", variable: "field" };

export function flagsOf(walk: Walk, node: SyntaxNode, symbol: SymbolDraft): number {
  const { description } = walk.language;
  let flags = description.flagsOf?.(walk, node, symbol) ?? 0;
  for (const [flag, selector] of Object.entries(description.modifiers ?? {}))
    if (walk.pick(node, selector)) flags |= SymbolFlag[flag as keyof typeof SymbolFlag];
  const isOpen = !description.flagsOf && description.modifiers?.exported === undefined && !walk.isInRoutine;
  if ((flags | symbol.flags) & SymbolFlag.private) return flags & ~SymbolFlag.exported;
  return isOpen ? flags | SymbolFlag.exported : flags;
}

/** Lets the names in a type's body mean inherited members. A capital is taken for a type's, which comes last. */
export function inherit(walk: Walk): void {
  const { self, scope } = walk;
  scope.fallbacks.push((query) => (looksLikeType(query) ? undefined : member(self, query.name)));
  scope.lastResorts.push((query) => (looksLikeType(query) ? member(self, query.name) : undefined));
}

/** The usual naming convention, where the syntax cannot tell a type from a variable. */
export function looksLikeType(query: { name: string; space: Space; isCalled?: boolean }): boolean {
  return query.space === "type" || (!query.isCalled && /^\p{Lu}.*\p{Ll}/u.test(query.name));
}

function spanOfAll(nodes: readonly Span[]): Span | undefined {
  return nodes[0] && { start: nodes[0].start, end: (nodes.at(-1) ?? nodes[0]).end };
}
