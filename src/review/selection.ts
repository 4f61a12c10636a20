// The tests that a change may affect.
import { getOrCreate } from "../base/collections.ts";
import { ancestorsOf, directoryOf, fileNameOf, isWithin } from "../base/paths.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { isMasked } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { fixturesOf } from "../read/refs/fixtures.ts";
import { type Node, Users, pathOf } from "./reach.ts";
import type { Suite } from "./suite.ts";

export interface Selection {
  /** Nearest to the change first, each with those of its tests that were reached by name. */
  readonly tests: ReadonlyMap<string, readonly IndexedSymbol[]>;
  /** Why more was selected than references lead to. */
  readonly widened: readonly string[];
  /** False where the search was cut short, or a test may get there unseen. */
  isUnreached(symbol: IndexedSymbol): boolean;
}

export interface Seeds {
  readonly code: readonly Node[];
  /** Changed files that have no symbols to follow: settings, data, and code that was not parsed. */
  readonly opaque: readonly string[];
}

/** A change that reaches this many symbols reaches nearly every test, and following it further only takes time. */
const MAX_NODES = 1500;
/** Prose, and the settings of tools that run no tests. */
const BEARS_ON_NO_TEST =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:\.(?!env)[^/]*|(?:LICEN[CS]E|NOTICE|AUTHORS|CHANGE(?:S|LOG)|README|CODEOWNERS)[^/]*)$|^(?:docs?|\.[^/]+)\//i;

export function selectTests(view: IndexView, suite: Suite, seeds: Seeds): Selection {
  const users = new Users(view, suite);
  const tests = new Map<string, IndexedSymbol[]>();
  const widened = new Set<string>();
  /** Each node that was reached, with the nodes that it uses and the first doubt on the way to it. */
  const reached = new Map<Node, { from: Node[]; doubt: string | undefined }>();
  const [sure, doubtful]: [Node[], Node[]] = [[], []];
  const tested = new Set<Node>();
  let followed = 0;

  function reach(node: Node, from?: Node, doubt?: string): void {
    const known = getOrCreate(reached, node, () => {
      (doubt === undefined ? sure : doubtful).push(node);
      return { from: [], doubt };
    });
    if (from !== undefined) known.from.push(from);
  }

  function select(paths: readonly string[], why: string | undefined): void {
    const more = paths.filter((path) => !tests.has(path));
    for (const path of more) tests.set(path, []);
    if (more.length > 0 && why !== undefined) widened.add(why);
  }

  /** The tests of the innermost package around a file that has any. */
  function testsAround(path: string): readonly string[] {
    const isPackage = (folder: string): boolean =>
      view.files.pathsIn(folder).some((each) => suite.configuredBy(each).length > 0);
    const inside = (folder: string): string[] => suite.files.filter((test) => isWithin(folder, test));
    const home = ancestorsOf(path).find((folder) => isPackage(folder) && inside(folder).length > 0);
    return inside(home ?? "");
  }

  function selectConfigured(path: string, why: string): boolean {
    const families = suite.configuredBy(path);
    if (families.length === 0) return false;
    const own = suite.files.filter((test) => families.includes(languageOfPath(test)?.family ?? ""));
    const below = own.filter((test) => isWithin(directoryOf(path), test));
    // A package without tests is tested from others. A file of shared fixtures serves only its own folder.
    select(below.length > 0 || view.outline(path)?.symbols.length ? below : own, why);
    return true;
  }

  function follow(): boolean {
    for (let node; (node = sure.shift() ?? doubtful.shift()) !== undefined;) {
      const [path, doubt] = [pathOf(node), reached.get(node)?.doubt];
      const isTest = typeof node !== "string" && node.kind === "test";
      const isInTests =
        suite.holdsTests(path) &&
        (isTest || !suite.rulesFor(path)?.hasInlineTests || languageOfPath(path)?.isTestFile(path));
      if (!isInTests && ++followed > MAX_NODES + seeds.code.length) return false;
      if (isInTests) select([path], doubt);
      if (isTest) tests.get(path)?.push(node as IndexedSymbol);
      const isFollowed = !isInTests && typeof node !== "string" && fixturesOf(view).hasKnownTakers(node);
      if (isInTests || isFollowed || selectConfigured(path, `${path} applies to every test below it`))
        tested.add(node);
      for (const step of users.of(node)) reach(step.to, node, doubt ?? step.doubt);
    }
    return true;
  }

  for (const node of seeds.code) reach(node);
  let isComplete = follow();
  for (const path of seeds.opaque) {
    if (suite.holdsTests(path)) select([path], undefined);
    else if (!selectConfigured(path, `${path} is configuration`)) {
      const readers = suite.covers(path) ? [] : users.quoting(fileNameOf(path));
      for (const reader of readers) reach(reader, undefined, `${pathOf(reader)} reads ${path}`);
      if (readers.length === 0 && !BEARS_ON_NO_TEST.test(path))
        select(testsAround(path), `what uses ${path} cannot be followed`);
    }
  }
  // Restricted code does not show what it uses.
  const touched = new Set([...reached.keys()].map(pathOf));
  for (const file of view.files.all) {
    const { path, status, scope } = file;
    if (scope === null || seeds.code.length === 0) continue;
    const why = `${path} is restricted, and may use the change`;
    if (status === "withheld" && suite.holdsTests(path)) select([path], why);
    if (status !== "parsed" || !isMasked(file)) continue;
    const near = [...view.importsOf(path), ...view.files.inScope(scope).map((each) => each.path)];
    if (near.some((each) => touched.has(each))) {
      for (const symbol of view.outline(path)?.symbols ?? [])
        if (symbol.isRestricted) reach(symbol, undefined, why);
    }
  }
  isComplete &&= follow();
  if (!isComplete) {
    const families = new Set([...reached.keys()].map((node) => languageOfPath(pathOf(node))?.family));
    const all = suite.files.filter((path) => families.has(languageOfPath(path)?.family));
    select(all, "the change reaches much of the project");
  }

  for (const node of tested) for (const used of reached.get(node)?.from ?? []) tested.add(used);
  return { tests, widened: [...widened], isUnreached: (symbol) => isComplete && !tested.has(symbol) };
}
