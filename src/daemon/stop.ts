import { setTimeout as sleep } from "node:timers/promises";
import { PleatError } from "../base/errors.ts";
import type { Answer } from "../read/answer.ts";
import { connectTo, readRecord, recordPathOf, removeRecord } from "../workspace/resident.ts";
import { exists, kill } from "./busy.ts";
import { processSpace } from "./identity.ts";

const PATIENCE_MILLISECONDS = 5000;

export interface StopResult {
  /** False where none was running. */
  stopped: boolean;
  pid?: number;
}

/** Returns once the project's engine has ended. The call that it is running may finish first. */
export async function stopEngine(root: string): Promise<Answer<StopResult>> {
  const path = recordPathOf(root);
  const record = path === undefined ? undefined : readRecord(path);
  const socket = record && (await connectTo(record));
  if (path !== undefined) removeRecord(path);
  if (!socket) return { data: { stopped: false }, text: `No resident engine is running for ${root}.` };
  const { pid } = record;
  // A connection makes it look at its record, and the first stays open for as long as the process lives.
  (await connectTo(record).catch(() => undefined))?.destroy();
  await new Promise<void>((resolve, reject) => {
    const force = (): void => {
      if (record.processSpace === processSpace()) return kill(pid);
      reject(
        new PleatError("IO_ERROR", "The resident engine is in another container, and ends after its call."),
      );
      socket.destroy();
    };
    const timer = setTimeout(force, PATIENCE_MILLISECONDS);
    const ended = (): void => resolve(clearTimeout(timer));
    if (socket.closed) ended();
    else socket.once("close", ended).resume();
  });
  // It closes its databases last. The wait is bounded, as a process that nobody reaps exists for ever.
  for (let waits = 0; waits < 100 && record.processSpace === processSpace() && exists(pid); waits++)
    await sleep(10);
  return { data: { stopped: true, pid }, text: `Stopped the resident engine (process ${pid}).` };
}
