import type { Term } from "../../model/terms.ts";
import type { DocumentReader, DocumentWriter } from "./packing.ts";

const NO_TERM = -1;
const NEW_TERM = 0;

/** Writes each term once and refers back to it later, so that after reading it is evaluated once. */
export function termWriter(document: DocumentWriter): (term: Term | undefined) => void {
  const written = new Map<Term, number>();
  return function write(term: Term | undefined): void {
    const known = term ? written.get(term) : NO_TERM;
    document.number(known ?? NEW_TERM);
    if (!term || known !== undefined) return;
    document.string(term.op);
    switch (term.op) {
      case "unknown":
      case "nothing":
        break;
      case "builtin":
      case "global":
        document.string(term.name);
        break;
      case "symbol":
      case "import":
        document.number(term.index);
        break;
      case "tuple":
      case "union":
      case "first":
        document.list(term.items, write);
        break;
      default:
        write(term.of);
        if (term.op === "member" || term.op === "collection") document.string(term.name);
        if (term.op === "collection") write(term.key);
        if (term.op === "item") document.number(term.index);
    }
    written.set(term, written.size + 1);
  };
}

export function termReader(document: DocumentReader): () => Term | undefined {
  const terms: Term[] = [];
  const operand = (): Term => read() as Term;

  function read(): Term | undefined {
    const known = document.number();
    if (known !== NEW_TERM) return known === NO_TERM ? undefined : terms[known - 1];
    const term = readNew(document.string() as Term["op"]);
    terms.push(term);
    return term;
  }

  function readNew(op: Term["op"]): Term {
    switch (op) {
      case "member":
        return { op: "member", of: operand(), name: document.string() };
      case "unknown":
      case "nothing":
        return { op };
      case "builtin":
      case "global":
        return { op, name: document.string() };
      case "symbol":
      case "import":
        return { op, index: document.number() };
      case "tuple":
      case "union":
      case "first":
        return { op, items: document.list(operand) };
      case "collection":
        return { op, of: operand(), name: document.optionalString(), key: read() };
      case "item":
        return { op, of: operand(), index: document.number() };
      default:
        return { op, of: operand() };
    }
  }

  return read;
}

export function operandsOf(term: Term): readonly Term[] {
  if ("items" in term) return term.items;
  if (term.op === "collection" && term.key) return [term.of, term.key];
  return "of" in term ? [term.of] : [];
}
