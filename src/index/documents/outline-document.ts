import type { Span } from "../../base/positions.ts";
import type { Parameter, SymbolKind } from "../../model/facts.ts";
import type { Term } from "../../model/terms.ts";
import type { OutlineRecord, SymbolRecord } from "../outline.ts";
import { DocumentReader, DocumentWriter } from "./packing.ts";
import { termReader, termWriter } from "./term-table.ts";

// Each function that writes has a twin that reads the same fields in the same order.

export function packOutline({ symbols, imports, exports, syntaxErrors, module }: OutlineRecord): Uint8Array {
  const document = new DocumentWriter();
  const term = termWriter(document);
  document.json({ imports, syntaxErrors, module: { ...module, value: undefined } });
  term(module.value);
  document.list(symbols, (symbol) => writeSymbol(document, term, symbol));
  document.list(exports, (each) => {
    document.string(each.name);
    term(each.term);
  });
  return document.finish();
}

export function unpackOutline(bytes: Uint8Array): OutlineRecord {
  const document = new DocumentReader(bytes);
  const term = termReader(document);
  const { imports, syntaxErrors, module } = document.json() as Omit<OutlineRecord, "symbols" | "exports">;
  return {
    imports,
    syntaxErrors,
    module: { ...module, value: term() },
    symbols: document.list(() => readSymbol(document, term)),
    exports: document.list(() => ({ name: document.string(), term: term() as Term })),
  };
}

function writeSymbol(
  document: DocumentWriter,
  term: (term: Term | undefined) => void,
  symbol: SymbolRecord,
): void {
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
  document.list(symbol.parameterLists, (parameters) =>
    document.list(parameters, (each) => writeParameter(document, each)),
  );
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

function readSymbol(document: DocumentReader, term: () => Term | undefined): SymbolRecord {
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
    holds: term(),
    returns: term(),
    bases: document.optionalList(term) as Term[] | undefined,
    decorators: document.optionalList(term) as Term[] | undefined,
    parameterLists: document.optionalList(() => document.list(() => readParameter(document))),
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

function writeParameter(document: DocumentWriter, { name, passed, optional, type }: Parameter): void {
  document.string(name);
  document.string(passed);
  document.number(optional ? 1 : 0);
  document.string(type);
}

function readParameter(document: DocumentReader): Parameter {
  return {
    name: document.string(),
    passed: document.string() as Parameter["passed"],
    optional: document.number() === 1,
    type: document.optionalString(),
  };
}
