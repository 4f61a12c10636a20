import { anySymbol, partOf } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";

export const description: Description = {
  grammar: "css",
  symbols: {
    // A rule goes by the first class, id or element of its selector. Rules within it are part of it.
    rule_set: {
      unless: "../..:rule_set",
      kind: "constant",
      name: partOf("selectors", /[\p{L}_][\p{L}\p{N}_-]*/u),
      body: "block",
      key: (name) => `.${name}`,
    },
    keyframes_statement: { kind: "function", name: "keyframes_name", body: "keyframe_block_list" },
    declaration: {
      when: ["../../selectors~^(?::root|:host|html)$", "property_name~^--"],
      kind: "variable",
      name: "property_name",
      body: ({ namedChildren }) => namedChildren.slice(1),
    },
  },
  rules: {
    plain_value(walk, node, use) {
      const isName = walk.textOf(node).startsWith("--") || walk.pick(node, "../property_name~^animation");
      return isName ? walk.useName(node, use) : undefined;
    },
    class_selector: anySymbol("class_name"),
  },
};
