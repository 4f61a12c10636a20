// Commits are read from git's objects, as `git status` and `git diff` would run the repository's filters.
import { statSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { gitRefusal, readGit, readGitList } from "./git.ts";
import { gitDirectoryOf } from "./worktrees.ts";

export interface TreeEntry {
  readonly id: string;
  /** False for a symlink or a submodule. */
  readonly isFile: boolean;
}

/** By project path. Undefined where there is no such commit. */
export function treeEntries(root: string, revision: string): Map<string, TreeEntry> | undefined {
  const entries = readGitList(root, ["ls-tree", "-r", "-z", revision]);
  return (
    entries &&
    new Map(
      entries.map((entry) => {
        const tab = entry.indexOf("\t");
        const id = entry.slice(entry.lastIndexOf(" ", tab) + 1, tab);
        return [entry.slice(tab + 1), { id, isFile: entry.startsWith("100") }];
      }),
    )
  );
}

/** The commit that a change is measured from. */
export interface Base {
  /** Undefined before the first commit, or without git: then every file is new. */
  readonly commit: string | undefined;
  /** As a reply names it. */
  readonly label: string;
}

/** The merge base of HEAD and `ref`; without a ref, HEAD. */
export function findBase(root: string, ref?: string): Base {
  const ask = (...args: string[]): string | undefined => readGit(root, args)?.toString().trim() || undefined;
  const commitOf = (name: string): string | undefined =>
    ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  const head = commitOf("HEAD");
  const refusal = head === undefined ? gitRefusal(root) : undefined;
  if (refusal !== undefined) throw new PleatError("IO_ERROR", refusal);
  if (ref === undefined) return { commit: head, label: head ? "HEAD" : "the start, as there is no commit" };
  if (head === undefined)
    throw new PleatError(
      "TARGET_NOT_FOUND",
      `There is no git commit here, so no ${ref}. Leave the base out.`,
    );

  // People write what they would give to git diff.
  const name = ref.replace(/\.{2,3}(?:HEAD)?$/, "");
  if (name.includes("..") || name.includes("\0"))
    throw new PleatError(
      "INVALID_INPUT",
      `${ref} is no single commit. Name the base alone; the other side is the work tree.`,
    );
  const other = commitOf(name);
  const commit = other && ask("merge-base", head, other);
  if (commit) return { commit, label: `${name} (${commit.slice(0, 7)})` };
  const deepen =
    ask("rev-parse", "--is-shallow-repository") === "true" &&
    "This clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0.";
  const advice = other
    ? `HEAD and ${name} have no merge base. ${deepen || "Name a branch that shares history with this one."}`
    : `Git knows no commit ${name}. ${commitOf(`origin/${name}`) ? `Did you mean origin/${name}?` : deepen || "Name a branch, tag or commit that it has."}`;
  throw new PleatError("TARGET_NOT_FOUND", advice);
}

const STAGED =
  /\d+ (\w+) 0\t([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)\t.*\n/g;

/**
 * The blob that git's index has for a file, if the file still has the size and times that git saw. This
 * spares hashing every file. The change time cannot be forged, so an index from elsewhere matches nothing.
 */
export function stagedBlobs(root: string): (path: string, stamp: string) => string | undefined {
  const git = gitDirectoryOf(root);
  const written = git && statSync(join(git, "index"), { throwIfNoEntry: false })?.mtimeMs;
  const listing = readGit(root, ["ls-files", "-z", "--stage", "--debug"])?.toString() ?? "";
  const entries = new Map([...listing.matchAll(STAGED)].map((entry) => [entry[2], entry]));
  return (path, stamp) => {
    const entry = entries.get(path);
    if (!entry || !written || stamp === "") return undefined;
    const [size, modified = NaN, changed = NaN] = stamp.split(":").map(Number);
    const isAt = (time: number, at: number): boolean =>
      Math.abs(Number(entry[at]) * 1000 + Number(entry[at + 1]) / 1e6 - time) < 0.01;
    // A write in the tick in which git looked would have left the times as they were.
    const isSure = size === Number(entry[7]) && isAt(changed, 3) && isAt(modified, 5) && changed < written;
    return isSure ? entry[1] : undefined;
  };
}
