// A new worktree starts from a copy of another's index. The update that follows is then that of a switch
// of branches: each file is hashed, and only those that differ are parsed.
import { basename } from "node:path";
import { ROOT_NAME_KEY } from "../semantics/keys.ts";
import { IndexStore } from "../store/index-store.ts";
import type { Config } from "../workspace/config.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { type StateDirectory, existingStateDirectory } from "../workspace/state-directory.ts";
import { twinsOf } from "../workspace/worktrees.ts";
import { factsBasis } from "./basis.ts";
import { isReadable } from "./source-text.ts";

/** Undefined where no other worktree has an index that suits. */
export function copyOfSiblingIndex(
  root: string,
  own: StateDirectory,
  config: Config,
): IndexStore | undefined {
  for (const twin of twinsOf(root)) {
    let copy: IndexStore | undefined;
    try {
      const directory = existingStateDirectory(twin, own);
      const generation = directory && copyIfSuited(directory, own, config);
      if (generation === undefined) continue;
      copy = new IndexStore(own.path);
      // Its own process may have added a file since we looked.
      if (copy.meta().generation === generation || !holdsRestricted(copy, config)) {
        copy.disown(basename(twin) === basename(root) ? [] : [ROOT_NAME_KEY]);
        return copy;
      }
    } catch {
      // It may be damaged, or out of a sandbox's reach. A fault on our side shows again in the build from nothing.
    }
    copy?.database.close();
    IndexStore.remove(own.path);
  }
  return undefined;
}

/** Returns the generation that was found to suit. */
function copyIfSuited(from: StateDirectory, to: StateDirectory, config: Config): string | undefined {
  if (!IndexStore.exists(from.path)) return undefined;
  const store = new IndexStore(from.path);
  try {
    const meta = store.meta();
    if (!meta.isBuilt || meta.factsBasis !== factsBasis(from, config) || holdsRestricted(store, config))
      return undefined;
    store.copyTo(to.path);
    return meta.generation;
  } finally {
    store.database.close();
  }
}

function holdsRestricted(store: IndexStore, config: Config): boolean {
  const isRestricted = restrictedBy(config);
  return store.files().some((file) => isReadable(file) && isRestricted(file.path));
}
