import { type CallArguments, type Parameter, hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { type IndexedSymbol, type LocatedReference, parentOf } from "../model/outline.ts";
import { type Members, preferring } from "./members.ts";
import { UNKNOWN_VALUE, type Value, symbolsValue } from "./values.ts";

/** Where members of one name are different things: each that the reference may mean, as a value of its own. */
export function chooseNamesakes(
  members: Members,
  reference: LocatedReference,
  symbols: readonly IndexedSymbol[],
): Value[] {
  const isCall = reference.kind === "call";
  const isValue = isCall || reference.kind === "read" || reference.kind === "write";
  const suited = isValue ? preferring(symbols, ({ kind }) => isRoutineKind(kind) === isCall) : symbols;
  const [first] = suited;
  if (!isValue || first?.kind !== "method") return [symbolsValue(suited)];
  const hasOverloads = first.file.language.modules.namesakes === "overloads";
  const candidates = hasOverloads ? overloadsOf(members, first) : suited;
  const given = hasOverloads ? reference.arguments : undefined;
  const fitting = candidates.filter((method) => !given || accepts(method.parameterLists?.[0], given));
  const apart = (methods: readonly IndexedSymbol[]): Value[] =>
    methods.map((method) => symbolsValue([method]));
  // Where none fits, a library's overload or an extension method is meant.
  return fitting.length > 0 ? apart(fitting) : [...apart(candidates), UNKNOWN_VALUE];
}

/** The methods of this name in the method's type, and the inherited ones that none of them overrides. */
function overloadsOf(members: Members, method: IndexedSymbol): IndexedSymbol[] {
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

function overrides(method: IndexedSymbol, inherited: IndexedSymbol): boolean {
  const [own = [], theirs = []] = [method.parameterLists?.[0], inherited.parameterLists?.[0]];
  return (
    own.length === theirs.length &&
    theirs.every(({ type }, at) => type === undefined || type === own[at]?.type)
  );
}

export function accepts(parameters: readonly Parameter[] | undefined, given: CallArguments): boolean {
  if (!parameters || given.spread) return true;
  const count = given.positional + (given.keywords?.length ?? 0);
  const required = parameters.filter(({ passed, optional }) => passed !== "rest" && !optional).length;
  return (
    count >= required && (count <= parameters.length || parameters.some(({ passed }) => passed === "rest"))
  );
}
