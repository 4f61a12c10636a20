import { createRequire } from "node:module";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { getOrCreate } from "../base/collections.ts";
import { PleatError, messageOf } from "../base/errors.ts";

type Driver = Pick<typeof import("node:sqlite"), "DatabaseSync">;

const BUSY_MILLISECONDS = 30_000;

let loaded: { name: string; driver: Driver } | undefined;

/** Node's own SQLite where it is recent enough to have FTS5, and its drop-in otherwise. */
export function sqliteDriver(): { name: string; driver: Driver } {
  if (loaded) return loaded;
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const name = major >= 24 || (major === 22 && minor >= 16) ? "node:sqlite" : "@photostructure/sqlite";
  // Loading node:sqlite prints an ExperimentalWarning, which would end up in every client's log.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    loaded = { name, driver: createRequire(import.meta.url)(name) as Driver };
    return loaded;
  } catch (error) {
    throw new PleatError(
      "UNSUPPORTED",
      `SQLite (${name}) did not load: ${messageOf(error).split("\n")[0]}. Use Node 22.16 or later, or install Pleat with its optional dependencies.`,
    );
  } finally {
    process.emitWarning = emitWarning;
  }
}

export function isBusy(error: unknown): boolean {
  return /database (?:table )?is locked|locking protocol/.test(messageOf(error));
}

export function isCorruption(error: unknown): boolean {
  if (error instanceof PleatError) return false;
  return /malformed|not a database|corrupt|no such (?:table|column)|unsupported file format|fts5: |vtable constructor/.test(
    messageOf(error),
  );
}

/** A connection that prepares each statement once. */
export class Database {
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string, busyMilliseconds = BUSY_MILLISECONDS) {
    this.#connection = new (sqliteDriver().driver.DatabaseSync)(path);
    this.exec(`PRAGMA busy_timeout = ${busyMilliseconds}`);
  }

  /** Lets readers go on beside a writer. Closes the connection if it fails. */
  useWriteAheadLog(): this {
    // The switch to WAL reports "busy" at once, without the wait that other statements get.
    for (const deadline = Date.now() + BUSY_MILLISECONDS; ;) {
      try {
        this.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
        return this;
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) {
          this.close();
          throw error;
        }
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 10);
      }
    }
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...parameters: SQLInputValue[]): { changes: number; lastRowId: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(...parameters);
    return { changes: Number(changes), lastRowId: Number(lastInsertRowid) };
  }

  // One driver leaves a statement open after `get`, which would pin an old snapshot.
  get<Row>(sql: string, ...parameters: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...parameters)[0];
  }

  all<Row>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  transaction<T>(work: () => T): T {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } finally {
      this.endTransaction();
    }
  }

  /** Rolls back whatever is open. */
  endTransaction(): void {
    if (this.#connection.isTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    this.#statements.clear();
    if (this.#connection.isOpen) this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    return getOrCreate(this.#statements, sql, () => this.#connection.prepare(sql));
  }
}
