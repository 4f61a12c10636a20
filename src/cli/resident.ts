// All that a CLI call loads when the resident engine answers it.
import { writeSync } from "node:fs";
import { Readable } from "node:stream";
import { isatty } from "node:tty";
import { callEngine } from "../daemon/client.ts";
import { mayUseEngine } from "../daemon/launch.ts";
import type { CommandResult } from "../daemon/protocol.ts";
import type { Intent } from "../edit/commit/commit.ts";
import { findRoot } from "../workspace/root.ts";
import { guessProject, withOptionsAfterVerb } from "./arguments.ts";
import { ignoreClosedPipe, usesColour } from "./output.ts";

/** Their only lasting effects are change sets, so they can be run again if the engine dies. */
const WORKING_VERBS =
  /^(?:expand|search|refs|graph|context|contracts|check|libraries|diff|dead-code|clones|parse|hook|undo|patch|patch-batch|expand-and-patch)$/;
const HOUSEKEEPING_VERBS = /^(?:index|status)$/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Without a status, the command has to run in this process. */
export async function tryResident(
  args: readonly string[],
): Promise<{ status?: number; unsettled?: Intent | undefined }> {
  const [verb = ""] = withOptionsAfterVerb(args);
  const mayStart = WORKING_VERBS.test(verb);
  const wantsHelp = args.includes("--help") || args.includes("-h");
  const root = (mayStart || HOUSEKEEPING_VERBS.test(verb)) && !wantsHelp && mayUseEngine() && guessRoot(args);
  if (!root) return {};

  const interrupted = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => interrupted.abort(signal);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const job = {
    args,
    usesColour: isatty(1) && usesColour(),
    isStdinTerminal: isatty(0),
    isStderrTerminal: isatty(2),
  };
  const { result, intent } = await callEngine<CommandResult>(root, job, {
    mayStart,
    endsOtherBuilds: true,
    signal: interrupted.signal,
    readStdin,
  });
  for (const signal of SIGNALS) process.off(signal, interrupt);

  if (interrupted.signal.aborted) {
    if (intent && result?.status === 0)
      writeSync(2, `Interrupted, but change ${intent.id} was written in full.\n`);
    process.kill(process.pid, interrupted.signal.reason as NodeJS.Signals);
  }
  if (!result) return { unsettled: intent };
  // Setting up the stream, and taking the process down in order, would add a tenth to a lookup.
  const rest = writeAtOnce(Buffer.from(result.stdout));
  if (rest.length === 0 && process.stderr.writableLength === 0) process.exit(result.status);
  ignoreClosedPipe();
  process.stdout.write(rest);
  return { status: result.status };
}

/** Returns what is left for the stream, which can wait for a slow reader, and converts text for a Windows console. */
function writeAtOnce(bytes: Buffer): Buffer {
  try {
    return isatty(1) ? bytes : bytes.subarray(writeSync(1, bytes));
  } catch {
    // The stream meets the same failure, and deals with it.
    return bytes;
  }
}

/** It only chooses the engine, which finds the root for itself, as this process would. */
function guessRoot(args: readonly string[]): string | undefined {
  try {
    return findRoot(guessProject(args), process.cwd());
  } catch {
    // The command meets the same failure, and reports it.
    return undefined;
  }
}

/** Leaves the input there to be read again, in case the call comes back to this process. */
function readStdin(): Promise<Buffer> {
  const bytes = process.stdin.toArray().then((chunks) => Buffer.concat(chunks));
  async function* again(): AsyncGenerator<Buffer> {
    yield await bytes;
  }
  Object.defineProperty(process, "stdin", { value: Readable.from(again()) });
  return bytes;
}
