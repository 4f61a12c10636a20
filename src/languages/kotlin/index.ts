import { describedLanguage } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";

export const kotlin = describedLanguage({
  id: "kotlin",
  extensions: [".kt", ".kts"],
  // Java sees a property as accessors, so the two are not resolved as one family.
  alsoUses: ["java"],
  // A script's names are its own.
  modules: { ...declaredPackages((path) => (path.endsWith("s") ? `/${path}` : "/")), namesakes: "overloads" },
  testFiles: /(?:^|\/)src\/(?:test\w*|\w+Test)\/|(?:Tests?|Spec)\.kt$/,
  interpolatesNames: true,
  hasGrammarGaps: true,
  hasUnreadLibraries: true,
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  load: () => import("./description.ts"),
});
