import { directoryOf, joinPath } from "../../base/paths.ts";
import type { Language, ModuleRules } from "../../model/language.ts";
import { extractorOf } from "../../syntax/walker/language.ts";
import { effects } from "./effects.ts";

/** Constants and methods are global whichever file loads them, so all files are one scope. */
const modules: ModuleRules = {
  isManifest: () => false,
  // A file that could not be read must not cast doubt on every name in the project.
  scopeOf: (path, { module }) => (module.isDynamic ? path : ""),
  resolve(specifier, fromPath, files) {
    const name = specifier.endsWith(".rb") ? specifier : `${specifier}.rb`;
    const isRelative = specifier.startsWith(".");
    const roots = isRelative ? [directoryOf(fromPath)] : ["lib", "app", "test", "spec", ""];
    if (roots.some((root) => files.hasFile(joinPath(root, name) ?? "")))
      return { found: "project", scope: "" };
    return { found: isRelative ? "missing" : "external" };
  },
  moduleName: (path) => path.replace(/^lib\/|\.\w+$/g, "").replaceAll("/", "."),
  inheritance: "linearized",
};

export const ruby: Language = {
  id: "ruby",
  family: "ruby",
  extensions: [".rb", ".rake", ".gemspec", ".ru"],
  modules,
  isTestFile: (path) => /(?:^|\/)(?:(?:spec|tests?)\/|test_[^/]*$)|_(?:spec|test)\.rb$/.test(path),
  declaredEncoding: (head) =>
    /^(?:#!.*\r?\n)?[ \t]*#.*?coding[:=][ \t]*([\w.-]+)/
      .exec(head)?.[1]
      ?.replace(/^(?:ascii-8bit|binary)$/i, "latin1"),
  loadEditor: async () => (await import("./editor.ts")).loadEditor(),
  loadCheckRules: async () => (await import("./checks.ts")).checks,
  hasUnreadLibraries: true,
  isBarelyChecked: true,
  effects,
  hasGrammarGaps: true,
  loadExtractor: extractorOf(() => import("./description.ts")),
};
