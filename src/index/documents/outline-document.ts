import type { Span } from "../../base/positions.ts";
import type { SymbolKind } from "../../model/facts.ts";
import type { OutlineRecord, SymbolRecord } from "../outline.ts";
import { DocumentReader, DocumentWriter } from "./packing.ts";
import { TermReader, TermWriter } from "./term-table.ts";

// Each function that writes has a twin that reads the same fields in the same order.

export function packOutline({ symbols, imports, exports, syntaxErrors, module }: OutlineRecord): Uint8Array {
  const document = new DocumentWriter();
  const terms = new TermWriter(document);
  document.json({ imports, syntaxErrors, module: { ...module, value: undefined } });
  terms.term(module.value);
  document.list(symbols, (symbol) => writeSymbol(document, terms, symbol));
  document.list(exports, (each) => {
    document.string(each.name);
    terms.term(each.term);
  });
  return document.finish();
}

export function unpackOutline(bytes: Uint8Array): OutlineRecord {
  const document = new DocumentReader(bytes);
  const terms = new TermReader(document);
  const { imports, syntaxErrors, module } = document.json() as Omit<OutlineRecord, "symbols" | "exports">;
  return {
    imports,
    syntaxErrors,
    module: { ...module, value: terms.optionalTerm() },
    symbols: document.list(() => readSymbol(document, terms)),
    exports: document.list(() => ({ name: document.string(), term: terms.term() })),
  };
}

function writeSymbol(document: DocumentWriter, { term, parameters }: TermWriter, symbol: SymbolRecord): void {
  document.string(symbol.name);
  document.string(symbol.kind);
  document.number(symbol.flags);
  document.number(symbol.parent);
  document.string(symbol.owner);
  document.number(symbol.start);
  document.number(symbol.end);
  document.number(symbol.nameStart);
  writeSpan(document, symbol.header);
  writeSpan(document, symbol.body);
  writeSpan(document, symbol.doc);
  term(symbol.holds);
  term(symbol.returns);
  document.list(symbol.bases, term);
  document.list(symbol.decorators, term);
  document.list(symbol.typeParameters, term);
  document.list(symbol.signatures, term);
  term(symbol.receiver);
  document.list(symbol.parameterLists, parameters);
  document.string(symbol.signature);
  document.number(symbol.key);
  document.string(symbol.qualifiedName);
  document.string(symbol.label);
  document.number(symbol.startLine);
  document.number(symbol.endLine);
  document.string(symbol.contentHash);
  document.string(symbol.summary);
  document.number(Number(symbol.isFrozen));
  document.number(Number(symbol.isRestricted));
}

function readSymbol(document: DocumentReader, terms: TermReader): SymbolRecord {
  return {
    name: document.string(),
    kind: document.string() as SymbolKind,
    flags: document.number(),
    parent: document.number(),
    owner: document.optionalString(),
    start: document.number(),
    end: document.number(),
    nameStart: document.number(),
    header: readSpan(document) as Span,
    body: readSpan(document),
    doc: readSpan(document),
    holds: terms.optionalTerm(),
    returns: terms.optionalTerm(),
    bases: terms.terms(),
    decorators: terms.terms(),
    typeParameters: terms.terms(),
    signatures: terms.terms(),
    receiver: terms.optionalTerm(),
    parameterLists: document.optionalList(() => terms.parameters() ?? []),
    signature: document.string(),
    key: document.number(),
    qualifiedName: document.string(),
    label: document.string(),
    startLine: document.number(),
    endLine: document.number(),
    contentHash: document.string(),
    summary: document.optionalString(),
    isFrozen: document.number() === 1,
    isRestricted: document.number() === 1,
  };
}

function writeSpan(document: DocumentWriter, span: Span | undefined): void {
  document.number(span?.start ?? -1);
  if (span) document.number(span.end);
}

function readSpan(document: DocumentReader): Span | undefined {
  const start = document.number();
  return start < 0 ? undefined : { start, end: document.number() };
}
