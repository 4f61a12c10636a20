// The ways in which a value can be called.
import { type CallArguments, type Parameter, hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import type { IndexedSymbol } from "../model/outline.ts";
import { type Term, UNKNOWN } from "../model/terms.ts";
import { termIn, typeParametersOf, withTypeArguments } from "./generics.ts";
import type { Resolver } from "./resolver.ts";
import {
  type Bindings,
  type Instance,
  UNKNOWN_VALUE,
  type Value,
  type ValueOf,
  holdsValue,
  isGeneric,
  isOnlyType,
  preferring,
} from "./values.ts";

export type Signature = ValueOf<"callable"> & {
  /** For a constructor: what it makes, and the type parameters of that. */
  readonly makes?: Value;
  readonly classVariables?: readonly string[];
};

const MAX_DEPTH = 8;
const BARE_CONSTRUCTOR = { op: "callable", of: UNKNOWN, variables: [] } as const;

export function resultType(resolver: Resolver, signature: Signature): Value {
  return signature.makes ?? termIn(resolver, signature, signature.term.of);
}

/** The type of the argument at a position, or with a keyword. */
export function parameterType(resolver: Resolver, signature: Signature, place: number | string): Value {
  const { parameters, args } = signature.term;
  const index = parameters ? parameterAt(parameters, place) : typeof place === "number" ? place : -1;
  return termIn(resolver, signature, args?.[index]);
}

function parameterAt(parameters: readonly Parameter[], place: number | string): number {
  if (typeof place === "number")
    return parameters.findIndex(({ passed }, index) => passed === "rest" || index === place);
  const named = parameters.findIndex(({ name }) => name === place);
  return named >= 0 ? named : parameters.findIndex(({ passed }) => passed === "keywordRest");
}

/** Whether the number of arguments suits the parameters. */
export function accepts(parameters: readonly Parameter[] | undefined, given: CallArguments): boolean {
  if (!parameters || given.spread) return true;
  const isRest = ({ passed }: Parameter): boolean => passed === "rest" || passed === "keywordRest";
  const count = given.positional + (given.keywords?.length ?? 0);
  const required = parameters.filter((parameter) => !isRest(parameter) && !parameter.optional).length;
  const places = parameters.filter(({ passed }) => passed === "position" || passed === "either").length;
  const hasPlaces = given.positional <= places || parameters.some(({ passed }) => passed === "rest");
  return hasPlaces && count >= required && (count <= parameters.length || parameters.some(isRest));
}

/** None where the value cannot be called; undefined where that is not known. */
export function signaturesOf(resolver: Resolver, callee: Value, depth = 0): readonly Signature[] | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const ofAll = (parts: readonly Value[]): Signature[] | undefined => {
    const lists = parts.map((part) => signaturesOf(resolver, part, depth + 1));
    const known = lists.flatMap((list) => list ?? []);
    // What is not known of one base takes nothing from the signatures of another.
    return lists.includes(undefined) && (known.length === 0 || callee.is === "union") ? undefined : known;
  };
  switch (callee.is) {
    case "callable":
      return [callee];
    case "object":
    case "builtin":
    case "collection":
    case "tuple":
    case "promise":
    case "nothing":
      return [];
    case "union":
    case "intersection":
      return ofAll(callee.items);
    case "property":
      return ofAll([callee.held()]);
    case "module":
      return ofAll([resolver.modules.wholeValue(callee) ?? UNKNOWN_VALUE]);
    case "instance": {
      const known = ofAll(callingMethodOf(resolver, callee) ?? resolver.members.parentsOf(callee));
      const isAnyFunction = callee.types[0]?.name === resolver.around?.rules.rootTypes.function;
      return isAnyFunction && known?.length === 0 ? undefined : known;
    }
    case "symbols":
      return ofAll(calleesAmong(resolver, callee));
    default:
      return undefined;
  }
}

function calleesAmong(resolver: Resolver, callee: ValueOf<"symbols">): Value[] {
  if (callee.held) return [callee.held()];
  if (isOnlyType(callee)) return [UNKNOWN_VALUE];
  let symbols = preferring(callee.symbols, isCallable);
  if (symbols[0]?.file.language.modules.namesakes) symbols = preferring(symbols, (each) => !holdsValue(each));
  // Callers see the overloads, never the implementation behind them.
  const overloads = symbols.filter((each) => isRoutineKind(each.kind) && hasFlag(each, "declaration"));
  if (overloads.length > 1 && !overloads[0]?.file.language.modules.namesakes) symbols = overloads;
  // Where a field and a method can share a name, one that states a result is its own accessor. Elsewhere it holds a function.
  if (symbols.every((each) => each.kind === "field" && each.returns && each.file.language.modules.namesakes))
    return symbols.flatMap((each) => signaturesOfSymbol(each, callee.bindings));
  if (symbols.some(holdsValue)) return [resolver.heldBy({ ...callee, symbols })];
  if (symbols.some(({ kind }) => isTypeKind(kind))) return constructorsOf(resolver, { ...callee, symbols });
  // A function that is given to a variable of a stated type is called as that type says.
  return symbols.flatMap((symbol) =>
    symbol.holds
      ? termIn(resolver, { ...callee, file: symbol.file }, symbol.holds)
      : signaturesOfSymbol(symbol, callee.bindings),
  );
}

function isCallable(symbol: IndexedSymbol): boolean {
  return !["interface", "type", "namespace"].includes(symbol.kind) && !hasFlag(symbol, "setter");
}

export function signaturesOfSymbol(symbol: IndexedSymbol, bindings: Bindings | undefined): Signature[] {
  const { file, signatures, returns = UNKNOWN, parameterLists } = symbol;
  const parameters = parameterLists?.length === 1 ? parameterLists[0] : undefined;
  const terms: readonly Term[] = signatures ?? [{ op: "callable", of: returns, parameters }];
  return terms.map((term) => ({
    is: "callable",
    term: term.op === "callable" ? term : BARE_CONSTRUCTOR,
    file,
    bindings,
  }));
}

function constructorsOf(resolver: Resolver, type: ValueOf<"symbols">): Value[] {
  const plain = resolver.instance(type);
  if (plain.is !== "instance" || isGeneric(plain)) return [UNKNOWN_VALUE];
  const declaration = plain.types.find(({ typeParameters }) => typeParameters);
  const variables = type.typeArguments ? [] : typeParametersOf(resolver, declaration);
  const makes =
    variables.length > 0
      ? withTypeArguments(
          resolver,
          plain,
          variables.map(({ value }) => value),
        )
      : plain;
  const classVariables = variables.map(({ name }) => name);
  const found = makes.is === "instance" ? resolver.members.constructorOf(makes) : undefined;
  const declared = found?.symbols.flatMap((symbol) => signaturesOfSymbol(symbol, found.bindings));
  const file = (plain.types[0] as IndexedSymbol).file;
  const signatures = declared ?? [{ is: "callable", term: BARE_CONSTRUCTOR, file } as const];
  return signatures.map((signature): Signature => ({ ...signature, makes, classVariables }));
}

/** The method that runs when an instance is called, or that a lambda in its place stands for. */
function callingMethodOf(resolver: Resolver, instance: Instance): Value[] | undefined {
  const [type] = instance.types;
  const { protocols, hasFunctionalInterfaces } = type?.file.language.modules ?? {};
  if (protocols?.call) {
    const method = resolver.member(instance, protocols.call);
    return method.is === "symbols" ? [method] : undefined;
  }
  if (!hasFunctionalInterfaces || type?.kind !== "interface") return undefined;
  const [only, other] = resolver.members
    .childrenOf(type)
    .filter((each) => each.kind === "method" && !each.body);
  return only && !other ? signaturesOfSymbol(only, instance.bindings) : undefined;
}
