import { PleatError } from "../../base/errors.ts";
import { contains } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import { isRoutineKind } from "../../model/facts.ts";
import { extractFacts } from "../../languages/registry.ts";
import { applyEdits, sortEdits } from "../../syntax/editing/text-edits.ts";
import { composeEdit } from "../edit-map.ts";
import { trimCode } from "../layout/fit.ts";
import { type Step, codeOf, editorOf } from "./step.ts";

export type ImportStep = Pick<Step, "patch" | "value" | "file" | "note">;

/** All of one file's imports are added in turn, so that each can merge with those before it. */
export async function addImports(steps: readonly [ImportStep, ...ImportStep[]]): Promise<TextEdit[]> {
  const [first] = steps;
  const { file } = first;
  const editor = editorOf(first);
  let source = await file.source();
  const { imports, symbols } = source.facts;
  const isHidden = imports.some(
    (fact) =>
      file.masked.some((mask) => contains(mask, fact)) &&
      !symbols.some((symbol) => isRoutineKind(symbol.kind) && contains(symbol, fact)),
  );
  // Whether an import merges would tell what the restricted one imports.
  if (isHidden)
    throw new PleatError("ACCESS_RESTRICTED", `${file.path} has restricted imports. Use INSERT_BEFORE.`);

  let edits: TextEdit[] = [];
  for (const step of steps) {
    if (edits.length > 0 && file.outline) {
      const text = applyEdits(file.raw, edits);
      source = { ...source, text, facts: await extractFacts(file.outline.language, text, file.path) };
    }
    const added = editor.addImport(source, trimCode(codeOf(step)).trimStart());
    if (added.length === 0) step.note(`${file.path} has that import already.`);
    for (const edit of sortEdits(added).reverse()) edits = composeEdit(file.raw, edits, edit);
  }
  return edits;
}
