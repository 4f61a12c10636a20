import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { declaredPackages } from "../../syntax/walker/packages.ts";
import { effects } from "./effects.ts";
import { globalUsingsAt, mayHoldGlobalUsings } from "./global-usings.ts";

/** The scope of the types that are in no namespace. */
export const GLOBAL_NAMESPACE = "global::";

export const csharp: Language = {
  id: "csharp",
  family: "csharp",
  extensions: [".cs"],
  modules: {
    ...declaredPackages(() => GLOBAL_NAMESPACE),
    namesakes: "overloads",
    isManifest: mayHoldGlobalUsings,
    implicitImports: globalUsingsAt,
  },
  isTestFile: (path) => /(?:^|[/.])(?:tests?|\w*Tests?)\/|Tests?\.cs$/.test(path),
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  hasUnreadLibraries: true,
  loadStubs: async () => (await import("./stubs.ts")).STUBS,
  effects,
  grammar: "c-sharp",
  hasGrammarGaps: true,
  loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
