import type { Language } from "../language.ts";
import { goModules } from "./modules.ts";
import { isTestFile } from "./names.ts";

export const go: Language = {
  id: "go",
  family: "go",
  extensions: [".go"],
  modules: goModules,
  isTestFile,
  loadExtractor: async () => (await import("./extractor.ts")).loadExtractor(),
};
