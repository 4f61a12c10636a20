import { accessSync, constants, existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isMissingPath, messageOf } from "../base/errors.ts";
import { lstatIfPresent, replaceFile } from "../base/files.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { readRawFile } from "../workspace/disk.ts";
import { type DecodedFile, UTF8, decodeFile, encodeFile } from "../workspace/encoding.ts";

/** A file of the user's, and the folder that no symlink may lead it out of. */
export interface Place {
  readonly base: string;
  readonly path: string;
  readonly isInProject: boolean;
}

export interface FileOutcome {
  /** Relative for a file of the project, and otherwise absolute. */
  readonly path: string;
  readonly action: "created" | "updated" | "deleted" | "unchanged" | "skipped";
  /** Why it was skipped. */
  readonly reason?: string;
}

interface UserFile extends DecodedFile {
  readonly realPath: string;
  readonly isLink: boolean;
  /** Undefined where there is no such file yet. */
  readonly mode: number | undefined;
}

export function inProject(root: string, path: string): Place {
  return { base: root, path, isInProject: true };
}

export function shownPath({ base, path, isInProject }: Place): string {
  return isInProject ? path : join(base, path);
}

/** A file that is not there reads as "". */
export function readUserFile(place: Place): UserFile {
  const base = existsSync(place.base) ? realpathSync.native(place.base) : undefined;
  const path = base === undefined ? place.path : containedIn(base, place);
  const isLink = lstatIfPresent(join(place.base, place.path))?.isSymbolicLink() ?? false;
  const location = { realPath: join(base ?? place.base, path), isLink };
  try {
    const { bytes, stats } = readRawFile(base ?? place.base, path);
    const decoded = decodeFile(bytes);
    if ("reason" in decoded) throw new Error(`it is ${decoded.reason}`);
    return { ...decoded, ...location, mode: stats.mode & 0o7777 };
  } catch (error) {
    if (!isMissingPath(error)) throw error;
    return { text: "", encoding: UTF8, ...location, mode: undefined };
  }
}

/** False for a file that cannot be read. */
export function mentions(place: Place, words: string): boolean {
  try {
    return readUserFile(place).text.includes(words);
  } catch {
    return false;
  }
}

/** `edit` gives the new text, or undefined to delete the file. Where it or the file system objects, the file stays. */
export function editUserFile(
  place: Place,
  { isDryRun, isExecutable }: { isDryRun: boolean; isExecutable?: boolean | undefined },
  edit: (text: string) => string | undefined,
): FileOutcome {
  const path = shownPath(place);
  try {
    const file = readUserFile(place);
    const text = edit(file.text);
    if (text === file.text) return { path, action: "unchanged" };
    // A rename would go through where a write would not.
    if (file.mode !== undefined) accessSync(file.realPath, constants.W_OK);
    const action =
      text === undefined && !file.isLink ? "deleted" : file.mode === undefined ? "created" : "updated";
    if (isDryRun) return { path, action };
    if (action === "deleted") rmSync(file.realPath);
    else {
      const bytes = encodeFile({ text: text ?? "", encoding: file.encoding }, path);
      mkdirSync(dirname(file.realPath), { recursive: true });
      replaceFile(file.realPath, bytes, file.mode ?? (isExecutable ? 0o755 : undefined));
    }
    return { path, action };
  } catch (error) {
    return { path, action: "skipped", reason: messageOf(error) };
  }
}

/** Not `containedPath`, which refuses other work trees: a home directory may well hold one for its dotfiles. */
function containedIn(base: string, { path }: Place): string {
  let existing = join(base, path);
  while (!lstatIfPresent(existing)) existing = dirname(existing);
  if (!existsSync(existing)) throw new Error("it is behind a broken symlink");
  const target = join(realpathSync.native(existing), relative(existing, join(base, path)));
  const real = relativeToRoot(base, target);
  if (real === undefined) throw new Error(`a symlink leads it out of ${base}`);
  if (/(?:^|\/)\.(?:git|pleat)(?:\/|$)/i.test(real)) throw new Error(`a symlink leads it to ${real}`);
  return real;
}
