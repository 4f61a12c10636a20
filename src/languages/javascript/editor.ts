import type { Editor } from "../../model/editor.ts";
import { addImport } from "./editor/imports.ts";
import { moving } from "./editor/moving.ts";
import { signatureRules } from "./editor/parameters.ts";
import { memberSeparator, slot, statementOf } from "./editor/slots.ts";
import { literalSpans } from "./editor/tree.ts";

const RESERVED = new Set(
  `arguments await break case catch class const constructor continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new null package
  private protected public return static super switch this throw true try typeof undefined var void while with
  yield`.split(/\s+/),
);
const CALLED_BY_RUNTIME = new Set([
  "constructor",
  "toString",
  "toJSON",
  "valueOf",
  "then",
  "next",
  "return",
  "throw",
  "handleEvent",
]);

export const editor: Editor = {
  indentUnit: "  ",
  literalSpans,
  slot,
  memberSeparator,
  statementOf,
  addImport,
  moving,
  loadSignatureRules: () => signatureRules,
  rename: {
    isValidName: (name, { parent, kind }) =>
      /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) &&
      (!RESERVED.has(name) ||
        (parent >= 0 && (kind === "method" || kind === "field") && name !== "constructor")),
    longhand: (key, value) => `${key}: ${value}`,
    aliasKeyword: "as",
    isStructural: true,
    hiddenUse: ({ name, kind }) =>
      kind === "method" && CALLED_BY_RUNTIME.has(name)
        ? "JavaScript itself calls it by this name"
        : undefined,
  },
};
