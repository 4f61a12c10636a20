import type { Expression, ParamPattern } from "oxc-parser";
import type { Span } from "../../../base/positions.ts";
import { SymbolFlag, type SymbolKind } from "../../../model/facts.ts";
import { type Draft, Scope, type SymbolDraft, addSignature, declared } from "../../../syntax/drafts.ts";
import { UNKNOWN } from "../../../model/terms.ts";
import {
  type AnyFunction,
  type Context,
  type Name,
  type Receiver,
  type Routine,
  addReference,
  addSymbol,
  newSymbol,
  setBody,
} from "./context.ts";
import { expect } from "./expected.ts";
import { documentedSignature, documentedType } from "./jsdoc.ts";
import { bindLocal, walkPattern } from "./patterns.ts";
import {
  bindTypeParameters,
  guardOf,
  nameOfParameter,
  parametersOf,
  statedType,
  typeOfArgument,
} from "./signatures.ts";
import { skipTrivia } from "./syntax.ts";
import { anyOf, arrayOf, selfType } from "./values.ts";

export const NO_RECEIVER: Receiver = { self: UNKNOWN };

export interface FunctionPlace {
  readonly symbol?: SymbolDraft | undefined;
  /** Arrow functions ignore it. */
  readonly receiver?: Receiver | undefined;
  /** Where its declaration begins, which a JSDoc comment precedes. */
  readonly start?: number;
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
    narrowing: outer.narrowing,
    typeVariables: outer.typeVariables,
  };
  const variables = bindTypeParameters(node.typeParameters, context).map(({ name }) => name);
  const expected = file.expectations.get(node)?.type;
  const types: Draft[] = [];
  const defaultsBefore = file.facts.defaultValues.length;
  node.params.forEach((parameter) => {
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
    const given: Draft | undefined =
      expected && parameter.type !== "RestElement"
        ? { op: "parameter", of: expected, index: types.length }
        : undefined;
    const value = stated ?? given ?? UNKNOWN;
    types.push(typeOfArgument(parameter, stated));
    const isAnnotated = value !== UNKNOWN && file.isTyped;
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
  const wanted: Draft | undefined = stated ?? (expected && { op: "call", of: expected });
  if (stated && node.generator) routine.yields = { op: "iterated", of: stated };
  if (wanted && !node.generator)
    routine.expected = { type: node.async ? { op: "awaited", of: wanted } : wanted, isLenient: !stated };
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
  const listed = parametersOf(node.params, file.isTyped, routine.readsArguments);
  // A parameter without a stated type is optional if the one that its place expects is.
  const parameters = symbol
    ? listed
    : listed.map((each, at) => (types[at] === UNKNOWN ? { ...each, optional: true } : each));
  const guards = guardOf(node, context);
  const signature = { op: "callable", of: returns, parameters, args: types, variables, guards } as const;
  if (!symbol) return signature;
  if (node.async) symbol.flags |= SymbolFlag.async;
  if (node.body) setBody(outer, symbol, node.body);
  // Callers see the overloads, never the implementation behind them.
  if (!node.body || !symbol.parameterLists) addSignature(symbol, signature);
  return declared(symbol);
}

/** `return this` gives whatever subclass the method was called on. */
export function walkReturned(node: Expression, context: Context): void {
  const expected = context.routine?.expected;
  if (expected) expect(node, context, () => expected.type, expected.isLenient);
  const value = context.file.expression(node, context);
  context.routine?.returned.push(value === context.receiver.self ? selfType(value) : value);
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
