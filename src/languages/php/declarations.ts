import { partitionPoint, slice } from "../../base/positions.ts";
import { type SymbolKind, SymbolFlag } from "../../model/facts.ts";
import { UNKNOWN } from "../../model/terms.ts";
import { type Draft, type SymbolDraft, declared, instance, spanOf } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { EXTENDS, IMPORT } from "../../syntax/walker/rule.ts";
import { addSymbol, setBody } from "../../syntax/walker/symbols.ts";
import { collectionOf } from "../../syntax/walker/terms.ts";
import { GLOBAL } from "./index.ts";
import { type NameKind, type PhpWalk, isPath, keyOf, lastWordOf } from "./walk.ts";

export function enterNamespace(walk: PhpWalk, node: SyntaxNode): void {
  const name = node.field("name");
  walk.namespace = name ? walk.textOf(name) : "";
  walk.aliases = new Map();
  walk.owner = walk.facts.module.packageName || !name ? undefined : walk.namespace.replaceAll("\\", ".");
  walk.visit(node.field("body"));
}

export interface Imported {
  readonly kind: NameKind;
  readonly full: string;
  readonly alias: string;
  readonly word: SyntaxNode;
}

/** What a `use` statement at the top of a file imports. */
export function importsOf(text: string, node: SyntaxNode): Imported[] {
  const textOf = (part: SyntaxNode): string => slice(text, part);
  const prefix = node.childOfType("namespace_name");
  const clauses = (node.field("body") ?? node).children.filter(({ type }) => type === "namespace_use_clause");
  return clauses.flatMap((clause) => {
    const path = clause.namedChildren.find(isPath);
    if (!path) return [];
    const type = (
      clause.field("type") ??
      node.field("type") ??
      (prefix ? undefined : clauses[0]?.field("type"))
    )?.type;
    const full = `${prefix ? `${textOf(prefix)}\\` : ""}${textOf(path)}`.replace(/^\\/, "");
    const word = lastWordOf(path);
    return {
      kind: type === "function" || type === "const" ? type : "class",
      full,
      alias: textOf(clause.field("alias") ?? word),
      word,
    };
  });
}

export function declareImports(walk: PhpWalk, node: SyntaxNode): void {
  for (const { kind, full, alias, word } of importsOf(walk.facts.text, node)) {
    const specifier = full.slice(0, Math.max(0, full.lastIndexOf("\\"))) || GLOBAL;
    walk.facts.addImport({ ...spanOf(node), specifier, name: keyOf(kind, walk.textOf(word)) });
    walk.aliases.set(keyOf(kind, alias), full);
    walk.refer(word, walk.declaration(kind, full), IMPORT);
  }
}

function flagsOf(walk: PhpWalk, node: SyntaxNode): number {
  const visibility = node.childOfType("visibility_modifier");
  const isPrivate = visibility && walk.textOf(visibility).toLowerCase() === "private";
  return (isPrivate ? SymbolFlag.private : 0) | (node.childOfType("static_modifier") ? SymbolFlag.static : 0);
}

function exportSymbol(walk: PhpWalk, kind: NameKind, symbol: SymbolDraft): void {
  symbol.flags |= SymbolFlag.exported;
  walk.export(kind, symbol);
}

const KINDS: Readonly<Record<string, SymbolKind>> = {
  interface_declaration: "interface",
  enum_declaration: "enum",
};

/** A class, interface, trait or enum. */
export function defineClass(walk: PhpWalk, node: SyntaxNode): Draft {
  const [name, body] = [node.field("name"), node.field("body")];
  const members = body?.namedChildren ?? [];
  const symbol = addSymbol(
    walk,
    KINDS[node.type] ?? "class",
    name ?? node.childOfType("class") ?? node,
    node,
    name ? undefined : "class@anonymous",
  );
  setBody(walk, symbol, body);
  if (name) exportSymbol(walk, "class", symbol);
  const basesIn = (list: SyntaxNode | undefined): Draft[] =>
    (list?.namedChildren ?? []).filter(isPath).map((base) => walk.usePath("class", base, EXTENDS));
  const parents = basesIn(node.childOfType("base_clause"));
  const uses = members.filter(({ type }) => type === "use_declaration");
  // With `insteadof`, the order of the traits no longer says which of them wins.
  const isReordered = uses.some((use) => use.childOfType("use_list")?.childOfType("use_instead_of_clause"));
  symbol.bases = [
    ...(isReordered ? [UNKNOWN] : []),
    ...uses.flatMap(basesIn),
    ...parents,
    ...basesIn(node.childOfType("class_interface_clause")),
  ];
  const methods = new Set(
    members
      .filter(({ type }) => type === "method_declaration")
      .map((method) => walk.textOf(method.field("name") ?? method)),
  );
  if (["__call", "__callStatic", "__get"].some((magic) => methods.has(magic)))
    symbol.flags |= SymbolFlag.dynamic;
  walk.visit(node.field("attributes"));
  walk.visit(node.childOfType("arguments"));

  const outer = walk.classBody;
  walk.classBody = { symbol, methods, properties: new Set(), parent: parents[0] ?? UNKNOWN };
  walk.inScope(() => {
    [walk.enclosing, walk.owner] = [symbol, undefined];
    walk.visitChildren(body, ...uses);
  });
  walk.classBody = outer;
  return instance(declared(symbol));
}

export function defineFunction(walk: PhpWalk, node: SyntaxNode): void {
  const [name, body] = [node.field("name"), node.field("body")];
  if (!name) return walk.visitChildren(node);
  const isMethod = node.type === "method_declaration";
  const symbol = addSymbol(
    walk,
    isMethod ? (isTest(walk, node, name) ? "test" : "method") : "function",
    name,
    node,
  );
  setBody(walk, symbol, body);
  symbol.flags |=
    flagsOf(walk, node) |
    (body ? 0 : SymbolFlag.declaration) |
    (symbol.name === "__construct" ? SymbolFlag.constructor : 0);
  if (!isMethod) exportSymbol(walk, "function", symbol);
  walk.inScope((region) => {
    region.hidesLocals = true;
    [walk.enclosing, walk.owner] = [symbol, undefined];
    symbol.parameterLists = [(region.parameters = [])];
    symbol.returns = visitRoutine(walk, node);
  });
}

/** Visits the parameters, the return type and the body. Gives what it returns. */
export function visitRoutine(walk: PhpWalk, node: SyntaxNode): Draft {
  walk.visit(node.field("attributes"));
  for (const parameter of node.field("parameters")?.namedChildren ?? []) declareParameter(walk, parameter);
  const returns = walk.type(node.field("return_type"));
  walk.visit(node.field("body"));
  return returns;
}

function isTest(walk: PhpWalk, node: SyntaxNode, name: SyntaxNode): boolean {
  if (!/Test(?:Case)?$|^Test/.test(walk.enclosing?.name ?? "") || !node.field("body")) return false;
  const { comments, text } = walk.facts;
  const above = comments[partitionPoint(comments, ({ end }) => end <= node.start) - 1];
  const lead = above && text.slice(above.end, node.start).trim() === "" ? above.start : node.start;
  return (
    walk.textOf(name).startsWith("test") || /@test\b|[[\\,]\s*Test\s*[\],]/.test(text.slice(lead, name.start))
  );
}

function declareParameter(walk: PhpWalk, node: SyntaxNode): void {
  const [written, value] = [node.field("name"), node.field("default_value")];
  const name = written?.childOfType("variable_name") ?? written;
  if (!name) return;
  const type = walk.type(node.field("type"));
  const isRest = node.type === "variadic_parameter";
  walk.facts.addDefaultValue(value);
  walk.visit(value);
  walk.visit(node.field("attributes"));
  walk.assign(name, isRest ? collectionOf(type) : type);
  walk.scope.parameters?.push({
    name: walk.textOf(name).slice(1),
    passed: isRest ? "rest" : "either",
    optional: value && true,
  });
  if (node.type !== "property_promotion_parameter") return;
  const symbol = addProperty(walk, name, node);
  setBody(walk, symbol, value);
  Object.assign(symbol, {
    parent: walk.classBody?.symbol,
    holds: type,
    flags: symbol.flags | SymbolFlag.implicit,
  });
}

/** A property keeps its `$` only where a method has the same name. */
function addProperty(walk: PhpWalk, variable: SyntaxNode, statement: SyntaxNode): SymbolDraft {
  const word = lastWordOf(variable);
  walk.classBody?.properties.add(walk.textOf(word));
  const symbol = addSymbol(
    walk,
    "field",
    walk.classBody?.methods.has(walk.textOf(word)) ? variable : word,
    statement,
  );
  symbol.flags |= flagsOf(walk, statement);
  return symbol;
}

export function defineProperties(walk: PhpWalk, node: SyntaxNode): void {
  const type = walk.type(node.field("type"));
  walk.visit(node.field("attributes"));
  for (const element of node.children.filter((child) => child.type === "property_element")) {
    const symbol = addProperty(walk, element.field("name") ?? element, node);
    setBody(walk, symbol, element.field("default_value") ?? node.childOfType("property_hook_list"), element);
    symbol.holds = type;
    walk.visit(element.field("default_value"));
  }
  for (const hook of node.childOfType("property_hook_list")?.namedChildren ?? [])
    walk.inScope(() => visitRoutine(walk, hook));
}

/** A `const` statement or an enum's case. */
export function defineConstants(walk: PhpWalk, node: SyntaxNode): void {
  const isCase = node.type === "enum_case";
  walk.visit(node.field("attributes"));
  for (const element of isCase ? [node] : node.children.filter(({ type }) => type === "const_element")) {
    const [name, value] = element.namedChildren.filter(({ type }) => type !== "attribute_list");
    if (!name) continue;
    const symbol = addSymbol(walk, "constant", name, node);
    setBody(walk, symbol, value, isCase ? undefined : element);
    const given = walk.visit(value);
    symbol.holds = isCase ? instance(walk.relativeClass("self")) : given;
    if (walk.classBody) symbol.flags |= flagsOf(walk, node) | SymbolFlag.static;
    else exportSymbol(walk, "const", symbol);
  }
}
