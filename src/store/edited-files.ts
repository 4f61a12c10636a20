import type { StateDatabase, StateFormat } from "./state-database.ts";

const FORMAT: StateFormat = {
  name: "edited-files",
  migrations: [
    `CREATE TABLE edited_files (
       path TEXT PRIMARY KEY, head TEXT NOT NULL, text TEXT NOT NULL, seen_at INTEGER NOT NULL
     )`,
  ],
};

const LIFETIME_MILLISECONDS = 24 * 60 * 60 * 1000;

/** Keeps a file's text for a day, or with undefined forgets it. `head` is the commit that is checked out. */
export function rememberText(
  state: StateDatabase,
  path: string,
  head: string,
  text: string | undefined,
): void {
  const database = state.use(FORMAT);
  const now = Date.now();
  database.transaction(() => {
    database.run("DELETE FROM edited_files WHERE path = ? OR seen_at < ?", path, now - LIFETIME_MILLISECONDS);
    if (text !== undefined)
      database.run("INSERT INTO edited_files VALUES (?, ?, ?, ?)", path, head, text, now);
  });
}

export function rememberedText(state: StateDatabase, path: string, head: string): string | undefined {
  return state
    .use(FORMAT)
    .get<{ text: string }>(
      "SELECT text FROM edited_files WHERE path = ? AND head = ? AND seen_at >= ?",
      path,
      head,
      Date.now() - LIFETIME_MILLISECONDS,
    )?.text;
}
