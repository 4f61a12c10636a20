import { describedLanguage } from "../../syntax/walker/language.ts";

export const powershell = describedLanguage({
  id: "powershell",
  extensions: [".ps1", ".psm1"],
  testFiles: /\.tests\.ps1$/i,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
