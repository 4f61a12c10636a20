import { type Stats, existsSync, lstatSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { isMissingPath, systemCodeOf } from "../base/errors.ts";
import { directoryOf, fileNameOf, isWithin } from "../base/paths.ts";
import type { Config } from "./config.ts";
import { relativeToRoot } from "./containment.ts";
import { stampOf } from "./disk.ts";
import { listFiles, readGit } from "./git.ts";
import { ignoredBy } from "./patterns.ts";
import { enclosingWorkTree } from "./root.ts";
import { walkProject } from "./walk.ts";

export interface DiskEntry {
  readonly stamp: string;
  readonly size: number;
  /** Why it will not be read. */
  readonly skipReason?: string;
  readonly isDirectory?: boolean;
}

/** Every path of the project that no ignore rule hides. */
export function discoverFiles(root: string, config: Config): Map<string, DiskEntry> {
  const isIgnored = ignoredBy(config);
  const paths = listWithGit(root)?.filter((path) => !isIgnored(path)) ?? walkProject(root, isIgnored);
  const environments = paths.filter((path) => path.endsWith("/pyvenv.cfg")).map(directoryOf);
  const isRealDirectory = realDirectoryTest(root);
  const entries = new Map<string, DiskEntry>();
  for (const listed of paths) {
    const path = listed.endsWith("/") ? listed.slice(0, -1) : listed;
    if (environments.some((folder) => isWithin(folder, path)) || !isRealDirectory(directoryOf(path)))
      continue;
    const entry = inspectPath(root, path);
    if (entry) entries.set(path, entry);
  }
  return entries;
}

function listWithGit(root: string): string[] | undefined {
  const workTree = enclosingWorkTree(root);
  if (workTree === undefined) return undefined;
  // Git would list nothing in a folder that the repository around it ignores.
  if (workTree !== root && readGit(root, ["--no-literal-pathspecs", "check-ignore", "-q", "."]))
    return undefined;
  return listFiles(root);
}

/** Git still lists the files of a tracked directory after a symlink has taken its place. */
function realDirectoryTest(root: string): (directory: string) => boolean {
  const known = new Map([["", true]]);
  return function isReal(directory: string): boolean {
    let verdict = known.get(directory);
    if (verdict === undefined) {
      verdict = fileNameOf(directory) !== ".." && isReal(directoryOf(directory));
      const stats = verdict ? statOrCode(root, directory) : undefined;
      verdict &&= typeof stats === "string" || stats?.isDirectory() === true;
      known.set(directory, verdict);
    }
    return verdict;
  };
}

function statOrCode(root: string, path: string): Stats | string | undefined {
  try {
    return lstatSync(root + sep + path, { throwIfNoEntry: false });
  } catch (error) {
    return isMissingPath(error) ? undefined : (systemCodeOf(error) ?? "error");
  }
}

function skipped(skipReason: string): DiskEntry {
  return { stamp: skipReason, size: 0, skipReason };
}

export function inspectPath(root: string, path: string): DiskEntry | undefined {
  const stats = statOrCode(root, path);
  if (stats === undefined)
    return path.includes("\uFFFD") ? skipped("its name is not valid UTF-8") : undefined;
  if (typeof stats === "string") return skipped(`unreadable (${stats})`);
  if (stats.isFile()) return { stamp: stampOf(stats), size: stats.size };
  if (stats.isSymbolicLink()) return skipped(describeLink(root, path));
  if (!stats.isDirectory()) return skipped("not a regular file");
  const isWorkTree = existsSync(join(root, path, ".git"));
  return {
    ...skipped(isWorkTree ? "another git work tree" : "a directory that was not read"),
    isDirectory: true,
  };
}

function describeLink(root: string, path: string): string {
  try {
    const target = relativeToRoot(root, realpathSync.native(join(root, path)));
    return target === undefined
      ? "a symlink that leads outside the project"
      : `a symlink to ${target || "."}`;
  } catch (error) {
    return systemCodeOf(error) === "ELOOP" ? "a symlink loop" : "a broken symlink";
  }
}
