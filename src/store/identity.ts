import { randomUUID } from "node:crypto";
import type { StateDatabase, StateFormat } from "./state-database.ts";

const FORMAT: StateFormat = {
  name: "identity",
  migrations: ["CREATE TABLE identity (source TEXT PRIMARY KEY, value TEXT NOT NULL)"],
};

/**
 * Git's first commit, else a random value. Both are kept: finding the first commit walks the whole
 * history, and ids must not change when a shallow clone is deepened or a branch has another root.
 */
export function repositoryIdentity(state: StateDatabase, findFirstCommit: () => string | undefined): string {
  const database = state.use(FORMAT);
  const kept = (source: string): string | undefined =>
    database.get<{ value: string }>("SELECT value FROM identity WHERE source = ?", source)?.value;
  const keep = (source: string, value: string): string => {
    database.run("INSERT OR IGNORE INTO identity VALUES (?, ?)", source, value);
    return kept(source) ?? value;
  };
  const known = kept("git");
  if (known !== undefined) return known;
  const commit = findFirstCommit();
  return commit === undefined ? (kept("random") ?? keep("random", randomUUID())) : keep("git", commit);
}
