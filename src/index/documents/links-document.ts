import type { ReferenceKind } from "../../model/facts.ts";
import type { Link } from "../../semantics/links.ts";
import { DocumentReader, DocumentWriter } from "./packing.ts";

export interface ResolvedFile {
  readonly links: readonly Link[];
  /** The project's scopes that it imports. */
  readonly importedScopes: readonly string[];
}

/** Positions are written as steps from the one before, which are small numbers. */
export function packLinks({ links, importedScopes }: ResolvedFile): Uint8Array {
  const document = new DocumentWriter();
  let previous = { start: 0, line: 0 };
  document.list(links, (link) => {
    document.string(link.kind);
    document.string(link.name);
    document.number(link.start - previous.start);
    document.number(link.line - previous.line);
    document.number(link.within);
    document.number(Number(link.isCall));
    document.number(Number(link.isCertain));
    document.string(link.target?.path);
    if (link.target) document.number(link.target.key);
    previous = link;
  });
  document.list(importedScopes, (scope) => document.string(scope));
  return document.finish();
}

export function unpackLinks(bytes: Uint8Array, path: string): ResolvedFile {
  const document = new DocumentReader(bytes);
  let start = 0;
  let line = 0;
  return {
    links: document.list(() => ({
      path,
      kind: document.string() as ReferenceKind,
      name: document.string(),
      start: (start += document.number()),
      line: (line += document.number()),
      within: document.number(),
      isCall: document.number() === 1,
      isCertain: document.number() === 1,
      target: readTarget(document),
    })),
    importedScopes: document.list(() => document.string()),
  };
}

function readTarget(document: DocumentReader): Link["target"] {
  const path = document.optionalString();
  return path === undefined ? undefined : { path, key: document.number() };
}
