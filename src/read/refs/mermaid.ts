import { getOrCreate } from "../../base/collections.ts";
import { type IndexedSymbol, addressOf } from "../../index/outline.ts";
import { type Relation, type Relations, SECTIONS, type Section } from "./relations.ts";

const EDGE_LABELS: Partial<Record<Section, string>> = {
  references: "uses",
  subtypes: "extends",
  supertypes: "extends",
  tests: "tests",
};

/** A flowchart in which every arrow points at what is used. A dotted one is only possible. */
export function toMermaid(target: IndexedSymbol, relations: Relations): string[] {
  const ids = new Map<string, string>();
  const node = (label: string): string => getOrCreate(ids, label, () => `n${ids.size}`);
  const centre = node(addressOf(target));
  const edge = (section: Section, { symbol, path, via, isCertain }: Relation): string => {
    const other = node(symbol ? addressOf(symbol) : path);
    const label = EDGE_LABELS[section];
    const arrow = `${isCertain ? "-->" : "-.->"}${label ? `|${label}|` : ""}`;
    if (section === "callees" || section === "supertypes") return `  ${centre} ${arrow} ${other}`;
    return `  ${other} ${arrow} ${section === "impact" && via ? node(addressOf(via)) : centre}`;
  };
  const edges = new Set(
    SECTIONS.flatMap((section) => relations[section].map((relation) => edge(section, relation))),
  );
  return ["flowchart LR", ...[...ids].map(([label, id]) => `  ${id}["${escapeLabel(label)}"]`), ...edges];
}

/** Names come from users' code, so all but plain characters become entities. */
export function escapeLabel(label: string): string {
  return label.replace(/[^\p{L}\p{N} ._/-]/gu, (character) => `#${character.codePointAt(0)};`);
}
