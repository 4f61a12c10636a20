import { ancestorsOf, childPath, directoryOf, fileNameOf, joinPath } from "../../base/paths.ts";
import type { ModuleResolution, ModuleRules, ProjectFiles } from "../../model/language.ts";
import { EXTERNAL, MISSING, OPAQUE } from "../../syntax/module-rules.ts";
import { isPublicName } from "./spelling.ts";
import { PRELOADED_MODULES, STANDARD_MODULES } from "./standard-library.ts";

/**
 * A module's scope is its file's path, which for a package is that of its `__init__.py`.
 * A namespace package has no file: its scope is its directory followed by a slash.
 */
export const pythonModules: ModuleRules = {
  isManifest: (path) => PROJECT_MARKERS.includes(fileNameOf(path)),
  resolve(specifier, fromPath, files) {
    const from = directoryOf(fromPath);
    return files.remember(`python:import:${specifier}:${from}`, () =>
      (specifier.startsWith(".") ? resolveRelative : resolveAbsolute)(specifier, from, files),
    );
  },
  submodule(scope, name, files) {
    const directory = packageDirectory(scope);
    if (directory === undefined) return undefined;
    const portions = scope.endsWith("/") ? portionsOf(directory, files) : [directory];
    const found = portions.flatMap((portion) => moduleIn(portion, name, files) ?? []);
    return found.find((candidate) => !candidate.endsWith("/")) ?? found[0];
  },
  declarationsOf: (scope) => `${scope}i`,
  wildcardTakes: isPublicName,
  moduleName: (path) =>
    path
      .replace(/^(?:.*\/)?src\/(?!__init__\.)/, "")
      .replace(/(?:(?:^|\/)__init__)?\.pyi?$/, "")
      .replaceAll("/", "."),
  inheritance: "linearized",
  protocols: {
    iterables: ["Iterable", "Iterator", "AsyncIterable"],
    awaitables: ["Awaitable"],
    iterate: "__iter__",
    iterateLater: "__aiter__",
    next: "__next__",
    index: "__getitem__",
    call: "__call__",
    read: "__get__",
  },
};

const PROJECT_MARKERS = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];
const SOURCE_FOLDERS = ["src", "lib", "python"];

function resolveRelative(specifier: string, from: string, files: ProjectFiles): ModuleResolution {
  const dotted = specifier.replace(/^\.+/, "");
  const directory = joinPath(from, "../".repeat(specifier.length - dotted.length - 1));
  // The project may be one part of a larger package.
  if (directory === undefined) return OPAQUE;
  return descend(packageScope(directory, files), dotted === "" ? [] : dotted.split("."), files);
}

function resolveAbsolute(specifier: string, from: string, files: ProjectFiles): ModuleResolution {
  const [first = "", ...rest] = specifier.split(".");
  if (PRELOADED_MODULES.has(first)) return EXTERNAL;
  const isStandard = STANDARD_MODULES.has(first);
  const roots = isStandard ? rootsBeforeStandardLibrary(from, files) : searchRoots(from, files);
  const candidates = roots.flatMap((root) => moduleIn(root, first, files) ?? []);
  if (!isStandard && isPackage("", files) && first === files.rootName) {
    candidates.push(packageScope("", files));
  }
  let failure = EXTERNAL;
  // Several roots may hold a `tests` or `utils`; which comes first on the path is not known.
  for (const scope of candidates.filter((candidate) => !candidate.endsWith("/"))) {
    const resolution = descend(scope, rest, files);
    if (resolution.found === "project") return resolution;
    if (failure === EXTERNAL) failure = resolution;
  }
  if (isStandard) return failure;
  // A namespace package yields to any installed package, and may have portions elsewhere.
  for (const scope of candidates.filter((candidate) => candidate.endsWith("/"))) {
    const resolution = descend(scope, rest, files);
    if (resolution.found === "project" && holdsPython(resolution.scope, files)) return resolution;
    // Such a folder is taken for a root too, so that a module in it may seem to hide it.
    if (from.startsWith(scope) || `${from}/` === scope) failure = EXTERNAL;
  }
  return failure === EXTERNAL && isBesidePackage(first, from, files) ? OPAQUE : failure;
}

function descend(start: string, names: readonly string[], files: ProjectFiles): ModuleResolution {
  let scope = start;
  for (const name of names) {
    const inner = pythonModules.submodule?.(scope, name, files);
    if (inner === undefined) return mayBeBuilt(scope, name, files) ? OPAQUE : MISSING;
    scope = inner;
  }
  return { found: "project", scope };
}

/** Source wins over the stub beside it, since it is what users read and edit. */
function moduleIn(directory: string, name: string, files: ProjectFiles): string | undefined {
  const path = childPath(directory, name);
  const isDirectory = files.hasDirectory(path);
  if (isDirectory && isPackage(path, files)) return packageScope(path, files);
  return sourceOrStub(path, files) ?? (isDirectory ? `${path}/` : undefined);
}

function sourceOrStub(stem: string, files: ProjectFiles): string | undefined {
  return [`${stem}.py`, `${stem}.pyi`].find((path) => files.hasFile(path));
}

function isPackage(directory: string, files: ProjectFiles): boolean {
  return sourceOrStub(childPath(directory, "__init__"), files) !== undefined;
}

function packageScope(directory: string, files: ProjectFiles): string {
  return sourceOrStub(childPath(directory, "__init__"), files) ?? `${directory}/`;
}

function packageDirectory(scope: string): string | undefined {
  return /(?:^|\/)__init__\.pyi?$|\/$/.test(scope) ? directoryOf(scope) : undefined;
}

/** Whether the module is compiled from another language, or written by the build. */
function mayBeBuilt(scope: string, name: string, files: ProjectFiles): boolean {
  const directory = packageDirectory(scope);
  // A plain module can only have submodules that it registers itself, as `six.moves` does.
  if (directory === undefined) return fileNameOf(scope) === "six.py";
  if (/^_[^_]|^(?:__)?version(?:__)?$|_pb2(?:_grpc)?$|^(?:local_settings|settings_local)$/.test(name))
    return true;
  return files.filesIn(directory).some((path) => fileNameOf(path).startsWith(`${name}.`));
}

/** A folder of data or of another language is no package, though Python could import it. */
function holdsPython(scope: string, files: ProjectFiles): boolean {
  if (!scope.endsWith("/")) return true;
  const directory = directoryOf(scope);
  if (files.filesIn(directory).some((path) => /\.pyi?$/.test(path))) return true;
  return files.remember(`python:holds:${scope}`, () =>
    files.filesNamed("__init__.py").some((path) => path.startsWith(scope)),
  );
}

/** A module beside the importer inside a package is found only when the importer runs as a script. */
function isBesidePackage(name: string, from: string, files: ProjectFiles): boolean {
  return (
    sourceOrStub(childPath(from, name), files) !== undefined && files.hasFile(childPath(from, "__main__.py"))
  );
}

/** The directories that may be on the search path when a file in `from` runs, nearest first. */
function searchRoots(from: string, files: ProjectFiles): readonly string[] {
  return files.remember(`python:roots:${from}`, () => {
    const enclosing = [from, ...ancestorsOf(from)].filter(
      (directory) => directory === "" || !isPackage(directory, files),
    );
    const nearby = enclosing.flatMap((directory) => [directory, ...sourceFolders(directory, files)]);
    return [...new Set([...nearby, ...projectRoots(files)])];
  });
}

/** Only a script's own directory comes before the standard library; installed packages come after it. */
function rootsBeforeStandardLibrary(from: string, files: ProjectFiles): readonly string[] {
  const isImported = (directory: string): boolean =>
    isPackage(directory, files) || fileNameOf(directoryOf(directory)) === "src";
  return [from, ...ancestorsOf(from)].some(isImported) ? [] : [from];
}

function sourceFolders(directory: string, files: ProjectFiles): string[] {
  return SOURCE_FOLDERS.map((name) => childPath(directory, name)).filter(
    (folder) => files.hasDirectory(folder) && !isPackage(folder, files),
  );
}

/** Where the packages of every project in the repository lie, since one may be installed for another. */
function projectRoots(files: ProjectFiles): readonly string[] {
  return files.remember("python:projects", () => {
    const projects = PROJECT_MARKERS.flatMap((marker) => files.filesNamed(marker))
      .map(directoryOf)
      .filter((directory) => !isPackage(directory, files))
      .filter((directory) => !/(?:^|\/)(?:tests?|fixtures|testdata|examples?)(?:\/|$)/.test(directory));
    return [...new Set(projects.flatMap((project) => [project, ...sourceFolders(project, files)]))];
  });
}

/** The directories that make up one namespace package: this one, and its namesakes in other projects. */
function portionsOf(directory: string, files: ProjectFiles): string[] {
  const roots = projectRoots(files);
  const root = ancestorsOf(directory).find((ancestor) => roots.includes(ancestor));
  if (root === undefined) return [directory];
  const relative = directory.slice(root === "" ? 0 : root.length + 1);
  const others = roots.map((other) => childPath(other, relative));
  return [directory, ...others.filter((other) => other !== directory && files.hasDirectory(other))];
}
