import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import type { Field } from "../model/editor.ts";
import type { StateDatabase } from "../store/state-database.ts";
import type { Config } from "../workspace/config.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";

export const ACTIONS = [
  "REPLACE_TEXT",
  "REPLACE_NODE",
  "REPLACE_BODY",
  "INSERT_BEFORE",
  "INSERT_AFTER",
  "INSERT_INTO",
  "DELETE_NODE",
  "UPDATE_FIELD",
  "RENAME",
  "ADD_IMPORT",
  "CREATE_FILE",
  "DELETE_FILE",
] as const;

export type Action = (typeof ACTIONS)[number];

export interface Patch {
  readonly target_node: string;
  readonly action: Action;
  readonly based_on_content_hash?: string | undefined;
  readonly old?: string | undefined;
  readonly new?: string | undefined;
  readonly value?: string | undefined;
  readonly field?: Field | undefined;
}

/** The part of an operation's call that editing uses. */
export interface EditCall {
  readonly root: string;
  readonly cwd: string | undefined;
  readonly config: Config;
  readonly state: StateDatabase;
  readonly stateDirectory: StateDirectory;
  readonly session: { readonly surface: string; readonly mayRun: boolean; patchesApplied: number };
  readonly signal: AbortSignal | undefined;
  view(): Promise<IndexView>;
  reindex(paths: readonly string[]): Promise<IndexView>;
  forbidRetry(): void;
}

const ARGUMENTS = ["old", "new", "field", "value"] as const;

const ARGUMENTS_OF: Partial<Record<Action, readonly (typeof ARGUMENTS)[number][]>> = {
  REPLACE_TEXT: ["old", "new"],
  UPDATE_FIELD: ["field", "value"],
  DELETE_NODE: [],
  DELETE_FILE: [],
};

/** An argument that its action would ignore is refused too: the caller meant something by it. */
export function requireArguments(patch: Patch): void {
  const needed = ARGUMENTS_OF[patch.action] ?? ["value"];
  const takes = needed.length > 0 ? `It takes ${needed.join(" and ")}.` : "Leave it out.";
  if (patch.action === "REPLACE_TEXT" && patch.old === undefined && patch.new === undefined)
    throw new PleatError(
      "INVALID_INPUT",
      'REPLACE_TEXT needs "old" and "new". Give them, or another action.',
    );
  for (const name of ARGUMENTS) {
    if (needed.includes(name) && patch[name] === undefined)
      throw new PleatError("INVALID_INPUT", `${patch.action} needs "${name}". ${takes}`);
    if (!needed.includes(name) && patch[name])
      throw new PleatError("INVALID_INPUT", `${patch.action} has no use for "${name}". ${takes}`);
    if (patch[name]?.includes("\0"))
      throw new PleatError("INVALID_INPUT", `"${name}" holds a NUL character. Write it as an escape.`);
  }
}
