// The engine runs one call at a time, and for its length the whole process stands in for the caller's.
// So no code needs to know where it runs, and nothing of one caller's is there for the next.
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Channel, CommandJob, EngineMessage, Surroundings } from "./protocol.ts";

export type Line = Channel<unknown, EngineMessage>;

export async function standInFor<T>(caller: Surroundings, line: Line, work: () => Promise<T>): Promise<T> {
  const home = process.cwd();
  const forward = ({ message }: Error): void => line.send({ is: "warning", text: message });
  process.chdir(caller.cwd);
  process.umask(caller.umask);
  const env = { ...process.env };
  for (const name of Object.keys(env)) if (!Object.hasOwn(caller.env, name)) delete process.env[name];
  for (const [name, value] of Object.entries(caller.env)) if (env[name] !== value) process.env[name] = value;
  // Node's own listener would print it too, under this process's id.
  process.removeAllListeners("warning").on("warning", forward);
  try {
    return await work();
  } finally {
    // Warnings arrive a tick late.
    await nextTurn();
    process.off("warning", forward);
    // A working directory can be neither unmounted nor, on Windows, deleted.
    process.chdir(home);
  }
}

/** Also returns what `work` prints. That is held back, as a call that is cut short is run again. */
export async function withStreamsOf<T>(
  job: CommandJob,
  line: Line,
  work: () => Promise<T>,
): Promise<[T, string]> {
  let stdout = "";
  async function* input(): AsyncGenerator<Buffer> {
    line.send({ is: "stdin" });
    yield Buffer.from(String(await answerOn(line)), "base64");
  }
  const stdin = Object.assign(Readable.from(input()), { isTTY: job.isStdinTerminal });
  Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
  Object.assign(process.stdout, {
    write: (text: string) => Boolean((stdout += text)),
    isTTY: job.usesColour,
    hasColors: () => job.usesColour,
  });
  Object.assign(process.stderr, {
    write: (text: string) => line.send({ is: "stderr", text }),
    isTTY: job.isStderrTerminal,
  });
  return [await work(), stdout];
}

export async function answerOn(line: Line): Promise<unknown> {
  const answer = await line.receive();
  if (answer === undefined) throw new Error("The caller has gone");
  return answer;
}
