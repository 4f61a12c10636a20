// Finding a project's engine, and starting one where that pays.
import { mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import {
  type ResidentRecord,
  connectTo,
  readRecord,
  recordPathOf,
  removeRecord,
} from "../workspace/resident.ts";
import { installedBuild, standingOf } from "./identity.ts";

export const RESIDENT_FLAG = "--resident";

/** Left to itself, V8 lets a heap grow to four times what is in use, which is too much for a process that stays. */
const LEAN_HEAP = "--heap-growing-percent=30";

/** About 120 source files. A smaller project is not worth a process that stays. */
const MIN_INDEX_BYTES = 2 ** 20;
const START_MILLISECONDS = 3000;
const RETRY_MILLISECONDS = 10_000;

/** A server may outlast the files that it was loaded from. */
const OWN_BUILD = installedBuild();

export interface Connection {
  readonly socket: Socket;
  readonly record: ResidentRecord;
  readonly recordPath: string;
}

export interface Wishes {
  /** Whether this call is reason enough to start an engine. */
  readonly mayStart: boolean;
  /** Not for a server, which would end the CLI's engine at each call for as long as it lives. */
  readonly endsOtherBuilds: boolean;
}

export function mayUseEngine(): boolean {
  const { PLEAT_DAEMON: setting, CI = "" } = process.env;
  // Flags of Node's, such as a profiler's, are meant for this very process.
  if (process.execArgv.length > 0) return false;
  return setting ? setting === "1" : ["", "0", "false"].includes(CI);
}

/** A connection, or the reason why there is none. */
export async function reachEngine(root: string, wishes: Wishes): Promise<Connection | string> {
  const path = recordPathOf(root);
  if (path === undefined) return "there is no private folder for its socket";
  const running = await connectIfAlike(root, path, wishes);
  if (running) return running;
  if (process.env.PLEAT_DAEMON !== "1" && !(wishes.mayStart && pays(root))) return "none is running";
  if (installedBuild() !== OWN_BUILD) return "another build has been installed";
  await start(root, path);
  return (await connectIfAlike(root, path, wishes)) ?? "it did not start";
}

async function connectIfAlike(
  root: string,
  path: string,
  { endsOtherBuilds }: Wishes,
): Promise<Connection | string | undefined> {
  const record = readRecord(path);
  const socket = record && (await connectTo(record));
  if (!socket) return undefined;
  if (record.build === OWN_BUILD && record.standing === standingOf(root))
    return { socket, record, recordPath: path };
  socket.destroy();
  if (record.build === OWN_BUILD) return "it runs with other rights, mounts or NODE_OPTIONS";
  if (!endsOtherBuilds) return "it is of another build";
  removeRecord(path);
  return undefined;
}

function pays(root: string): boolean {
  const index = statSync(join(root, ".pleat", "index.db"), { throwIfNoEntry: false });
  return (index?.size ?? 0) >= MIN_INDEX_BYTES;
}

/** While this file is young, an engine is starting; the engine removes it. A failed start leaves it. */
export function startMarkOf(recordPath: string): string {
  return `${recordPath}.starting`;
}

/** Two engines may yet start at once. That does no harm, and the one that loses the record ends. */
async function start(root: string, recordPath: string): Promise<void> {
  const mark = startMarkOf(recordPath);
  const age = (): number => Math.abs(Date.now() - (statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  mkdirSync(dirname(recordPath), { recursive: true, mode: 0o700 });
  if (recordPathOf(root) !== recordPath) return;
  if (age() > RETRY_MILLISECONDS) rmSync(mark, { force: true });
  let hasFailed = false;
  if (createAlone(mark)) {
    const { spawn } = process.getBuiltinModule("node:child_process");
    spawn(process.execPath, [LEAN_HEAP, builtFile("pleat.cjs"), RESIDENT_FLAG, root, recordPath], {
      cwd: dirname(recordPath),
      // Node 20 would read these certificates as it starts, and Pleat uses no network.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      stdio: "ignore",
      detached: true,
      windowsHide: true,
    })
      .on("error", () => (hasFailed = true))
      .on("exit", () => (hasFailed = true))
      .unref();
  }
  while (age() < START_MILLISECONDS) {
    // So that nobody waits for it.
    if (hasFailed) return utimesSync(mark, new Date(), new Date(Date.now() - START_MILLISECONDS));
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

function createAlone(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
    return false;
  }
}
