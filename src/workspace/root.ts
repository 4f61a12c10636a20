import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { PleatError } from "../base/errors.ts";

/** The real path of the project: `project` if given, else the git work tree around `cwd`, else `cwd`. */
export function findRoot(project: string | undefined, cwd: string): string {
  const chosen = project === undefined ? (enclosingWorkTree(cwd) ?? cwd) : resolve(cwd, project);
  if (!existsSync(chosen) || !statSync(chosen).isDirectory()) {
    throw new PleatError(
      "INVALID_INPUT",
      `${chosen} is not a directory. Give the project's folder with --project.`,
    );
  }
  const root = realpathSync.native(chosen);
  if (isHomeOrRoot(root)) {
    throw new PleatError(
      "INVALID_INPUT",
      `${root} is a home or root directory, not a project. Start Pleat inside a project, or pass --project PATH.`,
    );
  }
  return root;
}

export function enclosingWorkTree(directory: string): string | undefined {
  for (let current = resolve(directory); ; current = dirname(current)) {
    // A home directory under git holds dotfiles; it is not the project of the folders below it.
    if (existsSync(join(current, ".git")) && !isHome(current)) return current;
    if (dirname(current) === current) return undefined;
  }
}

/** Some clients start their servers there, whatever the user works on. */
export function isHomeOrRoot(directory: string): boolean {
  return existsSync(directory) && (dirname(directory) === directory || isHome(directory));
}

function isHome(directory: string): boolean {
  const home = homedir();
  return existsSync(home) && realpathSync.native(home) === realpathSync.native(directory);
}
