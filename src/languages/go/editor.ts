import { type Span, slice } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot } from "../../model/editor.ts";
import { type SymbolFact, hasFlag } from "../../model/facts.ts";
import {
  STRING_OR_COMMENT,
  affixedSlot,
  docCommentSlot,
  isEnclosed,
  listSlot,
} from "../../syntax/editing/slots.ts";
import { declarationOf } from "../../syntax/editing/syntax-tree.ts";
import { emptySpanAt, skipBlanksBack } from "../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import { groupedConstants } from "./editor/constants.ts";
import { format } from "./editor/format.ts";
import { addImport } from "./editor/imports.ts";
import { movingRules } from "./editor/moving.ts";
import { signatureRules } from "./editor/parameters.ts";
import { parseGo } from "./parse.ts";

const ROUTINES = new Set(["function_declaration", "method_declaration", "method_elem"]);
const DECLARATIONS = new Set([
  ...ROUTINES,
  "field_declaration",
  "var_spec",
  "const_spec",
  "type_spec",
  "type_alias",
]);

export async function loadEditor(): Promise<Editor> {
  const parse = await loadGrammar("go");
  return {
    indentUnit: "\t",
    literalSpans: (text) =>
      [...text.matchAll(STRING_OR_COMMENT)].flatMap(({ 0: token, index }) =>
        token.startsWith("/") ? [] : { start: index, end: index + token.length },
      ),
    slot(source, symbol, part) {
      if (part === "docstring") return docSlot(source, symbol);
      if (part === "name" || part === "body" || hasFlag(symbol, "sharesStatement")) return undefined;
      const node = declarationOf(parseGo(parse, source.text).topLevel, symbol, DECLARATIONS);
      return node?.field("name")?.start === symbol.nameStart ? slotIn(source, node, part) : undefined;
    },
    addImport: (source, statement) => addImport(parse, source, statement),
    format,
    moving: movingRules(parse),
    loadSignatureRules: () => signatureRules(parse),
    groupedConstants: (text) => groupedConstants(parse, text),
  };
}

/** `//go:` lines are instructions to the compiler, and outlast the prose above them. */
function docSlot(source: EditSource, symbol: SymbolFact): Slot {
  const slot = docCommentSlot(source, symbol, { line: "// " });
  const directives = slice(source.text, slot).match(/\/\/(?:go:|export |nolint|lint:)[^\r\n]*/g) ?? [];
  return {
    ...slot,
    fill: (value) =>
      slot.fill(value) +
      directives
        .filter((line) => !value.includes(line))
        .map((line) => `${line}\n`)
        .join(""),
  };
}

function slotIn({ text }: EditSource, node: SyntaxNode, part: Part): Slot | undefined {
  const name = node.field("name") as Span;
  const parameters = node.field("parameters");
  if (ROUTINES.has(node.type) && parameters) {
    if (part === "parameters") return listSlot(parameters);
    const result = { start: parameters.end, end: node.field("result")?.end ?? parameters.end };
    return part === "return_type"
      ? { ...result, fill: (value) => value && ` ${asResults(value)}` }
      : undefined;
  }
  const type = node.field("type");
  if (node.type.startsWith("type_")) {
    if (part === "bases" && type) return embeddedSlot(text, type);
    return part === "value" && type ? affixedSlot(type, "") : undefined;
  }
  if (part === "return_type") return affixedSlot({ start: name.end, end: type?.end ?? name.end }, " ");
  const lacksValue = node.type !== "field_declaration" && !node.field("value");
  return part === "value" && lacksValue ? affixedSlot(emptySpanAt(node.end), " = ") : undefined;
}

/** Several results, or a named one, need parentheses. */
function asResults(value: string): string {
  if (isEnclosed(value, "(", ")")) return value;
  let outer = value;
  for (let inner = ""; inner !== outer;)
    [inner, outer] = [outer, outer.replace(/\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g, "")];
  return outer.includes(",") || /^(?!chan\b|func\b|map\b|struct\b|interface\b)\w+\s+\S/.test(value)
    ? `(${value})`
    : value;
}

/** A type's bases are what it embeds. They can be set where they stand together, before its other members. */
function embeddedSlot(text: string, type: SyntaxNode): Slot | undefined {
  const list =
    type.type === "struct_type" ? type.firstNamedChild : type.type === "interface_type" ? type : undefined;
  const open = list?.childOfType("{");
  if (!list || !open) return undefined;
  const members = list.namedChildren;
  const embedded = members.filter((member) => !member.field("name"));
  if (embedded.some((member, index) => member !== members[index])) return undefined;
  const rest = members[embedded.length];
  const isInline = !slice(text, list).includes("\n");
  const end = isInline ? (rest?.start ?? list.end - 1) : (embedded.at(-1)?.end ?? open.end);
  const start = embedded[0] && !isInline ? skipBlanksBack(text, embedded[0].start) : open.end;
  return {
    start,
    end,
    fill(value) {
      const bases = value.split(/\s*[,\n;](?![^[]*\])\s*/).filter((base) => base !== "");
      if (isInline)
        return bases.length === 0 ? (rest ? " " : "") : ` ${bases.join("; ")}${rest ? "; " : " "}`;
      return bases.map((base) => `\n\t${base}`).join("");
    },
  };
}
