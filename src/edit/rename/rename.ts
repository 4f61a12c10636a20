import { PleatError } from "../../base/errors.ts";
import type { IndexView } from "../../index/view.ts";
import type { TextEdit } from "../../languages/editor.ts";
import type { Step } from "../actions/step.ts";
import type { FileChange } from "../file-change.ts";
import type { OpenFile } from "../open-file.ts";
import type { Leftover } from "./leftovers.ts";

export interface Rename {
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  verify(changes: readonly FileChange[]): Leftover[];
}

export function planRename(
  _view: IndexView,
  { file }: Step,
  _open: (path: string) => Promise<OpenFile>,
): Promise<Rename> {
  throw new PleatError("UNSUPPORTED", `RENAME does not work in ${file.path}. Use REPLACE_TEXT.`);
}
