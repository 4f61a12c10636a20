// A large first index is quicker under V8 flags. Changing them in a running process can abort it, so we start another.
// The launcher asks too, so this file imports nothing large.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FIRST_INDEX_FLAGS } from "../base/first-index-flags.ts";
import { builtFile } from "../base/installation.ts";
import { beforeProcessEnds, exitStatus } from "../base/processes.ts";
import { findRoot } from "../workspace/root.ts";
import { statePlacesOf } from "../workspace/state-directory.ts";
import { trackedCount, twinsOf } from "../workspace/worktrees.ts";
import { guessProject } from "./arguments.ts";

const LARGE_PROJECT_FILES = 200;

export function shouldRestart(root: string, isRebuild: boolean, countFiles?: () => number): boolean {
  // Flags of the user's own, such as a profiler's, are meant for this very process.
  if (!process.version.startsWith("v20.") || process.execArgv.length > 0) return false;
  const isIndexed = (folder: string): boolean =>
    statePlacesOf(folder).some((place) => existsSync(join(place, "index.db")));
  // Another worktree's index leaves little to parse.
  if (!isRebuild && (isIndexed(root) || twinsOf(root).some(isIndexed))) return false;
  return trackedCount(root) >= LARGE_PROJECT_FILES || (countFiles?.() ?? 0) >= LARGE_PROJECT_FILES;
}

/** For `pleat index`, before the engine is loaded. What this cannot tell is asked again after that. */
export function shouldRestartAtOnce(args: readonly string[]): boolean {
  try {
    return shouldRestart(findRoot(guessProject(args), process.cwd()), args.includes("--force"));
  } catch {
    // The command meets the same failure, and reports it.
    return false;
  }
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
  return exitStatus(status, signal);
}
