import { describedLanguage } from "../../syntax/walker/language.ts";

export const bash = describedLanguage({
  id: "bash",
  extensions: [".sh", ".bash"],
  testFiles: /(?:^|\/)tests?\/|[._-]test\.\w+$/,
  indentUnit: "  ",
  interpolatesNames: true,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
