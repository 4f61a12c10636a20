import type { FileFacts } from "../../src/model/facts.ts";
import { python } from "../../src/languages/python/index.ts";
import type { Term } from "../../src/model/terms.ts";

const extractor = await python.loadExtractor();

/** The facts of a fixture, which may be indented as a whole. */
export function extract(fixture: string, path = "shop.py") {
  const margin = /^\n( *)/.exec(fixture)?.[1];
  const text =
    margin === undefined ? fixture : fixture.replaceAll(`\n${margin}`, "\n").slice(1).trimEnd() + "\n";
  const facts = extractor.extract(text, path);
  const symbol = (name: string) => facts.symbols.find((each) => each.name === name)!;
  return {
    ...facts,
    text,
    symbol,
    source: (span?: { start: number; end: number }) => span && text.slice(span.start, span.end),
    show: (term?: Term) => term && show(term, facts),
    /** What each reference of this name stands for. */
    uses: (name: string) =>
      facts.references.filter((each) => each.name === name).map((each) => show(each.term, facts)),
    unbound: facts.references.filter((each) => each.term.op === "global").map((each) => each.name),
  };
}

function show(term: Term, facts: FileFacts): string {
  switch (term.op) {
    case "symbol": {
      const { name, parent } = facts.symbols[term.index]!;
      return parent < 0 ? name : `${show({ op: "symbol", index: parent }, facts)}#${name}`;
    }
    case "import": {
      const { specifier, name } = facts.imports[term.index]!;
      return `<${specifier}${name ? ` ${name}` : ""}>`;
    }
    case "global":
    case "builtin":
      return `${term.op}:${term.name}`;
    case "member":
      return `${show(term.of, facts)}.${term.name}`;
    default:
      if ("items" in term) return `${term.op}(${term.items.map((item) => show(item, facts)).join(", ")})`;
      return "of" in term ? `${term.op}(${show(term.of, facts)})` : term.op;
  }
}
