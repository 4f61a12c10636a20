// Commits are read from git's objects, as `git status` and `git diff` would run the repository's filters.
import { readGitList } from "./git.ts";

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
