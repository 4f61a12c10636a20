import type { Language } from "../language.ts";
import { FactsBuilder } from "../shared/facts-builder.ts";

export const c: Language = {
  id: "c",
  family: "c",
  extensions: [],
  modules: {
    isManifest: () => false,
    resolve: () => ({ found: "opaque" }),
    moduleName: (path) => path,
    inheritance: "linearized",
  },
  isTestFile: () => false,
  loadExtractor: () => Promise.resolve({ extract: (text) => new FactsBuilder(text).build() }),
};
export const cpp: Language = {
  id: "cpp",
  family: "c",
  extensions: [],
  modules: {
    isManifest: () => false,
    resolve: () => ({ found: "opaque" }),
    moduleName: (path) => path,
    inheritance: "linearized",
  },
  isTestFile: () => false,
  loadExtractor: () => Promise.resolve({ extract: (text) => new FactsBuilder(text).build() }),
};
