import { describedLanguage } from "../../syntax/walker/language.ts";

export const proto = describedLanguage({
  id: "proto",
  extensions: [".proto"],
  isNamedFromAnywhere: true,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
