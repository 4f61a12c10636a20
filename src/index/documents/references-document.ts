import type { ReferenceKind } from "../../model/facts.ts";
import type { Term } from "../../model/terms.ts";
import type { LocatedReference } from "../outline.ts";
import { DocumentReader, DocumentWriter } from "./packing.ts";
import { termReader, termWriter } from "./term-table.ts";

type Rare = Pick<LocatedReference, "shorthand" | "tentative" | "guarded" | "arguments">;

/** Positions are written as steps from the one before, which are small numbers. */
export function packReferences(references: readonly LocatedReference[]): Uint8Array {
  const document = new DocumentWriter();
  const term = termWriter(document);
  let previous = { start: 0, line: 0 };
  document.list(references, (reference) => {
    const { shorthand, tentative, guarded, arguments: given } = reference;
    const isRare = shorthand || tentative || guarded || given?.keywords?.length || given?.spread;
    document.json(isRare ? ({ shorthand, tentative, guarded, arguments: given } satisfies Rare) : undefined);
    document.number(given?.positional ?? -1);
    document.string(reference.kind);
    document.string(reference.name);
    document.number(reference.start - previous.start);
    document.number(reference.line - previous.line);
    term(reference.term);
    document.number(reference.within);
    previous = reference;
  });
  return document.finish();
}

export function unpackReferences(bytes: Uint8Array): LocatedReference[] {
  const document = new DocumentReader(bytes);
  const term = termReader(document);
  let start = 0;
  let line = 0;
  return document.list(() => {
    const rare = document.json() as Rare | undefined;
    const positional = document.number();
    return {
      kind: document.string() as ReferenceKind,
      name: document.string(),
      start: (start += document.number()),
      line: (line += document.number()),
      term: term() as Term,
      within: document.number(),
      arguments: rare?.arguments ?? (positional < 0 ? undefined : { positional }),
      shorthand: rare?.shorthand,
      tentative: rare?.tentative,
      guarded: rare?.guarded,
    };
  });
}
