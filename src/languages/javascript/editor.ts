import type { Editor } from "../editor.ts";

export const editor: Editor = {
  indentUnit: "    ",
  literalSpans: () => [],
  slot: () => undefined,
  addImport: () => [],
};
