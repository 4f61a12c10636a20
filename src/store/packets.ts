import type { StateDatabase, StateFormat } from "./state-database.ts";

const FORMAT: StateFormat = {
  name: "packets",
  migrations: [
    `CREATE TABLE packets (id TEXT PRIMARY KEY, manifests TEXT NOT NULL, saved_at INTEGER NOT NULL);
     CREATE INDEX packets_by_age ON packets (saved_at)`,
  ],
};

// As long as grounding lasts: after that, what a packet held would have to be shown again anyway.
const LIFETIME_MILLISECONDS = 24 * 60 * 60 * 1000;

/** The JSON of a packet's manifests, unless it has expired. */
export function readPacket(state: StateDatabase, id: string): string | undefined {
  return state
    .use(FORMAT)
    .get<{ manifests: string }>(
      "SELECT manifests FROM packets WHERE id = ? AND saved_at >= ?",
      id,
      Date.now() - LIFETIME_MILLISECONDS,
    )?.manifests;
}

/** `revise` gets what is stored now, so that two processes adding to one packet lose nothing. */
export function revisePacket(
  state: StateDatabase,
  id: string,
  revise: (stored: string | undefined) => string,
): void {
  const database = state.use(FORMAT);
  database.transaction(() => {
    const manifests = revise(readPacket(state, id));
    database.run("DELETE FROM packets WHERE saved_at < ?", Date.now() - LIFETIME_MILLISECONDS);
    database.run("INSERT OR REPLACE INTO packets VALUES (?, ?, ?)", id, manifests, Date.now());
  });
}
