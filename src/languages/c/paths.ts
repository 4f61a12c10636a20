import { ancestorsOf, fileNameOf, joinPath } from "../../base/paths.ts";
import type { ModuleRules } from "../../model/language.ts";

export function isHeader(path: string): boolean {
  return !/\.(?:c|cc|cpp|cxx|c\+\+)$/.test(path);
}

export function isTestFile(path: string): boolean {
  return /(?:^|\/)(?:(?:unit)?tests?\/|test[-_][^/]*$)|(?:[-_.](?:unit)?tests?|[a-z\d]Tests?)\.\w+$/.test(
    path,
  );
}

/** Specifiers that no include can have: the scope of all files, and an empty one that only this file names. */
export const PROGRAM = "<program>";
export const THIS_FILE = "<file>";

/** The linker joins all files, so they are one scope. An include only says which file it means. */
export const cModules: ModuleRules = {
  isManifest: () => false,
  // A file that could not be read must not cast doubt on every name in the project.
  scopeOf: (path, { module }) => (module.isDynamic ? path : ""),
  resolve(specifier, fromPath, files) {
    if (specifier === PROGRAM) return { found: "project", scope: "" };
    if (specifier === THIS_FILE) return { found: "project", scope: `<${fromPath}>` };
    const isProjectFile =
      ancestorsOf(fromPath).some((directory) => files.hasFile(joinPath(directory, specifier) ?? "")) ||
      files.filesNamed(fileNameOf(specifier)).some((path) => `/${path}`.endsWith(`/${specifier}`));
    // The include path is the build's, so a header that is not here may be a library's or generated.
    return isProjectFile ? { found: "project", scope: "" } : { found: "external" };
  },
  submodule: (_, name) => (name === PROGRAM ? "" : undefined),
  moduleName: (path) => path.replace(/\.[^./]*$/, "").replaceAll("/", "."),
  inheritance: "linearized",
};
