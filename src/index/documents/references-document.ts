import type { ReferenceKind } from "../../model/facts.ts";
import type { LocatedReference } from "../outline.ts";
import { DocumentReader, DocumentWriter } from "./packing.ts";
import { TermReader, TermWriter } from "./term-table.ts";

/** Positions are written as steps from the one before, which are small numbers. */
export function packReferences(references: readonly LocatedReference[]): Uint8Array {
  const document = new DocumentWriter();
  const terms = new TermWriter(document);
  let previous = { start: 0, line: 0 };
  document.list(references, (reference) => {
    document.string(reference.kind);
    document.string(reference.name);
    document.number(reference.start - previous.start);
    document.number(reference.line - previous.line);
    terms.term(reference.term);
    terms.passed(reference.arguments);
    document.list(reference.args, terms.term);
    document.string(reference.shorthand);
    document.number((reference.tentative ? 1 : 0) + (reference.guarded ? 2 : 0));
    document.number(reference.within);
    previous = reference;
  });
  return document.finish();
}

export function unpackReferences(bytes: Uint8Array): LocatedReference[] {
  const document = new DocumentReader(bytes);
  const terms = new TermReader(document);
  let start = 0;
  let line = 0;
  return document.list(() => {
    let flags: number;
    return {
      kind: document.string() as ReferenceKind,
      name: document.string(),
      start: (start += document.number()),
      line: (line += document.number()),
      term: terms.term(),
      arguments: terms.passed(),
      args: terms.terms(),
      shorthand: document.optionalString() as LocatedReference["shorthand"],
      tentative: ((flags = document.number()) & 1) !== 0 || undefined,
      guarded: (flags & 2) !== 0 || undefined,
      within: document.number(),
    };
  });
}
