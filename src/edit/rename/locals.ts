// Renames a parameter or local. Every local of that name inside the function is renamed, to a name that
// none of its variables has, so whatever shadowed another still does and no scope need be worked out.
import { groupBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { contains, lineStartAt } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import type { NamingRules, Role, Word } from "../../model/naming.ts";
import { type IndexedSymbol, type LocatedReference, addressOf, isLocal } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { familyOf } from "../../read/refs/family.ts";
import { containerOf, isMember, subtypesOf } from "../../read/refs/hierarchy.ts";
import {
  type Occurrence,
  callOfKeyword,
  occurrencesIn,
  offsetsOf,
  symbolsAt,
  wordsAt,
} from "../../read/refs/occurrences.ts";
import { usesOf } from "../../read/refs/uses.ts";
import { Examples } from "../examples/example.ts";
import type { FileChange } from "../file-change.ts";
import type { Job, Refactoring } from "../refactoring.ts";
import { conclude } from "../remaining.ts";
import type { Also } from "./also.ts";
import { nameTaken } from "./collisions.ts";
import { seemsAboutCode } from "./docs.ts";
import { type Site, editsOf, spelledOut } from "./sites.ts";

interface LocalRenaming {
  readonly rules: NamingRules;
  readonly symbol: IndexedSymbol;
  readonly old: string;
  readonly name: string;
  readonly also: Also;
}

type Spelt = Occurrence & { readonly word: Word };

const VARIABLES: ReadonlySet<Role> = new Set(["variable", "name", "binding", "shorthand", "alias"]);

export async function renameLocal(job: Job, renaming: LocalRenaming): Promise<Refactoring> {
  const { view } = job;
  const { rules, symbol, old, name, also } = renaming;
  if (isTypeKind(symbol.kind) || symbol.kind === "namespace")
    throw new PleatError(
      "INVALID_INPUT",
      `"old" is a parameter or local of a function, and ${symbol.label} is none. For a member, target ${symbol.label}.${old}.`,
    );
  const isKeyword = ({ parameterLists = [] }: IndexedSymbol): boolean =>
    parameterLists
      .flat()
      .some(({ name: own, passed }) => own === old && (passed === "keyword" || passed === "either"));
  // A caller's keyword must suit whichever override runs.
  const routines =
    isKeyword(symbol) && !hasFlag(symbol, "constructor")
      ? [...familyOf(view, symbol, rules)].filter(isKeyword)
      : [symbol];
  const sites: Site[] = [];
  const doubts: Doubt[] = [];
  const add = ({ path, start }: Occurrence, written = { text: name, nameOffset: 0 }): number =>
    sites.push({ path, start, ...written, isReference: false });

  const examples = new Examples(view);
  for (const routine of routines) {
    const rival = (await spellingsIn(view, routine, name)).find(
      (each) => isInside(routine, each) && VARIABLES.has(each.word.role),
    );
    if (rival) throw nameTaken(name, `${rival.path}:${rival.line} uses it`);
    const spellings = await spellingsIn(view, routine, old);
    const { text } = view.source(routine.file.path);
    const locals = spellings.filter((each) => isInside(routine, each) && isLocalVariable(view, each));
    requireOnlyLocal(routine, old, locals);
    for (const each of spellings) {
      const { path, start, word } = each;
      const isDocumented =
        word.role === "comment" && rules.docParameter?.test(text.slice(lineStartAt(text, start), start));
      const kind = word.role === "comment" || word.role === "string" ? "prose" : "code";
      const isInDoubt =
        kind === "prose" ||
        (word.role === "unknown" &&
          symbolsAt(view, each).length === 0 &&
          each.references.every(({ tentative }) => tentative));
      if (locals.includes(each))
        add(each, spelledOut(rules, word.role === "shorthand" ? "value" : undefined, old, name));
      else if (isDocumented || (isInDoubt && also.takes(each, kind === "code" ? "possible" : "prose")))
        add(each);
      else if (isInDoubt && !/prompted|fenced/.test((await examples.at(each))?.form ?? ""))
        doubts.push({ path, start, kind, reason: kind === "code" ? "possible uses" : "in comments or text" });
    }
  }
  // A function inside it may have such a parameter too.
  const callees = routines.flatMap((routine) =>
    routine.file.symbols.filter((each) => contains(routine, each) && isKeyword(each)),
  );
  const keywords =
    callees.length > 0
      ? await keywordsOf(job, callees, old, examples)
      : { certain: [], possible: [], others: [], notes: [] };
  for (const each of keywords.certain)
    if (!sites.some(({ path, start }) => path === each.path && start === each.start)) add(each);
  for (const each of keywords.possible) {
    if (also.takes(each, "possible")) add(each);
    else
      doubts.push({
        path: each.path,
        start: each.start,
        kind: "code",
        reason: "keywords of calls that may reach it",
      });
  }
  also.requireAllTaken(
    sites.map(({ path, start }) => ({ path, line: view.source(path).lines.lineOf(start) })),
  );
  return {
    edits: editsOf(
      groupBy(sites, ({ path }) => path),
      old,
    ),
    finish(changes) {
      for (const routine of routines) requireStillBound(view, routine, renaming, changes);
      const isLeft = (doubt: Doubt): boolean =>
        !sites.some(({ path, start }) => path === doubt.path && start === doubt.start);
      const left = [...doubts.filter(isLeft), ...keywords.others];
      return conclude(view, changes, {
        uses: sites,
        doubts: left,
        notes: keywords.notes,
        isAboutCode: seemsAboutCode(old),
      });
    },
  };
}

function isInside(routine: IndexedSymbol, { start }: Occurrence): boolean {
  return start !== routine.nameStart && contains(routine, { start, end: start });
}

/** The word in a function and its doc comment, with its role even where the index knows it. */
async function spellingsIn(view: IndexView, routine: IndexedSymbol, word: string): Promise<Spelt[]> {
  const { file } = routine;
  const span = { start: Math.min(routine.start, routine.doc?.start ?? Infinity), end: routine.end };
  const offsets = (offsetsOf(view, word, new Set([file.path])).get(file.path) ?? []).filter((start) =>
    contains(span, { start, end: start }),
  );
  const words = await wordsAt(view, file, offsets);
  return (await occurrencesIn(view, file, word, offsets)).map((each, at) => ({
    ...each,
    word: words[at] as Word,
  }));
}

/** Facts list the bare names that mean something outside the function, and those of its locals that are symbols. */
function isLocalVariable(view: IndexView, each: Spelt): boolean {
  if (!VARIABLES.has(each.word.role)) return false;
  if (each.word.role === "binding") return true;
  const references = each.references.filter(
    ({ shorthand, term }) =>
      each.word.role !== "shorthand" || shorthand === "value" || (!shorthand && term.op === "global"),
  );
  const declares = each.declares.filter((symbol) => each.word.role !== "shorthand" || !isMember(symbol));
  const symbols = symbolsAt(view, { ...each, references, declares });
  return symbols.length > 0
    ? symbols.every((symbol) => isLocal(symbol) && !isMember(symbol))
    : references.length === 0;
}

function requireOnlyLocal(routine: IndexedSymbol, old: string, locals: readonly Spelt[]): void {
  const field = routine.file
    .named(old)
    .find((each) => isMember(each) && !isLocal(each) && contains(routine.header, each));
  if (field)
    throw new PleatError(
      "INVALID_INPUT",
      `${old} declares a field too. Rename ${addressOf(field)} instead, without "old".`,
    );
  if (locals.length === 0)
    throw new PleatError(
      "TARGET_NOT_FOUND",
      `${routine.label} has no parameter or local named ${old}. To rename ${routine.name} itself, leave "old" out.`,
    );
}

interface Keywords {
  readonly certain: readonly Occurrence[];
  readonly possible: readonly Occurrence[];
  /** Code that may hold a call, and that we cannot see into. */
  readonly others: readonly Doubt[];
  readonly notes: readonly string[];
}

/** The keywords of that name in the calls of the functions, and in calls that may be theirs. */
async function keywordsOf(
  { view, signal }: Job,
  routines: readonly IndexedSymbol[],
  old: string,
  examples: Examples,
): Promise<Keywords> {
  const types = routines.flatMap((each) =>
    hasFlag(each, "constructor") ? (containerOf(view, each) ?? []) : [],
  );
  // A subtype without a constructor of its own passes the keyword on.
  const heirs = types.flatMap((type) => subtypesOf(view, type).map(({ symbol }) => symbol));
  const inheriting = heirs.filter((type) => {
    const found = view.resolver.member({ is: "instance", types: [type] }, routines[0]?.name ?? "");
    return found.is === "symbols" && found.symbols.some((each) => routines.includes(each));
  });
  const keywords: { keyword: Occurrence; call: string | undefined; isKnown: boolean }[] = [];
  const callees = new Set([...routines, ...types, ...inheriting]);
  const shown: Record<"certainly" | "possibly", Occurrence[]> = { certainly: [], possibly: [] };
  for (const [path, offsets] of offsetsOf(view, old)) {
    const file = view.outline(path);
    if (!file || file.language.family !== routines[0]?.file.language.family) continue;
    const words = await wordsAt(view, file, offsets);
    for (const [at, keyword] of (await occurrencesIn(view, file, old, offsets)).entries()) {
      const word = words[at];
      const isAssigned = /^\s*[=:]/.test(
        view.source(path).text.slice(keyword.start + old.length, keyword.start + old.length + 9),
      );
      const example = isAssigned ? await examples.at(keyword) : undefined;
      const meaning = example?.calleeOfKeyword(keyword.start, callees);
      if (meaning === "certainly" || (meaning === "possibly" && example?.isRun)) shown[meaning].push(keyword);
      if (word?.role !== "keyword") continue;
      const call = callOfKeyword(view, keyword, word);
      const isKnown =
        call !== undefined &&
        view.linksFrom(path).every((link) => link.start !== call.start || link.isCertain);
      keywords.push({ keyword, call: call && `${call.start} ${path}`, isKnown });
    }
  }
  const calls = new Set(keywords.map(({ call }) => call));
  const placeOf = ({ path, start }: { path: string; start?: number }): string => `${start} ${path}`;
  const uses = await usesOf(view, callees, {
    signal,
    isWanted: (place) => calls.has(placeOf(place)),
  });
  const [certain, possible] = [new Set(uses.certain.map(placeOf)), new Set(uses.doubts.map(placeOf))];
  // Where a function is passed around, as to `partial`, any call may bring it a keyword.
  const isPassed = uses.certain.some(
    ({ reference }) => reference?.kind === "read" && !reference.arguments && types.length === 0,
  );
  const mayReach = ({ keyword, call, isKnown }: (typeof keywords)[number]): boolean =>
    possible.has(call ?? "") ||
    (!certain.has(call ?? "") &&
      ((!isKnown && call === undefined && (isPassed || types.length > 0)) ||
        (isPassed && uses.certain.some(({ path, line }) => path === keyword.path && line === keyword.line))));
  return {
    certain: [
      ...keywords.filter(({ call }) => certain.has(call ?? "")).map(({ keyword }) => keyword),
      ...shown.certainly,
    ],
    possible: [...keywords.filter(mayReach).map(({ keyword }) => keyword), ...shown.possibly],
    others: uses.doubts.filter(({ kind, isMention }) => kind === "unsearched" || isMention),
    notes: uses.notes,
  };
}

/** A variable that is not the function's own would be left unbound, and so become a reference. */
function requireStillBound(
  view: IndexView,
  routine: IndexedSymbol,
  { old, name }: LocalRenaming,
  changes: readonly FileChange[],
): void {
  const { path } = routine.file;
  const change = changes.find((each) => each.path === path);
  const span = change?.map.span(routine);
  const isFree = ({ term, name: own, tentative }: LocatedReference): boolean =>
    (own === name || own === old) &&
    !tentative &&
    (term.op === "global" || term.op === "first" || term.op === "import");
  const before = view
    .references(path)
    .filter((each) => isFree(each) && contains(routine, { start: each.start, end: each.start }));
  const after = change?.result?.references.filter(
    (each) => isFree(each) && span && contains(span, { start: each.start, end: each.start }),
  );
  if (after && after.length > before.length && after.some((each) => each.name === name))
    throw new PleatError(
      "INVALID_INPUT",
      `${old} is declared outside ${routine.label}. Target the function that declares it.`,
    );
}
