import { UNKNOWN } from "../../model/terms.ts";
import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import type { Rule } from "../../syntax/walker/rule.ts";

const DECLARED = "..:declarations,class_declarations,instance_declarations";
const PATTERNS = "patterns/**:variable|pattern/**:variable|pattern:variable";

/** A local function sees its parameters, and is itself seen by its neighbours. */
const local: Rule = (walk, node) => {
  const [name, bound] = [node.field("name"), walk.pickAll(node, PATTERNS)];
  if (name) walk.bindLocal(name, UNKNOWN, 0);
  const visit = (): void => {
    for (const each of bound) walk.bindLocal(each, UNKNOWN, node.childOfType("<-") ? node.end : 0);
    walk.visitAround(node, [name, ...bound]);
  };
  if (node.type === "bind" || node.type === "generator") visit();
  else walk.inScope(visit);
};

export const description: Description = {
  grammar: "haskell",
  comments: "haddock pragma cpp",
  literals: "string quasiquote",
  symbols: {
    // A signature and the equations after it are one symbol.
    "signature function bind": {
      when: DECLARED,
      kind: "function",
      name: "name:variable",
      parameters: "patterns/**:variable",
      body: "match|binds",
      hasClauses: true,
    },
    "data_type newtype": { kind: "struct", body: "constructors|constructor" },
    type_synomym: { kind: "type", value: "type" },
    class: { kind: "interface", body: "declarations" },
    instance: {
      kind: "class",
      title: (walk, node) =>
        `instance ${walk
          .pickAll(node, "name|patterns")
          .map((each) => walk.textOf(each))
          .join(" ")
          .replace(/[\s.#]+/g, " ")}`,
      body: "declarations",
    },
    "prefix record newtype_constructor": {
      when: "name:constructor",
      unless: "..:apply,exp",
      kind: "constant",
      body: "fields",
    },
    field: { when: "name:field_name", kind: "field", name: "name/variable" },
  },
  calls: { apply: { arguments: "argument" } },
  names: "variable constructor",
  typeNames: "name",
  scopes: "let_in do list_comprehension",
  skipped: "type_params",
  rules: {
    "function bind lambda alternative generator": (walk, node, use) =>
      node.field("arrow") && node.field("result") ? walk.visitChildren(node) : local(walk, node, use),
    qualified: anySymbol("id"),
  },
};
