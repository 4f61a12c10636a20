// Members of one name that are different things: overloads that are symbols of their own, and extensions.
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { type FileOutline, type IndexedSymbol, type LocatedReference, parentOf } from "../model/outline.ts";
import { fit } from "./fits.ts";
import { infer, variablesIn } from "./inference.ts";
import { mostSpecific } from "./overloads.ts";
import type { Resolver } from "./resolver.ts";
import { accepts } from "./signatures.ts";
import {
  type Lazy,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  preferring,
  symbolsValue,
  unionOf,
} from "./values.ts";

/** Each member that the reference may mean, as a value of its own. */
export function chooseNamesakes(
  resolver: Resolver,
  file: FileOutline,
  reference: LocatedReference,
  symbols: readonly IndexedSymbol[],
): Value[] {
  const isCall = reference.kind === "call";
  const isValue = isCall || reference.kind === "read" || reference.kind === "write";
  const suited = isValue ? preferring(symbols, ({ kind }) => isRoutineKind(kind) === isCall) : symbols;
  const [first] = suited;
  if (!isValue || first?.kind !== "method") return [symbolsValue(suited)];
  const hasOverloads = first.file.language.modules.namesakes === "overloads";
  const candidates = hasOverloads && !first.receiver ? overloadsOf(resolver, first) : suited;
  const passed = hasOverloads ? reference.arguments : undefined;
  const counted = candidates.filter((method) => !passed || accepts(method.parameterLists?.[0], passed));
  const apart = (methods: readonly IndexedSymbol[]): Value[] =>
    methods.map((method) => symbolsValue([method]));
  // Where none fits, a library's overload or an extension method is meant.
  if (counted.length === 0) return [...apart(candidates), UNKNOWN_VALUE];
  if (counted.length === 1 || !passed || !reference.args) return apart(counted);

  return apart(mostSpecific(resolver, file, counted, reference.args, passed.keywords !== undefined));
}

/** The methods of this name in the method's type, and the inherited ones that none of them overrides. */
function overloadsOf({ members }: Resolver, method: IndexedSymbol): IndexedSymbol[] {
  const type = parentOf(method);
  if (!type || !isTypeKind(type.kind)) return [method];
  const lineage = members.lineage({ is: "instance", types: [type] });
  const found: IndexedSymbol[] = [];
  for (const { value, depth } of hasFlag(method, "constructor") ? lineage.slice(0, 1) : lineage) {
    const declared = value.is === "instance" ? members.declared(value.types, method.name) : [];
    const visible = declared.filter(
      (each) => each.kind === "method" && (depth === 0 || !hasFlag(each, "private")),
    );
    found.push(...visible.filter((each) => !found.some((nearer) => overrides(nearer, each))));
  }
  return found;
}

/** Whether a method takes the place of an inherited one of its name, where overloads are symbols of their own. */
export function overrides(method: IndexedSymbol, inherited: IndexedSymbol): boolean {
  const [own = [], theirs = []] = [method.parameterLists?.[0], inherited.parameterLists?.[0]];
  return (
    own.length === theirs.length &&
    theirs.every(({ type }, at) => type === undefined || type === own[at]?.type)
  );
}

/** A member that the receiver's own type lacks is the extension that is declared for that type. */
export function extensionOf(resolver: Resolver, own: Value, receiver: Value, candidates: Value): Value {
  if (alternativesOf(own).some(({ is }) => is === "symbols")) return own;
  const value = resolver.read(receiver);
  const extensions = alternativesOf(candidates).flatMap((each) =>
    each.is === "symbols" ? each.symbols : [],
  );
  const judged = extensions.flatMap((symbol) => {
    const type = symbol.receiver && resolver.valueOf(symbol.receiver, symbol.file);
    const verdict = type ? fit(resolver, value, type) : "no";
    if (!type || verdict === "no") return [];
    const names = [...variablesIn(resolver, type).keys()];
    const bound = (name: string): [string, Lazy] => [
      name,
      () => infer(resolver, name, type, () => value)[0] ?? UNKNOWN_VALUE,
    ];
    const found: Value = { is: "symbols", symbols: [symbol], bindings: new Map(names.map(bound)) };
    return { found, verdict };
  });
  const sure = judged.filter(({ verdict }) => verdict === "yes");
  if (sure.length > 0) return unionOf(sure.map(({ found }) => found));
  return judged.length > 0 ? unionOf([...judged.map(({ found }) => found), UNKNOWN_VALUE]) : own;
}
