import { directoryOf, extensionOf, isWithin, joinPath } from "../../../base/paths.ts";
import { aliasedPaths } from "../../../frameworks/builds.ts";
import type { ModuleResolution, ModuleRules, ProjectFiles } from "../../../model/language.ts";
import { EXTERNAL, MISSING, OPAQUE } from "../../../syntax/module-rules.ts";
import {
  enclosingPackage,
  findInPackage,
  findLocalPackage,
  importTargets,
  splitSpecifier,
} from "./packages.ts";
import {
  CODE_EXTENSION,
  type Search,
  findDirectoryEntry,
  findFile,
  findModuleFile,
  findPackageTarget,
} from "./source-files.ts";
import { type PathSettings, mapByPaths, pathSettingsFor } from "./tsconfig.ts";
import { COMPONENT_FILE } from "../../../containers/index.ts";

// A config may extend a file of any name, such as `base.json` in a package of shared configs.
const MANIFEST =
  /(?:^|\/)(?:(?:package|lerna|[^/]*[jt]sconfig[^/]*|base)\.json|pnpm-workspace\.yaml)$|(?:^|\/)[^/]*(?:tsconfig|typescript-config)[^/]*\/[^/]+\.json$/;

export const moduleRules: ModuleRules = {
  isManifest: (path) => MANIFEST.test(path),
  resolve,
  declarationsOf: (scope) => scope.replace(/\.([cm]?)jsx?$/, ".d.$1ts"),
  wildcardTakes: (name) => name !== "default",
  moduleName: (path) =>
    path
      .replace(CODE_EXTENSION, "")
      .replace(/\/index$/, "")
      .replaceAll("/", "."),
  inheritance: "linearized",
  keepsNamesApart: true,
  protocols: {
    iterables: ["Iterable", "Iterator", "IteratorObject", "AsyncIterable", "AsyncIterator"],
    awaitables: ["Promise", "PromiseLike"],
    iterate: "[Symbol.iterator]",
  },
};

function resolve(specifier: string, fromPath: string, files: ProjectFiles): ModuleResolution {
  if (specifier.startsWith("node:")) return EXTERNAL;
  // URLs, absolute paths, and what bundlers transform: `./a.svg?raw`, `loader!./a`, `virtual:a`.
  if (specifier === "" || /^\/|[?!:]/.test(specifier)) return OPAQUE;
  const search = { files, prefersTyped: /tsx?$/.test(fromPath) || COMPONENT_FILE.test(fromPath) };
  if (/^\.\.?(?:\/|$)/.test(specifier)) return resolveRelative(specifier, fromPath, search);
  const key = `javascript:bare:${search.prefersTyped}:${directoryOf(fromPath)}\0${specifier}`;
  return files.remember(key, () => resolveBare(specifier, fromPath, search));
}

function resolveRelative(specifier: string, fromPath: string, search: Search): ModuleResolution {
  const path = joinPath(directoryOf(fromPath), specifier);
  if (path === undefined) return OPAQUE;
  const namesDirectory = /(?:^|\/)\.{0,2}$/.test(specifier);
  const found = namesDirectory ? findDirectoryEntry(path, search) : findModuleFile(path, search);
  if (found !== undefined) return resolutionOf(found);
  for (const { rootDirs = [], ...settings } of pathSettingsFor(fromPath, search.files)) {
    const variant = findVariant(path, settings, search);
    if (variant !== undefined) return resolutionOf(variant);
    const root = rootDirs.findLast((directory) => isWithin(directory, path));
    for (const other of root === undefined ? [] : rootDirs) {
      const merged = findModuleFile(joinPath(other, path.slice(root?.length)), search);
      if (merged !== undefined) return resolutionOf(merged);
    }
  }
  return absent(path);
}

function resolveBare(specifier: string, fromPath: string, search: Search): ModuleResolution {
  const { files } = search;
  let aliased: string | undefined;
  for (const settings of pathSettingsFor(fromPath, files)) {
    const targets = mapByPaths(specifier, settings);
    const fromBase = settings.baseUrl === undefined ? undefined : joinPath(settings.baseUrl, specifier);
    for (const target of [...targets, fromBase]) {
      const found = findModuleFile(target, search) ?? findVariant(target, settings, search);
      if (found !== undefined) return resolutionOf(found);
    }
    aliased ??= targets[0];
  }
  for (const target of aliasedPaths(specifier, fromPath, files)) {
    const found = findModuleFile(target, search);
    if (found !== undefined) return resolutionOf(found);
  }
  if (specifier.startsWith("#")) {
    const own = enclosingPackage(fromPath, files);
    const targets = own ? importTargets(own, specifier) : [];
    for (const target of targets) {
      if (!target.startsWith(".")) return target.startsWith("#") ? OPAQUE : resolve(target, fromPath, files);
      const found = findPackageTarget(own?.directory ?? "", target, search);
      if (found !== undefined) return resolutionOf(found);
    }
    aliased ??= targets[0];
  }
  // No package has such a name, so it is an alias: of ours, or from a bundler's config that we cannot read.
  if (/^(?:@\/|[~#$])/.test(specifier)) return aliased === undefined ? OPAQUE : absent(aliased);
  const [name, subpath] = splitSpecifier(specifier);
  const local = findLocalPackage(name, fromPath, files);
  if (!local)
    return aliased === undefined || !files.hasDirectory(directoryOf(aliased)) || !specifier.includes("/")
      ? EXTERNAL
      : OPAQUE;
  const found = findInPackage(local, subpath, search);
  return found === undefined ? OPAQUE : resolutionOf(found);
}

/** `Button.ios.tsx` for `Button`. */
function findVariant(
  path: string | undefined,
  { moduleSuffixes = [] }: PathSettings,
  search: Search,
): string | undefined {
  const stems =
    path === undefined ? [] : moduleSuffixes.flatMap((suffix) => [path + suffix, `${path}/index${suffix}`]);
  return stems.map((stem) => findFile(stem, search)).find((found) => found !== undefined);
}

function resolutionOf(path: string): ModuleResolution {
  return CODE_EXTENSION.test(path) || COMPONENT_FILE.test(path) ? { found: "project", scope: path } : OPAQUE;
}

const UNLISTED =
  /(?:^|\/)(?:node_modules|dist|build|out|_*generated_*|\.[^./][^/]*|[$+]types)(?:\/|$)|\.gen(?:erated)?\b/;
const ASSET =
  /^\.(?:css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|wasm|node|json)$/;

/** Assets and the output of builds are often ignored, and then they are not among the project's files. */
function absent(path: string): ModuleResolution {
  return UNLISTED.test(path) || ASSET.test(extensionOf(path)) ? OPAQUE : MISSING;
}
