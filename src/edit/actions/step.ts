import { PleatError } from "../../base/errors.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { Editor } from "../../model/editor.ts";
import { type Excerpt, restrictedError } from "../../read/excerpt.ts";
import { spellTarget, symbolTarget } from "../../read/targets.ts";
import type { OpenFile } from "../open-file.ts";
import type { Patch } from "../patch.ts";

/** One patch to a file that exists. An action turns it into edits of that file's text. */
export interface Step {
  readonly patch: Patch;
  readonly value: string;
  readonly file: OpenFile;
  readonly excerpt: Excerpt;
  readonly symbol: IndexedSymbol | undefined;
  /** Tells the caller of something that it may not have meant. */
  readonly note: (text: string) => void;
}

export function symbolOf({ symbol, patch, excerpt }: Step): IndexedSymbol {
  if (symbol) return symbol;
  throw new PleatError(
    "INVALID_INPUT",
    `${patch.action} needs a symbol, and ${spellTarget(excerpt.target)} is none. Name one, as in path#name.`,
  );
}

export function editorOf({ file, patch }: Pick<Step, "file" | "patch">): Editor {
  if (file.editor) return file.editor;
  throw new PleatError("UNSUPPORTED", `${patch.action} does not work in ${file.path}. Use REPLACE_TEXT.`);
}

export function codeOf({ value, patch }: Pick<Step, "value" | "patch">): string {
  if (value.trim() !== "") return value;
  const advice = patch.action === "REPLACE_NODE" ? "To remove it, use DELETE_NODE." : "Give the code.";
  throw new PleatError("INVALID_INPUT", `The value of ${patch.action} is empty. ${advice}`);
}

export function requireUnrestricted(symbols: Iterable<IndexedSymbol>): void {
  const restricted = [...symbols].find((member) => member.isRestricted);
  if (restricted) throw restrictedError(symbolTarget(restricted));
}
