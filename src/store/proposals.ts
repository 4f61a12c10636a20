import type { StateDatabase, StateFormat } from "./state-database.ts";

/** A dry run, kept as its patches and the hashes of its files. It holds no file's content. */
export interface Proposal<Patch, Verdict> {
  readonly id: string;
  /** Of the state directory, so that a proposal which came with a checkout is not trusted. */
  readonly fingerprint: string;
  readonly patches: readonly Patch[];
  readonly files: readonly {
    readonly path: string;
    readonly before: string | null;
    readonly after: string | null;
  }[];
  /** For each patch, whether the caller knows the whole of what it writes. */
  readonly knowsResult: readonly boolean[];
  /** Of the last validation, which holds for exactly these hashes. */
  readonly verdict?: Verdict | undefined;
  /** The index's version at that validation. */
  readonly validatedAt?: number | undefined;
}

const FORMAT: StateFormat = {
  name: "proposals",
  migrations: [
    "CREATE TABLE proposals (id TEXT PRIMARY KEY, made_at INTEGER NOT NULL, proposal TEXT NOT NULL)",
  ],
};

const LIFETIME_MILLISECONDS = 24 * 60 * 60 * 1000;
const MAX_KEPT = 500;

export function saveProposal(state: StateDatabase, proposal: Proposal<unknown, unknown>): void {
  const database = state.use(FORMAT);
  const now = Date.now();
  database.transaction(() => {
    database.run(
      "INSERT OR REPLACE INTO proposals VALUES (?, ?, ?)",
      proposal.id,
      now,
      JSON.stringify(proposal),
    );
    database.run(
      "DELETE FROM proposals WHERE made_at < ? OR id NOT IN (SELECT id FROM proposals ORDER BY made_at DESC LIMIT ?)",
      now - LIFETIME_MILLISECONDS,
      MAX_KEPT,
    );
  });
}

export function loadProposal<Patch, Verdict>(
  state: StateDatabase,
  id: string,
): Proposal<Patch, Verdict> | undefined {
  const row = state
    .use(FORMAT)
    .get<{ proposal: string }>(
      "SELECT proposal FROM proposals WHERE id = ? AND made_at >= ?",
      id,
      Date.now() - LIFETIME_MILLISECONDS,
    );
  return row && (JSON.parse(row.proposal) as Proposal<Patch, Verdict>);
}
