import { type Span, contains, isFirstOnLine, lineStartAt, slice } from "../../base/positions.ts";
import type { EditSource, Editor, Part, Slot } from "../../model/editor.ts";
import { type SymbolFact, hasFlag, isRoutineKind } from "../../model/facts.ts";
import { affixedSlot, decoratorSlot, listSlot, modifierSlot } from "../../syntax/editing/slots.ts";
import {
  emptySpanAt,
  indentAt,
  indentCode,
  nextLineStart,
  skipBlanksBack,
  skipTrivia,
} from "../../syntax/editing/text-edits.ts";
import { addImport } from "./editor/imports.ts";
import { moving } from "./editor/moving.ts";
import { loadSignatureRules } from "./editor/parameters.ts";
import { overwrite, scanLogicalLines } from "./syntax/logical-lines.ts";

export const editor: Editor = {
  indentUnit: "    ",
  topLevelGap: 2,
  emptyBlock: "pass",
  literalSpans,
  slot,
  addImport,
  moving,
  loadSignatureRules,
};

/** A docstring that is indented with its code moves with it, as every reader strips that indentation. */
function literalSpans(text: string): Span[] {
  const { lines, strings, flattened } = scanLogicalLines(text);
  const firstStatements = new Map(
    lines.flatMap((line, index) => {
      const header = lines[index - 1];
      return header && /^(?:async\s+)?(?:def|class)\b.*:$/s.test(slice(flattened, header))
        ? [[line.end, line.start]]
        : [];
    }),
  );
  return strings.filter((string) => {
    const start = firstStatements.get(string.end);
    if (start === undefined || !/^[rRuU]?$/.test(text.slice(start, string.start))) return true;
    const indent = indentAt(text, start);
    const [, ...rest] = slice(text, string).split("\n");
    return (
      /\\\r?\n/.test(slice(text, string)) ||
      rest.some((line) => line.trim() !== "" && !line.startsWith(indent))
    );
  });
}

function slot(source: EditSource, symbol: SymbolFact, part: Part): Slot | undefined {
  const { text } = source;
  const { header, body, nameStart, name } = symbol;
  const isBlock = /^(?:async\s+)?(?:def|class)\s/.test(slice(text, header));
  if (!isBlock) return hasFlag(symbol, "sharesStatement") ? undefined : assignmentSlot(symbol, part);
  const list = listAfterName(text, symbol);
  const isFunction = isRoutineKind(symbol.kind);
  switch (part) {
    case "parameters":
      return isFunction ? listSlot(list) : undefined;
    case "return_type":
      return isFunction ? affixedSlot({ start: list.end, end: header.end }, " -> ") : undefined;
    case "bases":
      return isFunction ? undefined : listSlot(list, { isOptional: true });
    case "decorators":
      return decoratorSlot(source, symbol, "@");
    case "modifiers":
      return isFunction ? modifierSlot(text, header.start, ["async"], nameStart + name.length) : undefined;
    case "docstring":
      return body && docstringSlot(source, symbol, body);
    case "body":
      return body && blockSlot(source, symbol, body);
    default:
      return undefined;
  }
}

function assignmentSlot({ header, body, nameStart, name, kind }: SymbolFact, part: Part): Slot | undefined {
  if (part === "value" && !body) return affixedSlot(emptySpanAt(header.end), " = ");
  const isTyped = part === "return_type" && kind !== "type";
  return isTyped ? affixedSlot({ start: nameStart + name.length, end: header.end }, ": ") : undefined;
}

/** The parentheses of a header, after any type parameters; an empty span at its end where it has none. */
function listAfterName(text: string, { header, nameStart }: SymbolFact): Span {
  const { flattened, strings } = scanLogicalLines(text.slice(nameStart, header.end));
  const code = overwrite(
    flattened,
    strings.map(({ start, end }) => ({ start, text: "_".repeat(end - start) })),
  );
  let [depth, start] = [0, -1];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) {
      if (depth++ === 0 && bracket === "(") start = index;
    } else if (--depth === 0 && start >= 0) return { start: nameStart + start, end: nameStart + index + 1 };
  }
  return emptySpanAt(header.end);
}

/** What a statement at the top of a block needs before it, and the offset from which that is written. */
function blockOpening(
  { text, facts, indentUnit }: EditSource,
  symbol: SymbolFact,
  body: Span,
): { start: number; inner: string } {
  if (!isFirstOnLine(text, body.start)) return { start: skipBlanksBack(text, body.start), inner: indentUnit };
  const colon = skipTrivia(text, symbol.header.end, facts.comments);
  const firstLine = nextLineStart(text, colon);
  const inner = indentAt(text, body.start).slice(indentAt(text, symbol.start).length);
  return { start: firstLine - (text[firstLine - 2] === "\r" ? 2 : 1), inner };
}

/** All after the header's line, so that comments above the first statement go with the old body. */
function blockSlot(source: EditSource, symbol: SymbolFact, body: Span): Slot {
  const { start, inner } = blockOpening(source, symbol, body);
  return { start, end: body.end, fill: (value) => `\n${indented(value || "pass", inner)}` };
}

function indented(code: string, indent: string): string {
  // Inside a function, a leading docstring is recognised as one.
  const head = "def _():\n";
  return indentCode(code, indent, literalSpans(head + code), head.length);
}

function docstringSlot(source: EditSource, symbol: SymbolFact, body: Span): Slot {
  const { text } = source;
  const doc = symbol.doc && contains(body, symbol.doc) ? symbol.doc : undefined;
  const { start, inner } = blockOpening(source, symbol, body);
  const written = (value: string): string => asDocstring(value).replace(/\n(?=.)/g, `\n${inner}`);
  const isOnOwnLine = isFirstOnLine(text, body.start);
  if (!doc) {
    const rest = isOnOwnLine ? "" : `\n${inner}`;
    const end = isOnOwnLine ? start : body.start;
    return {
      start,
      end,
      fill: (value) => (value === "" ? text.slice(start, end) : `\n${inner}${written(value)}${rest}`),
    };
  }
  const next = skipTrivia(text, doc.end);
  if (doc.end === body.end || lineStartAt(text, next) <= doc.end)
    return { ...doc, fill: (value) => (value === "" ? "pass" : written(value)) };
  const gap = text.slice(doc.end, lineStartAt(text, next)).replaceAll("\r", "");
  const nextIndent = indentAt(text, next).slice(indentAt(text, symbol.start).length);
  return {
    start: doc.start,
    end: next,
    fill: (value) => (value === "" ? "" : written(value) + gap + nextIndent),
  };
}

function asDocstring(value: string): string {
  const [string] = scanLogicalLines(value).strings;
  if (string?.end === value.length && /^[rRuU]?(?:"""|''')/.test(value)) return value;
  const escaped = value.replaceAll("\\", "\\\\").replace(/"(?=""|"?$)/g, '\\"');
  return `"""${escaped}${value.includes("\n") ? "\n" : ""}"""`;
}
