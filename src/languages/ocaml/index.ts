import { describedLanguage } from "../../syntax/walker/language.ts";

export const ocaml = describedLanguage({
  id: "ocaml",
  extensions: [".ml"],
  testFiles: /(?:^|\/)tests?\/|(?:^|\/)test_\w+\.ml$/,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
