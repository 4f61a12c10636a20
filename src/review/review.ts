// What a change is, what it broke, and which tests can tell.
import { uniqueBy } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { listed } from "../base/text.ts";
import type { CheckReport } from "../check/findings.ts";
import { checkChange } from "../check/introduced.ts";
import { mattersToCheck } from "../check/uncommitted.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { isMasked } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { isTestPath, languageOfPath } from "../languages/registry.ts";
import { isProseOrData } from "../languages/unparsed.ts";
import { withLibraryDisk } from "../libraries/environments.ts";
import { ProjectState } from "../libraries/project-state.ts";
import type { TestCommand } from "../model/testing.ts";
import { type ChangedFile, changedFiles } from "../read/changed-files.ts";
import { listUnread, unsearchedFor } from "../read/unread.ts";
import { findBase } from "../workspace/git-objects.ts";
import { enclosingWorkTree } from "../workspace/root.ts";
import { type Use, formerUses, unchangedUses } from "./callers.ts";
import { seedsOf } from "./seeds.ts";
import { type Selection, selectTests } from "./selection.ts";
import { Suite } from "./suite.ts";
import { type SymbolChange, compareSymbols, isComparable } from "./symbols.ts";

export interface Review {
  readonly base: string;
  readonly files: readonly Omit<ChangedFile, "text">[];
  readonly changes: readonly SymbolChange[];
  readonly report: CheckReport;
  readonly uses: readonly Use[];
  readonly selection: Selection;
  readonly untested: readonly IndexedSymbol[];
  /** How many files of tests the project has. */
  readonly suiteSize: number;
  readonly commands: readonly TestCommand[];
  /** What was not compared, checked or searched. */
  readonly notes: readonly string[];
}

const MAX_NAMED = 5;

export async function reviewChange(view: IndexView, ref: string | undefined): Promise<Review> {
  if (enclosingWorkTree(view.root) === undefined)
    throw new PleatError(
      "UNSUPPORTED",
      "diff compares with a git commit, and this is no git repository. Use check, or run git init.",
    );
  const base = findBase(view.root, ref);
  const files = changedFiles(view, base);
  const [suite, matters] = [await Suite.of(view), await mattersToCheck(view)];
  return withLibraryDisk(view, async (disk) => {
    const checked = files.filter(({ path }) => matters(path));
    const [before, after] = [await ProjectState.of(view, disk, checked), await ProjectState.of(view, disk)];
    const code = files.map(({ path }) => path).filter((path) => languageOfPath(path));
    const comparison = compareSymbols(before, after, code);
    const { changes } = comparison;
    const report = await checkChange(
      before,
      after,
      checked.map(({ path }) => path),
    );
    const uses = [...formerUses(before, changes), ...unchangedUses(view, changes)];
    const uncompared = code.filter((path) => !isComparable(before, path) || !isComparable(after, path));
    const selection = selectTests(
      view,
      suite,
      seedsOf(before, suite, { files, uncompared, uses, ...comparison }),
    );
    const { commands, uncovered } = suite.commandsFor([...selection.tests.keys()].sort());

    const restricted = code.filter((path) => view.files.get(path) && isMasked(view.requireFile(path)));
    const altered = changes.flatMap(({ old, change }) => (old && change !== "body" ? old : []));
    const unsearched = uniqueBy(altered, ({ file }) => file.language).flatMap((symbol) =>
      unsearchedFor(view, symbol),
    );
    const unchecked = [...new Set(report.skipped.map(({ path }) => path))].filter(
      (path) => !isProseOrData(path),
    );
    const about = (paths: readonly string[], what: string): string[] =>
      paths.length > 0 ? [`${what}: ${listed(paths, MAX_NAMED, ", ")}`] : [];
    return {
      base: base.label,
      files: files.map(({ path, change }) => ({ path, change })),
      changes,
      report,
      uses,
      selection,
      untested: changes.flatMap(({ fresh, isImplied }) =>
        fresh &&
        !isImplied &&
        fresh.kind !== "test" &&
        !isTestPath(fresh.file.path) &&
        suite.covers(fresh.file.path) &&
        selection.isUnreached(fresh)
          ? fresh
          : [],
      ),
      suiteSize: new Set([...suite.files, ...selection.tests.keys()]).size,
      commands,
      notes: [
        ...about(uncompared, "Symbols not compared, as one side does not parse or is withheld"),
        ...about(restricted, "Restricted code was not compared"),
        ...about(unchecked, "Not checked in full for findings"),
        ...(unsearched.length > 0 ? [`Not searched for callers: ${listUnread(unsearched)}`] : []),
        ...about(uncovered, "No known command runs"),
      ],
    };
  });
}
