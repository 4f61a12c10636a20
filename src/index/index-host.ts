import { basename } from "node:path";
import type { DocumentCache } from "./document-cache.ts";
import type { FileTable } from "./file-table.ts";
import { isReadable } from "./source-text.ts";
import type { ResolverHost } from "../semantics/host.ts";

export function indexHost(root: string, files: FileTable, documents: DocumentCache): ResolverHost {
  return {
    rootName: basename(root),
    hasFile: (path) => files.get(path) !== undefined,
    hasDirectory: (path) => files.hasDirectory(path),
    filesIn: (directory) => files.pathsIn(directory),
    filesNamed: (fileName) => files.pathsNamed(fileName),
    manifest: (path) => {
      const file = files.get(path);
      return file && isReadable(file) ? documents.text(file).text : undefined;
    },
    outlinesIn: (scope) => files.inScope(scope).flatMap((file) => documents.outline(file) ?? []),
  };
}
