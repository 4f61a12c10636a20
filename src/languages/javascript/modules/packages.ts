// The packages that live in the project itself.
import picomatch from "picomatch";
import { type Package, exports as resolveExports, imports as resolveImports } from "resolve.exports";
import { ancestorsOf, childPath, directoryOf, isWithin, joinPath } from "../../../base/paths.ts";
import type { ProjectFiles } from "../../../model/language.ts";
import { type JsonObject, asObject, readManifest, stringsOf } from "./manifests.ts";
import { type Search, findDirectoryEntry, findFile, findPackageTarget } from "./source-files.ts";

export interface LocalPackage {
  readonly directory: string;
  readonly manifest: JsonObject;
}

export function enclosingPackage(path: string, files: ProjectFiles): LocalPackage | undefined {
  for (const directory of ancestorsOf(path)) {
    const manifest = readManifest(childPath(directory, "package.json"), files);
    if (manifest) return { directory, manifest };
  }
  return undefined;
}

/** Splits `@scope/name/sub` into `@scope/name` and `./sub`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const name = /^(?:@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;
  return [name, `.${specifier.slice(name.length)}`];
}

/** The package that `name` means in `fromPath`: its own, a linked folder, or a member of its workspace. */
export function findLocalPackage(
  name: string,
  fromPath: string,
  files: ProjectFiles,
): LocalPackage | undefined {
  const own = enclosingPackage(fromPath, files);
  const version = ["dependencies", "devDependencies", "peerDependencies"].flatMap((field) =>
    stringsOf(asObject(own?.manifest[field])?.[name]),
  )[0];
  if (own?.manifest.name === name && version === undefined) return own;
  const link = /^(?:file|link|portal):(.*)/.exec(version ?? "")?.[1];
  const linked = link === undefined ? undefined : joinPath(own?.directory ?? "", link);
  if (linked !== undefined) {
    const manifest = readManifest(childPath(linked, "package.json"), files);
    return manifest && { directory: linked, manifest };
  }
  // A fixture or example may share a library's name; only a workspace makes it that library.
  const root = ancestorsOf(fromPath).find((directory) => isWorkspaceRoot(directory, files));
  if (root === undefined) return undefined;
  return packagesByName(files)
    .get(name)
    ?.find(({ directory }) => isWithin(root, directory) && isMember(directory, root, files));
}

/** Where the workspace lists no folders that we can read, every package but a fixture is taken for a member. */
function isMember(directory: string, root: string, files: ProjectFiles): boolean {
  if (/(?:^|\/)(?:__)?fixtures?(?:__)?\//.test(directory)) return false;
  const { workspaces } = readManifest(childPath(root, "package.json"), files) ?? {};
  const pnpm = /^packages:.*(?:\r?\n(?:[ \t#-].*)?)*/m.exec(
    files.manifest(childPath(root, "pnpm-workspace.yaml")) ?? "",
  );
  const globs = [
    ...stringsOf(asObject(workspaces)?.packages ?? workspaces),
    ...stringsOf(readManifest(childPath(root, "lerna.json"), files)?.packages),
    ...[...(pnpm?.[0] ?? "").matchAll(/^\s*-\s*["']?([^"'\s]+)/gm)].map((match) => match[1] ?? ""),
  ];
  const relative = root === "" ? directory : directory.slice(root.length + 1);
  const matches = (glob: string): boolean =>
    picomatch.isMatch(relative, glob.replace(/^!?(?:\.\/)?|\/$/g, "") || ".", { dot: true });
  const [excluded, included] = [
    globs.filter((glob) => glob.startsWith("!")),
    globs.filter((glob) => !glob.startsWith("!")),
  ];
  return included.length === 0 || relative === "" || (included.some(matches) && !excluded.some(matches));
}

function isWorkspaceRoot(directory: string, files: ProjectFiles): boolean {
  return (
    readManifest(childPath(directory, "package.json"), files)?.workspaces !== undefined ||
    ["pnpm-workspace.yaml", "lerna.json", "rush.json"].some((name) =>
      files.hasFile(childPath(directory, name)),
    )
  );
}

function packagesByName(files: ProjectFiles): ReadonlyMap<string, readonly LocalPackage[]> {
  return files.remember("javascript:packages", () => {
    const packages = new Map<string, LocalPackage[]>();
    for (const path of files.filesNamed("package.json").toSorted((a, b) => a.length - b.length)) {
      const manifest = readManifest(path, files);
      if (typeof manifest?.name !== "string" || path.includes("node_modules/")) continue;
      packages.set(manifest.name, [
        ...(packages.get(manifest.name) ?? []),
        { directory: directoryOf(path), manifest },
      ]);
    }
    return packages;
  });
}

export function findInPackage(
  { directory, manifest }: LocalPackage,
  subpath: string,
  search: Search,
): string | undefined {
  const targets = manifest.exports
    ? exportTargets(manifest, subpath, CONDITION_SETS)
    : subpath === "."
      ? []
      : [subpath, `src/${subpath}`];
  for (const target of targets) {
    const found = findPackageTarget(directory, target, search);
    if (found !== undefined) return found;
  }
  if (subpath !== ".") return undefined;
  return findDirectoryEntry(directory, search) ?? findFile(childPath(directory, "src/index"), search);
}

/** What the `exports` of a package map a subpath to. */
export function exportTargets(
  manifest: JsonObject,
  subpath: string,
  conditionSets: readonly string[][],
): string[] {
  return mappedTargets(resolveExports, manifest, subpath, conditionSets);
}

/** What the `imports` of a package map `#name` to: paths in it, or other packages. */
export function importTargets({ manifest }: LocalPackage, specifier: string): string[] {
  return mappedTargets(resolveImports, manifest, specifier, CONDITION_SETS);
}

const CONDITION_SETS = [
  ["source", "development", "import", "node"],
  ["import", "node"],
  ["require", "node"],
  ["types", "import"],
  ["browser", "import"],
];

/** We cannot know which conditions a build uses, so this gives the targets of each usual set. */
function mappedTargets(
  resolve: typeof resolveExports | typeof resolveImports,
  manifest: JsonObject,
  entry: string,
  conditionSets: readonly string[][],
): string[] {
  const targets = conditionSets.flatMap((conditions) => {
    try {
      return stringsOf(resolve({ ...manifest, name: "\0" } as Package, entry, { conditions, unsafe: true }));
    } catch {
      // The library throws where the map has no such entry, or none under these conditions.
      return [];
    }
  });
  return [...new Set(targets)];
}
