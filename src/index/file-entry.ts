import { PleatError, isMissingPath, systemCodeOf } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";
import { LineMap } from "../base/positions.ts";
import { languageOfPath, languageOfText } from "../languages/registry.ts";
import type { FileEntry, FileRow } from "../store/index-store.ts";
import { wordTokens } from "../store/word-index.ts";
import { analyzeFile } from "../workspace/analysis.ts";
import type { Config } from "../workspace/config.ts";
import type { DiskEntry } from "../workspace/discovery.ts";
import { isTooRecent, readRawFile, stampOf } from "../workspace/disk.ts";
import { packOutline } from "./documents/outline-document.ts";
import { packReferences } from "./documents/references-document.ts";
import { nameKey } from "../semantics/keys.ts";
import { UNREAD_OUTLINE, recordFacts, scopeOf } from "./outline.ts";
import { countStems } from "./stem-counts.ts";

export interface ReadTask {
  readonly path: string;
  readonly size: number;
  /** The stamp that discovery saw. */
  readonly stamp: string;
}

export type ReadResult =
  | { readonly path: string; readonly outcome: "gone" }
  | { readonly path: string; readonly outcome: "same"; readonly stamp: string }
  | { readonly path: string; readonly outcome: "changed"; readonly entry: FileEntry };

/** Everything about each file that needs no other file. It runs on any thread. */
export async function readBatch(
  root: string,
  config: Config,
  tasks: readonly ReadTask[],
  isOneOfMany: boolean,
): Promise<ReadResult[]> {
  const results: ReadResult[] = [];
  for (const task of tasks) results.push(await readEntry(root, config, task, isOneOfMany));
  return results;
}

async function readEntry(
  root: string,
  config: Config,
  task: ReadTask,
  isOneOfMany: boolean,
): Promise<ReadResult> {
  const { path } = task;
  let raw: HashedFile;
  try {
    raw = readHashed(root, path);
  } catch (error) {
    if (isMissingPath(error)) return { path, outcome: "gone" };
    if (error instanceof PleatError) return unreadResult(path, task.stamp, "skipped", error.message);
    // Only a refusal lasts as long as the file's stamp; after any other failure, try again next time.
    const code = systemCodeOf(error);
    return unreadResult(path, code === "EACCES" ? task.stamp : "", "skipped", `unreadable (${code})`);
  }
  const { stamp, hash } = raw;
  const analysis = await analyzeFile(path, raw.bytes, config, isOneOfMany);
  if (!("text" in analysis)) return unreadResult(path, stamp, analysis.status, analysis.reason);
  const lines = new LineMap(analysis.text);
  const stems = countStems(analysis.text);
  const language = languageOfText(path, analysis.text);
  const row: FileRow = {
    ...unreadRow(path, stamp, analysis.status, analysis.reason ?? null, language),
    hash,
    bytes: raw.bytes.length,
    lines: analysis.text === "" ? 0 : lines.count,
    words: [...stems.values()].reduce((sum, count) => sum + count, 0),
    protections: analysis.protections.length > 0 ? JSON.stringify(analysis.protections) : null,
  };
  if (analysis.status === "text" || !language) {
    return { path, outcome: "changed", entry: { row, wordTokens: wordTokens(stems) } };
  }
  const { outline, references } = recordFacts(language, analysis, lines);
  const names = [...new Set(outline.symbols.map(({ name }) => name))];
  const entry: FileEntry = {
    row: { ...row, scope: scopeOf(path, language, outline), symbols: outline.symbols.length },
    wordTokens: wordTokens(stems),
    facts: {
      names: names.join("\n"),
      nameKeys: names.map(nameKey),
      outline: packOutline(outline),
      references: packReferences(references),
    },
  };
  return { path, outcome: "changed", entry };
}

/** Hashing a file costs less than handing it to a worker. */
export function confirmUnchanged(
  root: string,
  known: FileRow | undefined,
  disk: DiskEntry,
): ReadResult | undefined {
  if (!known?.hash || known.bytes !== disk.size) return undefined;
  try {
    const { hash, stamp } = readHashed(root, known.path);
    return hash === known.hash ? { path: known.path, outcome: "same", stamp } : undefined;
  } catch {
    // `readEntry` meets the same failure, and records it.
    return undefined;
  }
}

interface HashedFile {
  readonly bytes: Buffer;
  readonly hash: string;
  readonly stamp: string;
}

function readHashed(root: string, path: string): HashedFile {
  const now = Date.now();
  const { bytes, stats } = readRawFile(root, path);
  return { bytes, hash: sha256(bytes), stamp: isTooRecent(stats, now) ? "" : stampOf(stats) };
}

export function unreadResult(
  path: string,
  stamp: string,
  status: "withheld" | "skipped",
  reason: string,
): ReadResult {
  return { path, outcome: "changed", entry: { row: unreadRow(path, stamp, status, reason) } };
}

export function unreadRow(
  path: string,
  stamp: string,
  status: FileRow["status"],
  reason: string | null,
  language = languageOfPath(path),
): FileRow {
  return {
    path,
    stamp,
    status,
    reason,
    hash: "",
    language: language?.id ?? null,
    scope: language ? scopeOf(path, language, UNREAD_OUTLINE) : null,
    bytes: 0,
    lines: 0,
    words: 0,
    symbols: 0,
    protections: null,
  };
}
