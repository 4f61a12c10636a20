// What the engine does for one caller.
import type { Socket } from "node:net";
import { toPleatError } from "../base/errors.ts";
import { type CallOptions, Engine } from "../operations/engine.ts";
import { ALL_OPERATIONS } from "../operations/registry.ts";
import type { CommandJob, CommandResult, Request, ToolJob, ToolResult } from "./protocol.ts";
import { type Line, answerOn, standInFor, withStreamsOf } from "./stand-in.ts";

type Control = Pick<CallOptions, "signal" | "beforeWrite">;

/** Gives the exit status, or undefined for a call that belongs in the caller's own process. */
export type RunCommand = (args: readonly string[], control: Control) => Promise<number | undefined>;

export async function answerCall(root: string, socket: Socket, line: Line, run: RunCommand): Promise<void> {
  const { job, ...surroundings } = (await answerOn(line)) as Request;
  const cancelled = new AbortController();
  for (const event of ["end", "close"]) socket.once(event, () => cancelled.abort());
  if (socket.readableEnded) return;
  const control: Control = {
    signal: cancelled.signal,
    async beforeWrite(intent) {
      line.send({ is: "write", intent });
      await answerOn(line);
    },
  };
  const result = await standInFor<CommandResult | ToolResult | undefined>(surroundings, line, () =>
    "args" in job ? runCommand(job, line, () => run(job.args, control)) : runTool(root, job, line, control),
  );
  line.send({ is: "done", result });
}

async function runCommand(
  job: CommandJob,
  line: Line,
  run: () => Promise<number | undefined>,
): Promise<CommandResult | undefined> {
  const [status, stdout] = await withStreamsOf(job, line, run);
  return status === undefined ? undefined : { status, stdout };
}

/** Kept open, so that it can count baselines for `stats` when its session pauses. */
let latest: Engine | undefined;

async function runTool(
  root: string,
  job: ToolJob,
  line: Line,
  control: Control,
): Promise<ToolResult | undefined> {
  const { memory, mayRun, input } = job;
  const operation = ALL_OPERATIONS.find(({ name }) => name === job.operation);
  if (!operation) return undefined;
  const isSameSession = latest?.memory.sessionId === memory.sessionId && latest.session.mayRun === mayRun;
  const engine = (latest =
    latest && isSameSession
      ? latest
      : new Engine({ project: root, surface: "mcp", mayRun, sessionId: memory.sessionId }));
  engine.memory = memory;
  const reply = await engine
    .invoke(operation, input, {
      ...control,
      format: "text",
      onProgress: (progress) => line.send({ is: "progress", progress }),
    })
    .then(
      ({ text }) => text,
      (failure: unknown) => toPleatError(failure).toJSON(),
    );
  return { reply, memory: engine.memory };
}
