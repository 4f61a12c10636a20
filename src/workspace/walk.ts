import { type Dirent, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isMissingPath } from "../base/errors.ts";
import { childPath } from "../base/paths.ts";
import type { PathTest } from "./patterns.ts";

interface IgnoreFile {
  readonly prefixLength: number;
  readonly rules: Ignore;
}

interface Visitor {
  /** Called before the directory is read. */
  readonly onDirectory?: (directory: string) => void;
  readonly onPath?: (path: string) => void;
}

/**
 * Lists a project without git's help, honouring each `.gitignore`. Like git, it follows no symlink,
 * and names a directory only where it does not go in.
 */
export function walkProject(root: string, isIgnored: PathTest): string[] {
  const paths: string[] = [];
  walk(root, isIgnored, { onPath: (path) => paths.push(path) });
  return paths;
}

/** Every directory in which a new file could belong to the project, empty ones too. */
export function walkDirectories(
  root: string,
  isIgnored: PathTest,
  onDirectory: (directory: string) => void,
): void {
  walk(root, isIgnored, { onDirectory });
}

function walk(root: string, isIgnored: PathTest, { onDirectory, onPath }: Visitor): void {
  function visit(directory: string, inherited: readonly IgnoreFile[]): void {
    let entries: Dirent[];
    let ignoreFiles = inherited;
    onDirectory?.(directory);
    try {
      entries = readdirSync(join(root, directory), { withFileTypes: true });
      if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
        const text = readFileSync(join(root, directory, ".gitignore"), "utf8");
        ignoreFiles = [ignoreFileOf(directory, text), ...inherited];
      }
    } catch (error) {
      if (directory === "") throw error;
      if (!isMissingPath(error)) onPath?.(directory);
      return;
    }
    if (directory !== "" && entries.some((entry) => entry.name === "pyvenv.cfg")) return;
    if (directory !== "" && entries.some((entry) => entry.name === ".git")) {
      onPath?.(directory);
      return;
    }
    for (const entry of entries) {
      const isDirectory = entry.isDirectory();
      if (!isDirectory && !onPath) continue;
      const path = childPath(directory, entry.name);
      const spelled = isDirectory ? `${path}/` : path;
      if (isIgnored(spelled) || isGitIgnored(spelled, ignoreFiles)) continue;
      if (isDirectory) visit(path, ignoreFiles);
      else onPath?.(path);
    }
  }

  visit("", []);
}

export function ignoreFileOf(directory: string, text: string): IgnoreFile {
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  return { prefixLength: childPath(directory, "").length, rules };
}

/** The innermost file that has an opinion decides. */
export function isGitIgnored(path: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { prefixLength, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(path.slice(prefixLength));
    if (ignored || unignored) return ignored;
  }
  return false;
}
