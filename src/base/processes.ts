import { type ChildProcess, spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import spawn from "cross-spawn";
import which from "which";
import { PleatError, isMissingPath, messageOf, systemCodeOf } from "./errors.ts";

export interface ProcessRequest {
  /** Passed as it is; no shell reads it. */
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMilliseconds: number;
  /** For each stream. Past it, the start and the end are kept. */
  readonly maxOutputBytes: number;
  /** The resident memory of the whole tree. It is sampled, and not on Windows. */
  readonly maxMemoryBytes?: number;
  readonly signal?: AbortSignal | undefined;
}

export interface ProcessResult {
  /** 128 plus the signal's number, where one ended it. */
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly isTruncated: boolean;
  readonly stoppedBy?: "timeout" | "memory";
  readonly milliseconds: number;
}

const IS_WINDOWS = process.platform === "win32";
const ENDING_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
const SAMPLE_MILLISECONDS = 100;
const DRAIN_MILLISECONDS = 500;

/** Runs a program to its end, and then ends whatever it started. Rejects where it cannot start, or on abort. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { cwd, env, signal, maxMemoryBytes } = request;
  const [command = "", ...args] = request.argv;
  signal?.throwIfAborted();
  const started = performance.now();
  // Detached, it leads a process group of its own, which one signal can end.
  const child = spawn(command, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  const stdout = new CappedOutput(request.maxOutputBytes);
  const stderr = new CappedOutput(request.maxOutputBytes);
  child.stdout?.on("data", (chunk: Buffer) => stdout.add(chunk));
  child.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk));

  let stoppedBy: ProcessResult["stoppedBy"];
  const end = (): void => endTree(child);
  const stop = (reason: "timeout" | "memory"): void => {
    stoppedBy ??= reason;
    end();
  };
  const timers = [setTimeout(stop, request.timeoutMilliseconds, "timeout")];
  if (maxMemoryBytes !== undefined && !IS_WINDOWS) {
    const sample = (): void => {
      if (treeOf(child).reduce((sum, { bytes }) => sum + bytes, 0) > maxMemoryBytes) stop("memory");
    };
    timers.push(setInterval(sample, SAMPLE_MILLISECONDS));
  }
  const forget = beforeProcessEnds(end);
  signal?.addEventListener("abort", end);
  child.once("exit", () => {
    for (const timer of timers) clearTimeout(timer);
    end();
    // A daemon that left the group can hold the pipes open for ever.
    timers.push(setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), DRAIN_MILLISECONDS));
  });

  try {
    const exitCode = await new Promise<number>((resolve, reject) => {
      child.once("error", (error) => reject(cannotStart(command, error)));
      child.once("close", (code, name) => resolve(exitStatus(code, name)));
    });
    signal?.throwIfAborted();
    return {
      exitCode,
      stdout: stdout.text(),
      stderr: stderr.text(),
      isTruncated: stdout.isTruncated || stderr.isTruncated,
      stoppedBy,
      milliseconds: Math.round(performance.now() - started),
    };
  } finally {
    for (const timer of timers) clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    forget();
  }
}

export function cannotStart(command: string, error: unknown): PleatError {
  const reason = isMissingPath(error) ? "no such command" : messageOf(error);
  return new PleatError("IO_ERROR", `Cannot start ${JSON.stringify(command)}: ${reason}.`);
}

/** As a shell reports it: 128 plus the signal's number, where one ended the process. */
export function exitStatus(code: number | null, signal: NodeJS.Signals | null): number {
  return code ?? 128 + (signal ? constants.signals[signal] : 0);
}

/** The first of these programs in one of `folders`, or else on the PATH. */
export function findExecutable(
  names: readonly string[],
  folders: readonly string[] = [],
): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  // Given a bare name, `which` would look in the working directory first on Windows.
  for (const places of [folders, onPath])
    for (const path of names.flatMap((name) => places.map((folder) => join(folder, name)))) {
      const found = which.sync(path, { nothrow: true, pathExt: ".exe;.cmd;.bat" });
      if (found) return found;
    }
  return undefined;
}

const cleanups: (() => void)[] = [];

/** Runs `cleanup` if this process exits or is told to, the latest first. Returns the way to call that off. */
export function beforeProcessEnds(cleanup: () => void): () => void {
  if (cleanups.unshift(cleanup) === 1) listen("prependListener");
  return () => {
    if (cleanups.includes(cleanup)) cleanups.splice(cleanups.indexOf(cleanup), 1);
    if (cleanups.length === 0) listen("off");
  };
}

/** First in line, or a listener that runs `once` would be gone before we count it. */
function listen(method: "prependListener" | "off"): void {
  process[method]("exit", cleanUp);
  for (const name of ENDING_SIGNALS) process[method](name, cleanUpAndEnd);
}

function cleanUp(): void {
  listen("off");
  for (const cleanup of cleanups.splice(0)) cleanup();
}

function cleanUpAndEnd(name: NodeJS.Signals): void {
  cleanUp();
  // Listening switched off the signal's usual effect.
  if (process.listenerCount(name) === 0) process.kill(process.pid, name);
}

/** The child must have been started detached, where the system has process groups. */
export function endTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (IS_WINDOWS) {
    // By its name alone, one in the working directory would be started.
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    if (child.exitCode === null)
      spawnSync(taskkill, ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  for (const target of [...treeOf(child).map(({ id }) => id), -child.pid]) {
    try {
      process.kill(target, "SIGKILL");
    } catch (error) {
      // It is gone already; macOS says EPERM of a group that holds only the dead.
      if (systemCodeOf(error) !== "ESRCH" && systemCodeOf(error) !== "EPERM") throw error;
    }
  }
}

interface ProcessRow {
  readonly id: number;
  readonly parent: number;
  readonly group: number;
  readonly bytes: number;
}

/** The child's group, and the descendants that have moved to groups of their own. */
function treeOf({ pid }: ChildProcess): ProcessRow[] {
  const rows = process.platform === "linux" ? rowsFromProc() : rowsFromPs();
  const tree = new Set(rows.filter(({ group }) => group === pid));
  for (const { id } of tree) for (const row of rows) if (row.parent === id) tree.add(row);
  return [...tree];
}

function rowsFromProc(): ProcessRow[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        const line = readFileSync(`/proc/${name}/stat`, "latin1");
        const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
        const [parent = 0, group = 0, pages = 0] = [1, 2, 21].map((at) => Number(fields[at]));
        return { id: Number(name), parent, group, bytes: pages * 4096 };
      } catch {
        // It ended after it was listed.
        return [];
      }
    });
}

function rowsFromPs(): ProcessRow[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,rss="], { encoding: "utf8" });
  return [...(stdout ?? "").matchAll(/(\d+) +(\d+) +(\d+) +(\d+)/g)].map((match) => {
    const [, id = 0, parent = 0, group = 0, kibibytes = 0] = match.map(Number);
    return { id, parent, group, bytes: kibibytes * 1024 };
  });
}

// Room for the line that says how much was left out.
const NOTE_BYTES = 50;

class CappedOutput {
  readonly #cap: number;
  readonly #head: Buffer[] = [];
  readonly #tail: Buffer[] = [];
  #tailBytes = 0;
  #total = 0;

  constructor(cap: number) {
    this.#cap = cap;
  }

  get isTruncated(): boolean {
    return this.#total > this.#cap;
  }

  add(chunk: Buffer): void {
    if (this.#total <= this.#cap) this.#head.push(chunk);
    this.#total += chunk.length;
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes - (this.#tail[0]?.length ?? 0) > this.#cap)
      this.#tailBytes -= this.#tail.shift()?.length ?? 0;
  }

  text(): string {
    const head = Buffer.concat(this.#head);
    if (!this.isTruncated) return head.toString();
    const half = Math.max(1, (this.#cap - NOTE_BYTES) >> 1);
    const tail = Buffer.concat(this.#tail).subarray(-half);
    return `${head.toString("utf8", 0, half)}\n… ${this.#total - 2 * half} bytes left out …\n${tail.toString()}`;
  }
}
