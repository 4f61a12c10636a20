// The caller's side of a call. Whatever goes wrong, the outcome says how to go on in its own process.
import { availableParallelism, loadavg } from "node:os";
import { messageOf } from "../base/errors.ts";
import type { Intent } from "../edit/commit/commit.ts";
import type { RefreshOptions } from "../index/progress.ts";
import { kill, runningCall } from "./busy.ts";
import { type Connection, type Wishes, reachEngine } from "./launch.ts";
import {
  Channel,
  type CommandJob,
  type EngineMessage,
  type Hello,
  type Request,
  type ToolJob,
} from "./protocol.ts";

/** Nobody waits for a call that has taken this long: a cold start is quicker. */
const TURN_MILLISECONDS = 500;
const GAP_MILLISECONDS = 100;
const MAX_SLOWDOWN = 6;
const CANCEL_MILLISECONDS = 1000;
const ORPHAN_MILLISECONDS = 3000;

export interface Caller extends Wishes, RefreshOptions {
  readStdin?(): Promise<Buffer>;
}

export interface Outcome<Result> {
  /** Undefined where the caller has to run the call itself. */
  result?: Result | undefined;
  /** The write that the engine was allowed to make. Without a result, it may or may not have made it. */
  intent?: Intent;
}

export async function callEngine<Result>(
  root: string,
  job: CommandJob | ToolJob,
  caller: Caller,
): Promise<Outcome<Result>> {
  const outcome: Outcome<Result> = {};
  let report: string;
  try {
    const found = await reachEngine(root, caller);
    report =
      typeof found === "string"
        ? found
        : await converse(found, job, caller, outcome).finally(() => found.socket.destroy());
  } catch (error) {
    report = messageOf(error);
  }
  if (process.env.PLEAT_DEBUG)
    process.stderr.write(`pleat: resident engine ${outcome.result ? "used" : "not used"}: ${report}\n`);
  return outcome;
}

/** Fills in `outcome` as it goes, and says what happened. */
async function converse<Result>(
  { socket, record, recordPath }: Connection,
  job: Request["job"],
  caller: Caller,
  outcome: Outcome<Result>,
): Promise<string> {
  const { signal } = caller;
  const { milliseconds = 0, isOrphaned = false } = runningCall(recordPath, record.pid) ?? {};
  if (isOrphaned && milliseconds > ORPHAN_MILLISECONDS) kill(record.pid);
  // On a loaded machine a cold start is slower too, and adds to the load.
  const patience = (): number =>
    TURN_MILLISECONDS * Math.min(MAX_SLOWDOWN, Math.max(1, (loadavg()[0] ?? 0) / availableParallelism()));
  if (milliseconds >= TURN_MILLISECONDS && milliseconds >= patience()) return "it is busy";
  const channel = new Channel<EngineMessage, Hello | Request | string | true>(socket);
  let misses = 0;
  // A queue of quick calls is worth waiting in.
  const reconsider = (): void => {
    const running = runningCall(recordPath, record.pid);
    // Between two calls there is no mark, but an engine that never has one is stuck in something else.
    const left = running ? patience() - running.milliseconds : misses++ === 0 ? GAP_MILLISECONDS : 0;
    if (running) misses = 0;
    if (left <= 0 || signal?.aborted) socket.destroy();
    else timer = setTimeout(reconsider, Math.min(left, TURN_MILLISECONDS));
  };
  let timer = setTimeout(reconsider, Math.max(0, TURN_MILLISECONDS - milliseconds));
  channel.send({ token: record.callerToken, pid: process.pid });
  const greeting = await channel.receive().finally(() => clearTimeout(timer));
  if (greeting?.is !== "ready" || greeting.token !== record.engineToken) return "it is busy";
  if (signal?.aborted) return "the call was cancelled";

  const cancel = (): void => {
    if (outcome.intent) return;
    socket.end();
    // Work that never yields can be stopped in no other way, and it has written nothing.
    timer = setTimeout(kill, CANCEL_MILLISECONDS, record.pid);
  };
  signal?.addEventListener("abort", cancel);
  try {
    channel.send({ job, cwd: process.cwd(), env: process.env, umask: process.umask() });
    for (let message; (message = await channel.receive());) {
      if (signal?.aborted && !outcome.intent) continue;
      switch (message.is) {
        case "stdin":
          // Not awaited: the engine may die, or the user give up, before the input ends.
          caller.readStdin?.().then((bytes) => channel.send(bytes.toString("base64")), cancel);
          break;
        case "write":
          outcome.intent = message.intent;
          channel.send(true);
          break;
        case "stderr":
          process.stderr.write(message.text);
          break;
        case "warning":
          process.emitWarning(message.text);
          // It is printed a tick later, and the CLI exits as soon as it has the result.
          await new Promise((resolve) => process.nextTick(resolve));
          break;
        case "progress":
          caller.onProgress?.(message.progress);
          break;
        case "done":
          outcome.result = message.result as Result | undefined;
          return message.result ? `process ${record.pid}` : "this call needs a process of its own";
      }
    }
    return signal?.aborted ? "the call was cancelled" : "it ended during the call";
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}
