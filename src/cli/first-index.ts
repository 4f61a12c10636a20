// A large first index is quicker under V8 flags. Changing them in a running process can abort it, so we start another.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "node:path";
import { FIRST_INDEX_FLAGS } from "../base/first-index-flags.ts";
import { builtFile } from "../base/installation.ts";
import { beforeProcessEnds } from "../base/processes.ts";
import { IndexStore } from "../store/index-store.ts";
import { loadConfig } from "../workspace/config.ts";
import { discoverFiles } from "../workspace/discovery.ts";
import { listFiles } from "../workspace/git.ts";
import { openStateDirectory } from "../workspace/state-directory.ts";
import { twinsOf } from "../workspace/worktrees.ts";

const LARGE_PROJECT_FILES = 200;

export function shouldRestart(root: string, isRebuild: boolean): boolean {
  // Flags of the user's own, such as a profiler's, are meant for this very process.
  if (!process.version.startsWith("v20.") || process.execArgv.length > 0) return false;
  // Another worktree's index leaves little to parse.
  const isIndexedAt = (folder: string): boolean => IndexStore.exists(join(folder, ".pleat"));
  const isIndexed =
    isIndexedAt(root) || twinsOf(root).some(isIndexedAt) || IndexStore.exists(openStateDirectory(root).path);
  if (isIndexed && !isRebuild) return false;
  return (listFiles(root)?.length || discoverFiles(root, loadConfig(root)).size) >= LARGE_PROJECT_FILES;
}

/** Runs this command line again under the flags, and returns its exit status. */
export async function restart(): Promise<number> {
  const args = [...FIRST_INDEX_FLAGS, builtFile("pleat.cjs"), ...process.argv.slice(2)];
  const child = spawn(process.execPath, args, { stdio: "inherit" });
  const stopListening = beforeProcessEnds(() => child.kill());
  const [status, signal] = (await once(child, "exit").finally(stopListening)) as [
    number | null,
    NodeJS.Signals,
  ];
  return status ?? 128 + constants.signals[signal];
}
