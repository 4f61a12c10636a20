// The uses of some symbols, settled as far as our resolver and a language server can, and what is left in doubt.
import { groupBy } from "../../base/collections.ts";
import { compareText, directoryOf } from "../../base/paths.ts";
import type { Place } from "../../compilers/definitions.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import { type IndexedSymbol, type LocatedReference, isLocal } from "../../model/outline.ts";
import { type Doubt, doubtsElsewhere } from "./doubts.ts";
import { Exclusions } from "./exclusions.ts";
import { isKey, isMember } from "./hierarchy.ts";
import { type Occurrence, meaningOf, occurrencesIn, offsetsOf } from "./occurrences.ts";
import { askServers, reconcile } from "./settle.ts";
import { DOUBTS, type Verdict, verdictOn } from "./verdicts.ts";
import { COMPONENT_FILE } from "../../containers/index.ts";

export interface Use extends Occurrence {
  /** The reference by which our resolver reaches the symbols; else the one that a server settled, if the index has one. */
  readonly reference: LocatedReference | undefined;
  /** It rests on a server's word or the caller's, not on our resolver's. */
  readonly isSettled: boolean;
  /** Where a server says that it is declared. */
  readonly definitions?: readonly Place[] | undefined;
}

export interface Uses {
  /** Those asked about, and those that `relativesOf` joined to them. */
  readonly symbols: ReadonlySet<IndexedSymbol>;
  /** Declarations are among them, with `declares`, and so are uses under an alias, whose `name` differs. */
  readonly certain: readonly Use[];
  /** The likeliest first, and prose last. */
  readonly doubts: readonly Doubt[];
  /** The places in code that have the name, and mean something else. */
  readonly others: readonly Occurrence[];
  /** Why a language server did not help. */
  readonly notes: readonly string[];
  /** The only files that can name the symbols; undefined where any can. */
  readonly reach: ReadonlySet<string> | undefined;
}

export interface UsesOptions {
  readonly signal?: AbortSignal | undefined;
  /** Where given, a declaration that shares a use with the symbols joins them, with these relatives of its own. */
  readonly relativesOf?: (symbol: IndexedSymbol) => Iterable<IndexedSymbol>;
  /** Narrows what a server is asked about. */
  readonly isWanted?: (place: Occurrence) => boolean;
  /** Whether the caller vouches for a place that stays in doubt. */
  readonly isTaken?: (place: Occurrence, verdict: Verdict) => boolean;
}

/** The symbols must be of one family of languages. No server is started where nothing is in doubt. */
export async function usesOf(
  view: IndexView,
  given: Iterable<IndexedSymbol>,
  options: UsesOptions = {},
): Promise<Uses> {
  const symbols = new Set(given);
  const [first] = symbols;
  if (!first) return { symbols, certain: [], doubts: [], others: [], notes: [], reach: undefined };
  const rules = await first.file.language.loadNaming?.();
  const reach = reachOf(view, rules, [...symbols]);
  const groups: Occurrence[][] = [];
  const doubts: Doubt[] = [];
  for (const [name, [named = first]] of groupBy(symbols, (symbol) => symbol.name)) {
    const offsets = withRespelled(view, offsetsOf(view, name, reach), name, symbols);
    for (const [path, starts] of offsets) {
      const file = view.files.get(path)?.status === "parsed" ? view.outline(path) : undefined;
      if (file?.language.family !== first.file.language.family) continue;
      groups.push(await occurrencesIn(view, file, name, starts));
      offsets.delete(path);
    }
    doubts.push(...doubtsElsewhere(view, named, offsets, reach));
  }

  const subject = { view, rules, symbols, exclusions: rules && new Exclusions(view, rules) };
  const judge = (): Map<Occurrence, Verdict> =>
    new Map(
      groups.flatMap((inFile) => inFile.map((each) => [each, verdictOn(subject, each, inFile)] as const)),
    );
  const own = judge();
  const wanted = likeliestFirst(view, symbols, own).filter(([place]) => options.isWanted?.(place) ?? true);
  // Where all that is renamed is a literal's member, only a compiler may know the type that dictates its name.
  const keys = rules?.isStructural && options.relativesOf && [...symbols].every(isKey) ? [...own] : [];
  const declared = keys.filter(([place, verdict]) => verdict === "certain" && place.declares.length > 0);
  const answers = await askServers(subject, [...declared, ...wanted], options.signal);
  const verdicts = reconcile(subject, own, answers, judge, options);

  const certain = [...verdicts].flatMap(([occurrence, verdict]): Use | [] => {
    if (verdict !== "certain") return [];
    const { file, references } = occurrence;
    const resolved = references.find((each) => meaningOf(view.resolver, file, each, symbols) === "certainly");
    return {
      ...occurrence,
      definitions: answers.found.get(occurrence)?.filter((each) => each !== "library"),
      reference: resolved ?? references[0],
      isSettled: own.get(occurrence) !== "certain" && !resolved,
    };
  });
  const left = likeliestFirst(view, symbols, verdicts).map(([occurrence, verdict]) =>
    doubtAt(occurrence, verdict),
  );
  const isJudged = new Set([...verdicts.keys()].map(({ path, start }) => `${start} ${path}`));
  const prose = [...verdicts].flatMap(([occurrence, verdict]) =>
    verdict === "prose" ? doubtAt(occurrence, verdict) : [],
  );
  const all = [...left, ...doubts.filter(({ path, start }) => !isJudged.has(`${start} ${path}`)), ...prose];
  return {
    symbols,
    certain: [...certain, ...aliasedUses(view, symbols)],
    doubts: all.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)),
    others: [...verdicts].flatMap(([occurrence, verdict]) => (verdict === "other" ? occurrence : [])),
    notes: left.length > 0 ? answers.notes : [],
    reach,
  };
}

/** A template may refer to a name without its word, as in `unit-price` or `$cart`. */
function withRespelled(
  view: IndexView,
  offsets: Map<string, number[]>,
  name: string,
  symbols: ReadonlySet<IndexedSymbol>,
): Map<string, number[]> {
  const links = [...[...symbols].flatMap((symbol) => view.linksTo(symbol)), ...view.looseLinks(name)];
  const inTemplates = links.filter((link) => link.name === name && COMPONENT_FILE.test(link.path));
  for (const [path, inFile] of groupBy(inTemplates, (link) => link.path)) {
    const starts = new Set([...(offsets.get(path) ?? []), ...inFile.map(({ start }) => start)]);
    offsets.set(
      path,
      [...starts].sort((a, b) => a - b),
    );
  }
  return offsets;
}

const KINDS: readonly Doubt["kind"][] = ["code", "unsearched", "prose"];

function doubtAt(occurrence: Occurrence, verdict: Verdict): Doubt {
  const { path, start, word } = occurrence;
  if (verdict in DOUBTS)
    return { path, start, kind: "code", reason: DOUBTS[verdict as keyof typeof DOUBTS], occurrence };
  return {
    path,
    start,
    kind: "prose",
    reason: word?.role === "string" ? "in text" : "in comments",
    occurrence,
  };
}

/** The places in doubt: by the kind of doubt, then those in files that use or import the symbols. */
function likeliestFirst(
  view: IndexView,
  symbols: ReadonlySet<IndexedSymbol>,
  verdicts: ReadonlyMap<Occurrence, Verdict>,
): [Occurrence, Verdict][] {
  const users = new Set([...verdicts].flatMap(([{ path }, verdict]) => (verdict === "certain" ? path : [])));
  const homes = new Set([...symbols].map(({ file }) => file.path));
  const isCallable = [...symbols].some(({ kind }) => kind !== "field");
  const kinds = Object.keys(DOUBTS);
  const ranked = [...verdicts].flatMap(([occurrence, verdict]) => {
    if (!kinds.includes(verdict)) return [];
    const { path, references } = occurrence;
    const distance = users.has(path) ? 0 : view.importsOf(path).some((each) => homes.has(each)) ? 1 : 2;
    const isMisfit = references.some(({ kind }) => kind === "call") !== isCallable;
    return { occurrence, verdict, rank: 8 * kinds.indexOf(verdict) + 4 * Number(isMisfit) + distance };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank || compareText(a.occurrence.path, b.occurrence.path))
    .map(({ occurrence, verdict }) => [occurrence, verdict]);
}

function aliasedUses(view: IndexView, symbols: ReadonlySet<IndexedSymbol>): Use[] {
  const links = [...symbols].flatMap((symbol) =>
    view.linksTo(symbol).filter((link) => link.isCertain && link.name !== symbol.name),
  );
  return [...groupBy(links, ({ path }) => path)].flatMap(([path, inFile]) => {
    const [file, starts] = [view.outline(path), new Set(inFile.map(({ start }) => start))];
    return view.references(path).flatMap((reference): Use | [] => {
      const { start, line, name } = reference;
      if (!file || !starts.delete(start)) return [];
      return {
        path,
        start,
        line,
        name,
        file,
        references: [reference],
        declares: [],
        word: undefined,
        reference,
        isSettled: false,
      };
    });
  });
}

function reachOf(
  view: IndexView,
  rules: NamingRules | undefined,
  symbols: readonly IndexedSymbol[],
): Set<string> | undefined {
  if (symbols.every((symbol) => isLocal(symbol) && !isMember(symbol)))
    return new Set(symbols.map(({ file }) => file.path));
  if (!rules?.exportsBySpelling || symbols.some((symbol) => hasFlag(symbol, "exported"))) return undefined;
  // By folder rather than by scope, which leaves out assembly and files that could not be read.
  return new Set(symbols.flatMap(({ file }) => view.files.pathsIn(directoryOf(file.path))));
}
