import { describedLanguage } from "../../syntax/walker/language.ts";

export const clojure = describedLanguage({
  id: "clojure",
  extensions: [".clj", ".cljs", ".cljc", ".bb"],
  alsoUses: ["java"],
  testFiles: /(?:^|\/)test\/|_test\.clj\w?$/,
  indentUnit: "  ",
  load: () => import("./description.ts"),
});
