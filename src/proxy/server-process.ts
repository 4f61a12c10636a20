import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { messageOf, systemCodeOf } from "../base/errors.ts";
import { cannotStart, exitStatus } from "../base/processes.ts";
import { LineSplitter } from "./lines.ts";

const FORWARDED_SIGNALS: readonly NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGTERM"]
    : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"];

/** The MCP SDK's client follows SIGTERM with SIGKILL after two seconds, and SIGKILL cannot be forwarded. */
const KILL_AFTER_MILLISECONDS = 1500;
const QUIET_MILLISECONDS = 500;

/** The wrapped server. It shares our environment, working directory and stderr, and gets our signals. */
export class ServerProcess {
  /** Its exit code, or 128 plus the number of the signal that ended it. */
  readonly status: Promise<number>;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  #wasToldToStop = false;

  constructor(command: string, args: readonly string[]) {
    // cross-spawn starts Windows `.cmd` shims, and quotes their arguments.
    const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
    this.#child = child as ChildProcessByStdio<Writable, Readable, null>;
    this.input.on("error", reportUnlessClosed);

    const forward = (signal: NodeJS.Signals): void => this.signal(signal);
    for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
    this.status = once(child, "exit")
      .then(
        ([code, signal]) => exitStatus(code as number | null, signal as NodeJS.Signals | null),
        (error: unknown) => Promise.reject(cannotStart(command, error)),
      )
      .finally(() => {
        for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
      });
  }

  get input(): Writable {
    return this.#child.stdin;
  }

  get wasToldToStop(): boolean {
    return this.#wasToldToStop;
  }

  /** Does nothing once the server's input has closed. */
  send(line: Buffer | string): void {
    if (this.input.writable) this.input.write(line);
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
    this.#wasToldToStop ||= signal === "SIGTERM" || signal === "SIGINT";
    if (signal === "SIGTERM") setTimeout(() => this.#child.kill("SIGKILL"), KILL_AFTER_MILLISECONDS).unref();
  }

  /** Makes the server's next write fail, as it would if it wrote to the client itself. */
  closeOutput(): void {
    this.#child.stdout.destroy();
  }

  /** Hands over the server's lines as they come, and reads no more until `consume` is done with them. */
  async readLines(consume: (lines: Buffer[]) => Promise<void>): Promise<void> {
    let isConsuming = false;
    let wasActive = true;
    // A process that the server left behind can hold the pipe open for ever.
    const watch = setInterval(() => {
      const hasExited = this.#child.exitCode !== null || this.#child.signalCode !== null;
      if (hasExited && !wasActive && !isConsuming) this.closeOutput();
      wasActive = isConsuming || !hasExited;
    }, QUIET_MILLISECONDS);
    try {
      await readLines(this.#child.stdout, async (lines) => {
        isConsuming = wasActive = true;
        await consume(lines);
        isConsuming = false;
      });
    } finally {
      clearInterval(watch);
    }
  }
}

export async function readLines(
  stream: Readable,
  consume: (lines: Buffer[]) => Promise<void>,
): Promise<void> {
  const splitter = new LineSplitter();
  try {
    for await (const chunk of stream) await consume(splitter.push(chunk as Buffer));
  } catch (error) {
    if (!isClosedPipe(error)) throw error;
  }
  await consume(splitter.end());
}

function isClosedPipe(error: unknown): boolean {
  return /^(?:EPIPE|EOF|ECONNRESET|ERR_STREAM_(?:PREMATURE_CLOSE|DESTROYED))$/.test(
    systemCodeOf(error) ?? "",
  );
}

/** Either side may hang up at any time, and the server's exit status tells the rest. */
export function reportUnlessClosed(error: unknown): void {
  if (!isClosedPipe(error)) warn(messageOf(error));
}

export function warn(message: string): void {
  process.stderr.write(`pleat proxy: ${message}\n`);
}
