import { rmSync } from "node:fs";
import { join } from "node:path";
import { Database, isBusy, isCorruption } from "./sqlite.ts";

export interface CachedDocument {
  /** Says which file it is about, and what it tells of it. */
  readonly key: string;
  /** The state of that file when it was read. */
  readonly stamp: string;
  readonly data: Uint8Array;
}

const FILE_NAME = "libraries.db";
const FORMAT = 1;
const BUSY_MILLISECONDS = 2000;

/** `libraries.db`: what was read from libraries' files. Losing it only costs time, so it never fails a call. */
export class LibraryCache {
  readonly #path: string;
  readonly #maker: string;
  #database: Database | undefined;
  #isUsable = true;

  /** Rows that another `maker` wrote, such as those that came with a checkout, are never read. */
  constructor(directory: string, maker: string) {
    this.#path = join(directory, FILE_NAME);
    this.#maker = `${FORMAT} ${maker}`;
  }

  read(key: string, stamp: string): Uint8Array | undefined {
    const sql = "SELECT data FROM documents WHERE key = ? AND stamp = ? AND maker = ?";
    return this.#attempt(
      (database) => database.get<{ data: Uint8Array }>(sql, key, stamp, this.#maker)?.data,
    );
  }

  write(documents: readonly CachedDocument[]): void {
    if (documents.length === 0) return;
    this.#attempt((database) =>
      database.transaction(() => {
        for (const { key, stamp, data } of documents)
          database.run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", key, stamp, this.#maker, data);
      }),
    );
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }

  #attempt<T>(work: (database: Database) => T): T | undefined {
    if (!this.#isUsable) return undefined;
    try {
      if (!this.#database) {
        this.#database = new Database(this.#path, BUSY_MILLISECONDS).useWriteAheadLog();
        this.#database.exec(
          "CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, stamp TEXT, maker TEXT, data BLOB)",
        );
      }
      return work(this.#database);
    } catch (error) {
      if (!isBusy(error) && !isCorruption(error)) throw error;
      this.#isUsable = false;
      this.close();
      if (isCorruption(error))
        for (const suffix of ["-wal", "-shm", ""]) rmSync(this.#path + suffix, { force: true });
      return undefined;
    }
  }
}
