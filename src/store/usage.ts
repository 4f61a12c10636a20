import { randomBytes } from "node:crypto";
import type { StateDatabase, StateFormat } from "./state-database.ts";

/** One version of a file in a call's baseline. */
export type BaselineFile = readonly [path: string, hash: string, isMasked: boolean];

/** Sizes only. A count of tokens is null until it has been made. */
export interface CallUsage {
  operation: string;
  failed: boolean;
  request_bytes: number;
  request_tokens: number | null;
  reply_bytes: number;
  reply_tokens: number | null;
  /** Whether the baseline's files would have been read, or written. */
  baseline_of: "sent" | "written";
  baseline_bytes: number;
  baseline_tokens: number | null;
}

export interface UsageSession {
  readonly id: string;
  readonly surface: string;
  readonly startedAt: number;
  readonly lastCallAt: number;
}

/** What went one way, against its baseline. */
export interface Flow {
  calls: number;
  bytes: number;
  baseline_bytes: number;
  /** The calls that had a baseline and were larger than it. */
  losses: number;
  /** The calls whose tokens were counted on both sides. The next two fields cover only these. */
  counted_calls: number;
  tokens: number;
  baseline_tokens: number;
}

const FORMAT: StateFormat = {
  name: "usage",
  migrations: [
    `CREATE TABLE usage_sessions (
       id TEXT PRIMARY KEY, surface TEXT NOT NULL, started_at INTEGER NOT NULL, last_call_at INTEGER NOT NULL
     ) WITHOUT ROWID;
     CREATE TABLE usage_calls (
       id INTEGER PRIMARY KEY, session TEXT NOT NULL, at INTEGER NOT NULL, operation TEXT NOT NULL,
       failed INTEGER NOT NULL, request_bytes INTEGER NOT NULL, request_tokens INTEGER,
       reply_bytes INTEGER NOT NULL, reply_tokens INTEGER,
       baseline_of TEXT NOT NULL, baseline_bytes INTEGER NOT NULL, baseline_tokens INTEGER
     );
     CREATE TABLE usage_uncounted (call INTEGER PRIMARY KEY, files TEXT NOT NULL);
     CREATE TABLE usage_file_tokens (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, tokens INTEGER NOT NULL)`,
  ],
};

const CLI_SESSION_GAP_MILLISECONDS = 30 * 60 * 1000;
const MAX_UNCOUNTED_CALLS = 2000;
const MAX_COUNTED_FILES = 50_000;

const SESSION_COLUMNS = "id, surface, started_at AS startedAt, last_call_at AS lastCallAt";

export function newSessionId(): string {
  return randomBytes(4).toString("hex");
}

/** Returns the call's id. A CLI call joins the session of the last one, if that was recent. */
export function recordCall(
  state: StateDatabase,
  { id, surface }: Pick<UsageSession, "id" | "surface">,
  call: CallUsage,
  files: readonly BaselineFile[],
): number {
  const database = state.use(FORMAT);
  const now = Date.now();
  return database.transaction(() => {
    const recent =
      surface === "cli"
        ? database.get<{ id: string }>(
            "SELECT id FROM usage_sessions WHERE surface = 'cli' AND last_call_at > ? ORDER BY last_call_at DESC",
            now - CLI_SESSION_GAP_MILLISECONDS,
          )
        : undefined;
    const session = recent?.id ?? id;
    database.run(
      "INSERT INTO usage_sessions VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET last_call_at = excluded.last_call_at",
      session,
      surface,
      now,
      now,
    );
    const { lastRowId } = database.run(
      "INSERT INTO usage_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      session,
      now,
      call.operation,
      Number(call.failed),
      call.request_bytes,
      call.request_tokens,
      call.reply_bytes,
      call.reply_tokens,
      call.baseline_of,
      call.baseline_bytes,
      call.baseline_tokens,
    );
    if (files.length > 0) {
      database.run("INSERT INTO usage_uncounted VALUES (?, ?)", lastRowId, JSON.stringify(files));
      database.run("DELETE FROM usage_uncounted WHERE call <= ?", lastRowId - MAX_UNCOUNTED_CALLS);
    }
    return lastRowId;
  });
}

/** The first call after the given one whose baseline has yet to be counted. */
export function nextUncounted(
  state: StateDatabase,
  after: number,
): { call: number; files: BaselineFile[] } | undefined {
  const row = state
    .use(FORMAT)
    .get<{ call: number; files: string }>(
      "SELECT call, files FROM usage_uncounted WHERE call > ? ORDER BY call LIMIT 1",
      after,
    );
  return row && { call: row.call, files: JSON.parse(row.files) as BaselineFile[] };
}

/** Null gives up on it. */
export function setBaselineTokens(state: StateDatabase, call: number, tokens: number | null): void {
  const database = state.use(FORMAT);
  database.transaction(() => {
    database.run(
      "UPDATE usage_calls SET baseline_tokens = coalesce(?, baseline_tokens) WHERE id = ?",
      tokens,
      call,
    );
    database.run("DELETE FROM usage_uncounted WHERE call = ?", call);
  });
}

export function fileTokens(state: StateDatabase, hash: string): number | undefined {
  return state
    .use(FORMAT)
    .get<{ tokens: number }>("SELECT tokens FROM usage_file_tokens WHERE hash = ?", hash)?.tokens;
}

export function setFileTokens(state: StateDatabase, hash: string, tokens: number): void {
  const database = state.use(FORMAT);
  const { lastRowId } = database.run(
    "INSERT OR REPLACE INTO usage_file_tokens VALUES (NULL, ?, ?)",
    hash,
    tokens,
  );
  database.run("DELETE FROM usage_file_tokens WHERE id <= ?", lastRowId - MAX_COUNTED_FILES);
}

/** The most recently active first. */
export function usageSessions(state: StateDatabase): UsageSession[] {
  return state.use(FORMAT).all(`SELECT ${SESSION_COLUMNS} FROM usage_sessions ORDER BY last_call_at DESC`);
}

export function callsIn(state: StateDatabase, session: string): (CallUsage & { at: number })[] {
  const rows = state.use(FORMAT).all<CallUsage & { at: number }>(
    `SELECT at, operation, failed, request_bytes, request_tokens, reply_bytes, reply_tokens,
       baseline_of, baseline_bytes, baseline_tokens FROM usage_calls WHERE session = ? ORDER BY id`,
    session,
  );
  // SQLite has no booleans.
  return rows.map((row) => ({ ...row, failed: Number(row.failed) === 1 }));
}

/** By operation, for one session or for all. A baseline of the other direction counts as nothing. */
export function flows(
  state: StateDatabase,
  direction: CallUsage["baseline_of"],
  session: string | null,
): (Flow & { operation: string })[] {
  const side = direction === "sent" ? "reply" : "request";
  return state.use(FORMAT).all(
    `SELECT operation, count(*) AS calls, total(bytes) AS bytes, total(baseline_bytes) AS baseline_bytes,
       total(baseline_bytes > 0 AND bytes > baseline_bytes) AS losses,
       count(tokens + baseline_tokens) AS counted_calls,
       total(tokens) FILTER (WHERE baseline_tokens NOT NULL) AS tokens,
       total(baseline_tokens) FILTER (WHERE tokens NOT NULL) AS baseline_tokens
     FROM (
       SELECT operation, ${side}_bytes AS bytes, ${side}_tokens AS tokens,
         iif(baseline_of = ?, baseline_bytes, 0) AS baseline_bytes,
         iif(baseline_of = ?, baseline_tokens, 0) AS baseline_tokens
       FROM usage_calls WHERE session = coalesce(?, session)
     ) GROUP BY operation ORDER BY calls DESC, operation`,
    direction,
    direction,
    session,
  );
}
