import { UNKNOWN } from "../../model/terms.ts";
import type { Description } from "../../syntax/walker/description.ts";
import { TYPE } from "../../syntax/walker/rule.ts";

export const description: Description = {
  grammar: "proto",
  symbols: {
    message: { kind: "struct", name: "message_name/0", body: "message_body" },
    enum: { kind: "enum", name: "enum_name/0", body: "enum_body" },
    service: { kind: "interface", name: "service_name/0", body: "{|option|rpc|}" },
    rpc: { kind: "method", name: "rpc_name/0", body: "{|option|}" },
    "field map_field oneof_field": { kind: "field", name: "identifier", value: "field_options" },
    enum_field: { kind: "constant", name: "identifier" },
  },
  rules: {
    message_or_enum_type(walk, node) {
      const [first, second] = node.namedChildren;
      if (first && !second) return walk.useName(first, TYPE, "type");
      for (const part of node.namedChildren) walk.refer(part, UNKNOWN, TYPE);
      return UNKNOWN;
    },
  },
};
