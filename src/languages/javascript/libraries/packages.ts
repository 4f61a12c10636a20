// Finds the declarations, or else the source, of what is installed in node_modules.
import { posix } from "node:path";
import { directoryOf } from "../../../base/paths.ts";
import type { LibraryDisk, LibraryLookup } from "../../../model/checks.ts";
import { foldersUpFrom } from "../../../syntax/library-paths.ts";
import { type JsonObject, asObject, stringsOf } from "../modules/manifests.ts";
import { exportTargets } from "../modules/packages.ts";
import { CODE_EXTENSION } from "../modules/source-files.ts";

const CONDITION_SETS = [
  ["types", "import", "node"],
  ["types", "require", "node"],
  ["types", "import", "browser"],
];
const TYPED_ENDINGS = [".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx"];
const UNTYPED_ENDINGS = [".js", ".mjs", ".cjs", ".jsx", ".json", ".node"];

/** The real folder of the package that `name` means in a folder. */
export function installedFolder(name: string, from: string, disk: LibraryDisk): string | undefined {
  if (!/^(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/.test(name)) return undefined;
  const folder = foldersUpFrom(from)
    .map((each) => `${each}/node_modules/${name}`)
    .find((each) => disk.isDirectory(each));
  return folder && disk.realPath(folder);
}

export function typesPackageOf(name: string): string {
  return `@types/${name.replace(/^@(.*)\//, "$1__")}`;
}

export function manifestIn(folder: string, disk: LibraryDisk): JsonObject {
  return disk.derive(`${folder}/package.json`, "manifest", parseManifest) ?? {};
}

function parseManifest(text: string): JsonObject {
  try {
    return asObject(JSON.parse(text)) ?? {};
  } catch {
    // Without its manifest, a package still has its index file.
    return {};
  }
}

/** The file that a subpath such as `.` or `./server` means in a package. */
export function fileInPackage(folder: string, subpath: string, disk: LibraryDisk): string | undefined {
  const manifest = manifestIn(folder, disk);
  const targets = manifest.exports ? exportTargets(manifest, subpath, CONDITION_SETS) : [];
  if (subpath === ".") targets.push(...entriesOf(manifest));
  else if (!manifest.exports) targets.push(subpath);
  const files = targets.flatMap((target) => moduleFile(posix.join(folder, target), disk) ?? []);
  return files.find(isTyped) ?? files[0];
}

export function isTyped(path: string): boolean {
  return /\.[cm]?tsx?$/i.test(path);
}

function entriesOf(manifest: JsonObject): string[] {
  return [...stringsOf([manifest.types, manifest.typings, manifest.main]), "index"];
}

/** Declarations come before the code beside them. */
export function moduleFile(path: string, disk: LibraryDisk, isEntry = false): string | undefined {
  const [, stem = path, flavour = ""] = /^(.*)\.([cm]?)jsx?$/.exec(path) ?? [];
  const candidates = [
    `${stem}.d.${flavour}ts`,
    ...(CODE_EXTENSION.test(path) ? [path.replace(/(?<!\.d)\.([cm]?ts)$/, ".d.$1"), path] : []),
    ...[...TYPED_ENDINGS, ...UNTYPED_ENDINGS].map((ending) => stem + ending),
    path,
  ];
  const file = candidates.find((candidate) => disk.isFile(candidate));
  if (file !== undefined || !disk.isDirectory(path)) return file;
  const entries = isEntry ? ["index"] : entriesOf(manifestIn(path, disk));
  return entries.map((entry) => moduleFile(posix.join(path, entry), disk, true)).find(Boolean);
}

export function lookupOfFile(path: string): LibraryLookup {
  if (!CODE_EXTENSION.test(path)) return { found: "opaque", reason: "it is not code" };
  return { found: "module", scope: path, files: [path] };
}

/** The subpaths that a package offers beside one that it lacks. */
export function subpathsOf(folder: string, near: string, disk: LibraryDisk): string[] {
  const mapped = Object.keys(asObject(manifestIn(folder, disk).exports) ?? {}).filter((key) =>
    key.startsWith("./"),
  );
  const parent = directoryOf(near);
  const listed = disk
    .list(posix.join(folder, parent))
    .map((name) => `${parent}/${name.replace(CODE_EXTENSION, "")}`);
  return mapped.length > 0 ? mapped : listed;
}
