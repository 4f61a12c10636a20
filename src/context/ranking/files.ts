import { getOrCreate, groupBy } from "../../base/collections.ts";
import { directoryOf, extensionOf } from "../../base/paths.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { type Commit, historyOf } from "./history.ts";
import { scaleToBest } from "./model.ts";
import type { Names } from "./names.ts";
import { type PathSignals, type Role, baseNameOf, pathMatcher, roleOf, subjectOfTest } from "./paths.ts";
import { type Facets, type Query, addFacets, noFacets, wholeStemOf } from "./query.ts";

/** What is known of a file before it is read. */
export interface FileMatch {
  readonly file: StoredFile;
  readonly role: Role;
  readonly signals: FileSignals;
  /** It holds settings, and a word of the title that only such files have. */
  readonly hasOwnWord: boolean;
}

/** Each runs from 0 to about 1, or is a logarithm. */
export type FileSignals = PathSignals & {
  /** BM25 of its text, for each facet of the task. */
  fileText: number;
  fileTitle: number;
  fileLead: number;
  fileProse: number;
  fileCode: number;
  fileNamed: number;
  fileTopical: number;
  /** How much of the title it has at all, and how often, whatever its length. */
  fileCoverage: number;
  fileDwells: number;
  /** The task has its path. */
  cited: number;
  /** It defines what the title names, what the sentences do, what pasted code does, or a base of one of those. */
  definesTitled: number;
  definesNamed: number;
  definesPasted: number;
  definesBase: number;
  /** It holds all the words of a message. */
  message: number;
  /** See `FileHistory`. */
  history: number;
  historyTitle: number;
  recent: number;
  changes: number;
  fixes: number;
  bytes: number;
  isHuge: number;
  /** It is in no language that we parse. */
  isUnparsed: number;
  /** The share of the project's source that has its extension. */
  kindred: number;
  /** A test that matches the task is named after it. */
  tested: number;
  /** The files that match best import it, or stand in its folder. */
  imported: number;
  importedByTest: number;
  nearby: number;
};

/** The part that is worked out for every file that has a word of the task. */
interface Evidence extends Facets {
  coverage: number;
  dwells: number;
  cited: number;
  titled: number;
  spoken: number;
  pasted: number;
  base: number;
  message: number;
  hasOwnWord: boolean;
}

const SETTINGS = /(?<!lock)\.(?:ya?ml|toml|ini|cfg|conf|jsonc?|properties)$/;
const MAX_MESSAGE_HOLDERS = 6;
const SATURATION = 2;
const LENGTH_NORMALIZATION = 0.5;
const SHORTLIST: Readonly<Record<Role, number>> = { source: 100, test: 8, aside: 4, prose: 4 };
const LEADERS: Readonly<Record<Role, number>> = { source: 5, test: 3, aside: 1, prose: 0 };
const HUGE_BYTES = 150_000;
const SCALED = [
  "fileText",
  "fileTitle",
  "fileLead",
  "fileProse",
  "fileCode",
  "fileNamed",
  "fileTopical",
  "fileCoverage",
  "fileDwells",
  "path",
  "pathTitle",
  "history",
  "historyTitle",
] as const;

/** Measures, from the index alone, the files that have a claim and those that are `wanted`. */
export function matchFiles(
  view: IndexView,
  query: Query,
  names: Names,
  commits: readonly Commit[],
  wanted: readonly string[],
): FileMatch[] {
  const evidence = gatherEvidence(view, query, names);
  const history = historyOf(commits, query);
  const roles = groupBy(view.files.all.filter(isReadable), roleOf);
  const sources = roles.get("source") ?? [];
  const paths = pathMatcher(view, query, sources);
  const byExtension = groupBy(sources, ({ path }) => extensionOf(path));

  const matches = new Map<StoredFile, FileMatch>();
  const matchOf = (file: StoredFile): FileMatch =>
    getOrCreate(matches, file, () => {
      const own = evidence.get(file) ?? noEvidence();
      const past = history.get(file.path);
      const signals: FileSignals = {
        fileText: own.all,
        fileTitle: own.title,
        fileLead: own.lead,
        fileProse: own.prose,
        fileCode: own.code,
        fileNamed: own.named,
        fileTopical: own.topical,
        fileCoverage: own.coverage,
        fileDwells: own.dwells,
        cited: own.cited,
        definesTitled: Math.min(1, own.titled),
        definesNamed: Math.log(1 + own.spoken),
        definesPasted: Math.log(1 + own.pasted),
        definesBase: own.base,
        message: own.message,
        historyTitle: past?.titleLikeness ?? 0,
        history: Math.sqrt(past?.squaredLikeness ?? 0),
        recent: past?.recency ?? 0,
        changes: Math.log(1 + (past?.changes ?? 0)),
        fixes: Math.log(1 + (past?.fixes ?? 0)),
        bytes: Math.log(1 + file.bytes / 1000),
        isHuge: Math.max(0, Math.log(file.bytes / HUGE_BYTES)),
        isUnparsed: Number(file.language === null),
        kindred: Math.sqrt((byExtension.get(extensionOf(file.path))?.length ?? 0) / (sources.length || 1)),
        tested: 0,
        imported: 0,
        importedByTest: 0,
        nearby: 0,
        ...paths.signalsOf(file.path),
      };
      return { file, role: roleOf(file), signals, hasOwnWord: own.hasOwnWord };
    });

  const best = { all: 0, title: 0 };
  for (const { all, title } of evidence.values()) {
    best.all = Math.max(best.all, all);
    best.title = Math.max(best.title, title);
  }
  const promiseOf = (file: StoredFile): number => {
    const own = evidence.get(file);
    const claims = own ? own.all / (best.all || 1) + own.title / (best.title || 1) / 2 + own.cited : 0;
    const names = own
      ? Math.min(1, own.titled + own.spoken / 2 + own.pasted / 4 + own.base / 2 + own.message)
      : 0;
    return claims + (names + (own || query.scope.length > 0 ? paths.promiseOf(file.path) : 0)) / 2;
  };
  const shortlists = [...roles].map(([role, files]) =>
    files
      .map((file) => ({ file, promise: promiseOf(file) }))
      .filter(({ promise }) => promise > 0)
      .sort((a, b) => b.promise - a.promise)
      .slice(0, SHORTLIST[role]),
  );
  const byBaseName = groupBy(sources, ({ path }) => baseNameOf(path));
  const folders = new Map<string, Map<StoredFile, number>>();
  for (const shortlist of shortlists) {
    for (const [rank, { file, promise }] of shortlist.entries()) {
      const { role } = matchOf(file);
      const strength = promise / (shortlist[0]?.promise ?? 1) / Math.sqrt(1 + rank);
      const subjects = role === "test" ? (byBaseName.get(subjectOfTest(file.path)) ?? []) : [];
      for (const { signals } of subjects.length > MAX_MESSAGE_HOLDERS ? [] : subjects.map(matchOf))
        signals.tested = Math.max(signals.tested, strength / Math.sqrt(subjects.length));
      if (rank >= LEADERS[role]) continue;
      if (role === "source")
        getOrCreate(folders, directoryOf(file.path), () => new Map()).set(file, strength);
      const imported = importsOf(view, file).filter((each) => roleOf(each) === "source");
      for (const { signals } of imported.map(matchOf))
        signals[role === "source" ? "imported" : "importedByTest"] += strength / Math.sqrt(imported.length);
    }
  }
  for (const path of wanted) matchOf(view.requireFile(path));
  for (const { file, signals } of matches.values()) {
    const folder = directoryOf(file.path);
    for (const [leader, strength] of folders.get(folder) ?? [])
      if (leader !== file) signals.nearby += strength / Math.log(2 + view.files.pathsIn(folder).length);
  }
  scaleToBest([...matches.values()], SCALED);
  return [...matches.values()];
}

function noEvidence(): Evidence {
  const claims = { coverage: 0, dwells: 0, cited: 0, titled: 0, spoken: 0, pasted: 0, base: 0, message: 0 };
  return Object.assign(noFacets(), claims, { hasOwnWord: false });
}

function gatherEvidence(view: IndexView, query: Query, names: Names): Map<StoredFile, Evidence> {
  const evidence = new Map<StoredFile, Evidence>();
  const of = (file: StoredFile): Evidence => getOrCreate(evidence, file, noEvidence);
  const parsed = view.files.all.filter(({ status }) => status === "parsed");
  const averageWords = parsed.reduce((sum, { words }) => sum + words, 1) / (parsed.length || 1);
  for (const term of query.terms.values()) {
    const { files, rarity, isInTitle } = term;
    const isOwnWord = isInTitle && files.every(([{ path }]) => SETTINGS.test(path));
    for (const [file, count] of files) {
      const own = of(file);
      const length = 1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * file.words) / averageWords;
      addFacets(own, term, (rarity * count) / (count + SATURATION * length));
      if (!isInTitle) continue;
      own.coverage += rarity;
      own.dwells += rarity * Math.log(1 + count);
      own.hasOwnWord ||= isOwnWord;
    }
  }
  for (const { paths } of query.places) {
    for (const file of paths.map((path) => view.requireFile(path)).filter(isReadable))
      of(file).cited = Math.max(of(file).cited, 1 / paths.length);
  }
  for (const holders of query.messages.map((words) => holdersOf(query, words)))
    for (const file of holders) of(file).message = Math.max(of(file).message, 1 / holders.length);
  for (const [name, symbols] of names.definitions) {
    const paths = new Set(symbols.map(({ file }) => file.path));
    const mention = query.mentions.get(name);
    const claim = mention?.isInTitle ? "titled" : mention?.isInProse ? "spoken" : "pasted";
    for (const path of paths) of(view.requireFile(path))[claim] += 1 / paths.size;
  }
  for (const [{ file }, strength] of names.bases) {
    const own = of(view.requireFile(file.path));
    own.base = Math.max(own.base, strength);
  }
  return evidence;
}

function importsOf(view: IndexView, { path }: StoredFile): StoredFile[] {
  const outline = view.outline(path);
  const files = outline?.imports.flatMap(({ specifier }) => {
    const module = view.resolver.modules.moduleOf(outline, specifier);
    return module.is === "module" ? view.files.inScope(module.scope) : [];
  });
  return [...new Set(files)].filter(isReadable);
}

/** The few source files that hold nearly every word of a message; parts of it may be filled in at run time. */
function holdersOf({ terms }: Query, words: readonly string[]): StoredFile[] {
  const wanted = [...new Set(words.flatMap((word) => terms.get(wholeStemOf(word)) ?? []))];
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
