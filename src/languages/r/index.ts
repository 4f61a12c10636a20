import { describedLanguage } from "../../syntax/walker/language.ts";

export const r = describedLanguage({
  id: "r",
  extensions: [".r"],
  testFiles: /(?:^|\/)tests\//,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
