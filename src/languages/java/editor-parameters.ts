import { slice } from "../../base/positions.ts";
import type { SignatureRules } from "../../model/parameters.ts";
import { type CallTables, callSyntax, paramTag, writtenParameter } from "../../syntax/editing/calls.ts";
import { nodesOfType } from "../../syntax/editing/syntax-tree.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";
import { parseJava } from "./parse.ts";

const TABLES: CallTables = {
  acting: "method_invocation object_creation_expression assignment_expression update_expression",
  inert: "lambda_expression method_reference",
  wrappers: "generic_type",
  assignments: "",
  parameters: (list, text) =>
    list.namedChildren.map((node) => {
      const name = (node.childOfType("variable_declarator") ?? node).field("name");
      const passed = node.type === "spread_parameter" ? "rest" : name ? "position" : "receiver";
      return writtenParameter(node, text, { name: name ? slice(text, name) : "this", passed });
    }),
};

export function signatureRules(parse: Parse): SignatureRules {
  return {
    read: ({ text }) => callSyntax(TABLES, [parseJava(parse, text).root], text),
    parse(list) {
      const text = `class C { void f(${list}\n) {} }`;
      const { root, errors } = parseJava(parse, text);
      const [node, other] = nodesOfType([root], new Set(["formal_parameters"]));
      return node && !other && errors.length === 0 ? TABLES.parameters(node, text) : undefined;
    },
    constructorCalls: { base: "super", isImplied: true },
    lambda: /(?:\([^()]*\)|[\w$]+)\s*->|[\w$.]+::/,
    referenceAt({ text }, start, isStatic) {
      const node = nodesOfType([parseJava(parse, text).root], new Set(["method_reference"])).findLast(
        (each) => each.start <= start && start < each.end,
      );
      // Any other receiver is evaluated once, and need not be final.
      const [, owner, name] =
        (node && /^(this|super|(?:\w+\.)*\p{Lu}\w*\p{Ll}\w*|\p{Lu})::(\w+)$/u.exec(slice(text, node))) ?? [];
      if (!node || owner === undefined) return undefined;
      const takesReceiver = !isStatic && name !== "new" && owner !== "this" && owner !== "super";
      // In `comparing(A::b).reversed()`, the reference is all that tells the type.
      const isChained = /^\s*\)\s*\./.test(text.slice(node.end, node.end + 200));
      return {
        start: node.start,
        end: node.end,
        asLambda(names, receiver, args) {
          const isTyped = isChained && takesReceiver && names.length === 0;
          if (isChained && !isTyped && names.length > 0) return undefined;
          const list = (takesReceiver ? [isTyped ? `${owner} ${receiver}` : receiver, ...names] : names).join(
            ", ",
          );
          const callee = name === "new" ? `new ${owner}` : `${takesReceiver ? receiver : owner}.${name}`;
          return `${/^\w+$/.test(list) ? list : `(${list})`} -> ${callee}(${args.join(", ")})`;
        },
      };
    },
    docOf: paramTag,
  };
}
