import { anySymbol, preceding } from "../../syntax/walker/by-name.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { IMPORT, TYPE } from "../../syntax/walker/rule.ts";

export const description: Description = {
  grammar: "erlang",
  literals: "string",
  attributes: preceding(".:spec"),
  symbols: {
    fun_decl: { kind: "function", name: "clause/name:atom", body: "clause/body", hasClauses: true },
    pp_define: { kind: "macro", name: "lhs/name", body: "replacement", key: (name) => `?${name}` },
    record_decl: { kind: "struct", body: "fields" },
    record_field: { when: "..:record_decl", kind: "field", value: "expr/expr" },
    "type_alias opaque": { kind: "type", name: "name/name", value: "ty" },
  },
  calls: { call: { callee: "expr", arguments: "args/*" } },
  rules: {
    // A bare atom may name a function too, as in `spawn(?MODULE, loop, [])`.
    atom(walk, node, use) {
      const { parent } = node;
      const isLocal =
        parent?.type === "call"
          ? parent.parent?.type !== "remote"
          : /^(?:fa|internal_fun|spec)$/.test(parent?.type ?? "");
      if (parent?.type === "record_name") return walk.useName(node, TYPE, "type");
      if (!isLocal) return anySymbol()(walk, node, use);
      return walk.useName(node, parent?.type === "fa" || parent?.type === "spec" ? IMPORT : use, "value");
    },
    macro_call_expr(walk, node, use) {
      const name = node.field("name");
      if (name) walk.useName(name, use, "any", { name: `?${walk.textOf(name)}` });
      walk.visitChildren(node, name);
    },
  },
};
