import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";
import { effects } from "./effects.ts";

/** The scope of files without a namespace, and of those with several, which export under full names. */
export const GLOBAL = "\\";

/** A class is found by the namespace that its file declares, which is where PSR-4 or any other autoloader finds it. */
export const php: Language = {
  id: "php",
  family: "php",
  extensions: [".php", ".phtml"],
  modules: declaredPackages(() => GLOBAL),
  isTestFile: (path) => /(?:^|\/)[Tt]ests?\/|Test\.php$/.test(path),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  hasUnreadLibraries: true,
  isBarelyChecked: true,
  effects,
  hasGrammarGaps: true,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
