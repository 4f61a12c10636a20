import { createHash } from "node:crypto";
import { BoundedCache } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";
import { StaleFileError, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { GuardedDisk } from "../libraries/disk.ts";
import { ProjectState, type TextChange } from "../libraries/project-state.ts";
import type { StoredFile } from "../store/index-store.ts";
import { readRawFile } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { type TreeEntry, treeEntries } from "../workspace/git-objects.ts";
import { gitRefusal, readGit } from "../workspace/git.ts";
import { ignoredBy } from "../workspace/patterns.ts";
import { notCheckedOut, readBlobs } from "../workspace/sparse.ts";
import { dependencyListsOf } from "./dependencies.ts";
import { holdsCode } from "./files.ts";
import type { CheckReport } from "./findings.ts";
import { checkChange } from "./introduced.ts";

const blobIds = new BoundedCache<string, string>(100_000, () => 1);

/** What differs from the last commit is checked. Where there is no commit, all of the project is new. */
export async function checkUncommitted(view: IndexView, disk: GuardedDisk): Promise<CheckReport> {
  const committed = committedEntries(view.root);
  const isIgnored = ignoredBy(view.config);
  const dependencyLanguageOf = await dependencyListsOf(view.files);
  const matters = (path: string): boolean =>
    (languageOfPath(path) ?? dependencyLanguageOf(path)) !== undefined;
  const changes: TextChange[] = [];
  const differing: [path: string, blob: string][] = [];
  for (const file of view.files.all) {
    if (!matters(file.path) && !holdsCode(file)) continue;
    const entry = committed.get(file.path);
    if (entry?.isFile) {
      if (blobIdOf(view, file, entry.id.length) !== entry.id) differing.push([file.path, entry.id]);
    } else if (!entry || isReadable(file)) changes.push({ path: file.path, text: undefined });
  }
  let sparse: ReadonlyMap<string, string> | undefined;
  for (const [path, { id, isFile }] of committed) {
    const isUnlisted = isFile && matters(path) && !view.files.get(path) && !isIgnored(path);
    if (
      isUnlisted &&
      !disk.isFile(`${disk.root}/${path}`) &&
      !(sparse ??= notCheckedOut(view.root)).has(path)
    )
      differing.push([path, id]);
  }
  const contents = readBlobs(
    view.root,
    differing.map(([, blob]) => blob),
  );
  for (const [index, [path]] of differing.entries()) {
    const bytes = contents[index];
    if (!bytes)
      throw new PleatError(
        "IO_ERROR",
        "Git could not read the last commit's files. Name the files to check.",
      );
    const text = textOf(bytes, path);
    const file = view.files.get(path);
    if (!file || text === undefined || !isCheckoutOf(text, view.root, file)) changes.push({ path, text });
  }
  const [before, after] = [await ProjectState.of(view, disk, changes), await ProjectState.of(view, disk)];
  return checkChange(
    before,
    after,
    changes.map(({ path }) => path),
  );
}

function committedEntries(root: string): Map<string, TreeEntry> {
  const entries = treeEntries(root, "HEAD");
  const refusal = entries ? undefined : gitRefusal(root);
  if (refusal !== undefined)
    throw new PleatError("IO_ERROR", `${refusal}\nUntil that is fixed, name the files to check.`);
  return entries ?? new Map();
}

function textOf(bytes: Buffer, path: string): string | undefined {
  const decoded = decodeFile(bytes, languageOfPath(path));
  return "text" in decoded ? decoded.text : undefined;
}

/** On checkout, git may change line endings, and put a large file in the place of its LFS pointer. */
function isCheckoutOf(committed: string, root: string, file: StoredFile): boolean {
  if (committed.startsWith("version ") && committed.includes(`\noid sha256:${file.hash}\n`)) return true;
  try {
    const current = textOf(readRawFile(root, file.path).bytes, file.path);
    return current?.replaceAll("\r\n", "\n") === committed.replaceAll("\r\n", "\n");
  } catch (error) {
    if (isReadable(file)) throw error;
    return false;
  }
}

function blobIdOf(view: IndexView, file: StoredFile, digits: number): string | undefined {
  const compute = (): string => {
    const { bytes } = readRawFile(view.root, file.path);
    if (file.hash !== "" && sha256(bytes) !== file.hash) throw new StaleFileError(file.path);
    return createHash(digits === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex");
  };
  try {
    return file.hash === "" ? compute() : blobIds.get(`${digits} ${file.hash}`, compute);
  } catch (error) {
    if (error instanceof PleatError && error.code === "LIMIT_EXCEEDED")
      return readGit(view.root, ["hash-object", "--no-filters", "--", file.path])?.toString().trim();
    // The index has the reason, and the file will be listed as skipped.
    if (!isReadable(file)) return undefined;
    throw error;
  }
}
