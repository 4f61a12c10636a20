import { wordSet } from "../../base/text.ts";
import { PleatError } from "../../base/errors.ts";
import { type Span, slice } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot, TextEdit } from "../../model/editor.ts";
import type { SymbolFact } from "../../model/facts.ts";
import { affixedSlot, docCommentSlot, listSlot, modifierSlot } from "../../syntax/editing/slots.ts";
import { declarationOf, nodesOfType } from "../../syntax/editing/syntax-tree.ts";
import { indentCode, linesAfter, linesBefore, skipTrivia } from "../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { type Parse, loadGrammar } from "../../syntax/tree-sitter.ts";
import { closerOf } from "./definitions.ts";

const LITERALS = wordSet("string heredoc_body regex subshell delimited_symbol uninterpreted");
const DEFINITIONS = wordSet("method singleton_method class module assignment call");
const MODIFIERS = ["public", "protected", "private", "module_function", "private_class_method"];

/** There are no rename rules: most receivers have no known type, and names are built at run time. */
export async function loadEditor(): Promise<Editor> {
  const parse = await loadGrammar("ruby");
  const literalSpans = (text: string): Span[] => {
    const { root, comments } = parse(text);
    // `=begin` counts only at the start of a line.
    const blocks = comments
      .filter(({ start }) => text[start] === "=")
      .map(({ start, end }) => ({ start: start - 1, end }));
    return [...nodesOfType([root], LITERALS), ...blocks];
  };
  return {
    indentUnit: "  ",
    literalSpans,
    slot(source, symbol, part) {
      if (part === "docstring") return docCommentSlot(source, symbol, { line: "# " });
      const inner = declarationOf(parse(source.text).root.children, symbol, DEFINITIONS);
      const block = symbol.kind === "test" ? inner?.field("block") : undefined;
      if (!inner || (!block && (inner.type === "call" || inner.type === "assignment"))) return undefined;
      const node = block ?? inner;
      if (part !== "body") return slotIn(source, symbol, node, part);
      if (!node.childOfType("end")) return undefined;
      const indented = (code: string): string => indentCode(code, source.indentUnit, literalSpans(code), 0);
      return {
        start: symbol.header.end,
        end: closerOf(node),
        fill: (value) => (value ? `\n${indented(value)}\n` : "\n"),
      };
    },
    addImport: (source, statement) => addImport(parse, source, statement),
  };
}

function slotIn({ text }: EditSource, symbol: SymbolFact, node: SyntaxNode, part: Part): Slot | undefined {
  const name = node.field("name");
  if (!name) return undefined;
  if (node.type === "class" && part === "bases")
    return affixedSlot({ start: name.end, end: symbol.header.end }, " < ");
  if (!node.type.endsWith("method")) return undefined;
  if (part === "modifiers") return modifierSlot(text, symbol.start, MODIFIERS, node.start);
  return part === "parameters"
    ? listSlot({ start: name.end, end: node.field("parameters")?.end ?? name.end }, { isOptional: true })
    : undefined;
}

const REQUIRE = /^(require(?:_relative)?)[ (]*["']([^"'\n]+)["']\)?$/;

/** Goes after the last of the requires that open the file, or else below its opening comments. */
function addImport(parse: Parse, { text, facts }: EditSource, statement: string): TextEdit[] {
  const meaningOf = (line: string): string | undefined => REQUIRE.exec(line)?.slice(1).join(" ");
  const wanted = statement.trim().split(/\s*\n\s*/);
  if (!wanted.every(meaningOf))
    throw new PleatError(
      "INVALID_INPUT",
      'Give requires alone, such as require "json" or require_relative "cart".',
    );
  const statements = parse(text).root.namedChildren;
  const present = statements.map((node) => meaningOf(slice(text, node)));
  const lines = [...new Set(wanted)].filter((line) => !present.includes(meaningOf(line))).join("\n");
  if (lines === "") return [];
  const firstDefinition = facts.symbols[0]?.start ?? Infinity;
  const anchor = statements.findLast((node, index) => present[index] && node.start < firstDefinition);
  if (anchor) return [linesAfter(text, anchor.end, lines)];
  const first = skipTrivia(text, 0, facts.comments);
  if (first === text.length) return [linesAfter(text, text.length, lines)];
  const doc = firstDefinition === first ? facts.symbols[0]?.doc : undefined;
  return [linesBefore(text, doc?.start ?? first, `${lines}\n`)];
}
