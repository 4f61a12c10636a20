import { describedLanguage } from "../../syntax/walker/language.ts";

export const css = describedLanguage({
  id: "css",
  extensions: [".css"],
  isNamedFromAnywhere: true,
  indentUnit: "  ",
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
