import type { Language } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { effects } from "./effects.ts";
import { goModules } from "./modules.ts";
import { isTestFile } from "./names.ts";

export const go: Language = {
  id: "go",
  family: "go",
  extensions: [".go"],
  modules: goModules,
  isTestFile,
  loadNaming: async () => (await import("./naming.ts")).loadNaming(),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadToolchain: async () => (await import("./toolchain.ts")).toolchain,
  effects,
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  loadLivenessRules: async () => (await import("./liveness.ts")).liveness,
  loadTestRules: async () => (await import("./tools/tests.ts")).testRules,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
