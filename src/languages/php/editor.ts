import { wordSet } from "../../base/text.ts";
import { PleatError } from "../../base/errors.ts";
import { lineEndAt } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot, TextEdit } from "../../model/editor.ts";
import { type SymbolFact, hasFlag } from "../../model/facts.ts";
import {
  BLOCK_DOC,
  affixedSlot,
  docCommentSlot,
  listSlot,
  modifierSlot,
} from "../../syntax/editing/slots.ts";
import { declarationOf, nodesOfType } from "../../syntax/editing/syntax-tree.ts";
import { emptySpanAt, insertion, linesAfter } from "../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { type Parse, loadGrammar } from "../../syntax/tree-sitter.ts";
import { bracketedAttributes } from "../../syntax/walker/editor.ts";
import { type Imported, importsOf } from "./declarations.ts";

const LITERALS = wordSet("string encapsed_string heredoc nowdoc shell_command_expression text");
const DECLARATIONS = wordSet(`function_definition method_declaration class_declaration interface_declaration
  trait_declaration enum_declaration property_declaration property_promotion_parameter const_declaration enum_case`);
const MODIFIERS = "abstract final public protected private static readonly".split(" ");

/** There are no rename rules: strings, doc comments, named arguments and autoloaded file names all spell names. */
export async function loadEditor(): Promise<Editor> {
  const parse = await loadGrammar("php");
  return {
    indentUnit: "    ",
    literalSpans: (text) => nodesOfType([parse(text).root], LITERALS),
    slot(source, symbol, part) {
      if (part === "docstring") return docCommentSlot(source, symbol, BLOCK_DOC);
      const node = declarationOf(parse(source.text).root.children, symbol, DECLARATIONS);
      return node?.start === symbol.start && !hasFlag(symbol, "sharesStatement")
        ? slotIn(source, symbol, node, part)
        : undefined;
    },
    addImport: (source, statement) => addImport(parse, source, statement),
  };
}

function slotIn(source: EditSource, symbol: SymbolFact, node: SyntaxNode, part: Part): Slot | undefined {
  const { text } = source;
  const parameters = node.field("parameters");
  const modifiers = modifierSlot(text, symbol.header.start, MODIFIERS, symbol.nameStart);
  switch (part) {
    case "modifiers":
      return modifiers;
    case "decorators":
      return bracketedAttributes("#[")(node, source, symbol);
    case "parameters":
      return parameters && listSlot(parameters);
    case "return_type":
      if (parameters)
        return affixedSlot(
          { start: parameters.end, end: (node.field("return_type") ?? parameters).end },
          ": ",
        );
      return symbol.kind === "field"
        ? affixedSlot({ start: modifiers.end, end: text.lastIndexOf("$", symbol.nameStart) }, "", " ")
        : undefined;
    case "bases":
      return basesSlot(symbol, node);
    case "value":
      return (symbol.kind === "field" || node.type === "enum_case") && !symbol.body
        ? affixedSlot(emptySpanAt(symbol.header.end), " = ")
        : undefined;
    default:
      return undefined;
  }
}

/** Both clauses are one part. A value without a keyword is what the type extends. */
function basesSlot(symbol: SymbolFact, node: SyntaxNode): Slot | undefined {
  if (!/^(?:class|interface|enum)_/.test(node.type)) return undefined;
  const clauses = node.children.filter(
    ({ type }) => type === "base_clause" || type === "class_interface_clause",
  );
  const before = node.children[node.children.indexOf(clauses[0] ?? node.field("body") ?? node) - 1];
  const keyword = node.type === "enum_declaration" ? "implements" : "extends";
  return {
    start: before?.end ?? symbol.header.end,
    end: clauses.at(-1)?.end ?? before?.end ?? symbol.header.end,
    fill: (value) =>
      value && (/^(?:extends|implements)\b/.test(value) ? ` ${value}` : ` ${keyword} ${value}`),
  };
}

function isUse({ type }: SyntaxNode): boolean {
  return type === "namespace_use_declaration";
}

/** Goes after the last `use`, or else after the namespace, the `declare` or the opening tag. */
function addImport(parse: Parse, { text }: EditSource, statement: string): TextEdit[] {
  const given = `<?php ${statement.trim().replace(/;?$/, ";")}`;
  const { root: wanted, errors } = parse(given);
  if (errors.length > 0 || !wanted.children.slice(1).every(isUse))
    throw new PleatError(
      "INVALID_INPUT",
      String.raw`Give use statements alone, such as use App\Models\Cart;`,
    );
  const { root } = parse(text);
  const namespaces = root.children.filter(({ type }) => type === "namespace_definition");
  const block = namespaces[0]?.field("body");
  const statements = (block ?? root).children;
  const opening =
    statements.findLast(isUse) ??
    block?.children[0] ??
    namespaces[0] ??
    statements.find(({ type }) => type === "declare_statement") ??
    root.childOfType("php_tag");
  if (namespaces.length > 1 || !opening)
    throw new PleatError(
      "UNSUPPORTED",
      "The file has several namespaces, or no PHP tag. Add the use statement with REPLACE_TEXT.",
    );

  const present = new Set(
    statements
      .filter(isUse)
      .flatMap((node) => importsOf(text, node))
      .map(written),
  );
  const lines = [
    ...new Set(
      wanted.children
        .filter(isUse)
        .flatMap((node) => importsOf(given, node))
        .map(written),
    ),
  ].filter((line) => !present.has(line));
  if (lines.length === 0) return [];
  // More on the line could be a closing tag, or the start of a declaration.
  if (text.slice(opening.end, lineEndAt(text, opening.end)).trim() !== "")
    return [insertion(opening.end, ` ${lines.join(" ")}`)];
  const indented = lines.map((line) => (block ? `    ${line}` : line)).join("\n");
  return [linesAfter(text, opening.end, isUse(opening) || block ? indented : `\n${indented}`)];
}

function written({ kind, full, alias }: Imported): string {
  return `use ${kind === "class" ? "" : `${kind} `}${full}${`\\${full}`.endsWith(`\\${alias}`) ? "" : ` as ${alias}`};`;
}
