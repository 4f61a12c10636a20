import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { Database, isCorruption } from "./sqlite.ts";

/** One feature's tables in `state.db`. Its version is the number of its migrations. */
export interface StateFormat {
  readonly name: string;
  /** SQL scripts. Add to the end; never change one that was released. */
  readonly migrations: readonly string[];
}

/** What users would miss if it were lost. Unlike the index, it is migrated and never rebuilt. */
export class StateDatabase {
  readonly #path: string;
  readonly #current = new Set<StateFormat>();
  #database: Database | undefined;
  #inode: number | undefined;

  constructor(directory: string) {
    this.#path = join(directory, "state.db");
  }

  /** The connection, with the format's tables brought up to date. */
  use(format: StateFormat): Database {
    try {
      const database = (this.#database ??= this.#open());
      if (!this.#current.has(format)) {
        if (this.#versionOf(database, format) < format.migrations.length) this.#migrate(database, format);
        this.#current.add(format);
      }
      return database;
    } catch (error) {
      if (!isCorruption(error)) throw error;
      throw new PleatError(
        "IO_ERROR",
        `${this.#path} is damaged. Run pleat stop, then restore it, or move it away to start afresh without its history.`,
      );
    }
  }

  /** False once the file that it has open was removed or replaced. */
  get isInPlace(): boolean {
    return !this.#database || statSync(this.#path, { throwIfNoEntry: false })?.ino === this.#inode;
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
    this.#current.clear();
  }

  #open(): Database {
    // Closing a descriptor drops this process's locks on the file, so touch it only while it is new.
    if (!existsSync(this.#path)) closeSync(openSync(this.#path, "a", 0o600));
    this.#inode = statSync(this.#path).ino;
    const database = new Database(this.#path).useWriteAheadLog();
    database.exec("CREATE TABLE IF NOT EXISTS formats (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    return database;
  }

  #versionOf(database: Database, { name, migrations }: StateFormat): number {
    const version =
      database.get<{ version: number }>("SELECT version FROM formats WHERE name = ?", name)?.version ?? 0;
    if (version > migrations.length) {
      throw new PleatError(
        "UNSUPPORTED",
        `${this.#path} was written by a newer release of Pleat. Upgrade to use it.`,
      );
    }
    return version;
  }

  #migrate(database: Database, format: StateFormat): void {
    database.transaction(() => {
      for (const script of format.migrations.slice(this.#versionOf(database, format))) database.exec(script);
      database.run("INSERT OR REPLACE INTO formats VALUES (?, ?)", format.name, format.migrations.length);
    });
  }
}
