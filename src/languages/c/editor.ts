import { wordSet } from "../../base/text.ts";
import { PleatError } from "../../base/errors.ts";
import type { Span } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot, TextEdit } from "../../model/editor.ts";
import { type SymbolFact, hasFlag } from "../../model/facts.ts";
import {
  BLOCK_DOC,
  affixedSlot,
  docCommentSlot,
  listSlot,
  modifierSlot,
} from "../../syntax/editing/slots.ts";
import { declarationOf } from "../../syntax/editing/syntax-tree.ts";
import {
  emptySpanAt,
  linesAfter,
  linesBefore,
  skipBlanksBack,
  skipTrivia,
} from "../../syntax/editing/text-edits.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { loadGrammar } from "../../syntax/tree-sitter.ts";
import { readDeclarator } from "./declarators.ts";
import { parseC } from "./syntax/parse.ts";
import { type Token, scan } from "./syntax/tokens.ts";

const DECLARATIONS = wordSet(
  "function_definition declaration field_declaration class_specifier struct_specifier enumerator",
);
const MODIFIERS =
  "static extern inline virtual explicit constexpr consteval constinit mutable thread_local".split(" ");

/** There are no rename rules: macros, overloads and other build configurations hide references. */
export async function loadEditor(): Promise<Editor> {
  const parse = await loadGrammar("cpp");
  return {
    indentUnit: "    ",
    literalSpans: (text) =>
      scan(text)
        .items.flat()
        .filter(({ kind }) => kind === "string"),
    slot(source, symbol, part) {
      if (part === "docstring") return docSlot(source, symbol);
      if (symbol.kind === "macro") return macroSlot(symbol, part);
      if (part === "name" || part === "body" || symbol.kind === "test" || hasFlag(symbol, "sharesStatement"))
        return undefined;
      const node = declarationOf(parseC(parse, source.text, source.path).root.children, symbol, DECLARATIONS);
      return node && node.start >= symbol.start ? slotIn(source, symbol, node, part) : undefined;
    },
    memberSeparator: (_, parent) => (parent.kind === "enum" ? "," : undefined),
    addImport,
  };
}

/** A comment keeps the style that it has. */
function docSlot(source: EditSource, symbol: SymbolFact): Slot {
  const marks = symbol.doc && /^\/\/[/!]?/.exec(source.text.slice(symbol.doc.start, symbol.doc.end))?.[0];
  return docCommentSlot(source, symbol, marks ? { line: `${marks} ` } : BLOCK_DOC);
}

/** A line that no backslash continues would end the macro. */
function macroSlot(
  { header, end, nameStart, name, parameterLists }: SymbolFact,
  part: Part,
): Slot | undefined {
  if (part === "parameters" && parameterLists)
    return listSlot({ start: nameStart + name.length, end: header.end });
  if (part !== "body" && part !== "value") return undefined;
  return { start: header.end, end, fill: (value) => value && ` ${value.replace(/ *\\?\n/g, " \\\n")}` };
}

function slotIn(
  { text, facts }: EditSource,
  symbol: SymbolFact,
  node: SyntaxNode,
  part: Part,
): Slot | undefined {
  if (node.type === "enumerator")
    return part === "value" && !symbol.body ? affixedSlot(emptySpanAt(node.end), " = ") : undefined;
  if (node.type.endsWith("_specifier")) {
    const clause = node.childOfType("base_class_clause");
    const end = clause?.end ?? symbol.header.end;
    return part === "bases"
      ? affixedSlot({ start: clause ? skipBlanksBack(text, clause.start) : end, end }, " : ")
      : undefined;
  }
  const { signature, name, qualifiers } = readDeclarator(node.field("declarator"));
  const attributes = node.children.filter(
    ({ type, start }) => type === "attribute_declaration" && start < symbol.nameStart,
  );
  const afterAttributes = skipTrivia(text, attributes.at(-1)?.end ?? node.start, facts.comments);
  const modifiers = modifierSlot(text, afterAttributes, MODIFIERS, symbol.nameStart);
  switch (part) {
    case "parameters": {
      const list = signature?.field("parameters");
      // K&R parameters have their types after the list.
      const isOldStyle = list && symbol.body && text.slice(list.end, symbol.header.end).endsWith(";");
      return list && !isOldStyle ? listSlot(list) : undefined;
    }
    case "modifiers":
      return modifiers;
    case "decorators":
      return {
        start: node.start,
        end: afterAttributes,
        fill: (value) => value && `${value.startsWith("[[") ? value : `[[${value}]]`} `,
      };
    case "return_type": {
      const trailing = signature?.childOfType("trailing_return_type");
      if (trailing) return affixedSlot(trailing, "-> ");
      return name && node.field("type")
        ? typeSlot(text, { start: modifiers.end, end: (qualifiers[0] ?? name).start })
        : undefined;
    }
    case "value":
      return signature || symbol.body ? undefined : affixedSlot(emptySpanAt(symbol.header.end), " = ");
    default:
      return undefined;
  }
}

/** All between the modifiers and the name, unless that holds more than a type: a macro, or a pointer's bracket. */
function typeSlot(text: string, span: Span): Slot | undefined {
  const written = text.slice(span.start, span.end);
  const words = written
    .replace(
      /<[^]*>|\s*::\s*|\b(?:const|volatile|struct|union|enum|typename|(?:un)?signed|long|short)\b/g,
      "",
    )
    .match(/\w+/g);
  if (/[(#/]/.test(written) || (words?.length ?? 0) > 1) return undefined;
  const gap = /\s*$/.exec(written)?.[0].replace("\r", "");
  return {
    ...span,
    fill: (value) => value + (gap?.includes("\n") ? "\n" : / [*&]+$/.test(value) ? "" : " "),
  };
}

const INCLUDE = /^(?:#\s*include\s*)?("[^"\n]+"|<[^>\n]+>)$/;

/** Goes after the last unconditional include at the top with the same brackets, or else inside the include guard. */
function addImport({ text, facts }: EditSource, statement: string): TextEdit[] {
  const wanted = statement
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => {
      const header = INCLUDE.exec(line)?.[1];
      if (header) return header;
      throw new PleatError(
        "INVALID_INPUT",
        'Give includes alone, such as #include <stdio.h> or #include "cart.h".',
      );
    });
  const { includes, preamble } = readTop(text);
  const missing = [...new Set(wanted)].filter((header) => !includes.some((each) => each.header === header));
  if (missing.length === 0) return [];
  const lines = missing.map((header) => `#include ${header}`).join("\n");
  const anchor = includes.findLast(({ header }) => header[0] === missing[0]?.[0]) ?? includes.at(-1);
  const afterComment = (end: number): number =>
    facts.comments.find(({ start }) => start >= end && /^[ \t]*$/.test(text.slice(end, start)))?.end ?? end;
  if (anchor) return [linesAfter(text, afterComment(anchor.end), lines)];
  if (preamble > 0) return [linesAfter(text, afterComment(preamble), `\n${lines}`)];
  const first = skipTrivia(text, 0, facts.comments);
  const doc = facts.symbols.find(({ start }) => start === first)?.doc;
  return [
    first < text.length
      ? linesBefore(text, doc?.start ?? first, `${lines}\n`)
      : linesAfter(text, text.length, lines),
  ];
}

/** The includes that always hold, before any code, and the end of the guard or `#pragma once`. */
function readTop(text: string): { includes: { header: string; end: number }[]; preamble: number } {
  const { items } = scan(text);
  const firstCode = items.findIndex((item) => !Array.isArray(item));
  const directives = (firstCode < 0 ? items : items.slice(0, firstCode)) as Token[][];
  const includes: { header: string; end: number }[] = [];
  let [depth, preamble] = [0, 0];
  directives.forEach((tokens, index) => {
    const [, word, operand] = tokens;
    const end = tokens.at(-1)?.end ?? 0;
    const next = directives[index + 1];
    const isGuard =
      index <= 1 &&
      word?.text === "ifndef" &&
      next?.length === 3 &&
      next[1]?.text === "define" &&
      next[2]?.text === operand?.text &&
      directives[index + 2]?.[1]?.text !== "endif";
    if (isGuard) preamble = next[2]?.end ?? end;
    else if (word?.text === "pragma" && operand?.text === "once") preamble = end;
    else if (word?.text.startsWith("if")) depth++;
    else if (word?.text === "endif") depth--;
    else if (word?.text === "include" && operand && depth === 0)
      includes.push({ header: text.slice(operand.start, end), end });
  });
  return { includes, preamble };
}
