import { type Span, contains, overlaps } from "../base/positions.ts";
import { type FileFacts, type SymbolFact, SymbolFlag, hasFlag } from "../model/facts.ts";
import { SELF, type Term, UNKNOWN, withOperands } from "../model/terms.ts";

const MASK = "\u2588";

/** Blots out the spans. Offsets and line numbers stay as they were, so the facts still fit the text. */
export function applyMask(text: string, masked: readonly Span[]): string {
  let result = "";
  let at = 0;
  for (const { start, end } of masked) {
    result += text.slice(at, start) + text.slice(start, end).replace(/[^\r\n]/g, MASK);
    at = end;
  }
  return at === 0 ? text : result + text.slice(at);
}

const SHOWS_MEMBERS = new Set(["class", "struct", "interface", "namespace"]);

/** Of restricted code, only the outermost symbols and the members of types can still be named. */
export function nameableSymbols({ symbols }: FileFacts, masked: readonly Span[]): SymbolFact[] {
  const nameable = new Set<SymbolFact>();
  for (const symbol of symbols) {
    const parent = symbols[symbol.parent];
    const mask = masked.find((span) =>
      contains(span, { start: symbol.nameStart, end: symbol.nameStart + 1 }),
    );
    const isShown =
      !mask ||
      (!hasFlag(symbol, "implicit") &&
        (!parent || !contains(mask, parent) || (nameable.has(parent) && SHOWS_MEMBERS.has(parent.kind))) &&
        !symbols.some((other) => hides(other, symbol) && contains(mask, other)));
    if (isShown) nameable.add(symbol);
  }
  return [...nameable];
}

/** `exports.x = …` inside a function is a top-level symbol, and part of that function's body all the same. */
function hides(outer: SymbolFact, inner: SymbolFact): boolean {
  return (
    !SHOWS_MEMBERS.has(outer.kind) &&
    outer.body !== undefined &&
    outer !== inner &&
    contains(outer.body, inner)
  );
}

/**
 * The facts without anything that was learnt from masked text. A term can carry a name out of a
 * restricted body, as a field's type does, so every name must also occur in `visibleText`.
 */
export function maskFacts<Symbol extends SymbolFact>(
  facts: FileFacts,
  masked: readonly Span[],
  kept: ReadonlyMap<SymbolFact, Symbol>,
  visibleText: string,
): FileFacts & { symbols: Symbol[] } {
  const isMasked = (span: Span): boolean => masked.some((mask) => overlaps(mask, span));
  const visibleWords = new Set(visibleText.match(/#?[\p{L}\p{N}_$]+/gu));
  const isVisible = (name: string): boolean => visibleWords.has(name) || visibleWords.has(`#${name}`);
  const positions = new Map([...kept.keys()].map((symbol, index) => [symbol, index]));
  const newIndex = (index: number): number => positions.get(facts.symbols[index] as SymbolFact) ?? -1;
  const scrubbed = new Map<Term, Term>();

  function scrub(term: Term): Term {
    const clean = scrubbed.get(term) ?? scrubOnce(term);
    scrubbed.set(term, clean);
    return clean;
  }

  function scrubOnce(term: Term): Term {
    if (term.op === "symbol")
      return newIndex(term.index) < 0 ? UNKNOWN : { op: "symbol", index: newIndex(term.index) };
    if (term.op === "import") return isMasked(facts.imports[term.index] as Span) ? UNKNOWN : term;
    // A literal may have been written in masked text.
    if (term.op === "builtin") return { op: "builtin", name: term.name };
    return namesIn(term).every(isVisible) ? withOperands(term, scrub) : UNKNOWN;
  }

  const symbols = [...kept.values()].map((symbol): Symbol => {
    const isRestricted = masked.some((mask) => contains(mask, symbol));
    return {
      ...symbol,
      parent: newIndex(symbol.parent),
      // Members that masked code creates are gone from the facts.
      flags: symbol.flags | (isMasked(symbol) ? SymbolFlag.dynamic : 0),
      doc: symbol.doc && isMasked(symbol.doc) ? undefined : symbol.doc,
      holds: symbol.holds && (isRestricted ? UNKNOWN : scrub(symbol.holds)),
      returns: symbol.returns && (isRestricted ? UNKNOWN : scrub(symbol.returns)),
      bases: symbol.bases?.map(scrub),
      decorators: symbol.decorators?.map(scrub),
      typeParameters: symbol.typeParameters?.map(scrub),
      signatures: isRestricted ? undefined : symbol.signatures?.map(scrub),
      receiver: symbol.receiver && scrub(symbol.receiver),
      parameterLists: isRestricted ? undefined : symbol.parameterLists,
    };
  });
  return {
    symbols,
    imports: facts.imports.map((fact) =>
      isMasked(fact) ? { start: fact.start, end: fact.end, specifier: "" } : fact,
    ),
    exports: facts.exports
      .filter(({ name }) => isVisible(name) || name === "default")
      .map(({ name, term }) => ({ name, term: scrub(term) })),
    syntaxErrors: facts.syntaxErrors,
    module: {
      ...facts.module,
      value: facts.module.value && scrub(facts.module.value),
      wildcardNames: facts.module.wildcardNames?.filter(isVisible),
      isDynamic: true,
    },
    references: facts.references
      .filter(({ start }) => !isMasked({ start, end: start + 1 }))
      .map((reference) => ({
        ...reference,
        term: scrub(reference.term),
        args: reference.args?.map(scrub),
        within: newIndex(reference.within),
      })),
    comments: facts.comments.filter((comment) => !isMasked(comment)),
    defaultValues: facts.defaultValues.filter((value) => !isMasked(value)),
  };
}

/** The words of the source that a term holds, apart from those of its operands. */
function namesIn(term: Term): readonly string[] {
  const wordsOf = (key: string): string[] => key.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  if (term.op === "object") return term.names;
  if (term.op === "call") return term.passed?.keywords ?? [];
  if (term.op === "variable") return term.name === SELF ? [] : wordsOf(term.name);
  if (term.op === "callable") {
    const written = term.parameters?.flatMap(({ name, type = "" }) => [name, type]) ?? [];
    return [...written, ...(term.variables ?? [])].flatMap(wordsOf);
  }
  return "name" in term && term.op !== "collection" && term.name !== undefined ? [term.name] : [];
}
