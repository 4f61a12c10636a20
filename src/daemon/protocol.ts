// One connection is one call, in lines of JSON:
//
//   caller: its token    engine: its own, once it is free    caller: the request    engine: … then `done`
//
// Until the caller has answered `write`, the call has no lasting effect, and can be run again anywhere.
import type { Socket } from "node:net";
import type { ErrorCode } from "../base/errors.ts";
import type { Intent } from "../edit/commit/commit.ts";
import type { Progress } from "../index/progress.ts";
import type { Memory } from "../operations/engine.ts";

export interface Hello {
  readonly token: string;
  readonly pid: number;
}

/** What the engine's process takes on for the length of a call. */
export interface Surroundings {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly umask: number;
}

export interface CommandJob {
  readonly args: readonly string[];
  readonly usesColour: boolean;
  readonly isStdinTerminal: boolean;
  readonly isStderrTerminal: boolean;
}

/** A call of an MCP server's core tool. */
export interface ToolJob {
  readonly operation: string;
  readonly input: unknown;
  readonly mayRun: boolean;
  readonly memory: Memory;
}

export interface CommandResult {
  readonly status: number;
  readonly stdout: string;
}

export interface ToolResult {
  readonly memory: Memory;
  readonly reply: string | { code: ErrorCode; message: string };
}

export interface Request extends Surroundings {
  readonly job: CommandJob | ToolJob;
}

export type EngineMessage =
  | { is: "ready"; token: string }
  /** The caller answers with the bytes, in base64. */
  | { is: "stdin" }
  /** The caller answers with `true`, and from then on waits for the end. */
  | { is: "write"; intent: Intent }
  | { is: "stderr" | "warning"; text: string }
  | { is: "progress"; progress: Progress }
  /** Without a result, the call is one for the caller's own process. */
  | { is: "done"; result?: CommandResult | ToolResult | undefined };

export class Channel<Incoming, Outgoing> {
  readonly #socket: Socket;
  readonly #lines: string[] = [];
  #partial = "";
  #hasEnded = false;
  #wake: (() => void) | undefined;

  constructor(socket: Socket) {
    this.#socket = socket;
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      const [first = "", ...rest] = chunk.split("\n");
      const lines = [this.#partial + first, ...rest];
      this.#partial = lines.pop() ?? "";
      this.#lines.push(...lines);
      this.#wake?.();
    });
    for (const event of ["end", "close", "error"])
      socket.on(event, () => {
        this.#hasEnded = true;
        this.#wake?.();
      });
  }

  send(message: Outgoing): void {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Undefined once the other side has gone. */
  async receive(): Promise<Incoming | undefined> {
    while (this.#lines.length === 0 && !this.#hasEnded)
      await new Promise<void>((resolve) => (this.#wake = resolve));
    const line = this.#lines.shift();
    return line === undefined ? undefined : (JSON.parse(line) as Incoming);
  }
}
