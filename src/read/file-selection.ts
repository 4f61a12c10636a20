import picomatch from "picomatch";
import { PleatError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import type { IndexView } from "../index/view.ts";
import type { StoredFile } from "../store/index-store.ts";
import { projectPath } from "./paths.ts";

/** The files of a folder or a glob, or one file. At least one. */
export function filesMatching(view: IndexView, within: string, cwd: string | undefined): StoredFile[] {
  const path = projectPath(view, within, cwd);
  // A real path such as app/[id] is no glob.
  const isPath = view.files.get(path) !== undefined || view.files.hasDirectory(path);
  const glob = within.replaceAll("\\", "/").startsWith("!") ? within : path;
  const matches = isPath
    ? (each: string): boolean => isWithin(path, each)
    : picomatch(glob, { dot: true, basename: !glob.includes("/") });
  const files = view.files.all.filter((file) => matches(file.path));
  if (files.length > 0) return files;
  throw new PleatError(
    "TARGET_NOT_FOUND",
    `No file matches ${within}. Give a folder, a file, or a glob such as src/**/*.ts.`,
    { suggestions: [] },
  );
}
