import { describedLanguage } from "../../syntax/walker/language.ts";

export const sql = describedLanguage({
  id: "sql",
  extensions: [".sql"],
  isNamedFromAnywhere: true,
  indentUnit: "  ",
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
