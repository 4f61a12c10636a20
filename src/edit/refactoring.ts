// An action that may change many files is a function from a job to a refactoring, listed here.
import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import type { TextEdit } from "../model/editor.ts";
import type { Step } from "./actions/step.ts";
import type { FileChange } from "./file-change.ts";
import type { OpenFile } from "./open-file.ts";
import type { Action, Patch } from "./patch.ts";
import type { Leftover } from "./remaining.ts";

export interface Job {
  readonly view: IndexView;
  readonly patch: Patch;
  /** Undefined where the target is a folder or a glob. */
  readonly step: Step | undefined;
  /** The target's file or folder; or the glob. */
  readonly path: string;
  /** The indexed files that the target covers. */
  readonly paths: readonly string[];
  readonly cwd: string | undefined;
  readonly signal: AbortSignal | undefined;
  /** Whether the project's own code may be run. */
  readonly mayRun: boolean;
  readonly open: (path: string) => Promise<OpenFile>;
}

/** What it would write. All of it passes the same guards as any other patch. */
export interface Refactoring {
  /** By each file's present path, and in its present text. */
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  /** Statements for each file, added as by ADD_IMPORT. */
  readonly imports?: ReadonlyMap<string, readonly string[]>;
  /** The text of each new file. */
  readonly created?: ReadonlyMap<string, string>;
  /** New paths by old. A file keeps its bytes and mode, but for its `edits`. */
  readonly moved?: ReadonlyMap<string, string>;
  readonly deleted?: readonly string[];
  /** Sees the whole change set before it is written, and throws to refuse it. */
  finish(changes: readonly FileChange[]): Conclusion | Promise<Conclusion>;
}

export interface Conclusion {
  /** Its own lines of the reply: that it is complete, or what is left. */
  readonly lines: readonly string[];
  /** For JSON. Where there are no `lines`, the reply lists their places. */
  readonly leftovers?: readonly Leftover[];
}

export const REFACTORINGS: Partial<Record<Action, (job: Job) => Promise<Refactoring>>> = {
  REPLACE_TEXT: async (job) => (await import("./sweep/replace-all.ts")).replaceAll(job),
  REWRITE: async (job) => (await import("./sweep/rewrite.ts")).rewrite(job),
  RENAME: async (job) => (await import("./rename/rename.ts")).planRename(job),
  CHANGE_SIGNATURE: async (job) => (await import("./signature/signature.ts")).planSignature(job),
};

export function stepOf({ step, patch, path }: Job): Step {
  if (step) return step;
  throw new PleatError("INVALID_INPUT", `${patch.action} needs a symbol or a file, and ${path} is neither.`);
}
