// A repository's work trees, read from git's own files: starting git would take longer than most calls.
import {
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { enclosingWorkTree } from "./root.ts";

/** Where git keeps the state of the work tree around `folder`. */
export function gitDirectoryOf(folder: string): string | undefined {
  const tree = enclosingWorkTree(folder);
  if (tree === undefined) return undefined;
  const entry = join(tree, ".git");
  return statSync(entry).isDirectory() ? entry : pathNamedIn(entry);
}

/** The real paths of all work trees of the repository around `folder`, its own included. */
export function worktreesOf(folder: string): string[] {
  const own = gitDirectoryOf(folder);
  if (own === undefined) return [];
  const common = pathNamedIn(join(own, "commondir")) ?? own;
  const registry = join(common, "worktrees");
  const linked = (existsSync(registry) ? readdirSync(registry) : []).flatMap((name) => {
    const entry = pathNamedIn(join(registry, name, "gitdir"));
    // Both ends must name each other, or a stranger's `.git` could claim any folder as its work tree.
    const isMutual = entry !== undefined && pathNamedIn(entry) === realpathSync.native(join(registry, name));
    return isMutual ? dirname(entry) : [];
  });
  const trees = [...(basename(common) === ".git" ? [realpathSync.native(dirname(common))] : []), ...linked];
  const ownTree = realpathSync.native(enclosingWorkTree(folder) ?? folder);
  return trees.includes(ownTree) ? trees : [ownTree];
}

/** The same folder in each other work tree of its repository, where it is a real one. */
export function twinsOf(folder: string): string[] {
  const place = relative(enclosingWorkTree(folder) ?? folder, folder);
  return worktreesOf(folder)
    .map((tree) => join(tree, place))
    .filter((twin) => twin !== folder && existsSync(twin) && realpathSync.native(twin) === twin);
}

/** How many files git tracks in the work tree whose top is `folder`, by the header of its index. Else 0. */
export function trackedCount(folder: string): number {
  const directory = enclosingWorkTree(folder) === folder ? gitDirectoryOf(folder) : undefined;
  const index = directory && join(directory, "index");
  if (!index || !statSync(index, { throwIfNoEntry: false })?.isFile()) return 0;
  const [descriptor, header] = [openSync(index, "r"), Buffer.alloc(12)];
  try {
    readSync(descriptor, header);
    return header.readUInt32BE(8);
  } finally {
    closeSync(descriptor);
  }
}

/** The real path that one of git's one-line files points to, if both are there. */
function pathNamedIn(file: string): string | undefined {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const named = readFileSync(file, "utf8").replace(/^gitdir: |\r?\n[^]*$/g, "");
  const path = resolve(dirname(file), named);
  return existsSync(path) ? realpathSync.native(path) : undefined;
}
