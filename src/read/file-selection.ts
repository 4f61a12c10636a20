import picomatch from "picomatch";
import { PleatError } from "../base/errors.ts";
import { ancestorsOf, isWithin } from "../base/paths.ts";
import type { IndexView } from "../index/view.ts";
import type { StoredFile } from "../store/index-store.ts";
import type { PathTest } from "../workspace/patterns.ts";
import { projectPath } from "./paths.ts";

/** The files of these folders, globs and files, without those of the ones that begin with `!`. At least one. */
export function filesMatching(
  view: IndexView,
  patterns: readonly string[],
  cwd: string | undefined,
): readonly StoredFile[] {
  return selected(view.files.all, patterns, (pattern, isExcluded) => {
    const path = projectPath(view, pattern, cwd);
    // A real path such as app/[id] is no glob. To leave out `tests` is to leave out every folder of that name.
    const isPath = view.files.get(path) !== undefined || view.files.hasDirectory(path);
    const isAnywhere = isExcluded && !path.includes("/") && !pattern.startsWith(".");
    return isPath && !isAnywhere ? (each): boolean => isWithin(path, each) : globTest(path);
  });
}

export function selected<File extends { readonly path: string }>(
  files: readonly File[],
  patterns: readonly string[],
  testOf: (pattern: string, isExcluded: boolean) => PathTest,
): readonly File[] {
  if (patterns.length === 0) return files;
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const [takes, leaves] = [
    wanted.map((pattern) => testOf(pattern, false)),
    patterns.flatMap((pattern) =>
      pattern.startsWith("!") && pattern !== "!" ? testOf(pattern.slice(1), true) : [],
    ),
  ];
  const unmet = wanted.find((_, index) => !files.some(({ path }) => takes[index]?.(path)));
  const kept = files.filter(
    ({ path }) =>
      (takes.length === 0 || takes.some((test) => test(path))) && !leaves.some((test) => test(path)),
  );
  if (unmet === undefined && kept.length > 0) return kept;
  throw new PleatError(
    "TARGET_NOT_FOUND",
    `No file matches ${unmet ?? patterns.join(" ")}. Give a folder, a file, or a glob such as src/**/*.ts.`,
    { suggestions: [] },
  );
}

/** As in rg: one without a slash matches at any depth, and a plain name means a folder too. */
export function globTest(pattern: string): PathTest {
  const glob = pattern.replace(/\/$/, "") || "**";
  const matches = picomatch(glob, { dot: true, basename: !glob.includes("/") });
  const mayBeFolder = !/[*?][^/]*$/.test(glob);
  return (path) =>
    matches(path) || (mayBeFolder && ancestorsOf(path).some((folder) => folder !== "" && matches(folder)));
}
