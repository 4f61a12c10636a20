// Asks a language server about the places that are in doubt, and weighs its answers against ours.
import { contains } from "../../base/positions.ts";
import type { Definition, Definitions } from "../../compilers/definitions.ts";
import { isTypeKind } from "../../model/facts.ts";
import { type IndexedSymbol, parentOf } from "../../model/outline.ts";
import { isMember } from "./hierarchy.ts";
import { type Occurrence, symbolsAt } from "./occurrences.ts";
import type { UsesOptions } from "./uses.ts";
import { DOUBTS, type Subject, type Verdict, hasMember } from "./verdicts.ts";

export type Answers = Definitions<Occurrence>;

export async function askServers(
  { view, rules }: Subject,
  doubts: readonly [Occurrence, Verdict][],
  signal: AbortSignal | undefined,
): Promise<Answers> {
  // A type's own member is defined where it stands, and few languages give a string a meaning.
  const isOwnMember = (symbol: IndexedSymbol): boolean => isTypeKind(parentOf(symbol)?.kind ?? "variable");
  const places = doubts.flatMap(([place, verdict]) =>
    (verdict === "alike" && place.declares.some(isOwnMember)) ||
    (/string|directive/.test(verdict) && !rules?.isStructural)
      ? []
      : place,
  );
  if (places.length === 0) return { found: new Map(), notes: [] };
  const { definitionsAt } = await import("../../compilers/definitions.ts");
  return definitionsAt(view, places, signal);
}

/**
 * The verdicts once the answers and the caller's word are counted. These can add to `subject.symbols`,
 * and `judge` then gives our own verdicts anew.
 */
export function reconcile(
  subject: Subject & { readonly symbols: Set<IndexedSymbol> },
  first: ReadonlyMap<Occurrence, Verdict>,
  { found }: Answers,
  judge: () => Map<Occurrence, Verdict>,
  { relativesOf, isTaken }: UsesOptions,
): Map<Occurrence, Verdict> {
  const { view, symbols } = subject;
  const byPlace = new Map([...first.keys()].map((each) => [`${each.start} ${each.path}`, each]));
  const taken = new Set<Occurrence>();
  let own = first;
  const take = (place: Occurrence, joining: readonly IndexedSymbol[]): void => {
    taken.add(place);
    for (const symbol of joining.filter((each) => !symbols.has(each)))
      for (const relative of relativesOf?.(symbol) ?? []) symbols.add(relative);
  };

  /** A definition that is not at the name is the signature that a call runs, or what an alias stands for. */
  const standing = (definition: Definition): Occurrence | "ours" | "library" | "elsewhere" => {
    if (definition === "library") return definition;
    const { path, start } = definition;
    const named = byPlace.get(`${start} ${path}`);
    if (named) return taken.has(named) || own.get(named) === "certain" ? "ours" : named;
    const isInside = (symbol: IndexedSymbol): boolean =>
      symbol.file.path === path &&
      contains({ start: symbol.start, end: symbol.body?.start ?? symbol.end }, { start, end: start }) &&
      !isTypeKind(symbol.kind);
    return [...symbols].some(isInside) ? "ours" : "elsewhere";
  };

  const weigh = (place: Occurrence, verdict: Verdict): Verdict => {
    const standings = found.get(place)?.map(standing);
    if (!standings) return verdict;
    // A shorthand is also a variable, which is no rival for its key.
    const isVariable = (each: Occurrence): boolean =>
      hasMember(symbols) &&
      (each.word
        ? /variable|binding|shorthand/.test(each.word.role)
        : !symbolsAt(view, each).some(isMember) && isShorthand(place));
    const rivals = standings.flatMap((each) =>
      typeof each === "string" || each === place || isVariable(each) ? [] : each,
    );
    if (!standings.includes("ours") && !place.declares.some((symbol) => symbols.has(symbol))) {
      const isUnanswered =
        rivals.length === 0 &&
        !standings.includes("library") &&
        (standings.includes(place) || isShorthand(place));
      return isUnanswered ? verdict : "other";
    }
    if (rivals.length > 0 && (!relativesOf || standings.includes("library"))) return "shared";
    if (standings.includes("library") && !place.references.some(({ kind }) => kind === "call"))
      return "shared";
    take(place, place.declares);
    for (const rival of rivals) take(rival, symbolsAt(view, rival));
    return "certain";
  };

  for (;;) {
    const [places, members] = [taken.size, symbols.size];
    const verdicts = new Map<Occurrence, Verdict>();
    for (const [place, ours] of own) {
      // What was in doubt may be certain for us now, and the server's answer may still join more to it.
      const weighed = weigh(place, ours);
      const verdict = taken.has(place) || ours === "certain" ? "certain" : weighed;
      const isVouchedFor = (verdict in DOUBTS || verdict === "prose") && isTaken?.(place, verdict);
      if (isVouchedFor) take(place, place.declares);
      verdicts.set(place, verdict);
    }
    if (taken.size === places && symbols.size === members) return verdicts;
    if (symbols.size > members) own = judge();
  }
}

function isShorthand({ role, references }: Occurrence): boolean {
  return role === "shorthand" || references.some(({ shorthand }) => shorthand !== undefined);
}
