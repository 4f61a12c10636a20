import { UNKNOWN } from "../../model/terms.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import type { Rule } from "../../syntax/walker/rule.ts";
import type { Selector } from "../../syntax/walker/selectors.ts";
import type { Walk } from "../../syntax/walker/walk.ts";

const NAME = "1:sym_lit/name";

/** All after the name, or after the parameters where they come next. */
const body: Selector = ({ namedChildren }) =>
  namedChildren.slice(namedChildren[2]?.type === "vec_lit" && namedChildren.length > 3 ? 3 : 2);

const BINDING_FORMS = "0=let,loop,for,doseq,dotimes,when-let,if-let,when-some,if-some,with-open";

function bindAll(walk: Walk, pattern: SyntaxNode, from: number): void {
  for (const name of walk.pickAll(pattern, "name:sym_name|**:sym_name")) walk.bindLocal(name, UNKNOWN, from);
  // Destructuring holds default values.
  for (const map of walk.pickAll(pattern, "**:map_lit/*:map_lit")) walk.facts.addDefaultValue(map);
}

/** Whether the vector lists the parameters of a function, or of one of its arities. */
function isParameterList(walk: Walk, node: SyntaxNode): boolean {
  const defines = "0~^(?:fn|defn-?|defmacro|defmethod)$";
  const list = node.parent;
  if (!list || list.childOfType("vec_lit") !== node) return false;
  return walk.pick(list.firstNamedChild === node ? (list.parent ?? list) : list, defines) !== undefined;
}

const list: Rule = (walk, node) =>
  walk.inScope(() => {
    const [head, ...rest] = node.namedChildren;
    const bindings =
      walk.pick(node, BINDING_FORMS) && rest[0]?.type === "vec_lit" ? rest[0].namedChildren : [];
    const patterns = bindings.filter((_, index) => index % 2 === 0);
    for (const pattern of patterns) bindAll(walk, pattern, pattern.sibling(1)?.end ?? pattern.end);
    walk.visit(head, { kind: "call", arguments: { positional: rest.length } });
    walk.visitAround(node, [head, ...patterns]);
  });

export const description: Description = {
  grammar: "clojure",
  literals: "str_lit regex_lit",
  modifiers: { private: "0=defn-|1/meta~private" },
  symbols: {
    list_lit: [
      { when: "0=defn,defn-,defmulti", kind: "function", name: NAME, body },
      { when: "0=defmacro", kind: "macro", name: NAME, body },
      { when: "0/name=deftest", kind: "test", name: NAME, body },
      {
        when: "0=def,defonce",
        kind: "variable",
        name: NAME,
        body: ({ namedChildren }) => namedChildren.slice(2),
      },
      { when: "0=defprotocol,definterface", kind: "interface", name: NAME, body },
      { when: "0=defrecord,deftype", kind: "class", name: NAME, body },
      {
        when: "../0=defprotocol,definterface,defrecord,deftype",
        kind: "method",
        name: "0:sym_lit/name",
        body,
      },
    ],
  },
  rules: {
    list_lit: list,
    vec_lit: (walk, node) =>
      isParameterList(walk, node) ? bindAll(walk, node, node.start) : walk.visitChildren(node),
    sym_lit(walk, node, use) {
      const name = node.field("name");
      return node.field("namespace") || !name ? anySymbol("name")(walk, node, use) : walk.useName(name, use);
    },
  },
};
