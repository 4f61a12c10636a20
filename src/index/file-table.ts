import { groupBy } from "../base/collections.ts";
import { ancestorsOf, compareText, directoryOf, fileNameOf } from "../base/paths.ts";
import type { StoredFile } from "../store/index-store.ts";
import { pathBits } from "./ids.ts";

/** The index's files at one moment, in the order of their paths. Each lookup is built on first use. */
export class FileTable {
  readonly all: readonly StoredFile[];
  readonly #byPath: Map<string, StoredFile>;
  #byId: Map<number, StoredFile> | undefined;
  #byPathBits: Map<number, StoredFile[]> | undefined;
  #byScope: Map<string | null, StoredFile[]> | undefined;
  #byDirectory: Map<string, string[]> | undefined;
  #byName: Map<string, string[]> | undefined;
  #directories: Set<string> | undefined;

  constructor(files: Iterable<StoredFile>) {
    this.all = [...files].sort((a, b) => compareText(a.path, b.path));
    this.#byPath = new Map(this.all.map((file) => [file.path, file]));
  }

  get(path: string): StoredFile | undefined {
    return this.#byPath.get(path);
  }

  /** In the order of their paths. */
  withIds(ids: Iterable<number>): StoredFile[] {
    const byId = (this.#byId ??= new Map(this.all.map((file) => [file.id, file])));
    return [...ids].flatMap((id) => byId.get(id) ?? []).sort((a, b) => compareText(a.path, b.path));
  }

  withPathBits(bits: number): readonly StoredFile[] {
    return (this.#byPathBits ??= groupBy(this.all, (file) => pathBits(file.path))).get(bits) ?? [];
  }

  inScope(scope: string): readonly StoredFile[] {
    return (this.#byScope ??= groupBy(this.all, (file) => file.scope)).get(scope) ?? [];
  }

  pathsIn(directory: string): readonly string[] {
    return this.#pathsByDirectory().get(directory) ?? [];
  }

  pathsNamed(fileName: string): readonly string[] {
    return (this.#byName ??= groupBy(this.#byPath.keys(), fileNameOf)).get(fileName) ?? [];
  }

  hasDirectory(path: string): boolean {
    this.#directories ??= new Set(
      [...this.#pathsByDirectory().keys()].flatMap((each) => [each, ...ancestorsOf(each)]),
    );
    return this.#directories.has(path);
  }

  #pathsByDirectory(): Map<string, string[]> {
    return (this.#byDirectory ??= groupBy(this.#byPath.keys(), directoryOf));
  }
}
