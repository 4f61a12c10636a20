// Where a project's resident engine is found. Every CLI call loads this, so it imports little.
import { accessSync, constants, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import { type Socket, connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { quickHash } from "../base/hashes.ts";
import { relativeToRoot } from "./containment.ts";

/** What a running engine says of itself. It ends when this file no longer names it. */
export interface ResidentRecord {
  readonly pid: number;
  /** Where that id has its meaning. */
  readonly processSpace: string;
  readonly address: string;
  readonly startedAt: number;
  /** Differs between any two installations or builds. */
  readonly build: string;
  /** The root, and what the process can see and do. It serves only callers that are alike. */
  readonly standing: string;
  /** Each side proves with one that it can read the record: anyone can take a dead engine's pipe name. */
  readonly callerToken: string;
  readonly engineToken: string;
}

// A socket's path holds 103 bytes on macOS, and its name needs 28 of them.
const MAX_FOLDER_BYTES = 75;

/** Where the record belongs, in a folder that may not exist yet. Undefined where no private one can be had. */
export function recordPathOf(root: string): string | undefined {
  const uid = process.geteuid?.();
  const name = `${quickHash(root).toString(36)}.json`;
  if (uid === undefined) return join(tmpdir(), "pleat-engines", name);
  // Many MCP clients pass on neither XDG_RUNTIME_DIR nor TMPDIR.
  for (const parent of [process.env.XDG_RUNTIME_DIR ?? "", `/run/user/${uid}`, tmpdir(), "/tmp"]) {
    const folder = join(parent, `pleat-engines-${uid}`);
    const fits = isAbsolute(folder) && Buffer.byteLength(folder) <= MAX_FOLDER_BYTES;
    if (fits && relativeToRoot(root, folder) === undefined && canBePrivate(folder, uid))
      return join(folder, name);
  }
  return undefined;
}

function canBePrivate(folder: string, uid: number): boolean {
  try {
    const parent = statSync(dirname(folder));
    const othersCanRename = (parent.mode & 0o022) !== 0 && (parent.mode & 0o1000) === 0;
    if (othersCanRename || (parent.uid !== 0 && parent.uid !== uid)) return false;
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    accessSync(stats ? folder : dirname(folder), constants.W_OK);
    return !stats || (stats.isDirectory() && stats.uid === uid && (stats.mode & 0o077) === 0);
  } catch (error) {
    if (systemCodeOf(error) === undefined) throw error;
    return false;
  }
}

export function readRecord(path: string): ResidentRecord | undefined {
  try {
    // Someone else may have made the folder since it was found absent.
    if (lstatSync(path).uid !== (process.geteuid?.() ?? 0)) return undefined;
    return JSON.parse(readFileSync(path, "utf8")) as ResidentRecord;
  } catch (error) {
    if (systemCodeOf(error) === undefined && !(error instanceof SyntaxError)) throw error;
    return undefined;
  }
}

export function removeRecord(path: string): void {
  rmSync(path, { force: true });
}

/** Undefined where the engine is dead. The system accepts the connection for one that is busy. */
export function connectTo({ address }: ResidentRecord): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(address, () => resolve(socket));
    socket.on("error", (error) =>
      ["ENOENT", "ECONNREFUSED"].includes(systemCodeOf(error) ?? "") ? resolve(undefined) : reject(error),
    );
  });
}

export interface RunningEngine {
  pid: number;
  started_at: string;
}

export async function runningEngine(root: string): Promise<RunningEngine | undefined> {
  const path = recordPathOf(root);
  const record = path === undefined ? undefined : readRecord(path);
  // One that a sandbox keeps from us is of no use here.
  const socket = record && (await connectTo(record).catch(() => undefined));
  socket?.destroy();
  return socket && { pid: record.pid, started_at: new Date(record.startedAt).toISOString() };
}

export function describeEngine({ pid, started_at }: RunningEngine): string {
  return `process ${pid}, since ${started_at.slice(0, 16).replace("T", " ")} UTC; pleat stop ends it`;
}
