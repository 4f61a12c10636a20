import { describedLanguage } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";

/** A target of a package is a module. An Xcode project's file is not read, so all other code counts as one. */
function moduleOf(path: string): string {
  return /(?:^|\/)Package[^/]*\.swift$/.test(path)
    ? `/${path}`
    : (/(?:^|\/)Sources\/([^/]+)\//.exec(path)?.[1] ?? "/");
}

export const swift = describedLanguage({
  id: "swift",
  extensions: [".swift"],
  alsoUses: ["objc", "c"],
  modules: { ...declaredPackages(moduleOf), namesakes: "overloads" },
  testFiles: /(?:^|\/)\w*Tests\/|Tests?\.swift$/,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
