import type { Language } from "../language.ts";
import { FactsBuilder } from "../shared/facts-builder.ts";

export const java: Language = {
  id: "java",
  family: "java",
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
