import { describedLanguage } from "../../syntax/walker/language.ts";

export const groovy = describedLanguage({
  id: "groovy",
  extensions: [".groovy", ".gradle"],
  alsoUses: ["java"],
  testFiles: /(?:^|\/)src\/test\w*\/|(?:Spec|Tests?)\.groovy$/,
  interpolatesNames: true,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
