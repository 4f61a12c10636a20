import { groupBy } from "../base/collections.ts";
import { escapeRegExp } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { Environments, withLibraryDisk } from "../libraries/environments.ts";
import { ProjectState, type TextChange } from "../libraries/project-state.ts";
import { dependencyListsOf, importersOfDropped, redirectedImports } from "./dependencies.ts";
import { dependentsOf } from "./dependents.ts";
import { checkFiles, holdsCode } from "./files.ts";
import { type CheckReport, type Finding, byPlace, emptyReport } from "./findings.ts";

/**
 * The findings that the indexed project would gain by these changes, in them or in their callers, and what was skipped.
 * `newNames` says that they only rename, so that the rest of each file needs no look.
 */
export async function findingsIntroduced(
  view: IndexView,
  changes: readonly TextChange[],
  newNames?: ReadonlySet<string>,
): Promise<CheckReport> {
  if (!changes.some(({ path }) => languageOfPath(path)?.loadCheckRules !== undefined)) {
    const dependencyLanguageOf = await dependencyListsOf(view.files);
    if (!changes.some(({ path }) => dependencyLanguageOf(path))) return emptyReport();
  }
  return withLibraryDisk(view, async (disk) => {
    const [before, after] = [await ProjectState.of(view, disk), await ProjectState.of(view, disk, changes)];
    const paths = changes.map(({ path }) => path);
    return checkChange(before, after, paths, { isPatch: true, newNames });
  });
}

/** Checks the changed files and what depends on them, and keeps what is new. */
export async function checkChange(
  beforeState: ProjectState,
  afterState: ProjectState,
  changed: readonly string[],
  { isPatch = false, newNames }: { isPatch?: boolean; newNames?: ReadonlySet<string> | undefined } = {},
): Promise<CheckReport> {
  const [before, after] = [new Environments(beforeState), new Environments(afterState)];
  const sources = changed.filter((path) => {
    const file = afterState.files.get(path);
    return file !== undefined && holdsCode(file);
  });
  const dependents = await dependentsOf(before, after, changed, newNames);
  const report = await checkFiles(
    after,
    sources,
    newNames &&
      ((reference, file) =>
        newNames.has(reference.name) ||
        reference.arguments?.keywords !== undefined ||
        dependents.filter(reference, file)),
  );
  // The old text is checked only where there is something to compare.
  if (isPatch) report.unknown = [];
  const redirected = await redirectedImports(before, after, changed, dependents.paths);
  const others = [...new Set([...dependents.paths, ...redirected.paths])].filter(
    (path) => !sources.includes(path),
  );
  const isRedirected = new Set(redirected.paths);
  const ofDependents = await checkFiles(
    after,
    others,
    (reference, file) => isRedirected.has(file.path) || dependents.filter(reference, file),
  );
  ofDependents.findings.push(...redirected.lost);
  const importers = (await importersOfDropped(before, after, changed)).filter(
    (path) => !sources.includes(path) && !others.includes(path),
  );
  const ofImporters = await checkFiles(after, importers, () => false);
  report.skipped.push(...ofDependents.skipped, ...ofImporters.skipped);
  // The counts are of the changed files, so that others cannot make up for them. A deletion has only the others.
  if (sources.length === 0)
    for (const key of ["files", "names", "untyped"] as const)
      report.checked[key] = ofDependents.checked[key] + ofImporters.checked[key];
  const findings = [...report.findings, ...ofDependents.findings, ...ofImporters.findings].sort(byPlace);
  if (findings.length === 0 && report.unknown.length === 0)
    return { ...report, unknown: [...dependents.unread] };

  const removed = changed.filter((path) => !afterState.hasFile(path));
  const involved = new Set([...findings, ...report.unknown].map(({ path }) => path));
  const old = await checkFiles(
    before,
    [...involved, ...removed].filter((path) => beforeState.hasFile(path)),
  );
  // A file that appears as another goes may be that one, moved.
  const homeOf = (path: string): string =>
    beforeState.hasFile(path) && afterState.hasFile(path) ? path : "";
  const lineText = (state: ProjectState, { path, line }: Finding): string =>
    state.source(path)?.lines.textOf(line).trim() ?? "";
  const looseKey = ({ path, code, name }: Finding): string => `${homeOf(path)}\0${code}\0${name}`;
  const exact = withoutMatches(findings, old.findings, (finding, isOld) =>
    [looseKey(finding), lineText(isOld ? beforeState : afterState, finding)].join("\0"),
  );
  const loose = withoutMatches(exact.fresh, exact.old, looseKey);
  // A fault that bore the old name of a renamed symbol now bears the new one, on a line that is otherwise the same.
  const renamed = withoutMatches(loose.fresh, loose.old, (finding, isOld) => {
    const [state, other] = isOld ? [beforeState, afterState] : [afterState, beforeState];
    const { path, code, name } = finding;
    const countIn = (each: ProjectState): number =>
      changed.reduce((sum, file) => sum + (each.outline(file)?.named(name).length ?? 0), 0);
    if (countIn(state) <= countIn(other)) return `${isOld}`;
    const rest = lineText(state, finding).split(new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`));
    return [homeOf(path), code, ...rest].join("\0");
  });
  const known = new Set(old.unknown.map(({ path, name }) => `${homeOf(path)}\0${name}`));
  return {
    ...report,
    findings: renamed.fresh,
    unknown: [
      ...dependents.unread,
      ...report.unknown.filter(({ path, name }) => !known.has(`${homeOf(path)}\0${name}`)),
    ],
  };
}

/** Each old finding accounts for one fresh one with its key. */
function withoutMatches(
  fresh: readonly Finding[],
  old: readonly Finding[],
  keyOf: (finding: Finding, isOld: boolean) => string,
): { fresh: Finding[]; old: Finding[] } {
  const waiting = groupBy(old, (finding) => keyOf(finding, true));
  const unmatched = fresh.filter((finding) => !waiting.get(keyOf(finding, false))?.pop());
  return { fresh: unmatched, old: [...waiting.values()].flat() };
}
