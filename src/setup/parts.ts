// Puts our parts into the user's files, and takes them out again to the byte. Taking one out cannot tell
// from the text whether an empty table, file or folder was there before, so putting it in leaves a receipt.
import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { lstatIfPresent } from "../base/files.ts";
import { sha256 } from "../base/hashes.ts";
import { ancestorsOf } from "../base/paths.ts";
import { type Receipt, findReceipt, saveReceipt } from "../store/receipts.ts";
import { StateDatabase } from "../store/state-database.ts";
import { openStateDirectory } from "../workspace/state-directory.ts";
import { splice } from "./formats/format.ts";
import { type FileOutcome, type Place, editUserFile, shownPath } from "./user-files.ts";

export interface Removable {
  readonly place: Place;
  readonly kind: "rules" | "server" | "hook" | "lockdown";
  remove(text: string): string;
}

export interface Part extends Removable {
  readonly isExecutable?: boolean | undefined;
  add(text: string): string;
}

export function addParts(root: string, parts: readonly Part[], isDryRun: boolean): FileOutcome[] {
  return withReceipts(isDryRun ? undefined : root, (receipts) =>
    parts.map((part) =>
      editUserFile(part.place, { isDryRun, isExecutable: part.isExecutable }, (text) => {
        const added = part.add(text);
        if (added !== text && !holds(part, text)) {
          const bare = part.remove(added);
          receipts?.save(part, bare, { ...spliceBetween(bare, text), created: missingParts(part.place) });
        }
        return added;
      }),
    ),
  );
}

export function removeParts(root: string, parts: readonly Removable[], isDryRun: boolean): FileOutcome[] {
  const folders = new Set<string>();
  const outcomes = withReceipts(existsSync(join(root, ".pleat/state.db")) ? root : undefined, (receipts) =>
    // Two parts may share a file, and each receipt fits the text as it was at its turn.
    parts.toReversed().map((part) => {
      const { base, path, isInProject } = part.place;
      return editUserFile(part.place, { isDryRun }, (text) => {
        const bare = part.remove(text);
        if (bare === text) return text;
        const receipt = receipts?.find(part, bare);
        const created = receipt?.created ?? (isInProject ? Infinity : 1);
        for (const folder of ancestorsOf(path)
          .slice(0, -1)
          .slice(0, Math.max(0, created - 1)))
          folders.add(join(base, folder));
        const rest = receipt ? splice(bare, receipt.start, receipt.end, receipt.text) : bare;
        return rest === "" && created > 0 ? undefined : rest;
      });
    }),
  );
  for (const folder of isDryRun ? [] : [...folders].toSorted((a, b) => b.length - a.length))
    if (lstatIfPresent(folder)?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  return outcomes.toReversed();
}

function holds(part: Removable, text: string): boolean {
  try {
    return part.remove(text) !== text;
  } catch {
    // The entry under our name is someone else's.
    return false;
  }
}

function missingParts({ base, path }: Place): number {
  return [path, ...ancestorsOf(path)].filter((each) => !lstatIfPresent(join(base, each))).length;
}

/** Only what differs is kept, as the rest of a config may hold keys. */
function spliceBetween(from: string, to: string): Omit<Receipt, "created"> {
  const shortest = Math.min(from.length, to.length);
  let [start, tail] = [0, 0];
  while (start < shortest && from[start] === to[start]) start++;
  while (start + tail < shortest && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { start, end: from.length - tail, text: to.slice(start, to.length - tail) };
}

interface Receipts {
  save(part: Removable, bare: string, receipt: Receipt): void;
  find(part: Removable, bare: string): Receipt | undefined;
}

function withReceipts<T>(root: string | undefined, work: (receipts?: Receipts) => T): T {
  if (root === undefined) return work();
  const { path, fingerprint } = openStateDirectory(root);
  const state = new StateDatabase(path);
  // The fingerprint keeps a receipt that came with the checkout from writing into a config.
  const keyOf = ({ kind, place }: Removable, bare: string): string =>
    sha256([fingerprint, kind, shownPath(place), bare].join("\0"));
  try {
    return work({
      save: (part, bare, receipt) => saveReceipt(state, keyOf(part, bare), receipt),
      find: (part, bare) => findReceipt(state, keyOf(part, bare)),
    });
  } finally {
    state.close();
  }
}
