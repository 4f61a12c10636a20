import { getOrCreate } from "../../base/collections.ts";
import { overlaps, partitionPoint } from "../../base/positions.ts";
import type { FileOutline, IndexedSymbol, LocatedReference } from "../../index/outline.ts";
import { meantBy, referent } from "../../semantics/links.ts";
import { alternativesOf } from "../../semantics/values.ts";
import { protectionsOf } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { EFFECTS, type Effect, type EffectRules } from "../../model/effects.ts";
import type { Term } from "../../model/terms.ts";

/** What a symbol's own text does, without following any call. */
export interface Behaviour {
  readonly effects: ReadonlyMap<Effect, { confidence: number; via: string }>;
  readonly throws: ReadonlySet<string>;
  /** The project's symbols that it calls, each with how sure that is. */
  readonly callees: ReadonlyMap<IndexedSymbol, number>;
  /** The share of its calls whose target is known. */
  readonly understood: number;
  /** It runs code that its text does not show, or that is restricted. */
  readonly isDynamic: boolean;
  readonly hasRules: boolean;
}

export const CONFIDENCE = { certain: 0.95, guessed: 0.5 } as const;

const readers = new WeakMap<IndexView, (symbol: IndexedSymbol) => Behaviour>();

/** Each symbol is worked out once for a view. */
export function behaviourOf(view: IndexView, symbol: IndexedSymbol): Behaviour {
  let read = readers.get(view);
  if (!read) {
    const references = new Map<string, LocatedReference[]>();
    const known = new Map<IndexedSymbol, Behaviour>();
    read = (each) =>
      getOrCreate(known, each, () => {
        const all = getOrCreate(references, each.file.path, () => view.references(each.file.path));
        const from = (offset: number): number => partitionPoint(all, ({ start }) => start < offset);
        return summarize(view, each, all.slice(from(each.start), from(each.end)));
      });
    readers.set(view, read);
  }
  return read(symbol);
}

function summarize(
  view: IndexView,
  symbol: IndexedSymbol,
  references: readonly LocatedReference[],
): Behaviour {
  const { file } = symbol;
  const rules = file.language.effects;
  const effects = new Map<Effect, { confidence: number; via: string }>();
  const throws = new Set<string>();
  const callees = new Map<IndexedSymbol, number>();
  let calls = 0;
  let unknownCalls = 0;
  let isDynamic = protectionsOf(view.requireFile(file.path)).some(
    (protection) => protection.kind === "restrict" && overlaps(protection, symbol),
  );
  const note = (table: EffectRules["calls"] | undefined, via: string, confidence: number): boolean => {
    const matching = EFFECTS.filter((effect) => table?.[effect]?.test(via));
    for (const effect of matching)
      if (confidence > (effects.get(effect)?.confidence ?? 0)) effects.set(effect, { confidence, via });
    return matching.length > 0;
  };

  for (const reference of references) {
    if (reference.kind === "throw") throws.add(reference.name);
    else if (reference.kind !== "call" && reference.arguments === undefined) {
      // A lock that a statement holds, as under `with`, is never called.
      if (
        reference.kind === "read" &&
        /(?:^|_|[a-z](?=[LM]))(?:[lL]ock|[mM]utex)$/.test(reference.name) &&
        !effects.has("locking")
      )
        effects.set("locking", { confidence: CONFIDENCE.guessed, via: reference.name });
    } else {
      calls++;
      const values = alternativesOf(referent(view.resolver, file, reference));
      const targets = values.flatMap((value) =>
        value.is === "symbols" ? meantBy(reference, value.symbols) : [],
      );
      const confidence = values.length === 1 ? CONFIDENCE.certain : CONFIDENCE.guessed;
      for (const target of targets) callees.set(target, Math.max(confidence, callees.get(target) ?? 0));
      isDynamic ||= targets.some((target) => target.isRestricted);
      if (targets.length > 0) continue;
      const name = libraryName(view, file, reference.term);
      if (name === undefined) unknownCalls++;
      else if (rules?.dynamic?.test(name)) isDynamic = true;
      else if (rules?.throwing?.test(name)) throws.add(name);
      const isKnown = name !== undefined && note(rules?.calls, name, CONFIDENCE.certain);
      const isOnValue =
        reference.term.op === "member" &&
        (name === undefined || isOnLibraryValue(view, file, reference.term));
      if (!isKnown && isOnValue) note(rules?.methods, reference.name, CONFIDENCE.guessed);
    }
  }
  const understood = calls === 0 ? 1 : 1 - unknownCalls / calls;
  return { effects, throws, callees, understood, isDynamic, hasRules: rules !== undefined };
}

/** `sync.Mutex.Lock` for `s.mu.Lock`. Undefined where the term is the project's, or unknown. */
function libraryName(view: IndexView, file: FileOutline, term: Term): string | undefined {
  const evaluated = view.resolver.evaluate(term, file);
  const value =
    term.op === "member" && evaluated.is === "unknown" ? undefined : view.resolver.read(evaluated);
  if (value?.is === "external" || value?.is === "foreign" || value?.is === "builtin") return value.name;
  if (term.op === "first" && term.items[0]) return libraryName(view, file, term.items[0]);
  if (term.op === "call" || term.op === "awaited" || term.op === "instance")
    return libraryName(view, file, term.of);
  const owner = term.op === "member" ? libraryName(view, file, term.of) : undefined;
  return owner !== undefined && term.op === "member" ? `${owner}.${term.name}` : undefined;
}

/** Whether the receiver is something that a library made, rather than the library itself. */
function isOnLibraryValue(view: IndexView, file: FileOutline, term: Term & { op: "member" }): boolean {
  return view.resolver.evaluate(term, file).is !== "external";
}
