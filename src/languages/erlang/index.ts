import { describedLanguage } from "../../syntax/walker/language.ts";

export const erlang = describedLanguage({
  id: "erlang",
  extensions: [".erl", ".hrl", ".escript"],
  testFiles: /(?:^|\/)test\/|_(?:SUITE|tests)\.erl$/,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
