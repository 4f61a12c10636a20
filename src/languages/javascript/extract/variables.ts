import type { VariableDeclaration, VariableDeclarator } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { SymbolFlag } from "../../../model/facts.ts";
import { type Draft, type Scope, type SymbolDraft, declared, instance } from "../../../syntax/drafts.ts";
import { NOTHING, UNKNOWN } from "../../../model/terms.ts";
import { bindRequired, exportDeclared } from "./commonjs.ts";
import { type Context, addSymbol, inSymbol } from "./context.ts";
import { expectLater } from "./expected.ts";
import { documentedType } from "./jsdoc.ts";
import { defineValue } from "./objects.ts";
import { bindLocal, walkPattern } from "./patterns.ts";
import { isFunction, withoutParentheses } from "./syntax.ts";
import { describeByType } from "./types.ts";
import { atLeast } from "./values.ts";

/** The statement that holds a declaration, and whether it exports it. */
export interface Declared {
  readonly range: Span;
  readonly flags: number;
  readonly onBound: ((name: string, term: Draft) => void) | undefined;
}

export function walkVariables(node: VariableDeclaration, context: Context, statement: Declared): void {
  const scope = node.kind === "var" ? context.functionScope : context.scope;
  for (const written of node.declarations) {
    const declarator = exportDeclared(written, scope, context);
    const { id, init } = declarator;
    const required = init && !id.typeAnnotation && bindRequired(id, init, statement.range, scope, context);
    if (required) {
      for (const { name, start } of required) statement.onBound?.(name, scope.use(name, start, "value"));
      continue;
    }
    const value = init && withoutParentheses(init);
    const isDefinition =
      value && id.type === "Identifier" && (isFunction(value) || value.type === "ClassExpression");
    if (isDefinition || scope === context.container?.scope)
      defineVariable(declarator, node, scope, context, statement);
    else walkLocalVariable(declarator, scope, context, node.start);
  }
}

/** `supplied` is what a loop gives the variable. */
export function walkLocalVariable(
  { id, init }: VariableDeclarator,
  scope: Scope,
  context: Context,
  start: number,
  supplied?: Draft,
): void {
  const expected = init && id.typeAnnotation ? expectLater(init, context) : undefined;
  const value = init ? context.file.expression(init, context) : (supplied ?? NOTHING);
  const stated = id.typeAnnotation
    ? context.file.type(id.typeAnnotation.typeAnnotation, context)
    : documentedType(context, start);
  if (stated) expected?.fill(stated);
  // A compiler fixes a variable's type at its first value.
  const isAnnotated =
    stated !== undefined || (context.file.isTyped && value !== NOTHING && value.op !== "collection");
  if (id.type === "Identifier") bindLocal(scope, id.name, stated ?? value, isAnnotated);
  else
    walkPattern(id, stated ?? value, context, ({ name }, part) => bindLocal(scope, name, part, isAnnotated));
}

function defineVariable(
  declarator: VariableDeclarator,
  node: VariableDeclaration,
  scope: Scope,
  context: Context,
  statement: Declared,
): void {
  const { file } = context;
  const { id, init } = declarator;
  const kind = node.kind === "let" || node.kind === "var" ? "variable" : "constant";
  const isAlone = node.declarations.length === 1;
  const range = isAlone ? statement.range : declarator;
  const flags = statement.flags | (isAlone && id.type === "Identifier" ? 0 : SymbolFlag.sharesStatement);
  const type = id.typeAnnotation?.typeAnnotation;
  const onSymbol = (symbol: SymbolDraft): void => {
    if (!isAlone) symbol.headerPrefix = file.text.slice(statement.range.start, node.start) + node.kind;
    scope.bind(symbol.name, {
      term: declared(symbol),
      space: symbol.kind === "class" && !file.isTyped ? "any" : "value",
    });
    statement.onBound?.(symbol.name, declared(symbol));
  };
  if (id.type !== "Identifier") {
    const value = init ? file.expression(init, context) : UNKNOWN;
    walkPattern(id, type ? file.type(type, context) : value, context, (name, part) => {
      const symbol = addSymbol(context, kind, name, range, flags);
      symbol.header = { start: range.start, end: id.end };
      symbol.holds = part;
      onSymbol(symbol);
    });
    return;
  }
  let symbol: SymbolDraft;
  const expected = init && type ? expectLater(init, context) : undefined;
  if (init) {
    const receiver = isConstructorName(id.name, context)
      ? { self: atLeast(instance(scope.use(id.name, id.start, "value"))) }
      : undefined;
    symbol = defineValue(context, { name: id, range, flags, kind, onSymbol, receiver }, init);
    noteConstructorFunction(symbol, context);
  } else {
    onSymbol((symbol = addSymbol(context, kind, id, range, flags)));
    symbol.holds =
      documentedType(context, range.start) ??
      (node.declare || context.container?.isAmbient ? UNKNOWN : NOTHING);
  }
  // Where the value is an object literal, its properties are the members.
  if (type) {
    const stated = file.type(type, inSymbol(context, symbol), init ? undefined : symbol);
    describeByType(symbol, type, stated);
    expected?.fill(stated);
  } else if (symbol.kind === "variable" && symbol.holds && (!file.isTyped || symbol.holds === NOTHING)) {
    const items = [symbol.holds];
    file.variableValues.set(symbol, items);
    symbol.holds = { op: "union", items };
  }
}

/** By convention, a capitalised function in JavaScript is called with `new`. */
export function isConstructorName(name: string, context: Context): boolean {
  return !context.file.isTyped && /^[A-Z]/.test(name);
}

export function noteConstructorFunction(symbol: SymbolDraft, context: Context): void {
  if (symbol.kind !== "function" || symbol.returns !== NOTHING || !isConstructorName(symbol.name, context))
    return;
  symbol.returns = instance(declared(symbol));
  symbol.flags |= SymbolFlag.dynamic;
}
