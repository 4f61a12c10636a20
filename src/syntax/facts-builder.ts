import { type Span, isFirstOnLine, partitionPoint } from "../base/positions.ts";
import {
  type FileFacts,
  type ImportFact,
  type ModuleFacts,
  type ReferenceFact,
  type SymbolFact,
  type SyntaxProblem,
  hasFlag,
  isConstant,
} from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import { type Draft, type ReferenceDraft, type SymbolDraft, bindingsOf, spanOf } from "./drafts.ts";
import { TermLinker } from "./term-linker.ts";

/** Collects what an extractor finds, in any order, and does the work that is the same in every language. */
export class FactsBuilder {
  readonly text: string;
  readonly comments: Span[] = [];
  readonly defaultValues: Span[] = [];
  readonly syntaxErrors: SyntaxProblem[] = [];
  readonly module: { -readonly [Field in keyof Omit<ModuleFacts, "value">]: ModuleFacts[Field] } & {
    value?: Draft;
  } = {};
  /** Comments that are never part of the documentation below them. */
  notDocumentation: RegExp | undefined;
  readonly #symbols: SymbolDraft[] = [];
  readonly #imports: ImportFact[] = [];
  readonly #exports: { name: string; term: Draft }[] = [];
  readonly #references: ReferenceDraft[] = [];
  readonly #uses: { use: "call" | "loop"; operand: Span; term: Draft }[] = [];

  constructor(text: string) {
    this.text = text;
  }

  addParsed({ comments, errors }: { comments: readonly Span[]; errors: readonly SyntaxProblem[] }): void {
    for (const comment of comments) this.comments.push(comment);
    for (const error of errors) this.syntaxErrors.push(error);
  }

  addDefaultValue(value: Span | undefined): void {
    if (value) this.defaultValues.push(spanOf(value));
  }

  /** Add a parent before its children. A symbol without a `doc` gets the comments directly above it. */
  addSymbol(symbol: SymbolDraft): SymbolDraft {
    this.#symbols.push(symbol);
    return symbol;
  }

  /** Returns the term for what the import binds. */
  addImport(fact: ImportFact): Draft & { op: "import" } {
    return { op: "import", index: this.#imports.push(fact) - 1 };
  }

  addExport(name: string, term: Draft): void {
    this.#exports.push({ name, term });
  }

  /** A bare name that turns out to be local is dropped. */
  addReference(reference: ReferenceDraft): void {
    this.#references.push(reference);
  }

  /** Notes what is called, or looped over. It becomes a reference only if that turns out to be a constant. */
  addUse(use: "call" | "loop", operand: Span, term: Draft): void {
    if (term.op === "name" || term.op === "union" || isConstant(term as Term))
      this.#uses.push({ use, operand, term });
  }

  build(): FileFacts {
    const drafts = this.#symbols.toSorted((a, b) => a.start - b.start || b.end - a.end);
    const comments = this.comments.toSorted((a, b) => a.start - b.start);
    const linker = new TermLinker(drafts);
    const indexes = new Map(drafts.map((draft, index) => [draft, index]));
    const symbols = drafts.map((draft): SymbolFact => ({
      name: draft.name,
      kind: draft.kind,
      flags: draft.flags,
      start: draft.start,
      end: draft.end,
      parent: draft.parent ? (indexes.get(draft.parent) ?? -1) : -1,
      owner: draft.owner,
      nameStart: draft.nameStart,
      header: draft.header,
      headerPrefix: draft.headerPrefix,
      body: draft.body,
      doc: draft.doc ?? commentsAbove(this, comments, draft.start),
      holds: draft.holds && linker.link(draft.holds),
      returns: draft.returns && linker.link(draft.returns),
      bases: draft.bases?.map((base) => linker.link(base)),
      decorators: draft.decorators?.map((decorator) => linker.link(decorator)),
      typeParameters: draft.typeParameters?.map((each) => linker.link(each)),
      signatures: draft.signatures?.map((each) => linker.link(each)),
      receiver: draft.receiver && linker.link(draft.receiver),
      parameterLists: draft.parameterLists,
    }));
    return {
      symbols,
      imports: this.#imports,
      exports: this.#exports.map(({ name, term }) => ({ name, term: linker.link(term) })),
      syntaxErrors: this.syntaxErrors.toSorted((a, b) => a.start - b.start),
      module: { ...this.module, value: this.module.value && linker.link(this.module.value) },
      references: this.#linkReferences(symbols, linker),
      comments,
      defaultValues: this.defaultValues,
    };
  }

  #usesOfConstants(symbols: readonly SymbolFact[], linker: TermLinker): ReferenceDraft[] {
    const references: ReferenceDraft[] = [];
    for (const { use, operand, term: draft } of this.#uses) {
      const linked = linker.link(draft);
      const symbol = linked.op === "symbol" && use === "loop" ? symbols[linked.index] : undefined;
      const term = (symbol?.kind === "constant" && symbol.holds) || linked;
      const isScalar = term.op === "nothing" || term.op === "builtin";
      if (use === "loop" ? !isScalar : !isConstant(term)) continue;

      const type: Draft = isScalar
        ? term
        : { op: "builtin", name: term.op === "collection" ? (term.name ?? "") : term.op };
      const kind = use === "call" ? "call" : "read";
      references.push({ kind, name: "", start: operand.start, term: type, tentative: true });
    }
    return references;
  }

  #linkReferences(symbols: readonly SymbolFact[], linker: TermLinker): ReferenceFact[] {
    const references: ReferenceFact[] = [];
    const open: number[] = [];
    let next = 0;
    for (const draft of this.#references
      .concat(this.#usesOfConstants(symbols, linker))
      .sort((a, b) => a.start - b.start)) {
      const name = draft.term.op === "name" ? draft.term : undefined;
      const bindings = name && bindingsOf(name);
      if (bindings?.some((binding) => binding.isLocal)) continue;
      for (let symbol = symbols[next]; symbol && symbol.start <= draft.start; symbol = symbols[++next]) {
        if (!hasFlag(symbol, "implicit")) open.push(next);
      }
      while (open.length > 0 && (symbols[open.at(-1) ?? 0]?.end ?? 0) <= draft.start) open.pop();
      references.push({
        kind: draft.kind,
        name: draft.name,
        start: draft.start,
        term: name && bindings ? linker.linkName(name, bindings) : linker.link(draft.term),
        within: open.at(-1) ?? -1,
        arguments: draft.arguments,
        args: draft.args?.map((each) => linker.link(each)),
        shorthand: draft.shorthand,
        tentative: draft.tentative,
        guarded: draft.guarded,
      });
    }
    return references;
  }
}

/** The comments that stand on lines of their own, with no blank line between them and `start`. */
function commentsAbove(
  { text, notDocumentation }: FactsBuilder,
  comments: readonly Span[],
  start: number,
): Span | undefined {
  const count = partitionPoint(comments, (comment) => comment.end <= start);
  let top = start;
  for (let index = count - 1, comment = comments[index]; comment; comment = comments[--index]) {
    const isAdjacent = /^[ \t]*(?:\r?\n[ \t]*)?$/.test(text.slice(comment.end, top));
    if (!isAdjacent || !isFirstOnLine(text, comment.start)) break;
    const isShebang = comment.start === 0 && text.startsWith("#!");
    if (notDocumentation?.test(text.slice(comment.start, comment.end))) break;
    // A docstring belongs to what it is in.
    if (isShebang || /^\w{0,2}["']/.test(text.slice(comment.start, comment.start + 3))) break;
    top = comment.start;
  }
  return top === start ? undefined : { start: top, end: comments[count - 1]?.end ?? start };
}
