import { anySymbol } from "../../syntax/walker/by-name.ts";
import type { Declaration, Description } from "../../syntax/walker/description.ts";
import { READ } from "../../syntax/walker/rule.ts";
import { select } from "../../syntax/walker/selectors.ts";

const BODY = "block_start|body|block_end";
const AT_TOP = "../..:config_file";
const PREFIXES: Readonly<Record<string, string>> = { variable: "var", locals: "local" };

/** A symbol's label is how expressions write it: `var.region`, `aws_vpc.main`, `module.network`. */
function addressed(block: string): Pick<Declaration, "refine" | "key"> {
  return {
    key: (name) => ` ${name}`,
    refine(walk, symbol, node) {
      const words = walk
        .pickAll(node, `${block}/identifier|${block}/string_lit/template_literal`)
        .map((each) => walk.textOf(each));
      const [type = "", ...labels] = block === "." ? words.slice(0, -1) : words;
      const owner = [...(type === "resource" ? [] : [PREFIXES[type] ?? type]), ...labels].join(".");
      if (owner !== "") symbol.owner = owner;
      walk.scope.bind(`${owner}.${symbol.name}`, { term: { op: "declared", symbol } });
    },
  };
}

export const description: Description = {
  grammar: "hcl",
  literals: "heredoc_template",
  symbols: {
    block: {
      when: AT_TOP,
      unless: "0=locals",
      kind: "constant",
      name: (node) =>
        select(node, "block_start/-/template_literal") ?? select(node, "block_start/-:identifier"),
      body: BODY,
      ...addressed("."),
    },
    attribute: [
      { when: "../..:block/0=locals", kind: "constant", name: 0, value: 1, ...addressed("../..") },
      { when: AT_TOP, kind: "constant", name: 0, value: 1 },
    ],
  },
  rules: {
    variable_expr(walk, node) {
      const steps = [node, node.sibling(1), node.sibling(1)?.sibling(1)].slice(
        0,
        walk.textOf(node) === "data" ? 3 : 2,
      );
      const words = steps.flatMap((step) =>
        step === node || step?.type === "get_attr" ? (step.firstNamedChild ?? []) : [],
      );
      const last = words.at(-1);
      if (!last) return;
      if (last.parent && last.parent !== node) walk.passOver(last.parent);
      walk.useName(last, READ, "any", { name: words.map((word) => walk.textOf(word)).join(".") });
    },
    // A module's outputs and inputs are declared in its own folder.
    get_attr: anySymbol(0),
    attribute: (walk, node, use) =>
      walk.pick(node, "../..:block/0=module") ? anySymbol(0)(walk, node, use) : walk.visitChildren(node),
  },
};
