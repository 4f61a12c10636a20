import type { Term } from "../../languages/terms.ts";

/** The operator; then the rows of its operands; then its name or index. Operands come before their users. */
export type TermRow = [op: Term["op"], operands: number[], detail?: string | number];

/** Stores equal terms once, so that after reading they are one object and are evaluated once. */
export class TermWriter {
  readonly rows: TermRow[] = [];
  readonly #byIdentity = new Map<Term, number>();
  readonly #byShape = new Map<string, number>();

  add(term: Term): number {
    const known = this.#byIdentity.get(term);
    if (known !== undefined) return known;
    const operands = operandsOf(term).map((operand) => this.add(operand));
    const detail = "index" in term ? term.index : "name" in term ? term.name : undefined;
    const shape = `${term.op} ${operands.join()} ${detail ?? ""}`;
    let row = this.#byShape.get(shape);
    if (row === undefined) {
      row = this.rows.push(detail === undefined ? [term.op, operands] : [term.op, operands, detail]) - 1;
      this.#byShape.set(shape, row);
    }
    this.#byIdentity.set(term, row);
    return row;
  }
}

export function operandsOf(term: Term): readonly Term[] {
  if ("items" in term) return term.items;
  if (term.op === "collection" && term.key) return [term.of, term.key];
  return "of" in term ? [term.of] : [];
}

export function readTerms(rows: readonly TermRow[]): (row: number) => Term {
  const terms: Term[] = [];
  const at = (row: number | undefined): Term => terms[row ?? -1] as Term;
  for (const row of rows) terms.push(termOf(row, at));
  return at;
}

function termOf([op, operands, detail]: TermRow, at: (row: number | undefined) => Term): Term {
  switch (op) {
    case "unknown":
    case "nothing":
      return { op };
    case "builtin":
    case "global":
      return { op, name: detail as string };
    case "symbol":
    case "import":
      return { op, index: detail as number };
    case "member":
      return { op, of: at(operands[0]), name: detail as string };
    case "item":
      return { op, of: at(operands[0]), index: detail as number };
    case "collection":
      return { op, of: at(operands[0]), key: at(operands[1]), name: detail as string | undefined };
    case "tuple":
    case "union":
    case "first":
      return { op, items: operands.map(at) };
    default:
      return { op, of: at(operands[0]) };
  }
}
