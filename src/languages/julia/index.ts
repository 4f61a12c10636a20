import { describedLanguage } from "../../syntax/walker/language.ts";

export const julia = describedLanguage({
  id: "julia",
  extensions: [".jl"],
  testFiles: /(?:^|\/)test\//,
  load: () => import("./description.ts"),
});
