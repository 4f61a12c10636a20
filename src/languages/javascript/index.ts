import type { Language } from "../language.ts";
import { FactsBuilder } from "../shared/facts-builder.ts";

export const typescript: Language = {
  id: "typescript",
  family: "javascript",
  extensions: [".ts", ".mts", ".cts"],
  modules: {
    isManifest: () => false,
    resolve: () => ({ found: "opaque" }),
    moduleName: (path) => path,
    inheritance: "linearized",
  },
  isTestFile: () => false,
  loadExtractor: () => Promise.resolve({ extract: (text) => new FactsBuilder(text).build() }),
};
export const tsx: Language = {
  id: "tsx",
  family: "javascript",
  extensions: [".tsx"],
  modules: {
    isManifest: () => false,
    resolve: () => ({ found: "opaque" }),
    moduleName: (path) => path,
    inheritance: "linearized",
  },
  isTestFile: () => false,
  loadExtractor: () => Promise.resolve({ extract: (text) => new FactsBuilder(text).build() }),
};
export const javascript: Language = {
  id: "javascript",
  family: "javascript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  modules: {
    isManifest: () => false,
    resolve: () => ({ found: "opaque" }),
    moduleName: (path) => path,
    inheritance: "linearized",
  },
  isTestFile: () => false,
  loadExtractor: () => Promise.resolve({ extract: (text) => new FactsBuilder(text).build() }),
};
