import type * as z from "zod";
import type { Intent } from "../edit/commit/commit.ts";
import type { Recovery } from "../edit/commit/recovery.ts";
import type { IndexView } from "../index/view.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import type { Format } from "../read/budget.ts";
import type { StateDatabase } from "../store/state-database.ts";
import type { Config } from "../workspace/config.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";

export type Surface = "cli" | "mcp" | "library";

/** What lasts from call to call for one caller. */
export interface Session {
  readonly surface: Surface;
  /** Whether the project's own code may be run. A server needs `--allow-run` for that. */
  readonly mayRun: boolean;
  patchesApplied: number;
}

/** All that an operation may use. */
export interface Call {
  readonly root: string;
  /** Where the caller stands, for paths that are relative to it. */
  readonly cwd: string | undefined;
  readonly config: Config;
  readonly state: StateDatabase;
  readonly stateDirectory: StateDirectory;
  readonly session: Session;
  readonly format: Format;
  /** The cap on this reply, in tokens. */
  readonly budget: number | undefined;
  readonly signal: AbortSignal | undefined;
  /** Awaited before each change set is written. */
  readonly beforeWrite?: ((intent: Intent) => Promise<void>) | undefined;
  /** What this call did about a change that it found interrupted. */
  readonly recovered: Recovery | undefined;
  onRecovery(recovery: Recovery): void;
  /** The index, reconciled with the disk once for this call. */
  view(): Promise<IndexView>;
  /** The index as it stands. */
  peek(): IndexView | undefined;
  /**
   * Reads these files again whatever their times say, or with "all" builds the index anew. Views from
   * before must not be used after this.
   */
  reindex(paths: readonly string[] | "all"): Promise<IndexView>;
  /** Call this before the first lasting effect. Until then, a call that meets a stale file is run again. */
  forbidRetry(): void;
  /** Work for a server to do after it has replied. It must change no later answer. */
  whenIdle(work: (view: IndexView) => void): void;
}

export interface CommandLine {
  /** Input fields that are given without a flag, in order. The last may be a list. */
  readonly positional?: readonly string[];
  /** Flags that are not just the field's name with hyphens: `{ targets: "target" }`. */
  readonly flags?: Readonly<Record<string, string>>;
  /** What the help and the reference say of a field, where its description is missing or too terse for people. */
  readonly help?: Readonly<Record<string, string>>;
  /** Short flags, by field. */
  readonly letters?: Readonly<Record<string, string>>;
  /** Turns what was typed into the input, as by parsing JSON or reading a file. */
  prepare?(
    typed: Record<string, unknown>,
    io: { readStdin(): Promise<string>; cwd: string },
  ): Promise<Record<string, unknown>>;
  /** Colours a text reply for a terminal. */
  decorate?(text: string): string;
}

/** The single definition from which the CLI verb, the MCP tool and the library method all come. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  readonly name: string;
  /** For agents, so every token counts. */
  readonly summary: string;
  /** `write` can change the project's files; `execute` always runs the caller's or the project's code. */
  readonly effect: "read" | "write" | "execute";
  /** A `budget` field, where there is one, caps the reply. */
  readonly input: Input;
  /** Caps a text reply that was given no budget. */
  readonly defaultBudget?: number;
  /** Whether this input asks for a reply that is of use only when whole, so that no default budget applies. */
  isUncapped?(input: z.output<Input>): boolean;
  /** Fields that a server takes, but that are not worth their tokens in its catalog. */
  readonly unlistedFields?: readonly string[];
  /** Fields that make it run the project's code. A server offers them only under `--allow-run`. */
  readonly runFields?: readonly string[];
  readonly cli?: CommandLine;
  /** Import what it needs in here: every definition loads at each start of the CLI. */
  run(call: Call, input: z.output<Input>): Promise<Answer<Data> | Ladder<Data>>;
}

export function defineOperation<Input extends z.ZodObject, Data>(
  operation: Operation<Input, Data>,
): Operation<Input, Data> {
  return operation;
}

/** Whether this input, checked or not, asks for the caller's or the project's code to be run. */
export function runsCode({ effect, runFields = [] }: Operation, input: Record<string, unknown>): boolean {
  return effect === "execute" || runFields.some((field) => Boolean(input[field]));
}

export type InputOf<O> = O extends { readonly input: infer Input extends z.ZodObject }
  ? z.input<Input>
  : never;
export type DataOf<O> = O extends Operation<infer _Input, infer Data> ? Data : never;
