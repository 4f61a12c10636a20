import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Engine } from "../operations/engine.ts";
import { relativeToRoot, requireGuardsKept } from "../operations/views/further-root.ts";

/** An absolute path through every symlink, as far as it exists. A leading `~` is the home directory. */
export function realPath(given: string, base: string = process.cwd()): string {
  const path = resolve(
    base,
    given.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** A path that a tool was given: from the working directory, or from `root` where only that leads into it. */
export function realPathFor(root: string | undefined, given: string): string {
  const path = realPath(given);
  if (root === undefined || (isInside(root, path) && existsSync(path))) return path;
  const fromRoot = realPath(given, root);
  return existsSync(fromRoot) || (!existsSync(path) && !isInside(root, path)) ? fromRoot : path;
}

export function isInside(root: string, path: string): boolean {
  return relativeToRoot(root, path) !== undefined;
}

/** Opens a project that a tool's caller chose, inside the folder `allowed`. */
export function openFurtherProject(root: string, allowed: string, repositoryId?: string): Engine {
  const engine = new Engine({ project: root, repositoryId, surface: "mcp", mayRun: true });
  requireGuardsKept(engine.root, allowed);
  return engine;
}
