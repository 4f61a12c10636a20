import { describedLanguage } from "../../syntax/walker/language.ts";

export const hcl = describedLanguage({
  id: "hcl",
  extensions: [".tf", ".hcl"],
  testFiles: /\.tftest\.hcl$/,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
