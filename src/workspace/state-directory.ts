import { accessSync, constants, existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { PleatError, systemCodeOf } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";
import { trackedFiles } from "./git.ts";
import { enclosingWorkTree } from "./root.ts";

export interface StateDirectory {
  readonly path: string;
  /**
   * Tells this very directory from a copy of it, and cannot be guessed by whoever made an archive.
   * An index or a pending journal that bears another fingerprint came with the checkout.
   */
  readonly fingerprint: string;
  /** Why the state is not in `.pleat/`. */
  readonly displacedBecause?: string;
}

const SELF_IGNORE = "*\n!config.json\n";
const ORIGIN_FILE = "origin";
const MAY_BE_TRACKED = new Set([".pleat/config.json", ".pleat/.gitignore"]);

/** `.pleat/` where that can be written and trusted; otherwise a folder in the user's cache. */
export function openStateDirectory(root: string): StateDirectory {
  const local = join(root, ".pleat");
  const displacedBecause = distrustOf(root, local) ?? prepare(local);
  if (displacedBecause === undefined) return { path: local, fingerprint: fingerprintOf(local) };
  for (const cache of [userCache(), join(tmpdir(), `pleat-${process.getuid?.() ?? userInfo().username}`)]) {
    const path = join(cache, sha256(root).slice(0, 16));
    if (prepare(path, 0o700) === undefined && isOwnDirectory(cache)) {
      return { path, fingerprint: fingerprintOf(path), displacedBecause };
    }
  }
  throw new PleatError(
    "IO_ERROR",
    `Pleat has nowhere to keep its index: .pleat ${displacedBecause}, and no cache can be written. Set XDG_CACHE_HOME to a writable folder.`,
  );
}

/** Whether it is still the directory that was opened. */
export function isIntact({ path, fingerprint }: StateDirectory): boolean {
  return existsSync(join(path, ORIGIN_FILE)) && fingerprintOf(path) === fingerprint;
}

function fingerprintOf(directory: string): string {
  // A copy has another inode and birth time; a move within one file system keeps both. The file is
  // written once, so this holds even where the change time stands in for the birth time.
  const { ino, birthtimeNs } = lstatSync(join(directory, ORIGIN_FILE), { bigint: true });
  return `${ino}:${birthtimeNs}`;
}

function distrustOf(root: string, local: string): string | undefined {
  const stats = lstatSync(local, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isDirectory()) return "is not a real directory";
  try {
    const entries = readdirSync(local, { withFileTypes: true });
    if (entries.some((entry) => !entry.isFile() && !entry.isDirectory())) return "holds a symlink";
  } catch (error) {
    return `cannot be read (${systemCodeOf(error)})`;
  }
  const tracked = enclosingWorkTree(root) && trackedFiles(root, ".pleat");
  return tracked && tracked.some((path) => !MAY_BE_TRACKED.has(path))
    ? "holds state that git tracks"
    : undefined;
}

/** Returns what is wrong, if anything. */
function prepare(directory: string, mode?: number): string | undefined {
  try {
    mkdirSync(directory, { recursive: true, mode });
    for (const path of [directory, join(directory, "index.db"), join(directory, "state.db")]) {
      if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
    }
    createOnce(join(directory, ".gitignore"), SELF_IGNORE);
    createOnce(join(directory, ORIGIN_FILE), "");
    return undefined;
  } catch (error) {
    return `cannot be written (${systemCodeOf(error)})`;
  }
}

function createOnce(path: string, content: string): void {
  try {
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
  }
}

function isOwnDirectory(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
}

function userCache(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual =
    process.platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return join(XDG_CACHE_HOME || LOCALAPPDATA || usual, "pleat");
}
