import type { StateDatabase, StateFormat } from "./state-database.ts";

/** How a file was before `init`, as a splice on what taking our part out of it leaves. */
export interface Receipt {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** How many of the last parts of its path were not there: 0 for a file that was. */
  readonly created: number;
}

const FORMAT: StateFormat = {
  name: "receipts",
  migrations: ["CREATE TABLE receipts (key TEXT PRIMARY KEY, receipt TEXT NOT NULL)"],
};

export function saveReceipt(state: StateDatabase, key: string, receipt: Receipt): void {
  state.use(FORMAT).run("INSERT OR REPLACE INTO receipts VALUES (?, ?)", key, JSON.stringify(receipt));
}

export function findReceipt(state: StateDatabase, key: string): Receipt | undefined {
  const row = state.use(FORMAT).get<{ receipt: string }>("SELECT receipt FROM receipts WHERE key = ?", key);
  return row && (JSON.parse(row.receipt) as Receipt);
}
