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
import { readGit, readGitList } from "../workspace/git.ts";
import { ignoredBy } from "../workspace/patterns.ts";
import { dependencyListsOf } from "./dependencies.ts";
import type { CheckReport } from "./findings.ts";
import { checkChange } from "./introduced.ts";

const blobIds = new BoundedCache<string, string>(100_000, () => 1);

/** What differs from the last commit is checked. Where there is no commit, all of the project is new. */
export async function checkUncommitted(view: IndexView, disk: GuardedDisk): Promise<CheckReport> {
  const committed = committedBlobs(view.root);
  const isIgnored = ignoredBy(view.config);
  const dependencyLanguageOf = await dependencyListsOf(view.files);
  const matters = (path: string): boolean =>
    (languageOfPath(path) ?? dependencyLanguageOf(path)) !== undefined;
  const changes: TextChange[] = [];
  const differing: [path: string, blob: string][] = [];
  for (const file of view.files.all) {
    if (!matters(file.path)) continue;
    const blob = committed.get(file.path);
    if (blob === undefined) changes.push({ path: file.path, text: undefined });
    else if (blobIdOf(view, file, blob.length) !== blob) differing.push([file.path, blob]);
  }
  for (const [path, blob] of committed) {
    const isGone = matters(path) && !view.files.get(path) && !isIgnored(path);
    if (isGone && !disk.isFile(`${disk.root}/${path}`)) differing.push([path, blob]);
  }
  const contents = readBlobs(
    view.root,
    differing.map(([, blob]) => blob),
  );
  for (const [index, [path]] of differing.entries()) {
    const decoded = decodeFile(contents[index] ?? Buffer.alloc(0), languageOfPath(path));
    const text = "text" in decoded ? decoded.text : undefined;
    const file = view.files.get(path);
    // Git may change line endings on checkout.
    const current =
      file && isReadable(file) ? view.textToScan(file).text.replaceAll("\r\n", "\n") : undefined;
    if (current === undefined || current !== text?.replaceAll("\r\n", "\n")) changes.push({ path, text });
  }
  const [before, after] = [await ProjectState.of(view, disk, changes), await ProjectState.of(view, disk)];
  return checkChange(
    before,
    after,
    changes.map(({ path }) => path),
  );
}

/** The regular files of the last commit. `git status` would run the repository's filters. */
function committedBlobs(root: string): Map<string, string> {
  const entries = readGitList(root, ["ls-tree", "-r", "-z", "HEAD"]) ?? [];
  return new Map(
    entries.flatMap((entry): [string, string][] => {
      const [, blob, path] = /^100\d+ blob (\w+)\t([^]*)$/.exec(entry) ?? [];
      return blob && path ? [[path, blob]] : [];
    }),
  );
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
    // The index has the reason, and the file will be listed as skipped.
    if (!isReadable(file)) return undefined;
    throw error;
  }
}

function readBlobs(root: string, blobs: readonly string[]): Buffer[] {
  if (blobs.length === 0) return [];
  const output = readGit(root, ["cat-file", "--batch"], `${blobs.join("\n")}\n`);
  let at = 0;
  return blobs.map(() => {
    const start = (output?.indexOf("\n", at) ?? -1) + 1;
    const size = Number(/ blob (\d+)\n$/.exec(output?.toString("latin1", at, start) ?? "")?.[1]);
    if (!output || Number.isNaN(size))
      throw new PleatError(
        "IO_ERROR",
        "Git could not read the last commit's files. Name the files to check.",
      );
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}
