import { isWithin } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import type { IndexView } from "../../index/view.ts";
import { missingFileError, projectPath } from "../../read/paths.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { type PathTest, ignoredBy } from "../../workspace/patterns.ts";
import type { Skipped } from "../findings.ts";

export interface Selection {
  readonly paths: readonly string[];
  readonly ignore: readonly string[];
  readonly cwd: string | undefined;
}

export function selectionTests(
  view: IndexView,
  { paths, ignore, cwd }: Selection,
): { isWanted: PathTest; isIgnored: PathTest } {
  const wanted = paths.map((given) => projectPath(view, given, cwd));
  const missing = wanted.find((path) => !view.files.get(path) && !view.files.hasDirectory(path));
  if (missing) throw missingFileError(view, missing);
  return {
    isWanted: (path) => wanted.length === 0 || wanted.some((folder) => isWithin(folder, path)),
    isIgnored: ignoredBy({ ...view.config, ignorePatterns: [...ignore] }),
  };
}

/** Why a file that holds code has no symbols, or not all of them. */
export function whyIncomplete({ language, status, reason }: StoredFile): string | undefined {
  return language !== null || status === "text" ? (reason ?? undefined) : undefined;
}

export function skippedLine(skipped: readonly Skipped[]): string[] {
  const [first] = skipped;
  if (!first) return [];
  const more = skipped.length > 1 ? `, and ${skipped.length - 1} more (see --json)` : "";
  return [`Skipped ${plural(skipped.length, "file")}: ${first.path} (${first.reason})${more}.`];
}
