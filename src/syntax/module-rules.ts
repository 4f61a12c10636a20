import { ancestorsOf, childPath } from "../base/paths.ts";
import type { ModuleResolution, ProjectFiles } from "../model/language.ts";

export const EXTERNAL: ModuleResolution = { found: "external" };
export const MISSING: ModuleResolution = { found: "missing" };
export const OPAQUE: ModuleResolution = { found: "opaque" };

/** The nearest directory above `path` that holds a file of this name. */
export function directoryWith(fileName: string, path: string, files: ProjectFiles): string | undefined {
  return ancestorsOf(path).find((directory) => files.hasFile(childPath(directory, fileName)));
}
