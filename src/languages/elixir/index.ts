import { describedLanguage } from "../../syntax/walker/language.ts";

export const elixir = describedLanguage({
  id: "elixir",
  extensions: [".ex", ".exs"],
  testFiles: /(?:^|\/)test\/|_test\.exs$/,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
