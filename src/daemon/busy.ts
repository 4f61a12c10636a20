// An engine that is deep in a call cannot answer anyone, so a file says whose call that is, and since when.
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isMissingPath, systemCodeOf } from "../base/errors.ts";

export interface RunningCall {
  readonly milliseconds: number;
  /** Its caller was killed too hard to cancel it. */
  readonly isOrphaned: boolean;
}

export async function whileBusy(
  recordPath: string,
  caller: number,
  work: () => Promise<void>,
): Promise<void> {
  writeFileSync(markOf(recordPath), `${process.pid} ${caller}`);
  await work().finally(() => clearBusyMark(recordPath));
}

export function clearBusyMark(recordPath: string): void {
  rmSync(markOf(recordPath), { force: true });
}

export function runningCall(recordPath: string, engine: number): RunningCall | undefined {
  try {
    const since = statSync(markOf(recordPath), { throwIfNoEntry: false })?.mtimeMs;
    if (since === undefined) return undefined;
    const [owner, caller] = readFileSync(markOf(recordPath), "latin1").split(" ").map(Number);
    if (owner !== engine || !caller) return undefined;
    return { milliseconds: Date.now() - since, isOrphaned: !exists(caller) };
  } catch (error) {
    if (!isMissingPath(error)) throw error;
    return undefined;
  }
}

/** Only for an engine whose connection is still open, so that the id is still its own. */
export function kill(engine: number): void {
  signal(engine, "SIGKILL");
}

export function exists(pid: number): boolean {
  return signal(pid, 0);
}

/** False where there is no such process. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (systemCodeOf(error) !== "ESRCH") throw error;
    return false;
  }
}

function markOf(recordPath: string): string {
  return `${recordPath}.busy`;
}
