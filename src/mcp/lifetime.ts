import { systemCodeOf } from "../base/errors.ts";

const PARENT_CHECK_MILLISECONDS = 1000;

/** A second signal of the same kind ends the process at once. */
export function signalled(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => resolve());
  });
}

/** A client that is killed may leave our stdin open in one of its other children. */
export function parentGone(): Promise<void> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    // Windows gives an orphan no new parent.
    const check = (): unknown => (process.ppid !== parent || !exists(parent)) && resolve();
    setInterval(check, PARENT_CHECK_MILLISECONDS).unref();
  });
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) !== "ESRCH";
  }
}

/** Stdout belongs to the protocol. */
export function logProblem(error: Error): void {
  process.stderr.write(`pleat: ${error.message}\n`);
}
