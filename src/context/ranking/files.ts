import { getOrCreate } from "../../base/collections.ts";
import { directoryOf, extensionOf, fileNameOf } from "../../base/paths.ts";
import { identifiersIn, stemsOf } from "../../base/words.ts";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag, isTypeKind } from "../../model/facts.ts";
import { languageOfPath } from "../../languages/registry.ts";
import { isProseOrData } from "../../languages/unparsed.ts";
import { supertypesOf } from "../../read/refs/hierarchy.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { readHistory } from "./history.ts";
import type { Query } from "./query.ts";

/** `aside` is code that no product runs: examples, benchmarks, vendored copies. */
export type Role = "source" | "test" | "aside" | "prose";

/** What is known of a file before it is read. Each signal runs from 0 to about 1. */
export interface FileMatch {
  readonly file: StoredFile;
  readonly role: Role;
  text: number;
  /** How much of the title it holds, which a long report would otherwise drown. */
  title: number;
  path: number;
  /** The task names it. */
  cited: number;
  /** It defines what the task names. */
  defines: number;
  /** It holds all the words of a message. */
  quoted: number;
  history: number;
  recent: number;
  /** Its path has the words of the title's scope. */
  scope: number;
  /** It holds settings, and a word of the title that only such files have. */
  hasOwnWord: boolean;
}

export interface FileMatches {
  readonly matches: ReadonlyMap<string, FileMatch>;
  /** The project's definitions of each name that was looked up. */
  readonly definitions: ReadonlyMap<string, readonly IndexedSymbol[]>;
  /** The names of the types that a named type extends, each with how much that counts. */
  readonly inherited: ReadonlyMap<string, number>;
}

const ASIDE =
  /(?:^|\/)(?:examples?|samples?|demos?|docs|benchmarks?|bench|vendor(?:ed)?|third_party|extern(?:als?)?|_vendor|_examples|fixtures|testdata)\//i;
const SETTINGS = /(?<!lock)\.(?:ya?ml|toml|ini|cfg|conf|jsonc?|properties)$/;
const MAX_LOOKED_UP_NAMES = 30;
const MAX_MESSAGE_HOLDERS = 6;
const MAX_BASES = 4;
const SATURATION = 2;
const LENGTH_NORMALIZATION = 0.5;

export function roleOf({ path }: StoredFile): Role {
  if (languageOfPath(path)?.isTestFile(path)) return "test";
  if (isProseOrData(path)) return "prose";
  return ASIDE.test(path) ? "aside" : "source";
}

export function blankMatch(file: StoredFile): FileMatch {
  return {
    file,
    role: roleOf(file),
    text: 0,
    title: 0,
    path: 0,
    cited: 0,
    defines: 0,
    quoted: 0,
    history: 0,
    recent: 0,
    scope: 0,
    hasOwnWord: false,
  };
}

/** Scores the files from the index alone. */
export function matchFiles(view: IndexView, query: Query): FileMatches {
  const matches = new Map<string, FileMatch>();
  const matchOf = (file: StoredFile): FileMatch => getOrCreate(matches, file.path, () => blankMatch(file));
  const parsed = view.files.all.filter(({ status }) => status === "parsed");
  const averageWords = parsed.reduce((sum, { words }) => sum + words, 1) / (parsed.length || 1);

  for (const { files, weight, rarity, isInTitle } of query.terms.values()) {
    if (isInTitle && files.every(([{ path }]) => SETTINGS.test(path)))
      for (const [file] of files) matchOf(file).hasOwnWord = true;
    for (const [file, count] of files) {
      const length = 1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * file.words) / averageWords;
      matchOf(file).text += (weight * rarity * count) / (count + SATURATION * length);
      if (isInTitle) matchOf(file).title += (rarity ** 2 * count) / (count + SATURATION * length);
    }
  }
  for (const { paths } of query.places) {
    for (const file of paths.map((path) => view.requireFile(path)).filter(isReadable))
      matchOf(file).cited = Math.max(matchOf(file).cited, 1 / paths.length);
  }
  for (const holders of query.messages.map((words) => holdersOf(query, words)))
    for (const file of holders) matchOf(file).quoted = Math.max(matchOf(file).quoted, 1 / holders.length);

  const definitions = lookUpMentions(view, query);
  for (const [name, symbols] of definitions) {
    const paths = new Set(symbols.map(({ file }) => file.path));
    const strength = query.mentions.get(name)?.isInTitle ? 1 : 0.4;
    for (const path of paths) matchOf(view.requireFile(path)).defines += strength / paths.size;
  }

  const inherited = new Map<string, number>();
  for (const [name, symbols] of definitions) {
    const types = symbols.length > 2 ? [] : symbols.filter(({ kind }) => isTypeKind(kind));
    const strength = query.mentions.get(name)?.isInTitle ? 1 : 0.5;
    for (const base of types.flatMap((type) => supertypesOf(view, type).slice(0, MAX_BASES))) {
      inherited.set(base.name, Math.max(strength, inherited.get(base.name) ?? 0));
      const match = matchOf(view.requireFile(base.file.path));
      match.defines = Math.max(match.defines, strength / 3);
    }
  }

  for (const file of parsed) if (scopeScore(query, file.path) === 1) matchOf(file);

  const history = readHistory(view.root, query);
  const pathScore = pathScorer(query);
  for (const [path, match] of matches) {
    match.path = pathScore(path);
    match.defines = Math.min(1.5, match.defines);
    match.history = history.get(path)?.likeness ?? 0;
    match.recent = history.get(path)?.recency ?? 0;
    match.scope = scopeScore(query, path);
  }
  const sources = [...matches.values()].filter(({ role }) => role === "source");
  for (const signal of ["text", "title", "path", "history"] as const) {
    const best = (group: Iterable<FileMatch>): number =>
      [...group].reduce((most, match) => Math.max(most, match[signal]), 0);
    const scale = Math.max(best(sources), best(matches.values()) / 1.5) || 1;
    for (const match of matches.values()) match[signal] /= scale;
  }
  return { matches, definitions, inherited };
}

function scopeScore({ scope }: Query, path: string): number {
  if (scope.length === 0) return 0;
  const stems = identifiersIn(path).flatMap(stemsOf);
  return scope.filter((stem) => stems.includes(stem)).length / scope.length;
}

/** A file's own name counts for more than its folder's, and for less where the task has only part of it. */
function pathScorer({ terms }: Query): (path: string) => number {
  const scores = new Map<string, number>();
  const scoreOf = (name: string): number =>
    getOrCreate(scores, name, () => {
      const stems = [...new Set(identifiersIn(name).flatMap(stemsOf))];
      const found = stems.flatMap((stem) => terms.get(stem) ?? []);
      return (
        found.reduce((sum, { weight, rarity }) => sum + weight * Math.sqrt(rarity), 0) /
        Math.sqrt(stems.length || 1)
      );
    });
  return (path) => {
    const name = fileNameOf(path);
    return (
      scoreOf(name.slice(0, name.length - extensionOf(name).length)) +
      scoreOf(fileNameOf(directoryOf(path))) / 2
    );
  };
}

/** The few source files that hold nearly every word of a message; parts of it may be filled in at run time. */
function holdersOf({ terms }: Query, words: readonly string[]): StoredFile[] {
  const wanted = [...new Set(words.flatMap((word) => terms.get(stemsOf(word).at(-1) ?? "") ?? []))];
  if (wanted.length < 3) return [];
  const counts = new Map<StoredFile, number>();
  for (const { files } of wanted) for (const [file] of files) counts.set(file, (counts.get(file) ?? 0) + 1);
  const holders = [...counts].filter(
    ([file, count]) => count >= wanted.length * 0.6 && roleOf(file) === "source",
  );
  const most = holders.reduce((best, [, count]) => Math.max(best, count), 0);
  const best = holders.filter(([, count]) => count === most);
  return best.length > MAX_MESSAGE_HOLDERS ? [] : best.map(([file]) => file);
}

function lookUpMentions(view: IndexView, { mentions, terms }: Query): Map<string, IndexedSymbol[]> {
  const rarityOf = (name: string): number => terms.get(stemsOf(name).at(-1) ?? "")?.rarity ?? 0;
  const names = [...mentions]
    // A common word in lower case has too many definitions to be worth reading them all.
    .filter(
      ([name, { isCode, isInTitle }]) =>
        (isCode || isInTitle) && rarityOf(name) > (/\p{Lu}/u.test(name) ? 0 : 1.5),
    )
    .sort(
      ([a, first], [b, second]) =>
        Number(second.isInTitle) - Number(first.isInTitle) || rarityOf(b) - rarityOf(a),
    )
    .slice(0, MAX_LOOKED_UP_NAMES);
  const isDefinition = (symbol: IndexedSymbol): boolean =>
    !isLocal(symbol) && !hasFlag(symbol, "implicit") && !symbol.file.language.isTestFile(symbol.file.path);
  return new Map(names.map(([name]) => [name, view.symbolsNamed(name).filter(isDefinition)]));
}
