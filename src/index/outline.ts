import { groupBy } from "../base/collections.ts";
import { contentHash, quickHash } from "../base/hashes.ts";
import { LineMap, contains, mergeSpans, slice } from "../base/positions.ts";
import { clip } from "../base/text.ts";
import { type ReferenceFact, hasFlag } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import type { LocatedReference, OutlineRecord, SymbolRecord } from "../model/outline.ts";
import type { SignedFacts } from "../workspace/analysis.ts";
import type { Protection } from "../workspace/directives.ts";
import { summaryOf } from "../workspace/signatures.ts";

export * from "../model/outline.ts";

export function recordFacts(
  language: Language,
  { text, facts, protections }: { text: string; facts: SignedFacts; protections: readonly Protection[] },
  lines: LineMap = new LineMap(text),
): { outline: OutlineRecord; references: LocatedReference[] } {
  const qualifiedNames: string[] = [];
  for (const { name, owner, parent } of facts.symbols) {
    const qualifier = `${parent < 0 ? "" : `${qualifiedNames[parent]}.`}${owner === undefined ? "" : `${owner}.`}`;
    qualifiedNames.push(qualifier + (name.includes("\n") ? name.replace(/\s*\n\s*/g, " ") : name));
  }
  const twins = groupBy(qualifiedNames, (name) => name);
  const labelsTaken = new Map<string, number>();
  const namesTaken = new Map<string, number>();
  const keysTaken = new Set<number>();
  const next = (taken: Map<string, number>, name: string): number =>
    taken.set(name, (taken.get(name) ?? 0) + 1).get(name) ?? 1;

  const symbols = facts.symbols.map((symbol, index): SymbolRecord => {
    const qualifiedName = qualifiedNames[index] ?? symbol.name;
    const identity = `${language.id}\0${symbol.kind}\0${qualifiedName}\0${hasFlag(symbol, "setter") ? "set" : ""}`;
    let key: number;
    do key = quickHash(`${next(namesTaken, identity)}`, quickHash(identity));
    while (keysTaken.has(key));
    keysTaken.add(key);
    const isUnder = (kind: Protection["kind"]): boolean =>
      protections.some((protection) => protection.kind === kind && contains(protection, symbol.header));
    // Spelled out, as a spread of this many fields is slow enough to show in a whole build.
    return {
      name: symbol.name,
      kind: symbol.kind,
      flags: symbol.flags,
      parent: symbol.parent,
      owner: symbol.owner,
      start: symbol.start,
      end: symbol.end,
      nameStart: symbol.nameStart,
      header: symbol.header,
      body: symbol.body,
      doc: symbol.doc,
      holds: symbol.holds,
      returns: symbol.returns,
      bases: symbol.bases,
      decorators: symbol.decorators,
      typeParameters: symbol.typeParameters,
      signatures: symbol.signatures,
      receiver: symbol.receiver,
      parameterLists: symbol.parameterLists,
      signature: symbol.signature,
      key,
      qualifiedName,
      label:
        twins.get(qualifiedName)?.length === 1
          ? qualifiedName
          : `${qualifiedName}~${next(labelsTaken, qualifiedName)}`,
      startLine: lines.lineOf(symbol.start),
      endLine: lines.lastLineOf(symbol),
      contentHash: contentHash(slice(text, symbol)),
      summary: symbol.doc && summaryOf(text, symbol.doc),
      isFrozen: isUnder("freeze"),
      isRestricted: isUnder("restrict"),
    };
  });
  const { imports, exports, syntaxErrors } = facts;
  const module = symbols.length > 0 ? facts.module : { ...facts.module, summary: openingOf(text, facts) };
  return {
    outline: { symbols, imports, exports, syntaxErrors, module },
    references: locate(facts.references, lines),
  };
}

const OPENING_LENGTH = 60;

/** The first code that is neither a comment nor an import. */
function openingOf(text: string, { comments, imports }: SignedFacts): string | undefined {
  let [code, at] = ["", 0];
  for (const { start, end } of [...mergeSpans([...comments, ...imports]), { start: text.length, end: 0 }]) {
    code += ` ${text
      .slice(at, start)
      .trimStart()
      .slice(0, 10 * OPENING_LENGTH)}`;
    at = end;
  }
  return /\w/.test(code) ? clip(code.replace(/\s+/g, " ").trim(), OPENING_LENGTH) : undefined;
}

function locate(references: readonly ReferenceFact[], lines: LineMap): LocatedReference[] {
  let line = 1;
  return references.map(
    ({ kind, name, start, term, within, arguments: given, args, shorthand, tentative, guarded }) => {
      while (line < lines.count && lines.startOf(line + 1) <= start) line++;
      return { kind, name, start, line, term, within, arguments: given, args, shorthand, tentative, guarded };
    },
  );
}
