import { StateDatabase, type StateFormat } from "./state-database.ts";

export interface ArtifactRow {
  readonly id: string;
  readonly size: number;
  readonly stored_size: number;
  readonly compressed: number;
  readonly content_type: string;
  readonly chunk_count: number;
  /** Milliseconds since 1970, as is `expires_at`. */
  readonly created_at: number;
  readonly expires_at: number | null;
  readonly pinned: number;
  readonly sensitive: number;
  readonly redacted: number;
  /** A JSON array. */
  readonly tags: string;
}

// The version covers the layout of the files beside the database too.
const FORMAT: StateFormat = {
  name: "artifacts",
  migrations: [
    `CREATE TABLE artifacts (
       id TEXT PRIMARY KEY, size INTEGER NOT NULL, stored_size INTEGER NOT NULL, compressed INTEGER NOT NULL,
       content_type TEXT NOT NULL, chunk_count INTEGER NOT NULL, created_at INTEGER NOT NULL, expires_at INTEGER,
       pinned INTEGER NOT NULL, sensitive INTEGER NOT NULL, redacted INTEGER NOT NULL, tags TEXT NOT NULL
     )`,
  ],
};

/** What an artifact store holds, without the contents. */
export class ArtifactCatalog {
  readonly #state: StateDatabase;

  constructor(directory: string) {
    this.#state = new StateDatabase(directory);
  }

  /** No other process changes the store while `work` runs. */
  exclusively<T>(work: () => T): T {
    return this.#state.use(FORMAT).transaction(work);
  }

  /** Newest first. The prefix holds only hex digits. */
  startingWith(prefix: string): ArtifactRow[] {
    return this.#state
      .use(FORMAT)
      .all("SELECT * FROM artifacts WHERE id GLOB ? ORDER BY created_at DESC, rowid DESC", `${prefix}*`);
  }

  save(row: ArtifactRow): void {
    this.#state
      .use(FORMAT)
      .run(
        "INSERT OR REPLACE INTO artifacts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row.id,
        row.size,
        row.stored_size,
        row.compressed,
        row.content_type,
        row.chunk_count,
        row.created_at,
        row.expires_at,
        row.pinned,
        row.sensitive,
        row.redacted,
        row.tags,
      );
  }

  remove(id: string): void {
    this.#state.use(FORMAT).run("DELETE FROM artifacts WHERE id = ?", id);
  }

  close(): void {
    this.#state.close();
  }
}
