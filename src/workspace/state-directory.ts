import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { PleatError, messageOf, systemCodeOf } from "../base/errors.ts";
import { lstatIfPresent } from "../base/files.ts";
import { sha256 } from "../base/hashes.ts";
import { foldersAround } from "./containment.ts";
import { trackedFiles } from "./git.ts";
import { handToOwner } from "./owner.ts";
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
const WRITE_LOCK = "write.lock";
const TRIAL_BYTES = 2 ** 20;
const MAY_BE_TRACKED = new Set([".pleat/config.json", ".pleat/.gitignore"]);

/** `.pleat/` where that can be written and trusted; otherwise a folder in the user's cache. */
export function openStateDirectory(root: string): StateDirectory {
  const local = join(root, ".pleat");
  const displacedBecause = distrustOf(root, local) ?? prepare(local);
  if (displacedBecause === undefined) {
    handToOwner(local);
    return { path: local, fingerprint: fingerprintOf(local) };
  }
  for (const path of placesInCache(root)) {
    if (prepare(path, 0o700) === undefined && isOwnDirectory(dirname(path))) {
      return { path, fingerprint: fingerprintOf(path), displacedBecause };
    }
  }
  throw new PleatError(
    "IO_ERROR",
    `Pleat has nowhere to keep its index: .pleat ${displacedBecause}, and no cache can be written. ${displacedBecause.includes("ENOSPC") ? "The disk is full: free some space." : "Set XDG_CACHE_HOME to a writable folder."}`,
  );
}

/** Where a project's state may be. */
export function statePlacesOf(root: string): string[] {
  return [join(root, ".pleat"), ...placesInCache(root)];
}

/** Another project's, if it has the owner of our own and can be trusted as far. Nothing is created. */
export function existingStateDirectory(root: string, own: StateDirectory): StateDirectory | undefined {
  const local = join(root, ".pleat");
  const path = statePlacesOf(root).find(
    (place) =>
      existsSync(join(place, ORIGIN_FILE)) &&
      lstatSync(place).uid === lstatSync(own.path).uid &&
      (place === local ? distrustOf(root, local) === undefined : isOwnDirectory(dirname(place))),
  );
  return path === undefined ? undefined : { path, fingerprint: fingerprintOf(path) };
}

/** Whether it is still the directory that was opened. */
export function isIntact({ path, fingerprint }: StateDirectory): boolean {
  return existsSync(join(path, ORIGIN_FILE)) && fingerprintOf(path) === fingerprint;
}

/**
 * The locks that a writer takes, in order. A project around this one can patch the same files, so its
 * lock comes first. Nothing is created or written there.
 */
export function writeLocksOf(root: string, own: StateDirectory): string[] {
  const around = foldersAround(root).flatMap(statePlacesOf);
  return [...around.filter(holdsUsableLock), own.path].map((folder) => join(folder, WRITE_LOCK));
}

function holdsUsableLock(directory: string): boolean {
  try {
    const lock = lstatIfPresent(join(directory, WRITE_LOCK));
    if (!lock?.isFile() || lock.size > 0 || !lstatSync(directory).isDirectory()) return false;
    accessSync(join(directory, WRITE_LOCK), constants.R_OK | constants.W_OK);
    return true;
  } catch (error) {
    if (!["EACCES", "EPERM", "EROFS", "ELOOP"].includes(systemCodeOf(error) ?? "")) throw error;
    return false;
  }
}

function placesInCache(root: string): string[] {
  const caches = [userCache(), join(tmpdir(), `pleat-${process.getuid?.() ?? userInfo().username}`)];
  return caches.map((cache) => join(cache, sha256(root).slice(0, 16)));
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
    if (!lstatIfPresent(directory)?.isDirectory()) mkdirSync(directory, { recursive: true, mode });
    for (const path of [directory, join(directory, "index.db"), join(directory, "state.db")]) {
      if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
    }
    createOnce(join(directory, ".gitignore"), SELF_IGNORE);
    for (const name of [ORIGIN_FILE, WRITE_LOCK]) createOnce(join(directory, name), "");
    return undefined;
  } catch (error) {
    return `cannot be written (${systemCodeOf(error)})`;
  }
}

function createOnce(path: string, content: string): void {
  // A passing failure, such as too many open files, must not cost a file that is there.
  if (existsSync(path)) return;
  try {
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    if (systemCodeOf(error) === "EEXIST") return;
    // On a full disk it is created empty, and would stay so.
    rmSync(path, { force: true });
    throw error;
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

/** Finds out why SQLite could not write to the directory, by a write whose failure has a name. */
export function storageError({ path }: StateDirectory, failure: unknown): PleatError {
  const trial = join(path, `trial-${process.pid}`);
  let cause = messageOf(failure);
  try {
    writeFileSync(trial, Buffer.alloc(TRIAL_BYTES), { flag: "wx" });
  } catch (error) {
    cause = messageOf(error).split(",")[0] ?? cause;
  } finally {
    rmSync(trial, { force: true });
  }
  const remedy = /ENOSPC|EDQUOT|is full/.test(cause) ? "The disk is full: free some space" : "Fix the cause";
  return new PleatError("IO_ERROR", `Pleat cannot write to ${path} (${cause}). ${remedy} and try again.`);
}
