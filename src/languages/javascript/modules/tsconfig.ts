import { ancestorsOf, childPath, directoryOf, joinPath } from "../../../base/paths.ts";
import type { ProjectFiles } from "../../../model/language.ts";
import { type JsonObject, asObject, readManifest, stringsOf } from "./manifests.ts";
import { findLocalPackage, splitSpecifier } from "./packages.ts";

/** The settings of a `tsconfig.json` that decide what a specifier means. Its paths are project paths. */
export interface PathSettings {
  readonly directory: string;
  readonly baseUrl?: string | undefined;
  readonly paths?: JsonObject;
  /** The directory of the file that holds `paths`. */
  readonly pathsBase?: string;
  readonly rootDirs?: readonly string[];
  readonly moduleSuffixes?: readonly string[];
}

/** The settings of the nearest config, then of those that it refers to, as Vite's templates split them. */
export function pathSettingsFor(fromPath: string, files: ProjectFiles): readonly PathSettings[] {
  return files.remember(`javascript:settings:${directoryOf(fromPath)}`, () => {
    const path = ancestorsOf(fromPath)
      .flatMap((directory) => [childPath(directory, "tsconfig.json"), childPath(directory, "jsconfig.json")])
      .find((candidate) => files.hasFile(candidate));
    if (path === undefined) return [];
    const references = [readManifest(path, files)?.references]
      .flat()
      .flatMap((item) => stringsOf(asObject(item)?.path));
    const referenced = references.flatMap(
      (reference) => findConfig(joinPath(directoryOf(path), reference), files) ?? [],
    );
    const beside = referenced.filter((config) => ancestorsOf(fromPath).includes(directoryOf(config)));
    return [path, ...beside].map((config) => ({
      ...readSettings(config, files, new Set()),
      directory: directoryOf(config),
    }));
  });
}

function readSettings(path: string, files: ProjectFiles, seen: Set<string>): Omit<PathSettings, "directory"> {
  const config = seen.has(path) ? undefined : readManifest(path, files);
  seen.add(path);
  const directory = directoryOf(path);
  let settings: Omit<PathSettings, "directory"> = {};
  for (const specifier of stringsOf(config?.extends)) {
    const base = findConfig(extendedPath(specifier, path, files), files);
    if (base !== undefined) settings = { ...settings, ...readSettings(base, files, seen) };
  }
  const options = asObject(config?.compilerOptions);
  const paths = asObject(options?.paths);
  return {
    ...settings,
    ...(typeof options?.baseUrl === "string" && { baseUrl: joinPath(directory, options.baseUrl) }),
    ...(options?.moduleSuffixes !== undefined && { moduleSuffixes: stringsOf(options.moduleSuffixes) }),
    ...(paths && { paths, pathsBase: directory }),
    ...(options?.rootDirs !== undefined && {
      rootDirs: stringsOf(options.rootDirs).flatMap((root) => joinPath(directory, root) ?? []),
    }),
  };
}

function extendedPath(specifier: string, fromPath: string, files: ProjectFiles): string | undefined {
  if (specifier.startsWith(".")) return joinPath(directoryOf(fromPath), specifier);
  const [name, subpath] = splitSpecifier(specifier);
  const local = findLocalPackage(name, fromPath, files);
  return local && joinPath(local.directory, subpath);
}

function findConfig(path: string | undefined, files: ProjectFiles): string | undefined {
  if (path === undefined) return undefined;
  return [path, `${path}.json`, childPath(path, "tsconfig.json")].find((candidate) =>
    files.hasFile(candidate),
  );
}

/** An exact pattern wins, and otherwise the one with the longest prefix. */
export function mapByPaths(specifier: string, settings: PathSettings): string[] {
  let best: { pattern: string; prefix: string; matched: string } | undefined;
  for (const pattern of Object.keys(settings.paths ?? {})) {
    const [prefix = "", suffix] = pattern.split("*");
    if (pattern === specifier) {
      best = { pattern, prefix, matched: "" };
      break;
    }
    if (
      suffix === undefined ||
      !specifier.startsWith(prefix) ||
      !specifier.slice(prefix.length).endsWith(suffix)
    )
      continue;
    if (!best || prefix.length > best.prefix.length) {
      best = { pattern, prefix, matched: specifier.slice(prefix.length, specifier.length - suffix.length) };
    }
  }
  if (!best) return [];
  const { pattern, matched } = best;
  return stringsOf(settings.paths?.[pattern]).flatMap((target) => {
    const relative = target.replace(/^\$\{configDir\}/, ".");
    const base = relative === target ? (settings.baseUrl ?? settings.pathsBase ?? "") : settings.directory;
    return (
      joinPath(
        base,
        relative.replace("*", () => matched),
      ) ?? []
    );
  });
}
