import type { ImportFact, ModuleFacts, Parameter, SymbolKind, SyntaxProblem } from "../../languages/facts.ts";
import type { OutlineRecord, SymbolRecord } from "../outline.ts";
import { pack, unpack } from "./packing.ts";
import { type TermRow, TermWriter, readTerms } from "./term-table.ts";

type Pair = [start: number, end: number];
type ParameterRow = [name: string, passed: Parameter["passed"], optional: 0 | 1];

type SymbolRow = [
  name: string,
  kind: SymbolKind,
  numbers: [
    key: number,
    flags: number,
    parent: number,
    start: number,
    end: number,
    nameStart: number,
    headerStart: number,
    headerEnd: number,
    startLine: number,
    endLine: number,
  ],
  signature: string,
  contentHash: string,
  optional: {
    qualified?: string;
    label?: string;
    owner?: string;
    summary?: string;
    body?: Pair;
    doc?: Pair;
    holds?: number;
    returns?: number;
    bases?: number[];
    decorators?: number[];
    parameters?: ParameterRow[][];
    frozen?: true;
    restricted?: true;
  },
];

interface OutlineDocument {
  terms: TermRow[];
  symbols: SymbolRow[];
  imports: readonly ImportFact[];
  exports: [name: string, term: number][];
  syntaxErrors: readonly SyntaxProblem[];
  module: Omit<ModuleFacts, "value"> & { value?: number };
}

export function packOutline({ symbols, imports, exports, syntaxErrors, module }: OutlineRecord): Uint8Array {
  const terms = new TermWriter();
  return pack({
    terms: terms.rows,
    symbols: symbols.map((symbol) => rowOf(symbol, terms)),
    imports,
    exports: exports.map(({ name, term }) => [name, terms.add(term)]),
    syntaxErrors,
    module: { ...module, value: module.value && terms.add(module.value) },
  } satisfies OutlineDocument);
}

function rowOf(symbol: SymbolRecord, terms: TermWriter): SymbolRow {
  const { name, key, flags, parent, start, end, nameStart, header, startLine, endLine, body, doc } = symbol;
  return [
    name,
    symbol.kind,
    [key, flags, parent, start, end, nameStart, header.start, header.end, startLine, endLine],
    symbol.signature,
    symbol.contentHash,
    {
      qualified: symbol.qualifiedName === name ? undefined : symbol.qualifiedName,
      label: symbol.label === symbol.qualifiedName ? undefined : symbol.label,
      owner: symbol.owner,
      summary: symbol.summary,
      body: body && [body.start, body.end],
      doc: doc && [doc.start, doc.end],
      holds: symbol.holds && terms.add(symbol.holds),
      returns: symbol.returns && terms.add(symbol.returns),
      bases: symbol.bases?.map((base) => terms.add(base)),
      decorators: symbol.decorators?.map((decorator) => terms.add(decorator)),
      parameters: symbol.parameterLists?.map((list) =>
        list.map((each) => [each.name, each.passed, each.optional ? 1 : 0]),
      ),
      frozen: symbol.isFrozen || undefined,
      restricted: symbol.isRestricted || undefined,
    },
  ];
}

export function unpackOutline(bytes: Uint8Array): OutlineRecord {
  const { terms, symbols, imports, exports, syntaxErrors, module } = unpack(bytes) as OutlineDocument;
  const termAt = readTerms(terms);
  return {
    symbols: symbols.map(([name, kind, numbers, signature, contentHash, optional]): SymbolRecord => {
      const [key, flags, parent, start, end, nameStart, headerStart, headerEnd, startLine, endLine] = numbers;
      const { qualified = name, body, doc, holds, returns } = optional;
      return {
        name,
        kind,
        key,
        flags,
        parent,
        start,
        end,
        nameStart,
        startLine,
        endLine,
        signature,
        contentHash,
        header: { start: headerStart, end: headerEnd },
        qualifiedName: qualified,
        label: optional.label ?? qualified,
        owner: optional.owner,
        summary: optional.summary,
        body: body && { start: body[0], end: body[1] },
        doc: doc && { start: doc[0], end: doc[1] },
        holds: holds === undefined ? undefined : termAt(holds),
        returns: returns === undefined ? undefined : termAt(returns),
        bases: optional.bases?.map(termAt),
        decorators: optional.decorators?.map(termAt),
        parameterLists: optional.parameters?.map((list) =>
          list.map((row) => ({ name: row[0], passed: row[1], optional: row[2] === 1 })),
        ),
        isFrozen: optional.frozen === true,
        isRestricted: optional.restricted === true,
      };
    }),
    imports,
    exports: exports.map(([name, term]) => ({ name, term: termAt(term) })),
    syntaxErrors,
    module: { ...module, value: module.value === undefined ? undefined : termAt(module.value) },
  };
}
