// What a file's path says of it.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { directoryOf, extensionOf, fileNameOf } from "../../base/paths.ts";
import { identifiersIn, stemsOf, wordsOf } from "../../base/words.ts";
import type { IndexView } from "../../index/view.ts";
import { isTestPath } from "../../languages/registry.ts";
import { isProseOrData } from "../../languages/unparsed.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { RARE } from "./model.ts";
import { type Query, type QueryTerm, wholeStemOf } from "./query.ts";

/** `aside` is code that no product runs: examples, benchmarks, vendored copies. */
export type Role = "source" | "test" | "aside" | "prose";

export type PathSignals = {
  /** The words of the task, and of its title, in the file's name. */
  path: number;
  pathTitle: number;
  /** The task spells its name as code. */
  nameSpelled: number;
  /** How few other files' names have the word that its name shares with the title, and with the task. */
  distinctInTitle: number;
  distinctInTask: number;
  /** The share of its folder's name that the title has, and that the task has. */
  folderInTitle: number;
  folderInTask: number;
  /** It has the words of the title's scope. */
  scope: number;
  /** It is named as files are that gather others. */
  isIndex: number;
  /** It stands where builds put their output, or with the scripts that run them. */
  isTooling: number;
};

interface NameMatch {
  readonly found: readonly QueryTerm[];
  readonly worth: number;
  readonly titleWorth: number;
  readonly inTitle: number;
  readonly inTask: number;
}

const ASIDE =
  /(?:^|\/)(?:examples?|samples?|demos?|docs|benchmarks?|bench|vendor(?:ed)?|third_party|extern(?:als?)?|_vendor|_examples|fixtures|testdata)\//i;
const TOOLING =
  /(?:^|\/)(?:dist|build|scripts?|tools|contrib|doc|website|stories|__\w+__|\.\w+|[\w-]*tests?)\/|\.d\.ts$|\.config\./i;
const INDEX = /^(?:index|init|mod|lib)$/;
const TEST_AFFIX = /^(?:test|unit)[_-]|[._-](?:tests?|spec)$|(?:Tests?|Spec)$/;

export function roleOf({ path }: StoredFile): Role {
  if (isTestPath(path)) return "test";
  if (isProseOrData(path)) return "prose";
  return ASIDE.test(path) ? "aside" : "source";
}

/** A file's name without its extension, signs and capitals. */
export function baseNameOf(path: string): string {
  return plain(withoutExtension(path));
}

/** The `baseNameOf` the file that a test is named after. */
export function subjectOfTest(path: string): string {
  return plain(withoutExtension(path).replace(TEST_AFFIX, ""));
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, "");
}

function withoutExtension(path: string): string {
  const name = fileNameOf(path);
  return name.slice(0, name.length - extensionOf(name).length);
}

export function pathMatcher(
  view: IndexView,
  { terms, scope, mentions }: Query,
  sources: readonly StoredFile[],
): { promiseOf(path: string): number; signalsOf(path: string): PathSignals } {
  const matches = new Map<string, NameMatch>();
  const matchOf = (name: string): NameMatch =>
    getOrCreate(matches, name, () => {
      const stems = [...new Set(identifiersIn(name).flatMap(stemsOf))];
      const found = stems.flatMap((stem) => terms.get(stem) ?? []);
      if (found.length === 0) return { found, worth: 0, titleWorth: 0, inTitle: 0, inTask: 0 };
      const sumOf = (weightOf: (term: QueryTerm) => number): number =>
        found.reduce((sum, term) => sum + weightOf(term) * Math.sqrt(term.rarity), 0) /
        Math.sqrt(stems.length);
      const whole = terms.get(wholeStemOf(name.replace(/\W/g, "_")));
      const words = wordsOf(name).map((word) => terms.get(wholeStemOf(word)));
      return {
        found,
        worth: sumOf(({ weights }) => weights.all),
        titleWorth: sumOf(({ weights }) => weights.title),
        inTitle: whole?.isInTitle ? 1 : words.filter((term) => term?.isInTitle).length / words.length,
        inTask: whole ? 1 : words.filter(Boolean).length / words.length,
      };
    });
  const holders = groupBy(
    sources.flatMap(({ path }) => matchOf(withoutExtension(path)).found),
    (term) => term,
  );
  const distinctnessOf = (found: readonly QueryTerm[]): number =>
    Math.max(
      0,
      ...found.map((term) => Math.min(1, term.rarity / 2) / Math.sqrt(holders.get(term)?.length ?? 1)),
    );
  const spelled = new Set(
    [...mentions].flatMap(([name, { isCode, qualifiers }]) =>
      isCode ? [name, ...qualifiers].map(plain) : [],
    ),
  );
  const scopeOf = (path: string): number => {
    const stems = scope.length > 0 ? identifiersIn(path).flatMap(stemsOf) : [];
    return scope.filter((stem) => stems.includes(stem)).length / (scope.length || 1);
  };
  return {
    promiseOf: (path) => matchOf(withoutExtension(path)).inTitle + Number(scopeOf(path) === 1),
    signalsOf(path) {
      const folderName = fileNameOf(directoryOf(path));
      const isIndex = INDEX.test(baseNameOf(path));
      const name = isIndex ? folderName : withoutExtension(path);
      const [own, folder] = [matchOf(name), matchOf(folderName)];
      const namesakes = isIndex ? 1 : view.files.pathsNamed(fileNameOf(path)).length;
      return {
        path: own.worth,
        pathTitle: own.titleWorth,
        nameSpelled: Number(spelled.has(plain(name))) / Math.sqrt(namesakes),
        distinctInTitle: distinctnessOf(own.found.filter(({ isInTitle }) => isInTitle)),
        distinctInTask: distinctnessOf(own.found),
        folderInTitle: folder.inTitle,
        folderInTask: folder.inTask,
        scope: RARE * scopeOf(path),
        isIndex: Number(isIndex),
        isTooling: Number(TOOLING.test(path)),
      };
    },
  };
}
