import { slice } from "../../base/positions.ts";
import type { Editor, TextEdit } from "../../model/editor.ts";
import { affixedSlot, docCommentSlot } from "../../syntax/editing/slots.ts";
import { insertion, replacement } from "../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  type SlotRule,
  bracketedAttributes,
  clauseSpan,
  loadTableEditor,
  parameterList,
} from "../../syntax/walker/editor.ts";
import { parseRust } from "./parse.ts";

/** All that stands before the item's keyword or name: `pub(crate) const unsafe extern "C"`. */
const modifiers: SlotRule = (node) => {
  const next = node.children.find(
    ({ type }) => !/^(?:visibility_modifier|function_modifiers|unsafe)$/.test(type),
  );
  return next && { start: node.start, end: next.start, fill: (value) => value && `${value} ` };
};

const value: SlotRule = (node) => {
  if (!/^(?:const_item|static_item|enum_variant)$/.test(node.type)) return undefined;
  const end = node.childOfType(";")?.start ?? node.end;
  return affixedSlot(clauseSpan(node.childOfType("="), node.field("value"), end), " = ");
};

/** The paths that a `use` tree names, each with its alias. */
function pathsOf(text: string, node: SyntaxNode | undefined, prefix = ""): string[] {
  if (!node) return [];
  if (node.type === "use_list") return node.namedChildren.flatMap((child) => pathsOf(text, child, prefix));
  if (node.type !== "scoped_use_list") return [(prefix + slice(text, node)).replace(/::self\b/, "")];
  const path = node.field("path");
  return pathsOf(text, node.field("list"), `${prefix}${path ? slice(text, path) : ""}::`);
}

/** Adds the missing names to a plain `use` of the same module. */
function merge(
  text: string,
  present: readonly SyntaxNode[],
  addedText: string,
  added: SyntaxNode,
): TextEdit[] | undefined {
  const siblings = present[0]?.parent?.children ?? [];
  const isConditional = (node: SyntaxNode): boolean =>
    siblings[siblings.indexOf(node) - 1]?.type === "attribute_item";
  const isPublic = (node: SyntaxNode): boolean => node.childOfType("visibility_modifier") !== undefined;
  if (isPublic(added)) return undefined;
  const plain = present.filter((node) => !isConditional(node));
  const known = new Set(plain.flatMap((node) => pathsOf(text, node.field("argument"))));
  const wanted = pathsOf(addedText, added.field("argument"));
  const missing = wanted.filter((path) => !known.has(path));
  if (missing.length === 0) return [];

  for (const statement of plain.filter((node) => !isPublic(node))) {
    const tree = statement.field("argument");
    const [path, list, name] = [tree?.field("path"), tree?.field("list"), tree?.field("name")];
    const prefix = path && `${slice(text, path)}::`;
    if (!prefix || !missing.every((each) => each.startsWith(prefix))) continue;
    const names = missing.map((each) => each.slice(prefix.length));
    const last = list?.namedChildren.at(-1);
    if (last) return [insertion(last.end, `, ${names.join(", ")}`)];
    const isOnlyStatement = added.parent?.children.length === 1;
    if (name && isOnlyStatement && names.every((each) => !each.includes("::")))
      return [replacement(name, `{${[slice(text, name), ...names].join(", ")}}`)];
  }
  // Importing a name twice is an error.
  const last = plain.at(-1);
  return last && missing.length < wanted.length
    ? missing.map((path) => insertion(last.end, `\nuse ${path};`))
    : undefined;
}

export function loadEditor(): Promise<Editor> {
  return loadTableEditor({
    grammar: "rust",
    parse: parseRust,
    literals: "string_literal raw_string_literal",
    declarations: `function_item function_signature_item struct_item union_item enum_item enum_variant trait_item
      field_declaration type_item associated_type const_item static_item macro_definition mod_item impl_item`,
    slots: {
      docstring: (_, source, symbol) => docCommentSlot(source, symbol, { line: "/// " }),
      decorators: bracketedAttributes("#["),
      modifiers,
      return_type(node) {
        const list = node.field("parameters");
        return list && affixedSlot({ start: list.end, end: (node.field("return_type") ?? list).end }, " -> ");
      },
      parameters: parameterList("parameters"),
      bases(node) {
        const before =
          node.type === "trait_item" ? (node.field("type_parameters") ?? node.field("name")) : undefined;
        return before && affixedSlot({ start: before.end, end: (node.field("bounds") ?? before).end }, ": ");
      },
      value: (node, source, symbol) => {
        const aliased = node.type === "type_item" ? node.field("type") : undefined;
        return aliased
          ? { start: aliased.start, end: aliased.end, fill: (type) => type }
          : value(node, source, symbol);
      },
    },
    memberSeparator: ({ type }) =>
      /^(?:struct_item|union_item|enum_item|enum_variant)$/.test(type) ? "," : undefined,
    imports: {
      type: "use_declaration",
      preamble: "inner_attribute_item extern_crate_declaration",
      example: "use std::fmt::Display;",
      merge,
    },
  });
}
