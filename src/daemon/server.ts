// The resident engine's process: its socket, its queue of callers, and when it ends.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { type Socket, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { replaceFile } from "../base/files.ts";
import { beforeProcessEnds } from "../base/processes.ts";
import { keepServers } from "../compilers/running.ts";
import { keepOpen } from "../operations/storage.ts";
import { type ResidentRecord, readRecord, removeRecord } from "../workspace/resident.ts";
import { clearBusyMark, whileBusy } from "./busy.ts";
import { installedBuild, processSpace, standingOf } from "./identity.ts";
import { type RunCommand, answerCall } from "./jobs.ts";
import { startMarkOf } from "./launch.ts";
import { Channel, type Hello } from "./protocol.ts";
import type { Line } from "./stand-in.ts";

const CHECK_MILLISECONDS = 1000;
const DEFAULT_IDLE_SECONDS = 30 * 60;
/** A language server takes far more memory than the engine, so it waits for this share of the idle limit. */
const SERVERS_SHARE = 0.1;
const EXIT_MILLISECONDS = 3000;

/** Resolves once the engine has closed its project. */
export async function serveResident(root: string, recordPath: string, runCommand: RunCommand): Promise<void> {
  const record = newRecord(root, recordPath);
  const idleMilliseconds = 1000 * (Number(process.env.PLEAT_IDLE_SECONDS) || DEFAULT_IDLE_SECONDS);
  const storage = keepOpen(root);
  const endServers = keepServers(idleMilliseconds * SERVERS_SHARE);
  const ending = new AbortController();
  let queue = Promise.resolve();
  /** Infinite during a call. */
  let idleSince = performance.now();

  const isPublished = (): boolean => readRecord(recordPath)?.address === record.address;
  const check = (): void => {
    const isIdle = performance.now() - idleSince > idleMilliseconds;
    // Its standing changes when its root is gone or replaced.
    const isOutdated = standingOf(root) !== record.standing || installedBuild() !== record.build;
    if (isIdle || isOutdated || !isPublished()) ending.abort();
  };
  const serve = async (socket: Socket, line: Line, caller: number): Promise<void> => {
    if (ending.signal.aborted || socket.readableEnded || socket.destroyed) return;
    idleSince = Infinity;
    await whileBusy(recordPath, caller, () => {
      line.send({ is: "ready", token: record.engineToken });
      return answerCall(root, socket, line, runCommand);
    }).finally(() => (idleSince = performance.now()));
  };
  const admit = async (socket: Socket): Promise<void> => {
    const line: Line = new Channel(socket);
    const hello = (await line.receive()) as Hello | undefined;
    if (hello?.token !== record.callerToken) return;
    socket.ref();
    const turn = queue.then(() => serve(socket, line, hello.pid));
    // Its caller sees the connection close, and meets the same failure in its own process.
    await (queue = turn.catch(() => undefined));
  };
  // A caller cancels by closing its half, and learns from ours that the call is over.
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    if (!isPublished()) ending.abort();
    const close = (): void => socket.destroySoon();
    admit(socket.unref()).then(close, close);
  });

  await once(server.listen(record.address), "listening");
  const withdraw = (): void => {
    if (isPublished()) removeRecord(recordPath);
    server.close();
  };
  const forget = beforeProcessEnds(withdraw);
  const earlier = readRecord(recordPath);
  replaceFile(recordPath, JSON.stringify(record), 0o600);
  if (earlier && dirname(earlier.address) === dirname(recordPath)) rmSync(earlier.address, { force: true });
  clearBusyMark(recordPath);
  rmSync(startMarkOf(recordPath), { force: true });

  const timer = setInterval(check, CHECK_MILLISECONDS);
  await once(ending.signal, "abort");
  clearInterval(timer);
  withdraw();
  forget();
  await queue;
  await endServers();
  await storage.enqueue(() => storage.close());
  // Only a process that ends by itself folds SQLite's logs into the databases, so this is the last resort.
  setTimeout(() => process.exit(), EXIT_MILLISECONDS).unref();
}

function newRecord(root: string, recordPath: string): ResidentRecord {
  const token = (bytes: number): string => randomBytes(bytes).toString("hex");
  const name = `${basename(recordPath, ".json")}-${token(7)}`;
  return {
    pid: process.pid,
    processSpace: processSpace(),
    address:
      process.platform === "win32" ? `\\\\.\\pipe\\pleat-${name}` : join(dirname(recordPath), `${name}.sock`),
    startedAt: Date.now(),
    build: installedBuild(),
    standing: standingOf(root),
    callerToken: token(16),
    engineToken: token(16),
  };
}
