import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { tokensOf } from "./key-tokens.ts";
import { Database } from "./sqlite.ts";
import { filesWithStem } from "./word-index.ts";

export interface FileRow {
  readonly path: string;
  /** Empty where the file's times cannot vouch for its content yet. */
  readonly stamp: string;
  /** SHA-256 of its bytes; empty where they were not read. */
  readonly hash: string;
  readonly status: "parsed" | "text" | "withheld" | "skipped";
  readonly reason: string | null;
  readonly language: string | null;
  /** The scope whose top-level names it shares, under its family's name. */
  readonly scope: string | null;
  readonly bytes: number;
  readonly lines: number;
  readonly words: number;
  readonly symbols: number;
  /** JSON of its `Protection`s, if it has any. */
  readonly protections: string | null;
}

export interface StoredFile extends FileRow {
  readonly id: number;
}

/** All that is stored of one file before resolution. */
export interface FileEntry {
  readonly row: FileRow;
  readonly wordTokens?: string;
  readonly facts?: {
    /** Its symbols' names, one a line. */
    readonly names: string;
    readonly nameKeys: readonly number[];
    readonly outline: Uint8Array;
    readonly references: Uint8Array;
  };
}

export interface FileLinks {
  readonly id: number;
  readonly links: Uint8Array;
  /** The tokens of what resolution asked, misses included, and of what it found. */
  readonly lookups: string;
  readonly targets: string;
}

export interface SymbolChange {
  readonly path: string;
  readonly key: number;
  readonly label: string;
  /** The symbol's fingerprint before the change; null where it is new. */
  readonly before: string | null;
}

/** Each maps a key to the files that have it. A collision only adds a file to look at. */
export type KeyIndex = "names" | "lookups" | "targets";

const INVERTED = ["names", "lookups", "targets", "words"];
const PER_FILE = ["outlines", "raw_references", "links", "unresolved"];
const MAX_CHANGES = 100_000;

// Facts are kept as one packed document a file, which is several times smaller and faster to write
// than a row a symbol. FTS5 serves as a plain inverted index that finds the documents to open.
const SCHEMA = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, hash TEXT NOT NULL,
    status TEXT NOT NULL, reason TEXT, language TEXT, scope TEXT, bytes INTEGER NOT NULL, lines INTEGER NOT NULL,
    words INTEGER NOT NULL, symbols INTEGER NOT NULL, protections TEXT
  );
  CREATE TABLE outlines (id INTEGER PRIMARY KEY, names TEXT NOT NULL, data BLOB NOT NULL);
  CREATE TABLE raw_references (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
  CREATE TABLE links (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
  CREATE TABLE unresolved (id INTEGER PRIMARY KEY);
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY, version INTEGER NOT NULL, path TEXT NOT NULL, key INTEGER NOT NULL, label TEXT NOT NULL, before TEXT
  );
  ${INVERTED.map((name) => `CREATE VIRTUAL TABLE ${name} USING fts5(tokens, content='', contentless_delete=1, detail=none, tokenize=ascii);`).join("\n")}`;

/** `index.db`. A file gets a new id whenever its content changes, so an id names one version of it. */
export class IndexStore {
  readonly database: Database;
  readonly directory: string;
  readonly #path: string;
  readonly #inode: number;

  constructor(directory: string) {
    this.directory = directory;
    this.#path = join(directory, "index.db");
    this.database = new Database(this.#path).useWriteAheadLog();
    this.#inode = statSync(this.#path).ino;
  }

  static exists(directory: string): boolean {
    return statSync(join(directory, "index.db"), { throwIfNoEntry: false })?.isFile() === true;
  }

  static remove(directory: string): void {
    for (const suffix of ["-wal", "-shm", "-copy", "-copy-journal", ""])
      rmSync(join(directory, `index.db${suffix}`), { force: true, recursive: true });
  }

  /** False once another process has removed or rebuilt the file that we have open. */
  get isInPlace(): boolean {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino === this.#inode;
  }

  /** Makes an index of an empty database, or of a disowned copy. */
  start(meta: Record<string, string>): void {
    this.database.transaction(() => {
      if (!this.#hasTables) this.database.exec(SCHEMA);
      for (const [key, value] of Object.entries(meta)) this.setMeta(key, value);
    });
  }

  /** The copy is of one moment, and appears whole. */
  copyTo(directory: string): void {
    const partial = join(directory, "index.db-copy");
    this.database.run("VACUUM INTO ?", partial);
    renameSync(partial, join(directory, "index.db"));
  }

  /** Drops all that ties a copy to where it was made, and has the files that made these lookups resolved again. */
  disown(lookups: readonly number[]): void {
    this.database.transaction(() => {
      this.database.exec(
        "DELETE FROM meta WHERE key <> 'mustScrub'; DELETE FROM changes; UPDATE files SET stamp = ''",
      );
      this.markAskersUnresolved(lookups);
    });
  }

  /** For many changes. Each checkpoint waits for the disk, and the pages of the inverted indexes are read again and again. */
  async inBulk(work: () => Promise<void>): Promise<void> {
    this.database.exec("PRAGMA wal_autocheckpoint = 16000; PRAGMA cache_size = -16000");
    try {
      await work();
    } finally {
      this.database.exec(
        "PRAGMA wal_autocheckpoint = 1000; PRAGMA cache_size = -2000; PRAGMA journal_size_limit = 4000000",
      );
    }
  }

  /** Until the transaction ends, every read sees the index as it is now. */
  beginSnapshot(): void {
    this.database.endTransaction();
    this.database.exec("BEGIN");
  }

  meta(): Record<string, string | undefined> {
    if (!this.#hasTables) return {};
    const rows = this.database.all<{ key: string; value: string }>("SELECT key, value FROM meta");
    return Object.fromEntries(rows.map(({ key, value }) => [key, value]));
  }

  setMeta(key: string, value: string): void {
    this.database.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value);
  }

  files(): StoredFile[] {
    // One JSON text crosses into JavaScript several times faster than the rows do.
    const { rows } = this.database.get<{ rows: string }>(
      `SELECT json_group_array(json_object(
         'id', id, 'path', path, 'stamp', stamp, 'hash', hash, 'status', status, 'reason', reason, 'language', language,
         'scope', scope, 'bytes', bytes, 'lines', lines, 'words', words, 'symbols', symbols, 'protections', protections
       )) AS rows FROM files`,
    ) ?? { rows: "[]" };
    return JSON.parse(rows) as StoredFile[];
  }

  addFile({ row, facts, wordTokens }: FileEntry): StoredFile {
    const { path, stamp, hash, status, reason, language, scope, bytes, lines, words, symbols, protections } =
      row;
    const { lastRowId: id } = this.database.run(
      "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      path,
      stamp,
      hash,
      status,
      reason,
      language,
      scope,
      bytes,
      lines,
      words,
      symbols,
      protections,
    );
    if (wordTokens) this.#setTokens("words", id, wordTokens);
    if (facts) {
      this.database.run("INSERT INTO outlines VALUES (?, ?, ?)", id, facts.names, facts.outline);
      this.database.run("INSERT INTO raw_references VALUES (?, ?)", id, facts.references);
      this.#setTokens("names", id, tokensOf(facts.nameKeys));
      this.database.run("INSERT INTO unresolved VALUES (?)", id);
    }
    return { id, ...row };
  }

  removeFile(id: number): void {
    for (const table of ["files", ...PER_FILE, ...INVERTED])
      this.database.run(`DELETE FROM ${table} WHERE rowid = ?`, id);
  }

  setStamp(id: number, stamp: string): void {
    this.database.run("UPDATE files SET stamp = ? WHERE id = ?", stamp, id);
  }

  document(table: "outlines" | "raw_references" | "links", id: number): Uint8Array {
    const row = this.database.get<{ data: Uint8Array }>(`SELECT data FROM ${table} WHERE id = ?`, id);
    if (!row) throw new Error(`the index is corrupt: a row of ${table} is missing`);
    return row.data;
  }

  /** Each file's symbol names, one a line. */
  symbolNames(): { id: number; names: string }[] {
    return this.database.all("SELECT id, names FROM outlines");
  }

  filesWithKey(index: KeyIndex, key: number): number[] {
    const sql = `SELECT rowid AS id FROM ${index} WHERE ${index} MATCH ?`;
    return this.database.all<{ id: number }>(sql, tokensOf([key])).map(({ id }) => id);
  }

  filesWithStem(key: number): Map<number, number> {
    return filesWithStem(this.database, key);
  }

  markAskersUnresolved(lookups: Iterable<number>): void {
    const sql = "INSERT OR IGNORE INTO unresolved SELECT rowid FROM lookups WHERE lookups MATCH ?";
    for (const key of lookups) this.database.run(sql, tokensOf([key]));
  }

  unresolvedFiles(): number[] {
    return this.database.all<{ id: number }>("SELECT id FROM unresolved").map(({ id }) => id);
  }

  get hasLinks(): boolean {
    return this.database.get("SELECT 1 FROM links LIMIT 1") !== undefined;
  }

  setLinks({ id, links, lookups, targets }: FileLinks): void {
    if (this.database.run("DELETE FROM links WHERE id = ?", id).changes > 0) {
      for (const table of ["lookups", "targets"])
        this.database.run(`DELETE FROM ${table} WHERE rowid = ?`, id);
    }
    this.database.run("INSERT INTO links VALUES (?, ?)", id, links);
    this.#setTokens("lookups", id, lookups);
    this.#setTokens("targets", id, targets);
    this.database.run("DELETE FROM unresolved WHERE id = ?", id);
  }

  logChanges(version: number, changes: readonly SymbolChange[]): void {
    let newest = 0;
    for (const { path, key, label, before } of changes) {
      newest = this.database.run(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)",
        version,
        path,
        key,
        label,
        before,
      ).lastRowId;
    }
    const sql = "SELECT version FROM changes WHERE id <= ? ORDER BY id DESC LIMIT 1";
    const dropped = this.database.get<{ version: number }>(sql, newest - MAX_CHANGES);
    if (!dropped) return;
    this.database.run("DELETE FROM changes WHERE id <= ?", newest - MAX_CHANGES);
    this.setMeta("oldestVersion", String(dropped.version));
  }

  forgetChanges(path: string): void {
    this.database.run("DELETE FROM changes WHERE path = ?", path);
  }

  /** Oldest first. */
  changesSince(version: number): SymbolChange[] {
    return this.database.all(
      "SELECT path, key, label, before FROM changes WHERE version > ? ORDER BY id",
      version,
    );
  }

  /** Leaves no trace of deleted rows in the file or its log. */
  scrub(): void {
    for (const table of INVERTED) this.database.exec(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
    this.database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  get #hasTables(): boolean {
    return this.database.get("SELECT 1 FROM sqlite_schema WHERE name = 'meta'") !== undefined;
  }

  #setTokens(table: KeyIndex | "words", id: number, tokens: string): void {
    this.database.run(`INSERT INTO ${table} (rowid, tokens) VALUES (?, ?)`, id, tokens);
  }
}
