import { parseToml, tableOf, textOf } from "../../base/tables.ts";

export const TARGET_FOLDERS = ["src/bin", "tests", "examples", "benches"];

export interface Dependency {
  /** Relative to the manifest, for a crate that is not from a registry. */
  readonly path?: string;
  /** The workspace's manifest says what it is. */
  readonly isInherited: boolean;
}

/** What module rules need of a `Cargo.toml`. Crates go by the names that code uses, with `_` for `-`. */
export interface CargoManifest {
  readonly libraryName?: string;
  readonly libraryPath: string;
  /** The root files of the other targets that it lists. */
  readonly targetPaths: readonly string[];
  /** The folders whose files are targets without being listed. */
  readonly targetFolders: readonly string[];
  readonly dependencies: ReadonlyMap<string, Dependency>;
  readonly workspaceDependencies: ReadonlyMap<string, Dependency>;
}

/** Undefined for text that is not TOML. */
export function parseManifest(text: string): CargoManifest | undefined {
  const root = parseToml(text);
  if (!root) return undefined;
  const library = tableOf(root.lib);
  const platforms = [root, ...Object.values(tableOf(root.target)).map(tableOf)];
  const targets = [root.bin, root.test, root.example, root.bench].flat();
  return {
    libraryName: (textOf(library.name) ?? textOf(tableOf(root.package).name))?.replaceAll("-", "_"),
    libraryPath: textOf(library.path) ?? "src/lib.rs",
    targetPaths: targets.flatMap((target) => textOf(tableOf(target).path) ?? []),
    targetFolders: TARGET_FOLDERS.filter(
      // One that is listed by its name alone is in the folder too.
      (folder) =>
        tableOf(root.package)[`auto${folder}`] !== false ||
        targets.some((each) => each && !tableOf(each).path),
    ),
    dependencies: dependenciesIn(
      platforms.flatMap((table) => [
        table.dependencies,
        table["dev-dependencies"],
        table["build-dependencies"],
      ]),
    ),
    workspaceDependencies: dependenciesIn([tableOf(root.workspace).dependencies]),
  };
}

function dependenciesIn(tables: readonly unknown[]): Map<string, Dependency> {
  const entries = tables.flatMap((table) => Object.entries(tableOf(table)));
  return new Map(
    entries.map(([name, value]) => [
      name.replaceAll("-", "_"),
      { path: textOf(tableOf(value).path), isInherited: tableOf(value).workspace === true },
    ]),
  );
}
