import { directoryOf } from "../../base/paths.ts";
import type { Language } from "../language.ts";
import { effects } from "./effects.ts";

/** A class is found by the namespace that its file declares, which is where PSR-4 or any other autoloader finds it. */
export const php: Language = {
  id: "php",
  family: "php",
  extensions: [".php", ".phtml"],
  modules: {
    isManifest: () => false,
    // A file that could not be read must not cast doubt on the whole global namespace.
    scopeOf: (path, { module }) => module.packageName ?? (module.isDynamic ? `/${path}` : "\\"),
    resolve: (specifier) => ({ found: "project", scope: specifier }),
    moduleName: (path) => directoryOf(path).replaceAll("/", "."),
    inheritance: "linearized",
  },
  isTestFile: (path) => /(?:^|\/)[Tt]ests?\/|Test\.php$/.test(path),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  effects,
  loadExtractor: async () => (await import("./extractor.ts")).loadExtractor(),
};
