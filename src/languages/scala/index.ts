import { describedLanguage } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";

export const scala = describedLanguage({
  id: "scala",
  extensions: [".scala", ".sc"],
  alsoUses: ["java"],
  modules: declaredPackages((path) => (path.endsWith("a") ? "/" : `/${path}`)),
  testFiles: /(?:^|\/)(?:src\/test|test\/src)\/|(?:Tests?|Spec|Suite)\.scala$/,
  indentUnit: "  ",
  interpolatesNames: true,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
