import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import type { Field } from "../model/editor.ts";
import type { StateDatabase } from "../store/state-database.ts";
import type { Config } from "../workspace/config.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";
import type { Recovery } from "./commit/recovery.ts";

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
  "REWRITE",
  "MOVE",
  "CHANGE_SIGNATURE",
  "UNDO",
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
  readonly all?: boolean | undefined;
  readonly regex?: boolean | undefined;
  /** Places as `path:line`, or "possible" for them all. */
  readonly also?: readonly string[] | undefined;
  readonly arguments?: Readonly<Record<string, string>> | undefined;
  readonly trust_syntax?: boolean | undefined;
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
  readonly recovered: Recovery | undefined;
  onRecovery(recovery: Recovery): void;
  view(): Promise<IndexView>;
  reindex(paths: readonly string[]): Promise<IndexView>;
  forbidRetry(): void;
}

const ARGUMENTS = ["old", "new", "field", "value", "all", "regex", "also", "arguments"] as const;

type Argument = (typeof ARGUMENTS)[number];

/** Those that an action needs, and those that it may have. */
const ARGUMENTS_OF: Partial<Record<Action, readonly [readonly Argument[], (readonly Argument[])?]>> = {
  REPLACE_TEXT: [
    ["old", "new"],
    ["all", "regex"],
  ],
  REWRITE: [["old", "new"], ["all"]],
  UPDATE_FIELD: [["field", "value"]],
  RENAME: [["value"], ["old", "also"]],
  CHANGE_SIGNATURE: [["value"], ["arguments"]],
  DELETE_NODE: [[]],
  DELETE_FILE: [[]],
  UNDO: [[], ["value"]],
};

/** An argument that its action would ignore is refused too: the caller meant something by it. */
export function requireArguments(patch: Patch): void {
  const [needed, optional = []] = ARGUMENTS_OF[patch.action] ?? [["value"]];
  const takes = needed.length > 0 ? `It takes ${needed.join(" and ")}.` : "Leave it out.";
  if (patch.action === "UNDO" && patch.target_node !== "")
    throw new PleatError(
      "INVALID_INPUT",
      'UNDO takes no target. Give the id of a change as "value", or nothing.',
    );
  if (patch.action !== "UNDO" && patch.target_node === "")
    throw new PleatError("INVALID_INPUT", `"target_node" is required for ${patch.action}.`);
  if (patch.action === "REPLACE_TEXT" && patch.old === undefined && patch.new === undefined)
    throw new PleatError(
      "INVALID_INPUT",
      'REPLACE_TEXT needs "old" and "new". Give them, or another action.',
    );
  for (const name of ARGUMENTS) {
    const given = patch[name];
    const parts = typeof given === "object" ? Object.values(given) : given ? [String(given)] : [];
    if (needed.includes(name) && given === undefined)
      throw new PleatError("INVALID_INPUT", `${patch.action} needs "${name}". ${takes}`);
    if (!needed.includes(name) && !optional.includes(name) && parts.length > 0)
      throw new PleatError("INVALID_INPUT", `${patch.action} has no use for "${name}". ${takes}`);
    if (parts.some((part) => part.includes("\0")))
      throw new PleatError("INVALID_INPUT", `"${name}" holds a NUL character. Write it as an escape.`);
  }
}

/** Whether it changes every match in its target. */
export function isSweep({ action, all }: Patch): boolean {
  return action === "REWRITE" || (action === "REPLACE_TEXT" && all === true);
}
