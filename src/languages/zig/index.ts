import { describedLanguage } from "../../syntax/walker/language.ts";

export const zig = describedLanguage({
  id: "zig",
  extensions: [".zig"],
  alsoUses: ["c"],
  testFiles: /(?:^|\/)tests?\/|_test\.zig$/,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
