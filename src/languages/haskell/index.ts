import { describedLanguage } from "../../syntax/walker/language.ts";

export const haskell = describedLanguage({
  id: "haskell",
  extensions: [".hs"],
  testFiles: /(?:^|\/)tests?\/|(?:Spec|Tests?)\.hs$/,
  indentUnit: "  ",
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
