// Root often works in another user's checkout, as in a container. What it leaves there must be that user's.
import { lchownSync, lstatSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCodeOf } from "../base/errors.ts";

/** Gives a new file or folder, and all within it, to the owner of the folder that it is in. Only root can. */
export function handToOwner(path: string): void {
  if (process.geteuid?.() !== 0) return;
  const { uid = 0, gid = 0 } = statSync(dirname(path), { throwIfNoEntry: false }) ?? {};
  if (uid !== 0) handOver(path, uid, gid);
}

function handOver(path: string, uid: number, gid: number): void {
  try {
    const stats = lstatSync(path);
    // Another name of a file that lies elsewhere is not ours to give away.
    if (stats.uid === 0 && (stats.isDirectory() || stats.nlink === 1)) lchownSync(path, uid, gid);
    for (const name of stats.isDirectory() ? readdirSync(path) : []) handOver(join(path, name), uid, gid);
  } catch (error) {
    // It has gone meanwhile, or this file system keeps no owners.
    if (!["ENOENT", "EPERM", "EINVAL", "ENOTSUP", "EROFS"].includes(systemCodeOf(error) ?? "")) throw error;
  }
}
