import { childPath, extensionOf, joinPath } from "../../../base/paths.ts";
import type { ProjectFiles } from "../../../model/language.ts";
import { readManifest, stringsOf } from "./manifests.ts";

export const CODE_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/i;

const TYPED_FIRST = [".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts"];
const UNTYPED_FIRST = [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".d.ts", ".mts", ".cts"];

/** The files that an import with a compiled file's extension may mean, best first for a TypeScript importer. */
const SOURCES_OF: Readonly<Record<string, readonly string[]>> = {
  ".js": [".ts", ".tsx", ".js", ".jsx", ".d.ts"],
  ".jsx": [".tsx", ".jsx", ".d.ts"],
  ".mjs": [".mts", ".mjs", ".d.mts"],
  ".cjs": [".cts", ".cjs", ".d.cts"],
};

/** One search for the file that a specifier means. */
export interface Search {
  readonly files: ProjectFiles;
  /** Whether the importer is TypeScript, for which `a.ts` wins over `a.js`. */
  readonly prefersTyped: boolean;
}

/** The file at `path`, with an extension added or replaced, or else the entry of the directory there. */
export function findModuleFile(path: string | undefined, search: Search): string | undefined {
  return path === undefined ? undefined : (findFile(path, search) ?? findDirectoryEntry(path, search));
}

export function findFile(path: string, { files, prefersTyped }: Search): string | undefined {
  if (path === "") return undefined;
  const extension = extensionOf(path);
  const sources = SOURCES_OF[extension];
  if (extension !== "" && !(sources && prefersTyped) && files.hasFile(path)) return path;
  const stem = sources ? path.slice(0, -extension.length) : path;
  const endings = sources ?? [...(prefersTyped ? TYPED_FIRST : UNTYPED_FIRST), ".json", ".vue", ".node"];
  return endings.map((ending) => stem + ending).find((candidate) => files.hasFile(candidate));
}

export function findDirectoryEntry(directory: string, search: Search): string | undefined {
  if (directory !== "" && !search.files.hasDirectory(directory)) return undefined;
  const manifest = readManifest(childPath(directory, "package.json"), search.files);
  for (const entry of stringsOf(
    ["source", "module", "main", "types", "typings"].map((field) => manifest?.[field]),
  )) {
    const found = findPackageTarget(directory, entry, search);
    if (found !== undefined) return found;
  }
  return findFile(childPath(directory, "index"), search);
}

const BUILD_FOLDERS = /^(?:(?:dist|build|out|lib|esm?|cjs|dts|types|umd)\/)+/;

/** A file that a `package.json` names. Where that is a build's output, its source is meant. */
export function findPackageTarget(directory: string, target: string, search: Search): string | undefined {
  const relative = joinPath(target);
  if (relative === undefined) return undefined;
  const stem = relative.replace(BUILD_FOLDERS, "").replace(CODE_EXTENSION, "");
  const candidates = BUILD_FOLDERS.test(relative)
    ? [`src/${stem}`, relative, `source/${stem}`, stem]
    : [relative];
  // Hand-written JavaScript in lib/ is no build's output.
  if (relative.startsWith("lib/") && !search.files.hasFile(childPath(directory, "tsconfig.json")))
    candidates.unshift(relative);
  for (const candidate of candidates) {
    const path = childPath(directory, candidate);
    const found = findFile(path, search) ?? findFile(childPath(path, "index"), search);
    if (found !== undefined) return found;
  }
  return undefined;
}
