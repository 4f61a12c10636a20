import type { Editor } from "../../model/editor.ts";
import { affixedSlot, docCommentSlot } from "../../syntax/editing/slots.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import {
  type SlotRule,
  bracketedAttributes,
  clauseSpan,
  leadingModifiers,
  leadingType,
  loadTableEditor,
  ofFirstDeclarator,
  parameterList,
} from "../../syntax/walker/editor.ts";
import { select } from "../../syntax/walker/selectors.ts";
import { parseCSharp } from "./parse.ts";

const MODIFIERS = `public protected internal private file abstract sealed static virtual override new readonly const
  required partial async extern unsafe volatile ref`;

const docstring: SlotRule = (_, source, symbol) => {
  const slot = docCommentSlot(source, symbol, { line: "/// " });
  const asXml = (prose: string): string =>
    `<summary>\n${prose.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}\n</summary>`;
  return { ...slot, fill: (value) => slot.fill(/^(?:$|<|\/\/\/)/.test(value) ? value : asXml(value)) };
};

const value: SlotRule = (node) => {
  const given = select(node, ">=");
  if (node.type === "variable_declarator" || node.type === "enum_member_declaration")
    return affixedSlot(clauseSpan(node.childOfType("="), given, node.end), " = ");
  const accessors = node.type === "property_declaration" ? node.field("accessors") : undefined;
  const slot = accessors && affixedSlot({ start: accessors.end, end: node.end }, " = ", ";");
  return slot && { ...slot, fill: (code) => slot.fill(code.replace(/;$/, "")) };
};

/** An expression body, or a lone `;`, may become a block, and the semicolon then goes. */
const body: SlotRule = (node, _, symbol) => {
  const arrow = node.childOfType("arrow_expression_clause");
  const start = arrow ?? (node.type === "method_declaration" ? node.childOfType(";") : undefined);
  if (!start) return undefined;
  const span = arrow ? { start: arrow.start, end: symbol.end } : clauseSpan(start, start, node.end);
  const lead = arrow ? "" : " ";
  return {
    ...span,
    fill(code) {
      if (code.startsWith("{")) return lead + code;
      const isStatements = code === "" || /^(?:return|var|if|for|foreach|while|try)\b|;\s*\S/.test(code);
      if (!isStatements) return `${lead}=> ${code.replace(/^=>\s*|;$/g, "")};`;
      const block = code.includes("\n") ? `{\n${code}\n}` : `{ ${code} }`;
      return lead + (node.field("parameters")?.type === "parameter_list" ? block : `{ get ${block} }`);
    },
  };
};

/** Some projects write their directives inside the namespace. */
function holderOfUsings(root: SyntaxNode): SyntaxNode {
  const inner = root.childOfType("namespace_declaration")?.field("body");
  return !root.childOfType("using_directive") && inner?.childOfType("using_directive") ? inner : root;
}

export function loadEditor(): Promise<Editor> {
  return loadTableEditor({
    grammar: "c-sharp",
    parse: parseCSharp,
    literals: "verbatim_string_literal raw_string_literal interpolated_string_expression",
    declarations: `class_declaration struct_declaration interface_declaration enum_declaration record_declaration
      delegate_declaration enum_member_declaration method_declaration local_function_statement event_declaration
      constructor_declaration destructor_declaration operator_declaration conversion_operator_declaration
      indexer_declaration property_declaration variable_declarator parameter`,
    slots: {
      docstring,
      decorators: ofFirstDeclarator(bracketedAttributes("[")),
      modifiers: leadingModifiers(MODIFIERS),
      return_type: (node) => leadingType(node.field("returns") ?? node.field("type")),
      parameters: parameterList("parameter_list"),
      bases(node) {
        if (!/^(?:class|struct|interface|enum|record)_declaration$/.test(node.type)) return undefined;
        const list = node.childOfType("base_list");
        const before =
          node.childOfType("parameter_list") ?? node.childOfType("type_parameter_list") ?? node.field("name");
        return affixedSlot(clauseSpan(list, list, before?.end ?? node.end), " : ");
      },
      value,
      body,
    },
    memberSeparator: (node) => (node.type === "enum_declaration" ? "," : undefined),
    imports: {
      type: "using_directive",
      holder: holderOfUsings,
      preamble: "extern_alias_directive preproc_define preproc_undef",
      example: "using System.Text;",
    },
  });
}
