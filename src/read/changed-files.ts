// How the work tree differs from a commit. Neither it nor git's index is touched.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { lstatIfPresent } from "../base/files.ts";
import { sha256 } from "../base/hashes.ts";
import { compareText } from "../base/paths.ts";
import { StaleFileError, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { StoredFile } from "../store/index-store.ts";
import { readRawFile } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { type Base, type TreeEntry, stagedBlobs, treeEntries } from "../workspace/git-objects.ts";
import { readGit } from "../workspace/git.ts";
import { ignoredBy } from "../workspace/patterns.ts";
import { notCheckedOut, readBlobs } from "../workspace/sparse.ts";

export interface ChangedFile {
  readonly path: string;
  readonly change: "added" | "modified" | "deleted";
  /** The commit's text, if it is text. It is not masked: it may go to `analyzeText`, and nowhere else. */
  readonly text: string | undefined;
}

/** In the order of their paths. Symlinks and submodules are left out. */
export function changedFiles(
  view: IndexView,
  { commit }: Base,
  matters: (path: string) => boolean = () => true,
): ChangedFile[] {
  const { root, files } = view;
  const committed = commit === undefined ? new Map<string, TreeEntry>() : treeEntries(root, commit);
  if (!committed) throw unreadable();
  const staged = committed.size > 0 ? stagedBlobs(root) : undefined;
  const changes: ChangedFile[] = [];
  const differing: [path: string, blob: string][] = [];
  for (const file of files.all) {
    const { path, stamp, reason } = file;
    const entry = committed.get(path);
    if (!matters(path)) continue;
    if (entry?.isFile) {
      if ((staged?.(path, stamp) ?? blobIdOf(root, file, entry.id.length)) !== entry.id)
        differing.push([path, entry.id]);
    } else if (entry ? isReadable(file) : stamp !== reason)
      changes.push({ path, change: "added", text: undefined });
  }
  const isIgnored = ignoredBy(view.config);
  let sparse: ReadonlyMap<string, string> | undefined;
  for (const [path, { id, isFile }] of committed) {
    if (!isFile || files.get(path) || !matters(path) || isIgnored(path)) continue;
    if (!lstatIfPresent(join(root, path))?.isFile() && !(sparse ??= notCheckedOut(root)).has(path))
      differing.push([path, id]);
  }
  const contents = readBlobs(
    root,
    differing.map(([, blob]) => blob),
  );
  for (const [index, [path]] of differing.entries()) {
    const [bytes, file] = [contents[index], files.get(path)];
    if (!bytes) throw unreadable();
    const text = textOf(bytes, path);
    if (!file || text === undefined || !isCheckoutOf(text, root, file))
      changes.push({ path, change: file ? "modified" : "deleted", text });
  }
  return changes.sort((a, b) => compareText(a.path, b.path));
}

function unreadable(): PleatError {
  return new PleatError(
    "IO_ERROR",
    "Git could not read the committed files. In a partial clone, run git diff once, which fetches them.",
  );
}

function textOf(bytes: Buffer, path: string): string | undefined {
  const decoded = decodeFile(bytes, languageOfPath(path));
  return "text" in decoded ? decoded.text : undefined;
}

/** On checkout, git may change line endings, and put a large file in the place of its LFS pointer. */
function isCheckoutOf(committed: string, root: string, file: StoredFile): boolean {
  try {
    const { bytes } = readRawFile(root, file.path);
    if (committed.startsWith("version ") && committed.includes(`\noid sha256:${sha256(bytes)}\n`))
      return true;
    return textOf(bytes, file.path)?.replaceAll("\r\n", "\n") === committed.replaceAll("\r\n", "\n");
  } catch (error) {
    if (isReadable(file)) throw error;
    return false;
  }
}

function blobIdOf(root: string, file: StoredFile, digits: number): string | undefined {
  try {
    const { bytes } = readRawFile(root, file.path);
    if (file.hash !== "" && sha256(bytes) !== file.hash) throw new StaleFileError(file.path);
    return createHash(digits === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex");
  } catch (error) {
    if (error instanceof PleatError && error.code === "LIMIT_EXCEEDED")
      return readGit(root, ["hash-object", "--no-filters", "--", file.path])?.toString().trim();
    // The index has the reason, and the file will be listed as skipped.
    if (!isReadable(file)) return undefined;
    throw error;
  }
}
