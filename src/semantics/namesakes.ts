// Members of one name that are different things: overloads that are symbols of their own, and extensions.
import { type CallArguments, hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import {
  type FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  isLibraryFile,
} from "../model/outline.ts";
import { hasExtensionFor } from "./calls.ts";
import { fit } from "./fits.ts";
import { infer, variablesIn } from "./inference.ts";
import { mostSpecific } from "./overloads.ts";
import type { Resolver } from "./resolver.ts";
import { accepts } from "./signatures.ts";
import {
  type Instance,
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
  // An inherited member of the other kind does not hide the outer one that is meant.
  const isOtherKind =
    isValue && first && isRoutineKind(first.kind) !== isCall && reference.term.op === "first";
  if (isOtherKind && first.file.language.modules.conversions) return [symbolsValue(suited), UNKNOWN_VALUE];
  if (!isValue || first?.kind !== "method") return [symbolsValue(suited)];
  const hasOverloads = first.file.language.modules.namesakes === "overloads";
  const passed = hasOverloads ? reference.arguments : undefined;
  const takesKeywords = ({ parameterLists }: IndexedSymbol): boolean =>
    (passed?.keywords ?? []).every((keyword) => parameterLists?.[0]?.some(({ name }) => name === keyword));
  const counted = preferring(
    suited.filter((method) => !passed || accepts(method.parameterLists?.[0], passed)),
    takesKeywords,
  );
  const apart = (methods: readonly IndexedSymbol[]): Value[] =>
    methods.map((method) => symbolsValue([method]));
  // Where none fits, a library's overload or an extension method is meant.
  if (counted.length === 0) return [...apart(suited), UNKNOWN_VALUE];
  if (counted.length === 1 || !passed || !reference.args) return apart(counted);

  return apart(mostSpecific(resolver, file, counted, reference.args, passed.keywords !== undefined));
}

/** Overloads are inherited one by one, and a field hides no method. So the nearest members are joined by the rest. */
export function withInherited({ members }: Resolver, instance: Instance, nearest: Value): Value {
  const first = nearest.is === "symbols" ? nearest.symbols[0] : undefined;
  if (nearest.is !== "symbols" || !first || hasFlag(first, "constructor") || isTypeKind(first.kind))
    return nearest;
  const symbols = [...nearest.symbols];
  let { bindings } = nearest;
  for (const { value } of members.lineage(instance).slice(1)) {
    if (value.is !== "instance") continue;
    const isHidden = (member: IndexedSymbol): boolean =>
      symbols.some((nearer) =>
        isRoutineKind(member.kind)
          ? isRoutineKind(nearer.kind) && overrides(nearer, member)
          : !isRoutineKind(nearer.kind),
      );
    // A stub's parameters are too loose to say what overrides it.
    const added = members
      .declared(value.types, first.name)
      .filter((each) => !hasFlag(each, "private") && !isLibraryFile(each.file) && !isHidden(each));
    symbols.push(...added);
    if (added.length > 0 && value.bindings) bindings = new Map([...value.bindings, ...(bindings ?? [])]);
  }
  return symbols.length === nearest.symbols.length ? nearest : { ...nearest, symbols, bindings };
}

/** Whether a method takes the place of an inherited one of its name, where overloads are symbols of their own. */
export function overrides(method: IndexedSymbol, inherited: IndexedSymbol): boolean {
  const [own = [], theirs = []] = [method.parameterLists?.[0], inherited.parameterLists?.[0]];
  return (
    own.length === theirs.length &&
    theirs.every(({ type }, at) => type === undefined || type === own[at]?.type)
  );
}

/** Whether none of the overloads takes the arguments, so that a library's, or an extension, must be meant. */
export function passesOver(callee: Value, passed: CallArguments): boolean {
  return (
    callee.is === "symbols" &&
    callee.symbols.every(
      ({ file, kind, receiver, parameterLists }) =>
        file.language.modules.namesakes === "overloads" &&
        isRoutineKind(kind) &&
        !receiver &&
        !isLibraryFile(file) &&
        !accepts(parameterLists?.[0], passed),
    )
  );
}

/** Whether an extension may be meant, where the members take the arguments only if they have default values. */
export function mayYieldTo(extensions: Value, callee: Value, passed: CallArguments): boolean {
  const count = passed.positional + (passed.keywords?.length ?? 0);
  return (
    callee.is === "symbols" &&
    callee.symbols.every(
      ({ receiver, parameterLists }) => !receiver && parameterLists?.[0]?.length !== count,
    ) &&
    hasExtensionFor(extensions, passed)
  );
}

/** A member that the receiver's own type lacks is the extension that is declared for that type. */
export function extensionOf(resolver: Resolver, own: Value, receiver: Value, candidates: Value): Value {
  const members = alternativesOf(own).flatMap((each) => (each.is === "symbols" ? each.symbols : []));
  if (members.some(({ file }) => !isLibraryFile(file))) return own;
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
  // A stub does not say which overloads a library's member has.
  if (sure.length > 0 && members.length === 0) return unionOf(sure.map(({ found }) => found));
  return judged.length > 0 ? unionOf([...judged.map(({ found }) => found), UNKNOWN_VALUE]) : own;
}
