import { getOrCreate } from "../../base/collections.ts";
import type { Span } from "../../base/positions.ts";
import { type Parameter, type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, member, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { EXTENDS, WRITE } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { anyOf } from "../../syntax/walker/terms.ts";
import { type Opening, type RubyWalk, anywhereKey, classOnlyKey, constantPath, memberKey } from "./walk.ts";

/** A heredoc's text follows the line that begins it, and so may lie after the end of its statement. */
export function addStatement(
  walk: RubyWalk,
  kind: SymbolKind,
  name: Span,
  node: SyntaxNode,
  title?: string,
): SymbolDraft {
  const symbol = addSymbol(walk, kind, name, node, title);
  const siblings = node.parent?.children ?? [];
  if (!walk.textOf(node).includes("<<")) return symbol;
  for (
    let at = siblings.indexOf(node) + 1, next = siblings[at];
    next?.type === "heredoc_body";
    next = siblings[++at]
  )
    symbol.end = next.end;
  return symbol;
}

/** The body is all between the header and `end`, comments included. */
export function setBlockBody(walk: RubyWalk, symbol: SymbolDraft, headerEnd: number, closer: number): void {
  symbol.header = { start: symbol.header.start, end: headerEnd };
  const inside = walk.facts.text.slice(headerEnd, closer);
  const start = headerEnd + (/^[\s;]*/.exec(inside)?.[0].length ?? 0);
  const end = headerEnd + inside.replace(/[\s;]+$/, "").length;
  // A body that is one hash would pass for a block in braces, so it takes its indentation along.
  const isHash = inside.trim().startsWith("{") && inside.trim().endsWith("}");
  if (start < end) symbol.body = { start: isHash ? start - 1 : start, end };
}

export function closerOf(node: SyntaxNode): number {
  return node.children.findLast(({ type }) => type === "end")?.start ?? node.end;
}

export function defineClass(walk: RubyWalk, node: SyntaxNode): void {
  const [path, superclass] = [node.field("name"), node.field("superclass")];
  if (!path) return walk.visitChildren(node);
  const symbol = addStatement(walk, "class", path.field("name") ?? path, node);
  setBlockBody(walk, symbol, (superclass ?? path).end, closerOf(node));
  symbol.bases = superclass ? [walk.visit(superclass.firstNamedChild, EXTENDS)] : [];
  openClass(walk, symbol, path, node.field("body"));
}

function openClass(
  walk: RubyWalk,
  symbol: SymbolDraft,
  path: SyntaxNode,
  body: SyntaxNode | undefined,
): void {
  const key = declareConstant(walk, symbol, path);
  const opening: Opening = { symbol, key, outer: walk.place.opening, members: new Map(), mode: "public" };
  walk.at({ opening, side: "class" }, (region) => {
    region.hidesLocals = true;
    walk.enclosing = symbol;
    walk.visit(body);
  });
  walk.exportClassOnlyMethods(opening);
}

function declareConstant(walk: RubyWalk, symbol: SymbolDraft, path: SyntaxNode): string {
  const scope = path.field("scope");
  walk.visit(scope);
  symbol.owner = constantPath(walk, scope)?.replace(/^::/, "").replaceAll("::", ".");
  symbol.flags |= SymbolFlag.exported;
  const [key = symbol.name] = walk.keysOf(constantPath(walk, path) ?? symbol.name);
  walk.exportConstant(key, symbol);
  return key;
}

/** `NAME = value`, which is a class where the value makes one. */
export function defineConstant(
  walk: RubyWalk,
  node: SyntaxNode,
  path: SyntaxNode,
  value: SyntaxNode | undefined,
): void {
  const name = path.field("name") ?? path;
  const maker =
    value?.type === "call"
      ? /^(?:::)?(?:(Class|Module|Struct)\.new|Data\.define)\b/.exec(walk.textOf(value))
      : null;
  const symbol = addStatement(walk, maker ? "class" : "constant", name, node);
  setBody(walk, symbol, value && { start: value.start, end: symbol.end });
  if (!maker || !value) {
    declareConstant(walk, symbol, path);
    walk.inScope(() => {
      walk.enclosing = symbol;
      symbol.holds = walk.visit(value);
    });
    return;
  }
  const given = value.field("arguments")?.namedChildren ?? [];
  symbol.bases = maker[1] === "Class" ? given.map((base) => walk.visit(base, EXTENDS)) : [];
  if (maker[1] !== "Class") symbol.flags |= SymbolFlag.dynamic;
  openClass(walk, symbol, path, value.field("block")?.field("body"));
}

export function openSingleton(walk: RubyWalk, node: SyntaxNode): void {
  const value = node.field("value");
  const { opening, method } = walk.place;
  walk.visit(value);
  const isOwn = value?.type === "self" && opening && !method;
  const mode = opening?.mode ?? "public";
  if (opening) opening.mode = "public";
  walk.at({ opening, side: isOwn ? "class" : "unknown", isSingleton: true }, (region) => {
    region.hidesLocals = true;
    walk.visit(node.field("body"));
  });
  if (opening) opening.mode = mode;
}

export function defineMethod(walk: RubyWalk, node: SyntaxNode): void {
  const [name, object, parameters, body] = ["name", "object", "parameters", "body"].map((field) =>
    node.field(field),
  );
  if (!name) return walk.visitChildren(node);
  const { opening, side, isSingleton, method } = walk.place;
  // In `private def name`, the call is a modifier.
  let statement = node;
  while (
    statement.parent?.type === "argument_list" &&
    statement.parent.parent &&
    statement.parent.children.length === 1
  )
    statement = statement.parent.parent;
  const modifiers = walk.textOf({ start: statement.start, end: node.start });
  const isTest = walk.textOf(name).startsWith("test_") && !object && !parameters && opening !== undefined;
  const isFunction = !walk.enclosing && !object && side !== "unknown";
  const symbol = addStatement(walk, isTest ? "test" : isFunction ? "function" : "method", name, statement);
  if (node.childOfType("=")) setBody(walk, symbol, body);
  else setBlockBody(walk, symbol, (parameters ?? name).end, closerOf(node));

  const named = constantPath(walk, object);
  const isOwn = !object || object.type === "self" || named === opening?.symbol.name;
  const isStatic = object !== undefined || isSingleton === true;
  if (!isOwn) symbol.owner = named?.replace(/^::/, "").replaceAll("::", ".");
  if (object) walk.visit(object);
  const isMember = isOwn && side !== "unknown" && !method;
  if (isMember)
    declareMember(walk, symbol, isStatic, /\w+/.exec(modifiers)?.[0] ?? (object ? "public" : undefined));
  if (named && !isOwn) {
    walk.facts.addExport(`${walk.keysOf(named)[0]}.${symbol.name}`, declared(symbol));
    walk.facts.addExport(classOnlyKey(symbol.name), UNKNOWN);
  }
  if (isFunction) {
    symbol.flags |= SymbolFlag.exported;
    walk.facts.addExport(symbol.name, declared(symbol));
    getOrCreate(walk.functions, symbol.name, () => []).push(symbol);
  }
  if (symbol.name === "initialize") symbol.flags |= SymbolFlag.constructor;
  if (symbol.name === "method_missing" && opening) opening.symbol.flags |= SymbolFlag.dynamic;

  walk.at(
    { opening, side: !isMember ? "unknown" : isStatic ? "class" : "instance", method: symbol },
    (region) => {
      region.hidesLocals = true;
      walk.enclosing = symbol;
      symbol.parameterLists = [(region.parameters = [])];
      declareParameters(walk, parameters);
      walk.visit(body);
    },
  );
}

/** Makes a method a member of the open class. `mode` overrides the class's current one. */
export function declareMember(walk: RubyWalk, symbol: SymbolDraft, isStatic: boolean, mode?: string): void {
  const { opening } = walk.place;
  if (!opening) return;
  const visibility = mode ?? opening.mode;
  if (isStatic) symbol.flags |= SymbolFlag.static;
  if (visibility.startsWith("private")) symbol.flags |= SymbolFlag.private;
  else symbol.flags &= ~SymbolFlag.private;
  opening.members.set(memberKey(symbol.name, isStatic), symbol);
  if (isStatic || visibility === "module_function" || opening.mode === "extend self")
    walk.facts.addExport(`${opening.key}.${symbol.name}`, declared(symbol));
  if (/\w=$/.test(symbol.name)) walk.facts.addExport(anywhereKey(symbol.name), declared(symbol));
}

const PASSED: Readonly<Record<string, Parameter["passed"]>> = {
  splat_parameter: "rest",
  forward_parameter: "rest",
  hash_splat_parameter: "keywordRest",
  keyword_parameter: "keyword",
};

export function declareParameters(walk: RubyWalk, list: SyntaxNode | undefined): void {
  for (const node of list?.namedChildren ?? []) {
    const [name, value] = [node.type === "identifier" ? node : node.field("name"), node.field("value")];
    if (node.type === "destructured_parameter") declareParameters(walk, node);
    walk.facts.addDefaultValue(value);
    walk.visit(value);
    if (name) walk.bindLocal(name, UNKNOWN);
    if (node.type === "block_parameter" || list?.type !== "method_parameters") continue;
    const passed = PASSED[node.type] ?? "position";
    walk.scope.parameters?.push({ name: name ? walk.textOf(name) : "", passed, optional: value && true });
  }
}

/** The first assignment to `@name` in a class declares it, and each one adds to what it may hold. */
export function assignInstanceVariable(
  walk: RubyWalk,
  statement: SyntaxNode,
  name: SyntaxNode,
  value: Draft,
): void {
  const { opening, side, method } = walk.place;
  if (!opening || side !== "instance" || !method || method.kind === "test") return;
  const key = memberKey(walk.textOf(name), false);
  let symbol = opening.members.get(key);
  if (symbol) walk.refer(name, member(walk.self, symbol.name), WRITE);
  else {
    symbol = addSymbol(walk, "field", name, statement);
    Object.assign(symbol, {
      parent: opening.symbol,
      flags: SymbolFlag.implicit | SymbolFlag.private,
      header: spanOf(name),
    });
    opening.members.set(key, symbol);
  }
  symbol.holds = symbol.holds ? anyOf([symbol.holds, value]) : value;
}
