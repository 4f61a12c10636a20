// Stands in for the index of a task's commit. `confirm` checks that the real command agrees with it.
import { BoundedCache, getOrCreate, groupBy } from "../../src/base/collections.ts";
import type { Commit } from "../../src/context/ranking/history.ts";
import { DocumentCache } from "../../src/index/document-cache.ts";
import { packLinks } from "../../src/index/documents/links-document.ts";
import { FileTable } from "../../src/index/file-table.ts";
import { indexHost } from "../../src/index/index-host.ts";
import { SourceText, protectionsOf } from "../../src/index/source-text.ts";
import { IndexView } from "../../src/index/view.ts";
import { languageOfFile } from "../../src/languages/registry.ts";
import type { Extractor, Language } from "../../src/model/language.ts";
import { linksOf } from "../../src/semantics/links.ts";
import { Resolver } from "../../src/semantics/resolver.ts";
import type { FileRow, IndexStore, StoredFile } from "../../src/store/index-store.ts";
import type { Database } from "../../src/store/sqlite.ts";
import { maskedSpans } from "../../src/workspace/analysis.ts";
import { loadConfig } from "../../src/workspace/config.ts";
import { SNAPSHOTS, openSnapshots } from "./snapshots.ts";
import type { Task } from "./tasks.ts";
import { type Documents, countIn, parseTest } from "./versions.ts";

export interface Snapshot {
  readonly task: Task;
  readonly view: IndexView;
  readonly commits: readonly Commit[];
}

interface StoredVersion {
  readonly file: StoredFile;
  readonly stems: Uint32Array;
  readonly names: Uint32Array;
}

export async function* snapshotsOf(
  tasks: readonly Pick<Task, "id" | "repository">[],
): AsyncGenerator<Snapshot> {
  for (const [name, group] of groupBy(tasks, (task) => task.repository)) {
    const repository = new Repository(name);
    for (const { id } of group) yield await repository.checkOut(id);
    repository.close();
  }
}

class SnapshotDocuments extends DocumentCache {
  readonly #database: Database;
  readonly #texts = new BoundedCache<number, SourceText>(2 ** 26, ({ text }) => text.length);

  constructor(database: Database, store: IndexStore) {
    super(SNAPSHOTS, store);
    this.#database = database;
  }

  override text(file: StoredFile): SourceText {
    return this.#texts.get(file.id, (id) => {
      const row = this.#database.get<{ text: string }>("SELECT text FROM texts WHERE id = ?", id);
      return new SourceText(file.path, row?.text ?? "", maskedSpans(protectionsOf(file)));
    });
  }
}

class SnapshotView extends IndexView {
  override source(path: string): SourceText {
    return this.textToScan(this.requireFile(path));
  }
}

/** Answers as the index's store would. Tests are parsed, and links resolved, the first time that they are asked for. */
class Repository {
  readonly #database: Database;
  readonly #documents: SnapshotDocuments;
  readonly #versions = new Map<number, StoredVersion>();
  readonly #extractors = new Map<Language, Extractor>();
  #current: { task: string; tree: readonly StoredVersion[]; resolver: Resolver } | undefined;

  constructor(name: string) {
    this.#database = openSnapshots(name);
    this.#documents = new SnapshotDocuments(this.#database, this as unknown as IndexStore);
  }

  async checkOut(taskId: string): Promise<Snapshot> {
    const sql = "SELECT task, versions, log FROM tasks WHERE id = ?";
    const row = this.#database.get<{ task: string; versions: string; log: string }>(sql, taskId);
    if (!row) throw new Error(`${taskId} has no snapshot.`);
    const task = JSON.parse(row.task) as Task;
    const tree = (JSON.parse(row.versions) as number[]).map((id) => this.#version(id));
    for (const { file } of tree) {
      const language = file.status === "parsed" ? languageOfFile(file) : undefined;
      if (language && !this.#extractors.has(language))
        this.#extractors.set(language, await language.loadExtractor());
    }
    const [root, documents] = [SNAPSHOTS, this.#documents];
    const files = new FileTable(tree.map(({ file }) => file));
    const host = { ...indexHost(root, files, documents), isIndexing: true };
    this.#current = { task: task.id, tree, resolver: new Resolver(host) };
    documents.forgetLinks();
    const store = this as unknown as IndexStore;
    const parts = { root, config: loadConfig(root), store, documents, files, identity: () => "" };
    const view = new SnapshotView({ ...parts, onRelease: () => undefined });
    return { task, view, commits: JSON.parse(row.log) as Commit[] };
  }

  close(): void {
    this.#database.close();
  }

  meta(): Record<string, string> {
    return { version: "1", oldestVersion: "1" };
  }

  filesWithStem(key: number): Map<number, number> {
    const counts = new Map<number, number>();
    for (const { file, stems } of this.#current?.tree ?? []) {
      const count = countIn(stems, key);
      if (count > 0) counts.set(file.id, count);
    }
    return counts;
  }

  filesWithKey(index: string, key: number): number[] {
    if (index !== "names") throw new Error(`Snapshots have no index of ${index}.`);
    return (this.#current?.tree ?? []).filter(({ names }) => countIn(names, key)).map(({ file }) => file.id);
  }

  document(table: string, id: number): Uint8Array {
    const { file } = this.#version(id);
    if (table === "links") return this.#links(file);
    const sql = `SELECT ${table === "outlines" ? "outline" : "refs"} AS data FROM documents WHERE id = ?`;
    const row = this.#database.get<{ data: Uint8Array }>(sql, id);
    return row?.data ?? this.#parse(file)[table === "outlines" ? "outline" : "references"];
  }

  #parse(file: StoredFile): Documents {
    const language = languageOfFile(file);
    const extractor = language && this.#extractors.get(language);
    if (!extractor) throw new Error(`${file.path} is in no language.`);
    const parsed = parseTest(file.path, this.#documents.text(file).text, language, extractor);
    this.#database.run("INSERT INTO documents VALUES (?, ?, ?)", file.id, parsed.outline, parsed.references);
    return parsed;
  }

  #links(file: StoredFile): Uint8Array {
    const outline = this.#documents.outline(file);
    if (!this.#current || !outline) throw new Error(`${file.path} has no outline.`);
    const { task, resolver } = this.#current;
    const sql = "SELECT data FROM links WHERE task = ? AND id = ?";
    const row = this.#database.get<{ data: Uint8Array }>(sql, task, file.id);
    if (row) return row.data;
    const modules = outline.imports.map(({ specifier }) => resolver.modules.moduleOf(outline, specifier));
    const data = packLinks({
      links: linksOf(resolver, outline, this.#documents.references(file)),
      importedScopes: [...new Set(modules.flatMap((module) => (module.is === "module" ? module.scope : [])))],
    });
    this.#database.run("INSERT INTO links VALUES (?, ?, ?)", task, file.id, data);
    return data;
  }

  #version(id: number): StoredVersion {
    return getOrCreate(this.#versions, id, () => {
      const sql = "SELECT row, stems, names FROM versions WHERE id = ?";
      const stored = this.#database.get<{ row: string; stems: Uint8Array | null; names: Uint8Array | null }>(
        sql,
        id,
      );
      if (!stored) throw new Error(`The snapshots lack version ${id}.`);
      const file = { id, ...(JSON.parse(stored.row) as FileRow) };
      const entriesOf = (bytes: Uint8Array | null): Uint32Array =>
        bytes ? new Uint32Array(bytes.slice().buffer) : new Uint32Array();
      return { file, stems: entriesOf(stored.stems), names: entriesOf(stored.names) };
    });
  }
}
