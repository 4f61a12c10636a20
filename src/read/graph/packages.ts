// The parts of a project, and how they depend on each other.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { ancestorsOf, childPath, compareText, fileNameOf } from "../../base/paths.ts";
import type { IndexView } from "../../index/view.ts";
import type { StoredFile } from "../../store/index-store.ts";
import type { Declared } from "./manifests.ts";
import { ROLES, type Role, roleOf } from "./roles.ts";

export interface Package {
  name: string;
  /** Its folder; "." for the root. */
  path: string;
  manifest?: string;
  /** For a folder of a package that holds most of the code: that package's name. */
  part_of?: string;
  role: Role;
  /** Of code. */
  files: number;
  lines: number;
  /** The names of the packages that it declares or certainly uses, the most used first. Its tests do not count. */
  dependencies: string[];
}

interface Group extends Pick<Package, "name" | "manifest" | "part_of"> {
  readonly folder: string;
  readonly files: readonly StoredFile[];
  readonly declared?: readonly Declared[];
}

/** Beside others, a package with fewer files than this needs no closer look. */
const MIN_SPLIT_FILES = 40;

export function packagesOf(view: IndexView, declarations: readonly Declared[]): Package[] {
  const code = view.files.all.filter(({ language }) => language !== null);
  const roles = new Map(code.map((file) => [file, roleOf(view, file.path)]));
  const weigh = (files: readonly StoredFile[]): number =>
    files.filter((file) => roles.get(file) === "source").length;
  const groups = declaredGroups(view, declarations, code);
  const total = weigh(code);
  const largest = groups.find(
    ({ files }) =>
      weigh(files) > total * (2 / 3) && (weigh(files) === total || files.length >= MIN_SPLIT_FILES),
  );
  const folders = largest
    ? foldersOf(largest.folder, largest.files, (files) => weigh(files) > weigh(largest.files) / 2)
    : [];
  const parts =
    folders.length < 2
      ? []
      : folders.map(([folder, files]) => ({
          name: `${folder || "."}/`,
          folder,
          files,
          part_of: largest?.name,
        }));

  const describe = (peers: readonly Group[]): Package[] => {
    const homes = new Map(peers.flatMap((group) => group.files.map(({ path }) => [path, group] as const)));
    return peers.map((group) => {
      const { name, folder, files, manifest, part_of } = group;
      const role =
        ROLES.find((each) => files.some((file) => roles.get(file) === each)) ?? roleOf(view, manifest ?? "");
      const uses = new Map(peers.filter((peer) => requires(group, peer)).map((used) => [used, 0]));
      for (const file of files) {
        if (role === "source" && roles.get(file) === "test") continue;
        for (const used of new Set(filesUsedBy(view, file.path).flatMap((path) => homes.get(path) ?? [])))
          uses.set(used, (uses.get(used) ?? 0) + 1);
      }
      uses.delete(group);
      return {
        name,
        path: folder || ".",
        ...(manifest && { manifest }),
        ...(part_of && { part_of }),
        role,
        files: files.length,
        lines: files.reduce((sum, { lines }) => sum + lines, 0),
        dependencies: [...uses].sort((a, b) => b[1] - a[1]).map(([used]) => used.name),
      };
    });
  };
  return [...describe(groups), ...describe(parts)].sort(
    (a, b) =>
      ROLES.indexOf(a.role) - ROLES.indexOf(b.role) ||
      Number(a.part_of !== undefined) - Number(b.part_of !== undefined) ||
      b.lines - a.lines ||
      compareText(a.path, b.path),
  );
}

/** One name means different packages in different ecosystems. */
function requires(user: Group, { name, declared = [] }: Group): boolean {
  return declared.some((used) =>
    user.declared?.some(
      (own) => own.ecosystem === used.ecosystem && own.requires?.includes(used.name ?? name),
    ),
  );
}

/** Each file goes to the nearest manifest above it. No two groups share a name. */
function declaredGroups(
  view: IndexView,
  declarations: readonly Declared[],
  code: readonly StoredFile[],
): Group[] {
  const byFolder = groupBy(
    declarations.filter(({ isOnlyTasks }) => !isOnlyTasks),
    ({ folder }) => folder,
  );
  const members = groupBy(code, ({ path }) => ancestorsOf(path).find((folder) => byFolder.has(folder)) ?? "");
  const taken = new Map<string, string>();
  return [...members]
    .sort(
      ([a], [b]) => Number(roleOf(view, `${a}/`) !== "source") - Number(roleOf(view, `${b}/`) !== "source"),
    )
    .map(([folder, files]) => {
      const here = byFolder.get(folder) ?? [];
      const main = here.find(({ name }) => name) ?? here[0];
      const wanted = main?.name ?? (fileNameOf(folder) || view.host.rootName);
      const name =
        getOrCreate(taken, wanted, () => folder) === folder ? wanted : `${wanted} (${folder || "."})`;
      return {
        name,
        folder,
        files,
        manifest: main?.manifest,
        declared: here,
      };
    });
}

/** A folder that holds most of the code, such as src/, says nothing; its own folders take its place. */
function foldersOf(
  folder: string,
  files: readonly StoredFile[],
  isLarge: (files: readonly StoredFile[]) => boolean,
): [string, readonly StoredFile[]][] {
  const from = childPath(folder, "").length;
  const inside = groupBy(files, ({ path }) =>
    path.includes("/", from) ? path.slice(0, path.indexOf("/", from)) : folder,
  );
  return [...inside].flatMap(([child, held]): [string, readonly StoredFile[]][] =>
    child !== folder && isLarge(held) ? foldersOf(child, held, isLarge) : [[child, held]],
  );
}

/** Where files share a namespace, importing it is no use of each of them. */
export function filesUsedBy(view: IndexView, path: string): string[] {
  const imported = view.importsOf(path);
  const isByFile = imported.every(
    (each) => view.files.inScope(view.files.get(each)?.scope ?? "").length === 1,
  );
  const linked = view
    .linksFrom(path)
    .flatMap(({ target, isCertain }) => (target && isCertain ? target.path : []));
  return [...new Set([...(isByFile ? imported : []), ...linked])].filter((each) => each !== path);
}
