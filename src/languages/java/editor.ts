import type { Editor } from "../../model/editor.ts";
import { BLOCK_DOC, affixedSlot, decoratorSlot, docCommentSlot } from "../../syntax/editing/slots.ts";
import {
  type SlotRule,
  clauseSpan,
  leadingModifiers,
  leadingType,
  loadTableEditor,
  ofFirstDeclarator,
  parameterList,
} from "../../syntax/walker/editor.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import { movingRules, rankOfImport } from "./editor-moving.ts";
import { signatureRules } from "./editor-parameters.ts";
import { parseJava } from "./parse.ts";

const MODIFIERS = `public protected private abstract static final sealed non-sealed default synchronized native
  strictfp transient volatile`;

/** The value brings its own keywords, or else gets the one that suits the kind of type. */
const bases: SlotRule = (node) => {
  if (!/^(?:class|interface|enum|record)_declaration$/.test(node.type)) return undefined;
  const clauses = node.children.filter(({ type }) => /^(?:superclass|\w+_interfaces)$/.test(type));
  const before = node.field("parameters") ?? node.field("type_parameters") ?? node.field("name");
  const keyword = /^(?:enum|record)/.test(node.type) ? "implements " : "extends ";
  return {
    ...clauseSpan(clauses[0], clauses.at(-1), before?.end ?? node.end),
    fill: (value) => value && ` ${/^(?:extends|implements)\s/.test(value) ? "" : keyword}${value}`,
  };
};

export async function loadEditor(): Promise<Editor> {
  const editor = await loadTableEditor({
    grammar: "java",
    parse: parseJava,
    literals: "string_literal",
    declarations: `class_declaration interface_declaration enum_declaration record_declaration enum_constant
      annotation_type_declaration annotation_type_element_declaration method_declaration constructor_declaration
      compact_constructor_declaration variable_declarator formal_parameter object_creation_expression`,
    slots: {
      docstring: (_, source, symbol) => docCommentSlot(source, symbol, BLOCK_DOC),
      decorators: ofFirstDeclarator((_, source, symbol) => decoratorSlot(source, symbol, "@")),
      modifiers: leadingModifiers(MODIFIERS),
      return_type: (node) => (node.field("parameters") ? leadingType(node.field("type")) : undefined),
      parameters: parameterList("parameters"),
      bases,
      value: (node) =>
        node.type === "variable_declarator"
          ? affixedSlot(clauseSpan(node.childOfType("="), node.field("value"), node.end), " = ")
          : undefined,
    },
    // After an enum's constants come members that no comma parts.
    memberSeparator: (node) =>
      node.type === "enum_declaration" && !node.field("body")?.childOfType("enum_body_declarations")
        ? ","
        : undefined,
    imports: {
      type: "import_declaration",
      preamble: "package_declaration",
      example: "import java.util.List;",
      rankOf: rankOfImport,
    },
  });
  const parse = await loadGrammar("java");
  return { ...editor, moving: movingRules(parse), loadSignatureRules: () => signatureRules(parse) };
}
