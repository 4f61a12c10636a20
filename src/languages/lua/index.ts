import { describedLanguage } from "../../syntax/walker/language.ts";

export const lua = describedLanguage({
  id: "lua",
  extensions: [".lua"],
  testFiles: /(?:^|\/)(?:tests?|spec)\/|_(?:spec|test)\.lua$/,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
