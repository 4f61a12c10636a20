import { basename } from "node:path";
import { getOrCreate } from "../base/collections.ts";
import { ancestorsOf, childPath } from "../base/paths.ts";
import { escapeRegExp } from "../base/text.ts";
import { FileTable } from "../index/file-table.ts";
import {
  FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  UNREAD_OUTLINE,
  recordFacts,
} from "../index/outline.ts";
import type { ResolverHost } from "../semantics/host.ts";
import { SourceText, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { CheckedProject } from "../model/checks.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { StoredFile } from "../store/index-store.ts";
import { type Analysis, analyzeText, maskedSpans } from "../workspace/analysis.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import { ignoreFileOf, isGitIgnored } from "../workspace/walk.ts";
import type { GuardedDisk } from "./disk.ts";

export interface TextChange {
  readonly path: string;
  /** The file's raw text; undefined where there is no such file. */
  readonly text: string | undefined;
}

interface Replacement {
  readonly row: StoredFile;
  readonly source?: SourceText;
  readonly outline: FileOutline | undefined;
  readonly references: readonly LocatedReference[];
}

/** The project as it is indexed, or as it would be with some files changed. It holds no restricted text. */
export class ProjectState implements CheckedProject {
  readonly view: IndexView;
  readonly disk: GuardedDisk;
  readonly files: FileTable;
  readonly #replaced: ReadonlyMap<string, Replacement | undefined>;
  readonly #mentions = new Map<string, string[]>();
  #paths: string[] | undefined;

  static async of(
    view: IndexView,
    disk: GuardedDisk,
    changes: readonly TextChange[] = [],
  ): Promise<ProjectState> {
    const isRestricted = restrictedBy(view.config);
    const replaced = new Map<string, Replacement | undefined>();
    for (const { path, text } of changes) {
      if (text === undefined) replaced.set(path, undefined);
      else if (isRestricted(path))
        replaced.set(
          path,
          replacementOf(path, { status: "withheld", reason: "restricted by restrictPatterns" }),
        );
      else replaced.set(path, replacementOf(path, await analyzeText(path, text, view.config)));
    }
    return new ProjectState(view, disk, replaced);
  }

  private constructor(
    view: IndexView,
    disk: GuardedDisk,
    replaced: ReadonlyMap<string, Replacement | undefined>,
  ) {
    this.view = view;
    this.disk = disk;
    this.#replaced = replaced;
    const kept = (): StoredFile[] => view.files.all.filter(({ path }) => !replaced.has(path));
    const rows = [...replaced.values()].flatMap((each) => each?.row ?? []);
    this.files = replaced.size === 0 ? view.files : new FileTable([...kept(), ...rows]);
  }

  get paths(): readonly string[] {
    return (this.#paths ??= this.files.all.map(({ path }) => path));
  }

  get host(): ResolverHost {
    return {
      rootName: basename(this.view.root),
      hasFile: (path) => this.hasFile(path),
      hasDirectory: (path) => this.files.hasDirectory(path),
      filesIn: (directory) => this.filesIn(directory),
      filesNamed: (fileName) => this.filesNamed(fileName),
      manifest: (path) => this.text(path),
      outlinesIn: (scope) => this.files.inScope(scope).flatMap(({ path }) => this.outline(path) ?? []),
    };
  }

  hasFile(path: string): boolean {
    return this.files.get(path) !== undefined;
  }

  isIgnored(path: string): boolean {
    return !this.hasFile(path) && !this.#replaced.has(path) && this.disk.isFile(`${this.disk.root}/${path}`);
  }

  wouldBeIgnored(path: string): boolean {
    const ignoreFiles = ancestorsOf(path).map((folder) =>
      ignoreFileOf(folder, this.text(childPath(folder, ".gitignore")) ?? ""),
    );
    return isGitIgnored(path, ignoreFiles);
  }

  filesIn(directory: string): readonly string[] {
    return this.files.pathsIn(directory);
  }

  filesNamed(fileName: string): readonly string[] {
    return this.files.pathsNamed(fileName);
  }

  source(path: string): SourceText | undefined {
    if (this.#replaced.has(path)) return this.#replaced.get(path)?.source;
    const file = this.files.get(path);
    return file && isReadable(file) ? this.view.textToScan(file) : undefined;
  }

  text(path: string): string | undefined {
    return this.source(path)?.text;
  }

  outline(path: string): FileOutline | undefined {
    return this.#replaced.has(path) ? this.#replaced.get(path)?.outline : this.view.outline(path);
  }

  references(path: string): readonly LocatedReference[] {
    return this.#replaced.has(path)
      ? (this.#replaced.get(path)?.references ?? [])
      : this.view.references(path);
  }

  symbolsNamed(name: string): IndexedSymbol[] {
    return [
      ...this.view.symbolsNamed(name).filter(({ file }) => !this.#replaced.has(file.path)),
      ...[...this.#replaced.values()].flatMap((each) => each?.outline?.named(name) ?? []),
    ];
  }

  filesMentioning(word: string): readonly string[] {
    return getOrCreate(this.#mentions, word, () => {
      const indexed = this.view.filesThatMayHold(word);
      const whole = new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(word)}(?![\\p{L}\\p{N}_])`, "u");
      const paths = new Set([...indexed.map(({ path }) => path), ...this.#replaced.keys()]);
      return [...paths].filter((path) => whole.test(this.text(path) ?? ""));
    });
  }
}

function replacementOf(path: string, analysis: Analysis): Replacement {
  const language = languageOfPath(path);
  const source =
    "text" in analysis ? new SourceText(path, analysis.text, maskedSpans(analysis.protections)) : undefined;
  const facts =
    language && analysis.status === "parsed" ? recordFacts(language, analysis, source?.lines) : undefined;
  const outline = language && new FileOutline(path, language, facts?.outline ?? UNREAD_OUTLINE);
  const row: StoredFile = {
    id: -1,
    path,
    stamp: "",
    hash: "",
    status: analysis.status,
    reason: analysis.reason ?? null,
    language: language?.id ?? null,
    scope: outline?.scope ?? null,
    bytes: 0,
    lines: source?.lines.count ?? 0,
    words: 0,
    symbols: outline?.symbols.length ?? 0,
    protections: "text" in analysis ? JSON.stringify(analysis.protections) : null,
  };
  return { row, source, outline, references: facts?.references ?? [] };
}
