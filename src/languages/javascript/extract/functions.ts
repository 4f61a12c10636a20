import type { Expression, ParamPattern, TSTypeAnnotation, TSTypeParameterDeclaration } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { type Parameter, SymbolFlag, type SymbolKind } from "../../../model/facts.ts";
import { type Draft, Scope, type SymbolDraft, declared } from "../../../syntax/drafts.ts";
import { UNKNOWN, typeVariableKey } from "../../../model/terms.ts";
import {
  type AnyFunction,
  type Context,
  type Name,
  type Receiver,
  type Routine,
  addReference,
  addSymbol,
  inNewScope,
  newSymbol,
  setBody,
} from "./context.ts";
import { detail, expect, expectedType } from "./details.ts";
import { documentedSignature, documentedType } from "./jsdoc.ts";
import { bindLocal, walkPattern } from "./patterns.ts";
import { skipTrivia } from "./syntax.ts";
import { allOf, anyOf, arrayOf, atLeast } from "./values.ts";

export const NO_RECEIVER: Receiver = { self: UNKNOWN };

export interface FunctionPlace {
  readonly symbol?: SymbolDraft | undefined;
  /** Arrow functions ignore it. */
  readonly receiver?: Receiver | undefined;
  /** Where its declaration begins, which a JSDoc comment precedes. */
  readonly start?: number;
  /** What a callback is known to be given first. */
  readonly firstArgument?: Draft | undefined;
  /** Told the value of each parameter. */
  readonly onParameter?: (parameter: ParamPattern, value: Draft) => void;
}

/** Walks a function, completes its symbol if it has one, and returns the term for it. */
export function walkFunction(node: AnyFunction, outer: Context, place: FunctionPlace = {}): Draft {
  const { file } = outer;
  const { symbol } = place;
  const isArrow = node.type === "ArrowFunctionExpression";
  const documented = documentedSignature(outer, place.start ?? node.start);
  const scope = new Scope(
    node.type === "FunctionExpression" ? ownNameScope(node, outer, symbol) : outer.scope,
  );
  const routine: Routine = {
    returned: [],
    outer: isArrow ? (outer.routine?.outer ?? outer.routine) : undefined,
    readsArguments: false,
  };
  const context = {
    file,
    scope,
    functionScope: scope,
    parent: symbol ?? outer.parent,
    container: undefined,
    receiver: isArrow
      ? outer.receiver
      : documented?.self
        ? { self: documented.self }
        : (place.receiver ?? NO_RECEIVER),
    routine,
    isAttempt: false,
    tested: outer.routine ? outer.tested : new Set<string>(),
  };
  const variables = bindTypeParameters(node.typeParameters, context);
  const expected = expectedType(node, outer);
  const types: Draft[] = [];
  const defaultsBefore = file.facts.defaultValues.length;
  node.params.forEach((parameter, index) => {
    const name = nameOfParameter(parameter);
    let stated = statedType(parameter, context) ?? documented?.parameters.get(name);
    if (!file.isTyped) {
      stated ??= documentedType(context, parameter.start);
      if (parameter.type === "RestElement") stated = arrayOf(UNKNOWN);
    }
    if (name === "this") {
      context.receiver = { ...context.receiver, self: stated ?? UNKNOWN };
      return;
    }
    for (const decorator of parameter.decorators ?? []) file.expression(decorator.expression, outer, "call");
    const given =
      expected && parameter.type !== "RestElement" && parameter.type !== "AssignmentPattern"
        ? detail({ is: "parameter", index: types.length }, [expected])
        : undefined;
    const value = stated ?? given ?? (index === 0 ? place.firstArgument : undefined) ?? UNKNOWN;
    if (file.isDetailed) types.push(stated ?? UNKNOWN);
    const isAnnotated = stated !== undefined && file.isTyped;
    walkPattern(
      parameter,
      value,
      context,
      (bound, part) => bindLocal(scope, bound.name, part, isAnnotated),
      true,
    );
    place.onParameter?.(parameter, value);
  });
  const stated = node.returnType ? file.type(node.returnType.typeAnnotation, context) : documented?.returns;
  if (file.isDetailed && !node.async && !node.generator)
    routine.expected = stated ?? (expected && { op: "call", of: expected });
  // A default value cannot see what the body declares.
  const bodyScope = file.facts.defaultValues.length > defaultsBefore ? new Scope(scope) : scope;
  if (node.body?.type === "BlockStatement")
    file.statements(
      node.body.body,
      bodyScope === scope ? context : { ...context, scope: bodyScope, functionScope: bodyScope },
    );
  else if (node.body) walkReturned(node.body, context);

  const inferred = node.generator || !node.body ? UNKNOWN : anyOf(routine.returned);
  const result = stated ?? inferred;
  const returns: Draft =
    node.async && !node.generator && result.op !== "promise"
      ? { op: "promise", of: { op: "awaited", of: result } }
      : result;
  const signature = file.isDetailed ? signatureOf(node, variables, types, returns) : undefined;
  if (!symbol) return signature ?? { op: "callable", of: returns };
  if (node.async) symbol.flags |= SymbolFlag.async;
  if (node.body) setBody(outer, symbol, node.body);
  // Callers see the overloads, never the implementation behind them.
  if (!node.body || !symbol.parameterLists) {
    addSignature(symbol, parametersOf(node.params, file.isTyped, routine.readsArguments), returns, signature);
  }
  return declared(symbol);
}

/** `return this` gives whatever subclass the method was called on. */
export function walkReturned(node: Expression, context: Context): void {
  expect(node, context, () => context.routine?.expected);
  const value = context.file.expression(node, context);
  context.routine?.returned.push(value === context.receiver.self ? atLeast(value) : value);
}

function ownNameScope({ id }: AnyFunction, outer: Context, symbol: SymbolDraft | undefined): Scope {
  if (!id) return outer.scope;
  const scope = new Scope(outer.scope);
  // In `exports.f = function f() {}` both names are the symbol's.
  if (symbol?.name === id.name) {
    scope.bind(id.name, { term: declared(symbol), space: "value" });
    if (symbol.nameStart !== id.start) addReference(outer, "write", id.name, id.start, declared(symbol));
  } else bindLocal(scope, id.name, symbol ? declared(symbol) : UNKNOWN, true);
  return scope;
}

export interface SignatureNode {
  readonly typeParameters?: TSTypeParameterDeclaration | null;
  readonly params: readonly ParamPattern[];
  readonly returnType?: TSTypeAnnotation | null;
}

export interface WalkedSignature {
  readonly returns: Draft;
  /** The function as a whole, in a detailed walk. */
  readonly detailed: Draft | undefined;
}

/** Walks a signature in a type. */
export function walkSignature(node: SignatureNode, outer: Context): WalkedSignature {
  const context = inNewScope(outer);
  const { file } = context;
  const variables = bindTypeParameters(node.typeParameters, context);
  const types: Draft[] = [];
  for (const parameter of node.params) {
    const value = statedType(parameter, context) ?? UNKNOWN;
    if (file.isDetailed && nameOfParameter(parameter) !== "this") types.push(value);
    if (parameter.type === "Identifier") bindLocal(context.scope, parameter.name, value, true);
    else
      walkPattern(
        parameter,
        value,
        context,
        ({ name }, part) => bindLocal(context.scope, name, part, true),
        true,
      );
  }
  const returns = node.returnType ? file.type(node.returnType.typeAnnotation, context) : UNKNOWN;
  return { returns, detailed: file.isDetailed ? signatureOf(node, variables, types, returns) : undefined };
}

function signatureOf(
  { params }: SignatureNode,
  variables: readonly string[],
  types: readonly Draft[],
  returns: Draft,
): Draft {
  // A parameter without a stated type is optional if the one that its place expects is.
  const unstated = params.flatMap((each) =>
    each.type === "Identifier" && !each.typeAnnotation ? each.name : [],
  );
  const parameters = parametersOf(params, true).map((each) =>
    unstated.includes(each.name) ? { ...each, optional: true } : each,
  );
  return detail({ is: "signature", variables, parameters }, [returns, ...types]);
}

/** In a detailed walk, a function's symbol holds its signatures. */
export function addSignature(
  symbol: SymbolDraft,
  parameters: Parameter[],
  returns: Draft,
  detailed: Draft | undefined,
): void {
  if (detailed) symbol.holds = symbol.holds ? allOf([symbol.holds, detailed]) : detailed;
  // The lists are this walk's own, and appending in place keeps many overloads linear.
  ((symbol.parameterLists ??= []) as Parameter[][]).push(parameters);
  if (symbol.returns?.op === "union" && symbol.parameterLists.length > 2)
    (symbol.returns.items as Draft[]).push(returns);
  else symbol.returns = symbol.returns ? { op: "union", items: [symbol.returns, returns] } : returns;
}

const NO_VARIABLES: readonly string[] = [];

/** A type parameter stands for a value of its constraint. Returns the keys that a detailed walk gives them. */
export function bindTypeParameters(
  declaration: TSTypeParameterDeclaration | null | undefined,
  context: Context,
  typeName?: string,
): readonly string[] {
  if (!declaration) return NO_VARIABLES;
  const { file } = context;
  // The length of the text tells one file's offsets from another's.
  const keys = file.isDetailed
    ? declaration.params.map((_, position) =>
        typeVariableKey(typeName ?? `${file.text.length}:${declaration.start}`, position),
      )
    : NO_VARIABLES;
  const constraints = declaration.params.map(({ name }, position) =>
    bindTypeVariable(context.scope, name.name, keys[position]),
  );
  declaration.params.forEach(({ constraint, default: fallback }, index) => {
    if (constraint) constraints[index]?.fill(atLeast(context.file.type(constraint, context)));
    if (fallback) context.file.type(fallback, context);
  });
  return keys;
}

/** Returns the list to put its constraint in, which may mention the variable itself. */
export function bindTypeVariable(scope: Scope, name: string, key?: string): Draft[] {
  const items: Draft[] = [UNKNOWN];
  const constraint: Draft = { op: "union", items };
  const term = key === undefined ? constraint : detail({ is: "variable", key }, [constraint]);
  scope.bind(name, { term, isLocal: true, space: "type" });
  return items;
}

/** Adds a function or method, or extends the symbol of the overload signature just before it. */
export function addOverloadable(
  context: Context,
  kind: SymbolKind,
  name: Name,
  range: Span,
  flags: number,
  hasBody: boolean,
): SymbolDraft {
  const { file } = context;
  const accessorOrStatic = SymbolFlag.getter | SymbolFlag.setter | SymbolFlag.static;
  let symbol = file.lastSignature;
  if (
    symbol?.name === name.name &&
    (symbol.flags & accessorOrStatic) === (flags & accessorOrStatic) &&
    skipTrivia(file.text, symbol.end) === range.start
  ) {
    symbol.end = range.end;
    symbol.header = { start: symbol.header.start, end: newSymbol(context, kind, name, range, 0).header.end };
    // A rename must reach every signature.
    if (name.name !== "constructor" && name.name !== "default")
      addReference(context, "write", name.name, name.start, declared(symbol));
  } else symbol = addSymbol(context, kind, name, range, flags);
  symbol.flags = hasBody ? symbol.flags & ~SymbolFlag.declaration : symbol.flags | SymbolFlag.declaration;
  file.lastSignature = hasBody ? undefined : symbol;
  return symbol;
}

export function accessorFlag(kind: string): number {
  return kind === "get" ? SymbolFlag.getter : kind === "set" ? SymbolFlag.setter : 0;
}

/** Untyped code may leave any argument out. */
export function parametersOf(
  nodes: readonly ParamPattern[],
  isTyped: boolean,
  readsArguments = false,
): Parameter[] {
  const parameters: Parameter[] = [];
  for (const node of nodes) {
    const name = nameOfParameter(node);
    const inner = node.type === "TSParameterProperty" ? node.parameter : node;
    if (name === "this") continue;
    if (inner.type === "RestElement") parameters.push({ name, passed: "rest" });
    else if (
      !isTyped ||
      inner.type === "AssignmentPattern" ||
      inner.optional ||
      acceptsVoid(inner.typeAnnotation)
    ) {
      parameters.push({ name, passed: "position", optional: true });
    } else parameters.push({ name, passed: "position" });
  }
  if (readsArguments && !isTyped) parameters.push({ name: "arguments", passed: "rest" });
  return parameters;
}

function acceptsVoid(annotation: TSTypeAnnotation | null | undefined): boolean {
  const type = annotation?.typeAnnotation;
  return type?.type === "TSUnionType"
    ? type.types.some((item) => item.type === "TSVoidKeyword")
    : type?.type === "TSVoidKeyword";
}

function nameOfParameter(node: ParamPattern): string {
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "AssignmentPattern":
      return nameOfParameter(node.left);
    case "RestElement":
      return nameOfParameter(node.argument);
    case "TSParameterProperty":
      return nameOfParameter(node.parameter);
    default:
      return node.type === "ArrayPattern" ? "[…]" : "{…}";
  }
}

function statedType(node: ParamPattern, context: Context): Draft | undefined {
  if (node.type === "TSParameterProperty") return statedType(node.parameter, context);
  if (node.type === "AssignmentPattern") return statedType(node.left, context);
  return node.typeAnnotation ? context.file.type(node.typeAnnotation.typeAnnotation, context) : undefined;
}
