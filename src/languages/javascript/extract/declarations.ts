import type {
  BindingIdentifier,
  Declaration,
  Function as FunctionNode,
  Statement,
  TSEnumDeclaration,
  TSGlobalDeclaration,
  TSInterfaceDeclaration,
  TSModuleDeclaration,
  TSTypeName,
} from "oxc-parser";
import { SymbolFlag, type SymbolKind } from "../../../model/facts.ts";
import {
  type Draft,
  Scope,
  type Space,
  type SymbolDraft,
  applied,
  declared,
  literalValue,
  instance,
} from "../../../syntax/drafts.ts";
import { type Context, type Name, addSymbol, inNewScope, setBody } from "./context.ts";
import { addOverloadable, walkFunction } from "./functions.ts";
import { bindTypeParameters } from "./signatures.ts";
import { nameOfKey, skipTrivia } from "./syntax.ts";
import { describeByType, walkType, walkTypeArguments, walkTypeMembers, walkTypeName } from "./types.ts";
import { NUMBER, STRING, anyOf, atLeast, isOfType } from "./values.ts";
import { type Declared, isConstructorName, noteConstructorFunction, walkVariables } from "./variables.ts";

export function walkDeclaration(node: Declaration, context: Context, statement: Declared): void {
  switch (node.type) {
    case "VariableDeclaration":
      return walkVariables(node, context, statement);
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return walkFunctionDeclaration(node, context, statement);
    case "ClassDeclaration": {
      // A decorator may stand before `export`.
      const start = Math.min(statement.range.start, node.decorators[0]?.start ?? node.start);
      const range = { start, end: statement.range.end };
      const name = node.id ?? defaultName(statement, context);
      context.file.class(node, context, declare("class", name, "any", context, { ...statement, range }));
      return;
    }
    case "TSInterfaceDeclaration":
      return walkInterface(node, context, statement);
    case "TSTypeAliasDeclaration": {
      const symbol = declare("type", node.id, "type", context, statement);
      const inner = { ...inNewScope(context), parent: symbol };
      symbol.flags |= SymbolFlag.alias;
      if (node.typeParameters)
        symbol.typeParameters = bindTypeParameters(node.typeParameters, inner, symbol.name);
      setBody(context, symbol, node.typeAnnotation);
      return describeByType(symbol, undefined, walkType(node.typeAnnotation, inner, symbol));
    }
    case "TSEnumDeclaration":
      return walkEnum(node, context, statement);
    case "TSModuleDeclaration":
      return walkNamespace(node, context, statement);
    case "TSImportEqualsDeclaration": {
      const { id, moduleReference: target } = node;
      const { start, end } = statement.range;
      const typeOnly = node.importKind === "type" || undefined;
      const term =
        target.type === "TSExternalModuleReference"
          ? context.file.facts.addImport({ start, end, specifier: target.expression.value, typeOnly })
          : walkTypeName(target, context, "import", "any");
      context.scope.bind(id.name, { term });
      if (start === node.start) return;
      if (context.container?.namespace)
        addSymbol(context, "constant", id, statement.range, statement.flags).holds = term;
      else statement.onBound?.(id.name, term);
      return;
    }
    default:
  }
}

/** The keyword in `export default`, as the name of what has no other. */
export function defaultName({ range }: Pick<Declared, "range">, { file }: Context): Name {
  return { name: "default", start: skipTrivia(file.text, range.start + "export".length) };
}

function declare(
  kind: SymbolKind,
  name: Name,
  space: Space,
  context: Context,
  statement: Declared,
): SymbolDraft {
  const symbol = addSymbol(context, kind, name, statement.range, statement.flags);
  bind(symbol, space, context, statement);
  return symbol;
}

function bind(symbol: SymbolDraft, space: Space, context: Context, statement: Declared): void {
  const term = declared(symbol);
  context.scope.bind(symbol.name, { term, space });
  statement.onBound?.(symbol.name, term);
}

function walkFunctionDeclaration(node: FunctionNode, context: Context, statement: Declared): void {
  const { range, flags } = statement;
  const name = node.id ?? defaultName(statement, context);
  const symbol = addOverloadable(context, "function", name, range, flags, node.body !== null);
  if (symbol.start === range.start) {
    bind(symbol, "value", context, statement);
    // Outside strict code, a function in a block is visible after the block too.
    if (!context.file.isEsModule && !context.file.isTyped && context.scope !== context.functionScope) {
      context.functionScope.bind(symbol.name, { term: declared(symbol), space: "value" });
    }
  }
  const receiver = isConstructorName(name.name, context)
    ? { self: atLeast(instance(declared(symbol))) }
    : undefined;
  walkFunction(node, context, { symbol, receiver, start: range.start });
  noteConstructorFunction(symbol, context);
}

function walkInterface(node: TSInterfaceDeclaration, outer: Context, statement: Declared): void {
  const symbol = declare("interface", node.id, "type", outer, statement);
  const context = { ...inNewScope(outer), parent: symbol, receiver: { self: instance(declared(symbol)) } };
  if (node.typeParameters)
    symbol.typeParameters = bindTypeParameters(node.typeParameters, context, symbol.name);
  context.receiver.self = applied(context.receiver.self, symbol.typeParameters ?? []);
  for (const { expression, typeArguments } of node.extends) {
    const base = walkTypeName(expression, context, "extends", "type");
    (symbol.bases ??= []).push(applied(base, walkTypeArguments(typeArguments, context)));
  }
  setBody(context, symbol, node.body);
  symbol.holds = walkTypeMembers(node.body.body, context, symbol);
}

function walkEnum(node: TSEnumDeclaration, outer: Context, statement: Declared): void {
  const symbol = declare("enum", node.id, "any", outer, statement);
  const context = { ...outer, scope: mergedScope(symbol.name, outer), parent: symbol };
  setBody(context, symbol, node.body);
  const values = new Set<Draft>();
  for (const item of node.body.members) {
    const name = nameOfKey(item.id, false, context.file.text);
    const value = item.initializer ? context.file.expression(item.initializer, context) : NUMBER;
    if (!name) continue;
    const constant = addSymbol(context, "constant", name, item, SymbolFlag.static);
    context.scope.bind(name.name, { term: declared(constant), space: "value" });
    if (item.initializer) setBody(context, constant, item.initializer);
    const type = isOfType(value, STRING) ? STRING : NUMBER;
    // Its name tells the alternatives of a union apart as well as its number would.
    constant.holds = type === STRING ? value : literalValue(NUMBER.name, name.name);
    values.add(type);
  }
  symbol.holds = anyOf([...values]);
}

function walkNamespace(
  node: TSModuleDeclaration | TSGlobalDeclaration,
  outer: Context,
  statement: Declared,
): void {
  const { id, body } = node;
  const isAmbient = node.declare || (outer.container?.isAmbient ?? false);
  let context = outer;
  let place = statement;
  for (const name of id.type === "Literal" ? [{ name: id.value, start: id.start + 1 }] : partsOf(id)) {
    const symbol = addSymbol(context, "namespace", name, place.range, place.flags);
    const isNamed = id.type !== "Literal" && !node.global;
    if (isNamed) bind(symbol, "any", context, place);
    if (body) setBody(context, symbol, body);
    else symbol.flags |= SymbolFlag.dynamic;
    const scope = node.global
      ? new Scope(context.scope)
      : mergedScope(isNamed ? name.name : `"${name.name}"`, context);
    const container = {
      scope,
      namespace: symbol,
      isAmbient,
      exportsAll: isAmbient && !listsExports(body?.body ?? []),
    };
    context = { ...context, scope, functionScope: scope, parent: symbol, container };
    // In `namespace A.B {}`, B is exported from A.
    place = {
      range: { start: skipTrivia(outer.file.text, name.start + name.name.length) + 1, end: node.end },
      flags: SymbolFlag.exported,
      onBound: undefined,
    };
  }
  if (body) context.file.statements(body.body, context);
  if (!node.global) return;
  for (const [name, bindings] of context.scope.entries()) {
    for (const binding of bindings) outer.file.globalScope.bind(name, binding);
  }
}

function partsOf(node: TSTypeName | BindingIdentifier): Name[] {
  if (node.type === "ThisExpression") return [];
  return node.type === "Identifier" ? [node] : [...partsOf(node.left), node.right];
}

/** An ambient body that lists its exports has no others. */
export function listsExports(body: readonly Statement[]): boolean {
  return body.some(
    (node) =>
      node.type === "TSExportAssignment" || (node.type === "ExportNamedDeclaration" && !node.declaration),
  );
}

/** The blocks of one namespace or enum see each other's names. */
function mergedScope(name: string, { file, scope }: Context): Scope {
  let scopes = file.namespaceScopes.get(scope);
  if (!scopes) file.namespaceScopes.set(scope, (scopes = new Map()));
  let merged = scopes.get(name);
  if (!merged) scopes.set(name, (merged = new Scope(scope)));
  return merged;
}
