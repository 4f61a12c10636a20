import type { Editor } from "../../model/editor.ts";
import { addImport } from "./editor/imports.ts";
import { moving } from "./editor/moving.ts";
import { signatureRules } from "./editor/parameters.ts";
import { memberSeparator, slot, statementOf } from "./editor/slots.ts";
import { literalSpans } from "./editor/tree.ts";

export const editor: Editor = {
  indentUnit: "  ",
  literalSpans,
  slot,
  memberSeparator,
  statementOf,
  addImport,
  moving,
  loadSignatureRules: () => signatureRules,
};
