import { directoryOf } from "../../base/paths.ts";
import type { ModuleRules } from "../../model/language.ts";

/**
 * Module rules for a language whose files declare their package or namespace, wherever they lie.
 * A specifier is such a name. No path says whether the project has it, so a library's is an empty scope.
 */
export function declaredPackages(unnamedScope: (path: string) => string): ModuleRules {
  return {
    isManifest: () => false,
    // A file that could not be read must not cast doubt on the whole unnamed package.
    scopeOf: (path, { module }) => module.packageName ?? (module.isDynamic ? `/${path}` : unnamedScope(path)),
    resolve: (specifier) => ({ found: "project", scope: specifier }),
    moduleName: (path) => directoryOf(path).replaceAll("/", "."),
    inheritance: "linearized",
  };
}
