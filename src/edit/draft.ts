import { extractFacts, languageOfText } from "../languages/registry.ts";
import type { EditSource, Editor, TextEdit } from "../model/editor.ts";
import type { Language } from "../model/language.ts";
import { applyEdits, sortEdits } from "../syntax/editing/text-edits.ts";
import { composeEdit } from "./edit-map.ts";

/** A file's raw text under several rounds of edits, each made to the result of the last. */
export class Draft {
  readonly path: string;
  readonly editor: Editor;
  readonly indentUnit: string;
  readonly original: string;
  text: string;
  /** All rounds as one, in the original text. */
  edits: TextEdit[] = [];
  #source: Promise<EditSource> | undefined;

  constructor(path: string, original: string, editor: Editor, indentUnit: string) {
    this.path = path;
    this.editor = editor;
    this.indentUnit = indentUnit;
    this.original = this.text = original;
  }

  apply(edits: readonly TextEdit[]): void {
    if (edits.length === 0) return;
    if (this.edits.length === 0) this.edits = sortEdits(edits);
    else
      for (const edit of sortEdits(edits).reverse())
        this.edits = composeEdit(this.original, this.edits, edit);
    this.text = applyEdits(this.text, edits);
    this.#source = undefined;
  }

  /** Its facts cover restricted code too, so nothing may be quoted from them. */
  source(): Promise<EditSource> {
    const { path, text, indentUnit } = this;
    return (this.#source ??= extractFacts(languageOfText(path, text) as Language, text, path).then(
      (facts) => ({
        path,
        text,
        facts,
        indentUnit,
      }),
    ));
  }
}
