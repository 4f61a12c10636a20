// Every write of the commit path is one of these, so that tests can fail or kill each step.
import fs from "node:fs";
import { join } from "node:path";
import { PleatError, isMissingPath, systemCodeOf } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { readRawFile } from "../../workspace/disk.ts";
import { handToOwner } from "../../workspace/owner.ts";

export interface Ownership {
  readonly mode: number;
  readonly uid?: number;
  readonly gid?: number;
}

export const PRIVATE: Ownership = { mode: 0o600 };

export { moveFile } from "../../base/files.ts";

/** Creates a file that does not exist yet, and waits until it is on the disk. */
export function writeNewFile(path: string, bytes: Uint8Array, ownership: Ownership | undefined): void {
  const descriptor = fs.openSync(path, "wx", ownership ? 0o600 : 0o666);
  try {
    fs.writeFileSync(descriptor, bytes);
    if (ownership) adopt(descriptor, ownership);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  if (ownership?.uid === undefined) handToOwner(path);
}

/** A rename keeps it, and any later write changes it. */
export function writeTimeOf(path: string): string {
  return String(fs.lstatSync(path, { bigint: true }).mtimeNs);
}

function adopt(descriptor: number, { mode, uid, gid }: Ownership): void {
  const now = fs.fstatSync(descriptor);
  if (uid !== undefined && gid !== undefined && (now.uid !== uid || now.gid !== gid)) {
    // Only root may give a file away, but any member of a group may keep the group.
    if (!succeeds(() => fs.fchownSync(descriptor, uid, gid), ["EPERM", "EINVAL", "ENOTSUP"]))
      succeeds(() => fs.fchownSync(descriptor, now.uid, gid), ["EPERM", "EINVAL", "ENOTSUP"]);
  }
  if ((now.mode & 0o7777) !== (mode & 0o7777))
    succeeds(() => fs.fchmodSync(descriptor, mode & 0o7777), ["ENOTSUP"]);
}

export function removeFile(path: string): void {
  succeeds(() => fs.unlinkSync(path), ["ENOENT", "ENOTDIR"]);
}

export function makeDirectory(path: string, mode?: number): void {
  const outermost = fs.mkdirSync(path, { recursive: true, mode });
  if (outermost !== undefined) handToOwner(outermost);
}

export function removeEmptyDirectory(path: string): void {
  succeeds(() => fs.rmdirSync(path), ["ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST"]);
}

/** Makes a rename or removal in it last through a power cut, where the system can. */
export function syncDirectory(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(path, "r");
  try {
    succeeds(() => fs.fsyncSync(descriptor), ["EINVAL", "ENOTSUP", "EBADF"]);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The SHA-256 of what is at a path: null for nothing, and "other" for what no patch can have written. */
export function hashOnDisk(root: string, path: string): string | null {
  try {
    return sha256(readRawFile(root, path).bytes);
  } catch (error) {
    if (isMissingPath(error)) return fs.existsSync(join(root, path)) ? "other" : null;
    if (error instanceof PleatError || ["ELOOP", "EISDIR"].includes(systemCodeOf(error) ?? ""))
      return "other";
    throw error;
  }
}

function succeeds(step: () => void, expectedCodes: readonly string[]): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (!expectedCodes.includes(systemCodeOf(error) ?? "")) throw error;
    return false;
  }
}
