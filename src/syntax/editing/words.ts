import { contains } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import type { ExampleRules, NamingRules, Role, Word } from "../../model/naming.ts";
import type { SyntaxNode } from "../syntax-node.ts";
import { loadGrammar } from "../tree-sitter.ts";

export interface WordTable {
  readonly grammar: string;
  /** For each role, node types and places such as `attribute.attribute`, which is a type and a field. Places win. */
  readonly roles: Partial<Record<Role, string>>;
  /** Decides first, for the word at `offset` in `leaf`. */
  special?(leaf: SyntaxNode, text: string, offset: number): Word | undefined;
}

export async function loadWords(table: WordTable): Promise<NamingRules["wordsAt"]> {
  const parse = await loadGrammar(table.grammar);
  const roles = new Map(
    Object.entries(table.roles).flatMap(([role, names]) =>
      [...wordSet(names)].map((name) => [name, role as Role] as const),
    ),
  );
  return (text, _, offsets) => {
    const { root, comments } = parse(text);
    return offsets.map((start): Word => {
      const holds = (span: { start: number; end: number }): boolean =>
        contains(span, { start, end: start + 1 });
      const comment = comments.find(holds);
      if (comment) return { role: "comment", span: comment };
      let leaf = root;
      for (let inner = leaf.children.find(holds); inner; inner = leaf.children.find(holds)) leaf = inner;
      const { parent } = leaf;
      if (!parent || parent.type === "ERROR") return { role: "unknown" };
      const role = roles.get(`${parent.type}.${leaf.fieldName ?? ""}`) ?? roles.get(leaf.type);
      // A word of the language itself, such as `get` or `type`, names nothing.
      const plain = {
        role: role ?? (leaf.isNamed ? "unknown" : "label"),
        span: role === "keyword" ? parent.parent : parent,
      };
      return table.special?.(leaf, text, start) ?? plain;
    });
  };
}

/** The nearest node around this one whose type matches. */
export function ancestorOf(node: SyntaxNode, type: RegExp): SyntaxNode | undefined {
  let found = node.parent;
  while (found && !type.test(found.type)) found = found.parent;
  return found;
}

export function validNames(pattern: RegExp, keywords: ReadonlySet<string>): (name: string) => boolean {
  return (name) => pattern.test(name) && !keywords.has(name);
}

/** `{@link A#b}`, `{@link b}` and `@see A.b`, as Javadoc, JSDoc and TSDoc write them. */
export const BLOCK_DOC_LINK =
  /(?:\{@(?:link\w*|value|inheritDoc)|@see|@throws|@exception)\s+(?:[\w$.]*?([\w$]+)?[.#])?$|(?:\{@link\w*|@see)\s[\w$.#]+\([^)]*$/;

/** Where code stands only in classes: around statements, around members, and around nothing. */
export const CLASS_FRAMES: ExampleRules["frames"] = [
  ["class Example_ { void run_() {\n", "\n; } }\n"],
  ["class Example_ {\n", "\n}\n"],
  ["", "\n"],
];

/**
 * Reads `Base Other: a b; Third: c`, the members that a library's types ask of their subtypes. `askerOf` gives the
 * base that asks for a name, and `isKnown` whether the table has all that a base asks for.
 */
export function askedMembers(table: string): {
  askerOf: (name: string, bases: readonly string[]) => string | undefined;
  isKnown: (base: string) => boolean;
} {
  const asked = new Map(
    table.split(";").flatMap((row) => {
      const [bases = "", names = ""] = row.split(":");
      return [...wordSet(bases)].map((base) => [base, wordSet(names)] as const);
    }),
  );
  return {
    askerOf: (name, bases) => bases.find((base) => asked.get(base)?.has(name)),
    isKnown: (base) => asked.has(base),
  };
}
