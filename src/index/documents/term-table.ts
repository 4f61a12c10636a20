import type { CallArguments, Parameter } from "../../model/facts.ts";
import type { Term } from "../../model/terms.ts";
import type { DocumentReader, DocumentWriter } from "./packing.ts";

const ABSENT = -1;
const NEW = 0;

/** Writes each term once and refers back to it later, so that after reading it is evaluated once. */
export class TermWriter {
  readonly #document: DocumentWriter;
  readonly #terms = new Map<Term, number>();
  readonly #lists = new Map<readonly Parameter[], number>();

  constructor(document: DocumentWriter) {
    this.#document = document;
  }

  readonly term = (term: Term | undefined): void => {
    const known = term ? this.#terms.get(term) : ABSENT;
    this.#document.number(known ?? NEW);
    if (!term || known !== undefined) return;
    this.#fields(term);
    this.#terms.set(term, this.#terms.size + 1);
  };

  readonly parameters = (list: readonly Parameter[] | undefined): void => {
    const document = this.#document;
    const known = list ? this.#lists.get(list) : ABSENT;
    document.number(known ?? NEW);
    if (!list || known !== undefined) return;
    this.#lists.set(list, this.#lists.size + 1);
    document.list(list, ({ name, passed, optional, type }) => {
      document.string(name);
      document.string(passed);
      document.number(optional ? 1 : 0);
      document.string(type);
    });
  };

  passed(passed: CallArguments | undefined): void {
    this.#document.number(passed ? passed.positional * 2 + Number(passed.spread === true) : ABSENT);
    if (passed) this.#strings(passed.keywords);
  }

  #strings(strings: readonly string[] | undefined): void {
    this.#document.list(strings, (each) => this.#document.string(each));
  }

  #fields(term: Term): void {
    const document = this.#document;
    document.string(term.op);
    if ("of" in term) this.term(term.of);
    switch (term.op) {
      case "builtin":
        document.string(term.name);
        return document.string(term.literal);
      case "global":
      case "property":
      case "keyword":
      case "keys":
        return document.string(term.name);
      case "import":
        document.number(term.index);
        return document.string(term.typeName);
      case "symbol":
      case "item":
      case "expected":
      case "parameter":
        return document.number(term.index);
      case "object":
        this.#strings(term.names);
        this.term(term.others);
        return document.list(term.items, this.term);
      case "tuple":
      case "union":
      case "all":
      case "first":
        return document.list(term.items, this.term);
      case "element":
      case "without":
        return this.term(term.key);
      case "mapped":
        document.string(term.name);
        return this.term(term.to);
      case "conditional":
        document.list(term.args, this.term);
        this.#strings(term.variables);
        return document.list(term.outer, this.term);
      case "member":
        document.string(term.name);
        return this.term(term.extensions);
      case "collection":
        document.string(term.name);
        return this.term(term.key);
      case "variable":
        document.string(term.name);
        return this.term(term.fallback);
      case "narrowed":
        document.string(term.name);
        document.number(Number(term.isGuard === true));
        document.number(Number(term.isExcluded === true));
        return this.term(term.to);
      case "applied":
        return document.list(term.args, this.term);
      case "call":
        document.list(term.args, this.term);
        return this.passed(term.passed);
      case "callable":
        this.parameters(term.parameters);
        document.list(term.args, this.term);
        this.#strings(term.variables);
        return this.term(term.guards);
      default:
    }
  }
}

export class TermReader {
  readonly #document: DocumentReader;
  readonly #terms: Term[] = [];
  readonly #lists: (readonly Parameter[])[] = [];

  constructor(document: DocumentReader) {
    this.#document = document;
  }

  readonly term = (): Term => this.optionalTerm() as Term;

  optionalTerm(): Term | undefined {
    const known = this.#document.number();
    if (known !== NEW) return known === ABSENT ? undefined : this.#terms[known - 1];
    const term = this.#fields(this.#document.string() as Term["op"]);
    this.#terms.push(term);
    return term;
  }

  terms(): Term[] | undefined {
    return this.#document.optionalList(this.term);
  }

  parameters(): readonly Parameter[] | undefined {
    const document = this.#document;
    const known = document.number();
    if (known !== NEW) return known === ABSENT ? undefined : this.#lists[known - 1];
    const list = document.list(() => ({
      name: document.string(),
      passed: document.string() as Parameter["passed"],
      optional: document.number() === 1,
      type: document.optionalString(),
    }));
    this.#lists.push(list);
    return list;
  }

  passed(): CallArguments | undefined {
    const code = this.#document.number();
    if (code === ABSENT) return undefined;
    return { positional: code >> 1, keywords: this.#strings(), spread: code % 2 === 1 || undefined };
  }

  #strings(): string[] | undefined {
    return this.#document.optionalList(() => this.#document.string());
  }

  #fields(op: Term["op"]): Term {
    const document = this.#document;
    switch (op) {
      case "member":
        return { op, of: this.term(), name: document.string(), extensions: this.optionalTerm() };
      case "call":
        return { op, of: this.term(), args: this.terms(), passed: this.passed() };
      case "unknown":
      case "nothing":
        return { op };
      case "builtin":
        return { op, name: document.string(), literal: document.optionalString() };
      case "global":
        return { op, name: document.string() };
      case "symbol":
        return { op, index: document.number() };
      case "import":
        return { op, index: document.number(), typeName: document.optionalString() };
      case "object":
        return {
          op,
          names: this.#strings() ?? [],
          others: this.optionalTerm(),
          items: document.list(this.term),
        };
      case "tuple":
      case "union":
      case "all":
      case "first":
        return { op, items: document.list(this.term) };
      case "element":
      case "without":
        return { op, of: this.term(), key: this.optionalTerm() };
      case "mapped":
        return { op, of: this.term(), name: document.string(), to: this.term() };
      case "conditional":
        return {
          op,
          of: this.term(),
          args: document.list(this.term),
          variables: this.#strings() ?? [],
          outer: document.list(this.term),
        };
      case "keys":
      case "property":
      case "keyword":
        return { op, of: this.term(), name: document.string() };
      case "item":
      case "expected":
      case "parameter":
        return { op, of: this.term(), index: document.number() };
      case "collection":
        return { op, of: this.term(), name: document.optionalString(), key: this.optionalTerm() };
      case "variable":
        return { op, of: this.term(), name: document.string(), fallback: this.optionalTerm() };
      case "applied":
        return { op, of: this.term(), args: document.list(this.term) };
      case "narrowed":
        return {
          op,
          of: this.term(),
          name: document.optionalString(),
          isGuard: document.number() === 1,
          isExcluded: document.number() === 1,
          to: this.term(),
        };
      case "callable":
        return {
          op,
          of: this.term(),
          parameters: this.parameters(),
          args: this.terms(),
          variables: this.#strings(),
          guards: this.optionalTerm(),
        };
      default:
        return { op, of: this.term() };
    }
  }
}
