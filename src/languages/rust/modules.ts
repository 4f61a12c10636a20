import { contentHash } from "../../base/hashes.ts";
import { ancestorsOf, childPath, directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import type { ModuleResolution, ModuleRules, ProjectFiles } from "../../model/language.ts";
import { EXTERNAL, OPAQUE, directoryWith } from "../../syntax/module-rules.ts";
import { type CargoManifest, TARGET_FOLDERS, parseManifest } from "./manifest.ts";

const MANIFEST = "Cargo.toml";

/**
 * Each file is a scope. A specifier is a path of modules (`crate::a`, `super`, `other_crate::b`),
 * or `./` and the file that a `#[path]` attribute names.
 */
export const rustModules: ModuleRules = {
  // Where a folder has both roots, only `main.rs` can say which modules are its own.
  isManifest: (path) => [MANIFEST, "main.rs"].includes(fileNameOf(path)),
  resolve: resolvePath,
  wildcardTakes: (name, { module }) => !module.traits?.includes(privateTrait(name)),
  moduleName: (path) =>
    path
      .replace(/(?:(?:^|\/)(?:mod|lib|main))?\.rs$/, "")
      .replace(/(^|\/)src(?:\/|$)/, "$1")
      .replace(/\/$/, "")
      .replaceAll("-", "_")
      .replaceAll("/", "."),
  inheritance: "linearized",
  namesakes: "members",
};

/** Says that a file keeps a name to itself. It is a hash, because masking does not reach traits. */
export function privateTrait(name: string): string {
  return `private:${contentHash(name)}`;
}

function resolvePath(specifier: string, fromPath: string, files: ProjectFiles): ModuleResolution {
  if (specifier.startsWith("./")) {
    const path = joinPath(directoryOf(fromPath), specifier);
    return path !== undefined && files.hasFile(path) ? { found: "project", scope: path } : OPAQUE;
  }
  const [first = "", ...rest] = specifier.split("::");
  let file: string | undefined = fromPath;
  if (first === "crate") file = crateRootOf(fromPath, files);
  else if (first === "super") rest.unshift(first);
  else if (first !== "self") {
    const library = libraryNamed(first, fromPath, files);
    if (typeof library !== "string") return library;
    file = library;
  }
  // The names from the last file on, which may be modules written inside it.
  let inline: string[] = [];
  for (const name of rest) {
    if (file === undefined) break;
    const next: string | undefined =
      name === "super" ? parentOf(file, files) : childOf(file, [...inline, name], files);
    if (next !== undefined || name === "super") [file, inline] = [next, []];
    else inline.push(name);
  }
  return file === undefined || inline.length > 0 ? OPAQUE : { found: "project", scope: file };
}

function childOf(file: string, names: readonly string[], files: ProjectFiles): string | undefined {
  const ownsFolder = fileNameOf(file) === "mod.rs" || isCrateRoot(file, files);
  const stem = childPath(ownsFolder ? directoryOf(file) : file.slice(0, -".rs".length), names.join("/"));
  return [`${stem}.rs`, `${stem}/mod.rs`].find((path) => files.hasFile(path));
}

function parentOf(file: string, files: ProjectFiles): string | undefined {
  if (isCrateRoot(file, files)) return undefined;
  const module = fileNameOf(file) === "mod.rs" ? directoryOf(file) : file.slice(0, -".rs".length);
  const folder = directoryOf(module);
  const roots = files.filesIn(folder).filter((path) => path.endsWith(".rs") && isCrateRoot(path, files));
  if (roots.length === 0)
    return [`${folder}.rs`, childPath(folder, "mod.rs")].find((path) => files.hasFile(path));
  const main = roots.find((path) => fileNameOf(path) === "main.rs");
  const declared = files.manifest(main ?? "")?.matchAll(/^\s*(?:pub\S*\s+)?mod\s+(\w+)\s*;/gm) ?? [];
  if ([...declared].some(([, name]) => name === fileNameOf(module))) return main;
  const others = roots.filter((path) => path !== main);
  return (
    roots.find((path) => fileNameOf(path) === "lib.rs") ??
    (others.length > 1 ? undefined : (others[0] ?? main))
  );
}

function crateRootOf(path: string, files: ProjectFiles): string | undefined {
  let file: string | undefined = path;
  // Each step leads to a shorter path, or to a root.
  while (file !== undefined && !isCrateRoot(file, files))
    file = parentOf(file, files) ?? inlineParentOf(file);
  return file;
}

/** A folder of sources that has no file of its own is a module that is written inside another. This is the path that it lacks. */
function inlineParentOf(file: string): string | undefined {
  const folder = directoryOf(file.replace(/\/mod\.rs$/, ""));
  return /(?:^|\/)src\/(?!bin\b|lib$|main$)\w+$/.test(folder) ? `${folder}.rs` : undefined;
}

function isCrateRoot(path: string, files: ProjectFiles): boolean {
  if (["lib.rs", "main.rs"].includes(fileNameOf(path))) return true;
  const home = directoryWith(MANIFEST, path, files);
  if (home === undefined) return false;
  const manifest = manifestIn(home, files);
  const listed = manifest ? [manifest.libraryPath, ...manifest.targetPaths] : [];
  const inPackage = path.slice(childPath(home, "").length);
  return (
    inPackage === "build.rs" ||
    (manifest?.targetFolders ?? TARGET_FOLDERS).includes(directoryOf(inPackage)) ||
    listed.some((target) => joinPath(target) === inPackage)
  );
}

/** The root file of the library that code knows under this name. */
function libraryNamed(name: string, fromPath: string, files: ProjectFiles): string | ModuleResolution {
  const home = directoryWith(MANIFEST, fromPath, files);
  if (home === undefined || ["std", "core", "alloc"].includes(name)) return EXTERNAL;
  const manifest = manifestIn(home, files);
  if (!manifest) return OPAQUE;
  const libraryIn = (directory: string | undefined): string | ModuleResolution => {
    const root =
      directory === undefined
        ? undefined
        : joinPath(directory, manifestIn(directory, files)?.libraryPath ?? "");
    return root !== undefined && files.hasFile(root) ? root : EXTERNAL;
  };
  const direct = manifest.dependencies.get(name);
  if (!direct && manifest.libraryName === name) return libraryIn(home);
  for (const base of direct?.isInherited ? ancestorsOf(childPath(home, MANIFEST)) : [home]) {
    const dependency = direct?.isInherited
      ? manifestIn(base, files)?.workspaceDependencies.get(name)
      : direct;
    if (dependency?.path !== undefined) return libraryIn(joinPath(base, dependency.path));
  }
  // A `[patch]` section, or a library that is named unlike its package, may still lead into the project.
  const isInProject = files
    .filesNamed(MANIFEST)
    .some((path) => manifestIn(directoryOf(path), files)?.libraryName === name);
  return isInProject ? OPAQUE : EXTERNAL;
}

function manifestIn(directory: string, files: ProjectFiles): CargoManifest | undefined {
  const path = childPath(directory, MANIFEST);
  return files.remember(`rust:manifest:${path}`, () => parseManifest(files.manifest(path) ?? ""));
}
