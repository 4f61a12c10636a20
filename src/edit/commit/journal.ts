// The journal is a private folder: `<id>/` holds a change set's before-images and, once it is complete, its
// record. Until then the record is `pending.json`, so one rename commits.
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { PleatError, isMissingPath, systemCodeOf } from "../../base/errors.ts";
import { sha256 } from "../../base/hashes.ts";
import { PENDING_RECORD, journalFolder } from "../../store/journal-location.ts";
import { readRawFile } from "../../workspace/disk.ts";
import type { StateDirectory } from "../../workspace/state-directory.ts";
import { PRIVATE, makeDirectory, moveFile, removeFile, syncDirectory, writeNewFile } from "./files.ts";

const RECORD = "change.json";
const WRITE_TIMES = "times.json";
const FOREIGN_PENDING_RECORD = "interrupted.json";
const ID = /^[\da-f]{8}$/;
const KEPT = { milliseconds: 14 * 24 * 60 * 60 * 1000, changeSets: 200, bytes: 128 * 2 ** 20 };

const filesSchema = z.array(
  z.object({
    path: z.string(),
    before: z.string().nullable(),
    after: z.string().nullable(),
    ownership: z.object({ mode: z.int(), uid: z.int().optional(), gid: z.int().optional() }).optional(),
  }),
);

const recordSchema = z.object({
  version: z.literal(1),
  id: z.string().regex(ID),
  fingerprint: z.string(),
  time: z.number(),
  summary: z.string(),
  /** The proposal that it applied. */
  proposal: z.string().optional(),
  /** The change set that it took back. */
  undoes: z.string().optional(),
  /** The folders that it created, outermost first. */
  folders: z.array(z.string()),
  files: filesSchema,
  /** Its commit notes when each file was staged, before it renames any. The first release did not. */
  hasWriteTimes: z.boolean().optional(),
  /** For a recovery: the set that was cut short, and the files in which a part of it was left. */
  interrupted: z
    .object({ id: z.string().regex(ID), summary: z.string(), files: filesSchema, left: z.array(z.string()) })
    .optional(),
});

export type ChangeRecord = z.output<typeof recordSchema>;

export function newChangeId(): string {
  return randomBytes(4).toString("hex");
}

/** An undo that was itself undone counts for nothing. */
export function undoneIn(newestFirst: readonly ChangeRecord[]): Set<string> {
  const undone = new Set<string>();
  for (const { id, undoes } of newestFirst) if (undoes !== undefined && !undone.has(id)) undone.add(undoes);
  return undone;
}

export class Journal {
  readonly #folder: string;
  readonly #fingerprint: string;

  constructor(directory: StateDirectory) {
    this.#folder = journalFolder(directory);
    this.#fingerprint = directory.fingerprint;
  }

  has(id: string): boolean {
    return existsSync(join(this.#folder, id));
  }

  backupPath(id: string, index: number): string {
    return join(this.#folder, id, `${index}.before`);
  }

  /** The bytes that a file had before the change set. */
  beforeImage({ id, files }: ChangeRecord, index: number): Buffer {
    const bytes = this.#read(join(id, `${index}.before`));
    if (bytes && sha256(bytes) === files[index]?.before) return bytes;
    throw new PleatError(
      "IO_ERROR",
      `The backup of ${files[index]?.path} (${this.backupPath(id, index)}) is missing or damaged. Restore the file by other means.`,
    );
  }

  /** Puts the before-images and then the record on the disk. From here on, recovery takes the change back. */
  begin(record: ChangeRecord, beforeImages: readonly (Buffer | undefined)[]): void {
    this.#store(record, beforeImages, PENDING_RECORD);
  }

  /** Records a change set as complete. It can be cut short and run again. */
  add(record: ChangeRecord, beforeImages: readonly (Buffer | undefined)[]): void {
    if (this.record(record.id)) removeFile(join(this.#folder, record.id, PENDING_RECORD));
    else rmSync(join(this.#folder, record.id), { recursive: true, force: true });
    this.#store(record, beforeImages, join(record.id, RECORD));
  }

  setWriteTimes(id: string, times: readonly string[]): void {
    writeNewFile(join(this.#folder, id, WRITE_TIMES), Buffer.from(JSON.stringify(times)), PRIVATE);
    syncDirectory(join(this.#folder, id));
  }

  /** When each of a set's files was staged. Undefined until all were. */
  writeTimes(id: string): string[] | undefined {
    return z.array(z.string()).safeParse(this.#json(join(id, WRITE_TIMES))).data;
  }

  complete(id: string): void {
    moveFile(join(this.#folder, PENDING_RECORD), join(this.#folder, id, RECORD));
  }

  /** Without this, a power cut could bring the pending record back and lose an acknowledged change. */
  flush(): void {
    syncDirectory(this.#folder);
  }

  /** Forgets the pending change set, and with an id its before-images too. */
  abandon(id?: string): void {
    removeFile(join(this.#folder, PENDING_RECORD));
    if (id !== undefined) rmSync(join(this.#folder, id), { recursive: true, force: true });
  }

  /** Undefined too for a record that came with the checkout. */
  pending(): ChangeRecord | undefined {
    return this.#record(PENDING_RECORD);
  }

  /** Puts a pending record that came with the checkout where recovery does not look. */
  setPendingAside(): void {
    const aside = join(this.#folder, FOREIGN_PENDING_RECORD);
    rmSync(aside, { recursive: true, force: true });
    moveFile(join(this.#folder, PENDING_RECORD), aside);
  }

  /** What the record that was set aside claims. It may be reported, but never acted on. */
  foreignPending(): ChangeRecord | undefined {
    return recordSchema.safeParse(this.#json(FOREIGN_PENDING_RECORD)).data;
  }

  /** A complete change set. */
  record(id: string): ChangeRecord | undefined {
    const record = this.#record(join(id, RECORD));
    return record?.id === id ? record : undefined;
  }

  /** The complete change sets, newest first. */
  history(): ChangeRecord[] {
    return this.#ids()
      .flatMap((id) => this.record(id) ?? [])
      .sort((a, b) => b.time - a.time);
  }

  /** The ids of the change sets that were recorded in another folder. Nothing else of them is trusted. */
  foreignIds(): string[] {
    return this.#ids().filter(
      (id) => existsSync(join(this.#folder, id, RECORD)) && !this.#record(join(id, RECORD)),
    );
  }

  /** Removes the oldest change sets, but never `latest`. Call it under the lock, with nothing pending. */
  prune(latest: string): void {
    const entries = this.#ids()
      .map((id) => ({ id, stats: lstatSync(join(this.#folder, id)) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = 0;
    for (const [rank, { id, stats }] of entries.entries()) {
      const folder = join(this.#folder, id);
      for (const name of stats.isDirectory() ? readdirSync(folder) : [])
        bytes += lstatSync(join(folder, name)).size;
      const isKept =
        rank < KEPT.changeSets && bytes <= KEPT.bytes && Date.now() - stats.mtimeMs < KEPT.milliseconds;
      if (!isKept && id !== latest) rmSync(folder, { recursive: true, force: true });
    }
  }

  #store(record: ChangeRecord, beforeImages: readonly (Buffer | undefined)[], recordPath: string): void {
    const folder = join(this.#folder, record.id);
    makeDirectory(folder, 0o700);
    if (process.platform !== "win32" && lstatSync(this.#folder).mode & 0o077) chmodSync(this.#folder, 0o700);
    for (const [index, bytes] of beforeImages.entries())
      if (bytes) writeNewFile(this.backupPath(record.id, index), bytes, PRIVATE);
    const draft = join(folder, PENDING_RECORD);
    writeNewFile(draft, Buffer.from(JSON.stringify(record)), PRIVATE);
    syncDirectory(folder);
    moveFile(draft, join(this.#folder, recordPath));
    syncDirectory(dirname(join(this.#folder, recordPath)));
  }

  #ids(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => ID.test(name)) : [];
  }

  #record(path: string): ChangeRecord | undefined {
    const given = this.#json(path) as { fingerprint?: unknown } | null;
    if (given?.fingerprint !== this.#fingerprint) return undefined;
    const { data } = recordSchema.safeParse(given);
    if (data) return data;
    throw new PleatError(
      "UNSUPPORTED",
      `${join(this.#folder, path)} is damaged, or from a newer release of Pleat. Upgrade, or remove it.`,
    );
  }

  #json(path: string): unknown {
    try {
      return JSON.parse(this.#read(path)?.toString() ?? "null");
    } catch (error) {
      // Ours are renamed into place whole, so this one is not ours.
      if (error instanceof SyntaxError) return null;
      throw error;
    }
  }

  #read(path: string): Buffer | undefined {
    try {
      return readRawFile(this.#folder, path).bytes;
    } catch (error) {
      if (isMissingPath(error) || error instanceof PleatError || systemCodeOf(error) === "ELOOP")
        return undefined;
      throw error;
    }
  }
}
