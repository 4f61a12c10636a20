import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { findExecutable } from "../base/processes.ts";
import { foldersAround } from "./containment.ts";
import { stampOf } from "./disk.ts";
import { readGit, readGitList } from "./git.ts";
import { enclosingWorkTree } from "./root.ts";

const GIT_SETTINGS = /^(?:HOME|XDG_CONFIG_HOME|GIT_CONFIG.*|GIT_CEILING_DIRECTORIES)$/;

/** What decides which files belong to a project, and lies outside its folders, at one moment. */
export class ListingRules {
  readonly #root: string;
  readonly #files: readonly string[];
  readonly #state: string;

  constructor(root: string) {
    this.#root = root;
    this.#files = filesThatGitReads(root);
    this.#state = this.#look();
  }

  areCurrent(): boolean {
    return this.#look() === this.#state;
  }

  #look(): string {
    const workTree = enclosingWorkTree(this.#root);
    const settings = Object.keys(process.env).filter((name) => GIT_SETTINGS.test(name));
    return JSON.stringify([
      statSync(this.#root).ino,
      workTree,
      // Each caller of a resident engine has an environment of its own.
      workTree && [findExecutable(["git"]), settings.sort().map((name) => [name, process.env[name]])],
      this.#files.map(stampIfReadable),
    ]);
  }
}

function filesThatGitReads(root: string): string[] {
  const workTree = enclosingWorkTree(root);
  if (workTree === undefined) return [];
  const own = ["index", "info/exclude", "config"].flatMap((name) => ["--git-path", name]);
  const inRepository =
    readGit(workTree, ["rev-parse", ...own])
      ?.toString()
      .split("\n") ?? [];
  const named = readGitList(workTree, ["config", "-z", "--path", "--get", "core.excludesFile"]) ?? [];
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  return [
    ...[...inRepository, ...named].filter(Boolean).map((path) => resolve(workTree, path)),
    ...foldersAround(root).map((folder) => join(folder, ".gitignore")),
    process.env.GIT_CONFIG_GLOBAL || join(homedir(), ".gitconfig"),
    join(userFolder, "config"),
    join(userFolder, "ignore"),
  ];
}

function stampIfReadable(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : "";
  } catch (error) {
    return systemCodeOf(error) ?? "";
  }
}
