import { ancestorsOf, childPath, directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import { wordSet } from "../../base/text.ts";
import type { ModuleResolution, ModuleRules, ProjectFiles } from "../../model/language.ts";
import { EXTERNAL, MISSING, OPAQUE, directoryWith } from "../../syntax/module-rules.ts";
import { standsAlone } from "./build-constraints.ts";
import { type GoManifest, parseManifest } from "./manifest.ts";
import { isExportedName, isManifestName, isTestFile } from "./names.ts";

export const goModules: ModuleRules = {
  isManifest: (path) => isManifestName(fileNameOf(path)),
  scopeOf(path, { module }) {
    if (standsAlone(path, module)) return path;
    const scope = packageScope(directoryOf(path));
    return isTestFile(path) && module.packageName?.endsWith("_test") ? `${scope}/_test` : scope;
  },
  resolve: resolveImport,
  // The tools skip such a file. It is a template for its package, or a part of it that is switched off.
  implicitImports: (path) => (fileNameOf(path).startsWith("_") ? ["."] : []),
  wildcardTakes: isExportedName,
  moduleName: (path) => directoryOf(path).replaceAll("/", "."),
  inheritance: "shallowest",
  implementsImplicitly: true,
};

const STANDARD_ROOTS =
  wordSet(`archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag
  fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort
  strconv strings structs sync syscall testing text time unicode unique unsafe weak`);

/** Where a module's source is: a directory of the project, or undefined for anywhere else. */
type ModulePlaces = Map<string, string | undefined>;

function packageScope(directory: string): string {
  return `go:${directory}`;
}

function resolveImport(specifier: string, fromPath: string, files: ProjectFiles): ModuleResolution {
  if (specifier === "C") return OPAQUE;
  // The compiler provides it. The standard library's file of that name only documents it, with made-up types.
  if (specifier === "unsafe") return EXTERNAL;
  if (/^\.\.?(?:\/|$)/.test(specifier)) {
    const directory = joinPath(directoryOf(fromPath), specifier);
    return directory === undefined ? OPAQUE : (packageIn(directory, files) ?? MISSING);
  }
  const home = directoryWith("go.mod", fromPath, files);
  if (home === undefined) return resolveWithoutModule(specifier, files);
  const vendored = (): ModuleResolution => packageIn(joinPath(home, "vendor", specifier), files) ?? EXTERNAL;
  if (manifestIn(home, "go.mod", files).modulePath === "std")
    return packageIn(joinPath(home, specifier), files) ?? vendored();

  const places = files.remember(`go:places:${home}`, () => modulePlaces(home, files));
  let miss: ModuleResolution | undefined;
  // Several modules may have a prefix of the path, and the longest that holds the package wins.
  for (const modulePath of [specifier, ...ancestorsOf(specifier)]) {
    if (!places.has(modulePath)) continue;
    const place = places.get(modulePath);
    if (place === undefined) return vendored();
    const found = packageIn(joinPath(place, specifier.slice(modulePath.length)), files);
    if (found) return found;
    miss = MISSING;
  }
  return miss && !isStandard(specifier) ? miss : vendored();
}

/** The modules that code in the module at `home` can import. Later entries override earlier ones. */
function modulePlaces(home: string, files: ProjectFiles): ModulePlaces {
  const places: ModulePlaces = new Map();
  const addModule = (directory: string): void => {
    const { modulePath } = manifestIn(directory, "go.mod", files);
    if (modulePath !== undefined) places.set(modulePath, directory);
  };
  const addReplacements = (directory: string, fileName: string): void => {
    for (const [modulePath, { path }] of manifestIn(directory, fileName, files).replaces)
      places.set(modulePath, path.startsWith(".") ? localDirectory(directory, path) : undefined);
  };

  // Another module of the project is meant unless a published version of it is required.
  for (const path of files.filesNamed("go.mod"))
    if (!path.split("/").includes("testdata")) addModule(directoryOf(path));
  for (const modulePath of manifestIn(home, "go.mod", files).requires.keys())
    places.set(modulePath, undefined);

  const workspace = directoryWith("go.work", childPath(home, "go.mod"), files);
  const used =
    workspace === undefined
      ? []
      : manifestIn(workspace, "go.work", files).uses.flatMap((path) => localDirectory(workspace, path) ?? []);
  const isInWorkspace = workspace !== undefined && used.includes(home);
  const mainModules = isInWorkspace ? used : [home];
  for (const directory of mainModules) addReplacements(directory, "go.mod");
  if (isInWorkspace) addReplacements(workspace, "go.work");
  for (const directory of [...mainModules, home]) addModule(directory);
  return places;
}

/** A GOPATH tree, a repository from before modules, or a folder inside a module. */
function resolveWithoutModule(specifier: string, files: ProjectFiles): ModuleResolution {
  if (isStandard(specifier)) return EXTERNAL;
  const segments = specifier.split("/");
  const tails = segments.map((_, index) => segments.slice(index + 1).join("/"));
  const hasHost = segments[0]?.includes(".") ?? false;
  const likely = [
    specifier,
    `src/${specifier}`,
    `vendor/${specifier}`,
    ...tails.filter((tail, index) => segments[index] === files.rootName || (!hasHost && tail !== "")),
  ];
  for (const directory of likely) {
    const found = packageIn(directory, files);
    if (found) return found;
  }
  // `github.com/pkg/errors` may or may not be the project's own `errors`.
  return tails.some((tail) => tail !== "" && packageIn(tail, files)) ? OPAQUE : EXTERNAL;
}

function isStandard(specifier: string): boolean {
  return STANDARD_ROOTS.has(specifier.split("/", 1)[0] ?? "");
}

function packageIn(directory: string | undefined, files: ProjectFiles): ModuleResolution | undefined {
  if (directory === undefined || !files.filesIn(directory).some((path) => path.endsWith(".go")))
    return undefined;
  return { found: "project", scope: packageScope(directory) };
}

function manifestIn(directory: string, fileName: string, files: ProjectFiles): GoManifest {
  const path = childPath(directory, fileName);
  return files.remember(`go:manifest:${path}`, () => parseManifest(files.manifest(path) ?? ""));
}

function localDirectory(base: string, written: string): string | undefined {
  return /^(?:[/\\]|\w:)/.test(written) ? undefined : joinPath(base, written.replaceAll("\\", "/"));
}
