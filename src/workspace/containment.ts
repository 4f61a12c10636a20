import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { PleatError, isMissingPath, systemCodeOf } from "../base/errors.ts";
import { ancestorsOf } from "../base/paths.ts";

/** The project path of an absolute one, judged by its text alone. */
export function relativeToRoot(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)
    ? undefined
    : path.split(sep).join("/");
}

/** The folders above a root that could be projects which hold it, outermost first. A work tree has none. */
export function foldersAround(root: string): string[] {
  const parent = dirname(root);
  return parent === root || existsSync(join(root, ".git")) ? [] : [...foldersAround(parent), parent];
}

/**
 * The project path that a user's path really leads to, through every symlink. It need not exist.
 * Throws where it leads out of the root, or into another git work tree below it.
 */
export function containedPath(root: string, given: string, base: string = root): string {
  if (given.includes("\0")) throw new PleatError("INVALID_INPUT", "A path cannot hold a NUL character.");
  const path = relativeToRoot(root, realPathOf(resolve(base, given.replaceAll("\\", "/")), given));
  if (path === undefined) {
    throw new PleatError(
      "PATH_OUTSIDE_REPOSITORY",
      `${given} lies outside the project. Use a path inside ${root}.`,
    );
  }
  const nested = [path, ...ancestorsOf(path)].find(
    (folder) => folder !== "" && existsSync(join(root, folder, ".git")),
  );
  if (nested !== undefined) {
    throw new PleatError(
      "PATH_OUTSIDE_REPOSITORY",
      `${given} lies in another git work tree. Open that one with --project ${nested}.`,
    );
  }
  return path;
}

/** The path need not exist. `given` is how errors name it. */
export function realPathOf(absolute: string, given: string): string {
  const missing: string[] = [];
  for (let current = absolute; dirname(current) !== current; current = dirname(current)) {
    try {
      return join(realpathSync.native(current), ...missing);
    } catch (error) {
      const code = systemCodeOf(error);
      if (code === "ELOOP" || (code === "ENOENT" && lstatSync(current, { throwIfNoEntry: false }))) {
        throw new PleatError("PATH_OUTSIDE_REPOSITORY", `${given} is behind a broken or looping symlink.`);
      }
      if (!isMissingPath(error) && code !== "ENAMETOOLONG") throw error;
      missing.unshift(basename(current));
    }
  }
  return absolute;
}
