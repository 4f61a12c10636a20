import { existsSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { fileNameOf } from "../base/paths.ts";
import { suggest } from "../base/suggestions.ts";
import type { IndexView } from "../index/view.ts";
import { containedPath, relativeToRoot } from "../workspace/containment.ts";
import { restrictedBy } from "../workspace/patterns.ts";

/**
 * The project path that a user's spelling means; it need not exist. A relative path counts from the
 * root, or from `cwd` where only that exists. One that starts with `./` or `../` goes the other way round.
 */
export function projectPath(view: IndexView, given: string, cwd?: string): string {
  const plain = view.files.get(given);
  if (plain && plain.status !== "skipped") return given;
  const isBelowRoot = cwd !== undefined && Boolean(relativeToRoot(view.root, cwd));
  const existsIn = (folder: string): boolean => existsSync(join(folder, given));
  const isFromCwd =
    isBelowRoot &&
    (/^\.\.?(?:[\\/]|$)/.test(given)
      ? existsIn(cwd) || !existsIn(view.root)
      : existsIn(cwd) && !existsIn(view.root));
  const path = containedPath(view.root, given, isFromCwd ? cwd : view.root);
  // One name can be composed in two ways, and keyboards and file systems differ on which.
  return [path, path.normalize("NFC"), path.normalize("NFD")].find((each) => view.files.get(each)) ?? path;
}

/** Why there is no such file in the index. */
export function missingFileError(view: IndexView, path: string): PleatError {
  if (view.files.hasDirectory(path)) {
    return new PleatError(
      "INVALID_INPUT",
      `${path || "."} is a directory. Map it with graph, scope ${path || "."}.`,
    );
  }
  if (restrictedBy(view.config)(path)) {
    return new PleatError(
      "ACCESS_RESTRICTED",
      `${path} is restricted by restrictPatterns. Do not retry; ask the user about it.`,
    );
  }
  if (existsSync(join(view.root, path))) {
    return new PleatError(
      "TARGET_NOT_FOUND",
      `${path} is ignored, so Pleat does not read it. Open it with another tool.`,
      { suggestions: [] },
    );
  }
  return notFound(path, similarPaths(view, path));
}

export function similarPaths(view: IndexView, path: string): string[] {
  const name = fileNameOf(path);
  const names = [
    name,
    ...suggest(
      name,
      view.files.all.map((file) => fileNameOf(file.path)),
    ),
  ];
  const candidates = names.flatMap((each) => view.files.pathsNamed(each));
  return [...new Set([...suggest(path, candidates), ...candidates])].slice(0, 3);
}

export function notFound(target: string, suggestions: readonly string[]): PleatError {
  const advice = suggestions.length > 0 ? `Did you mean ${suggestions.join(", ")}?` : "Try search.";
  return new PleatError("TARGET_NOT_FOUND", `Nothing is named ${target}. ${advice}`, { suggestions });
}
