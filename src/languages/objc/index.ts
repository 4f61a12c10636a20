import { describedLanguage } from "../../syntax/walker/language.ts";

export const objc = describedLanguage({
  id: "objc",
  extensions: [".m"],
  alsoUses: ["c", "swift"],
  testFiles: /(?:^|\/)\w*Tests?\/|Tests?\.m$/,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
