import type { StateDatabase, StateFormat } from "./state-database.ts";

/** One version of a symbol, a range of lines or a file that a reply held. */
export interface Shown {
  readonly path: string;
  readonly contentHash: string;
  /** False where it was folded, cut or partly masked. */
  readonly isWhole: boolean;
}

const FORMAT: StateFormat = {
  name: "grounding",
  migrations: [
    `CREATE TABLE grounding (
       path TEXT NOT NULL, content_hash TEXT NOT NULL, is_whole INTEGER NOT NULL, shown_at INTEGER NOT NULL,
       PRIMARY KEY (path, content_hash, is_whole)
     ) WITHOUT ROWID;
     CREATE INDEX grounding_by_age ON grounding (shown_at)`,
  ],
};

const LIFETIME_MILLISECONDS = 24 * 60 * 60 * 1000;

export function recordShown(state: StateDatabase, shown: readonly Shown[]): void {
  if (shown.length === 0) return;
  const database = state.use(FORMAT);
  const now = Date.now();
  database.transaction(() => {
    database.run("DELETE FROM grounding WHERE shown_at < ?", now - LIFETIME_MILLISECONDS);
    for (const { path, contentHash, isWhole } of shown) {
      database.run(
        "INSERT OR REPLACE INTO grounding VALUES (?, ?, ?, ?)",
        path,
        contentHash,
        Number(isWhole),
        now,
      );
    }
  });
}

/** How much of this content any process has shown in the last 24 hours. */
export function howShown(
  state: StateDatabase,
  path: string,
  contentHash: string,
): "whole" | "partly" | "never" {
  const row = state
    .use(FORMAT)
    .get<{ is_whole: number }>(
      "SELECT is_whole FROM grounding WHERE path = ? AND content_hash = ? AND shown_at >= ? ORDER BY is_whole DESC",
      path,
      contentHash,
      Date.now() - LIFETIME_MILLISECONDS,
    );
  return row ? (row.is_whole ? "whole" : "partly") : "never";
}
