import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { effects } from "./effects.ts";
import { rustModules } from "./modules.ts";

export const rust: Language = {
  id: "rust",
  family: "rust",
  extensions: [".rs"],
  modules: rustModules,
  isTestFile: (path) => /(?:^|\/)(?:tests\/|(?:\w+_)?tests?\.rs$)/.test(path),
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  hasUnreadLibraries: true,
  loadStubs: async () => (await import("./stubs.ts")).STUBS,
  effects,
  hasGrammarGaps: true,
  loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
