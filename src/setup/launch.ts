import { realpathSync } from "node:fs";
import { builtFile } from "../base/installation.ts";
import { findExecutable } from "../base/processes.ts";

/** Starts this very installation, whatever PATH a client has. The name `pleat` on npm is not ours. */
export function launchCommand(): [node: string, script: string] {
  // Homebrew deletes the versioned path at each upgrade, and keeps the link to it.
  const link = process.execPath.includes("/Cellar/") ? onPath("node", process.execPath) : undefined;
  return [link ?? process.execPath, builtFile("pleat.js")];
}

/** A project's files are shared with teammates and worktrees, so they start Pleat by this name alone. */
export const COMMAND = "pleat";

export function isCommandOnPath(): boolean {
  // npm puts that folder on the PATH of its own scripts only.
  return findExecutable([COMMAND])?.includes("node_modules") === false;
}

/** What to type in a shell to start this installation. */
export function typedCommand(): string {
  return isCommandOnPath() && onPath(COMMAND, builtFile("pleat.cjs")) ? COMMAND : shellLine(launchCommand());
}

export function isPleatScript(word: unknown): boolean {
  return typeof word === "string" && /(?:^|[\\/])pleat(?:\.c?js|\.cmd)?$/.test(word);
}

export function shellLine(words: readonly string[]): string {
  return words.map(quote).join(" ");
}

function quote(given: string): string {
  // All of Windows' shells take forward slashes, and Git Bash would drop the others.
  const word = process.platform === "win32" ? given.replaceAll("\\", "/") : given;
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" && !/["$`]/.test(word)
    ? `"${word}"`
    : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function onPath(name: string, target: string): string | undefined {
  const found = findExecutable([name]);
  return found && realpathSync(found) === realpathSync(target) ? found : undefined;
}
