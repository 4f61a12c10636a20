import { describedLanguage } from "../../syntax/walker/language.ts";

export const perl = describedLanguage({
  id: "perl",
  extensions: [".pl", ".pm", ".t", ".psgi"],
  testFiles: /(?:^|\/)x?t\/|\.t$/,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
