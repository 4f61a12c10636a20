import { childPath, directoryOf, joinPath } from "../../base/paths.ts";
import type { ModuleRules } from "../../model/language.ts";
import { EXTERNAL, OPAQUE } from "../../syntax/module-rules.ts";
import { describedLanguage } from "../../syntax/walker/language.ts";

const modules: ModuleRules = {
  isManifest: (path) => /(?:^|\/)pubspec\.yaml$/.test(path),
  // A part's `packageName` is the path of its library.
  scopeOf: (path, { module }) =>
    (module.packageName && joinPath(directoryOf(path), module.packageName)) || path,
  resolve(specifier, fromPath, files) {
    const [, name, rest = ""] = /^package:(\w+)\/(.*)/.exec(specifier) ?? [];
    const declares = (manifest: string): boolean =>
      /^name:\s*["']?(\w+)/m.exec(files.manifest(manifest) ?? "")?.[1] === name;
    const manifest = name && files.filesNamed("pubspec.yaml").find(declares);
    if (!manifest && specifier.includes(":")) return EXTERNAL;
    const path = manifest
      ? joinPath(childPath(directoryOf(manifest), "lib"), rest)
      : joinPath(directoryOf(fromPath), specifier);
    // Generated files are often ignored.
    return path !== undefined && files.hasFile(path) ? { found: "project", scope: path } : OPAQUE;
  },
  wildcardTakes: (name) => !name.startsWith("_"),
  moduleName: (path) => path.replace(/\.dart$/, "").replaceAll("/", "."),
  inheritance: "linearized",
};

export const dart = describedLanguage({
  id: "dart",
  extensions: [".dart"],
  modules,
  testFiles: /(?:^|\/)(?:integration_)?test\/|_test\.dart$/,
  indentUnit: "  ",
  interpolatesNames: true,
  hasGrammarGaps: true,
  load: () => import("./description.ts"),
});
