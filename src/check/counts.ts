// The arguments of a call, in a language whose libraries Pleat cannot read.
import type { IndexedSymbol, LocatedReference } from "../index/outline.ts";
import type { Miss } from "../model/checks.ts";
import { type Parameter, hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { isLibraryFile, parentOf } from "../model/outline.ts";
import { accepts } from "../semantics/signatures.ts";
import { wrongArguments } from "./calls.ts";
import { type DeclaredSubject, joinPlaces, lookupsOf, placeOfValue, receiverOf } from "./places.ts";
import { type Judgement, SOUND, unknown } from "./subject.ts";

/** A call is wrong only if no overload that the receiver has, or may get from elsewhere, takes its arguments. */
export function judgeCount(
  subject: DeclaredSubject,
  reference: LocatedReference,
  found: readonly IndexedSymbol[],
): Judgement {
  const { state, source, file, rules } = subject;
  const { arguments: passed, start, name, term } = reference;
  const callee = found.find((each) => listsOf(subject, each));
  if (!passed || !callee || isLibraryFile(callee.file)) return SOUND;
  // A field hides no method, unless a value can be called.
  const isCounted = (each: IndexedSymbol): boolean => listsOf(subject, each) !== undefined;
  if (!found.every(isCounted) && (callee.kind !== "method" || rules.callsAnyNamesake)) return SOUND;
  // Called through its type, a method may be given its receiver too.
  const mayPassReceiver = (each: IndexedSymbol): boolean =>
    (each.receiver !== undefined && !rules.callsAnyNamesake) ||
    (each.kind === "method" && !hasFlag(each, "static") && source.text.endsWith("::", start));
  const takes = (each: IndexedSymbol): boolean =>
    (listsOf(subject, each) ?? []).some(
      (list) =>
        (passed.keywords ?? []).every((keyword) => list.some((parameter) => parameter.name === keyword)) &&
        (accepts(list, passed) ||
          (mayPassReceiver(each) && accepts(list, { ...passed, positional: passed.positional - 1 }))),
    );
  if (found.some(takes)) return SOUND;

  const parent = parentOf(callee);
  const isConstructor = hasFlag(callee, "constructor");
  // A type does not inherit constructors, so one that was found in a base says nothing.
  if (isConstructor && (name !== parent?.name || rules.isImplicit(callee.name, [parent]))) return SOUND;
  // A function that takes no receiver hides no method of a library's.
  if (
    file.language.modules.namesakes === "members" &&
    hasFlag(callee, "static") &&
    source.text[start - 1] === "."
  )
    return SOUND;
  const miss: Miss = { sought: "member", name: callee.name, path: file.path, reference, isCount: true };
  const hasOverloads = file.language.modules.namesakes === "overloads" && !isConstructor;
  const lookups = hasOverloads && callee.kind !== "class" ? lookupsOf(term) : [];
  const receivers = lookups.flatMap((lookup) => (lookup.op === "member" ? receiverOf(subject, lookup) : []));
  if (hasOverloads && receivers.length === 0 && parent && isTypeKind(parent.kind))
    receivers.push({ is: "instance", types: [parent] });
  const { types, isOpen } = joinPlaces(receivers.map((receiver) => placeOfValue(subject, receiver, miss)));
  const most =
    rules.standardMembers?.(subject.resolver.around.rules.rootTypes.instance ?? "")?.get(callee.name) ??
    Infinity;
  if (isOpen || (hasOverloads && rules.isImplicit(callee.name, types) && passed.positional <= most))
    return SOUND;
  const isBare = rules.callsAnyNamesake && !(term.op === "member" && term.extensions);
  const namesakes = hasOverloads
    ? state
        .symbolsNamed(callee.name)
        .filter((each) => isBare || each.receiver || types.some((type) => type === parentOf(each)))
    : [];
  if (namesakes.some((each) => takes(each) || (rules.callsAnyNamesake && !isCounted(each)))) return SOUND;
  const doubt = rules.excuse(miss, state, [...types, ...(parent ? [parent] : [])]);
  const lists = found.flatMap((each) => listsOf(subject, each) ?? []);
  return doubt ? unknown(name, doubt) : wrongArguments(name, lists, passed);
}

/** What a call of the symbol must fit one of. Undefined where that is not known. */
function listsOf(
  { resolver }: DeclaredSubject,
  symbol: IndexedSymbol,
): readonly (readonly Parameter[])[] | undefined {
  if (isRoutineKind(symbol.kind)) return symbol.parameterLists;
  const { generatedConstructors } = resolver.around.rules;
  return symbol.kind === "class"
    ? generatedConstructors?.([{ ...symbol, members: symbol.file.childrenOf(symbol) }], false)
    : undefined;
}
