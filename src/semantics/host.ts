import type { CheckRules, Libraries } from "../model/checks.ts";
import type { Language, ProjectFiles } from "../model/language.ts";
import { type PathQuestion, ROOT_NAME_KEY, pathKey } from "./keys.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";
import type { Memo, MemoTable } from "./memo.ts";

/** The project as resolution sees it: the index, or the index with some files' text replaced. */
export interface ResolverHost extends Omit<ProjectFiles, "remember"> {
  /** The files of a scope, in the order of their paths. */
  outlinesIn(scope: string): readonly FileOutline[];
  /** Most uses are never asked about, so indexing resolves only those that are cheap. */
  readonly isIndexing?: boolean;
  /** The libraries that a file sees, in a call that has opened them. */
  surroundingsOf?: ((file: FileOutline) => Surroundings | undefined) | undefined;
}

/** The provider of all that one language's code sees, in one part of the project, beyond the project's own modules. */
export interface Surroundings {
  readonly language: Language;
  readonly rules: CheckRules;
  readonly libraries: Libraries;
  /** Declarations of ours that stand in for libraries which cannot be read. */
  readonly stubs: readonly FileOutline[];
  /** With forward slashes. */
  readonly root: string;
  /** Of a library's file, by its absolute path. */
  readonly outline: (path: string) => FileOutline | undefined;
  /** The project's symbols. */
  symbolsNamed(name: string): readonly IndexedSymbol[];
}

/** The host for module rules, with every question recorded. */
export function recordingFiles(host: ResolverHost, memo: Memo): ProjectFiles {
  const remembered: MemoTable<string> = new Map();
  const asked = (question: PathQuestion, subject: string): string => {
    memo.record(pathKey(question, subject));
    return subject;
  };
  return {
    get rootName() {
      memo.record(ROOT_NAME_KEY);
      return host.rootName;
    },
    hasFile: (path) => host.hasFile(asked("hasFile", path)),
    hasDirectory: (path) => host.hasDirectory(asked("hasDirectory", path)),
    filesIn: (directory) => host.filesIn(asked("filesIn", directory)),
    filesNamed: (fileName) => host.filesNamed(asked("filesNamed", fileName)),
    manifest: (path) => host.manifest(asked("manifest", path)),
    remember: <T>(key: string, compute: () => T) => memo.remember(remembered, key, undefined as T, compute),
  };
}
