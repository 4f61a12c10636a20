import { PleatError } from "../../base/errors.ts";
import { type Span, isFirstOnLine, lineEndAt, lineStartAt, slice } from "../../base/positions.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { extractFacts } from "../../languages/registry.ts";
import type { EditSource, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import {
  emptySpanAt,
  indentAt,
  insertion,
  linesAfter,
  linesBefore,
  nextLineStart,
  replacement,
  skipBlanksBack,
  skipTrivia,
} from "../../syntax/editing/text-edits.ts";
import { fitCode, trimCode, withLineFeeds } from "../layout/fit.ts";
import {
  endOfCodeBefore,
  endOfLastLine,
  indentWithin,
  isBlankLineAt,
  isBracedBlock,
  isDefinition,
  startWithComments,
  withoutFarSemicolon,
} from "../layout/surroundings.ts";
import { inFileStyle } from "./replace-text.ts";
import { type Step, codeOf, symbolOf } from "./step.ts";

export async function insertBeside(step: Step, side: "before" | "after"): Promise<TextEdit[]> {
  const { file, symbol } = step;
  if (!symbol) return [besideLines(step, side)];
  const text = file.visible;
  const source = await file.source();
  const node = await withoutFarSemicolon(file, file.editor?.statementOf?.(source, symbol) ?? symbol);
  const parent = parentOf(symbol);
  const separator = (parent && file.editor?.memberSeparator?.(source, parent)) ?? "";
  const start = startWithComments(file, source, node, symbol.doc);
  const indent = indentAt(text, node.start);
  const gap = gapAround(step, symbol, indent);
  const isInline = !isFirstOnLine(text, start);
  if (isInline && file.editor?.emptyBlock !== undefined && parent) throw sharesLine(symbol);

  if (side === "before") {
    const code = withSeparator(fitAt(step, start, indent), separator);
    const isFirst = start === 0 || indentAt(text, skipBlanksBack(text, start)).length < indent.length;
    const lead = isFirst || isBlankLineAt(text, Math.max(0, lineStartAt(text, start) - 1)) ? "" : gap;
    if (!isInline || file.editor?.emptyBlock !== undefined)
      return [linesBefore(text, start, lead + indent + code + gap)];
    return [insertion(start, `\n${indent}${code}\n${indent}`)];
  }

  const own = { start: node.start, end: Math.max(node.end, symbol.doc?.end ?? 0) };
  const next = skipTrivia(text, own.end, source.facts.comments);
  const isSeparated = separator === "" || text.startsWith(separator, next);
  const missing = isSeparated ? [] : [insertion(own.end, separator)];
  const end = endOfLastLine(file, source, own);
  const inlineEnd = text.startsWith(separator || ";", next) ? next + 1 : own.end;
  const fitted = fitAt(step, end ?? inlineEnd, indent);
  const code = isSeparated ? withSeparator(fitted, separator) : fitted;
  if (end === undefined) {
    const blanks = { start: inlineEnd, end: skipTrivia(text, inlineEnd) };
    return [...missing, replacement(blanks, `\n${indent}${code}\n${indent}`)];
  }
  const below = nextLineStart(text, end);
  const isCrowded = !isBlankLineAt(text, below) && indentAt(text, below).length >= indent.length;
  return [
    ...missing,
    linesAfter(text, end, gap + indent + code + (isCrowded && below < text.length ? gap : "")),
  ];
}

export async function insertInto(step: Step): Promise<TextEdit[]> {
  const { file, excerpt } = step;
  if (excerpt.target.is === "file")
    return [besideLines({ ...step, value: (await gapAtEnd(step)) + step.value }, "after")];
  const symbol = symbolOf(step);
  const { body } = symbol;
  const text = file.visible;
  const source = await file.source();
  const isBlock = body && isDefinition(symbol) && symbol.kind !== "type" && isFirstOnLine(text, body.start);
  if (body && isBracedBlock(file, body)) return intoBraces(step, source, symbol, body);
  if (!body || !isDefinition(symbol) || (!isBlock && (symbol.kind === "type" || !file.editor?.emptyBlock))) {
    throw new PleatError("UNSUPPORTED", `${symbol.label} has no block to insert into. Use REPLACE_TEXT.`);
  }
  const indent = indentWithin(file, symbol, body);
  const end =
    endOfLastLine(file, source, { start: symbol.start, end: body.end }) ?? lineEndAt(text, body.end);
  const opened = isBlock
    ? []
    : [replacement({ start: skipBlanksBack(text, body.start), end: body.start }, `\n${indent}`)];
  return [...opened, linesAfter(text, end, gapWithin(step, symbol) + indent + fitAt(step, end, indent))];
}

/** The blank lines that are lacking between a file's last line and new code, where either is a definition. */
async function gapAtEnd({ file: { visible, outline, editor, path }, value }: Step): Promise<string> {
  const end = skipBlanksBack(visible, visible.length);
  if (!outline || !editor || end === 0 || !/^\S/.test(value)) return "";
  const [first] = (await extractFacts(outline.language, value, path)).symbols;
  const isAfterBlock = outline
    .childrenOf()
    .some((symbol) => isDefinition(symbol) && symbol.end >= lineStartAt(visible, end));
  const present = Math.max(0, visible.slice(end).split("\n").length - 2);
  const wanted = isAfterBlock || (first && isDefinition(first)) ? (editor.topLevelGap ?? 1) : 0;
  return "\n".repeat(Math.max(0, wanted - present));
}

function intoBraces(step: Step, source: EditSource, symbol: IndexedSymbol, body: Span): TextEdit[] {
  const { file } = step;
  const text = file.visible;
  const closing = body.end - 1;
  const indent = indentWithin(file, symbol, body);
  const separator = file.editor?.memberSeparator?.(source, symbol) ?? "";
  const lastText = skipBlanksBack(text, closing);
  const lastCode = endOfCodeBefore(file, source, closing);
  const isEmpty = lastCode === body.start + 1;
  const isSeparated = isEmpty || text.endsWith(separator, lastCode);
  const missing = isSeparated ? [] : [insertion(lastCode, separator)];
  const fitted = fitAt(step, closing, indent, isSeparated ? "" : separator);
  const code =
    (isEmpty ? "" : gapWithin(step, symbol)) +
    indent +
    (isSeparated ? withSeparator(fitted, separator) : fitted);
  if (isFirstOnLine(text, closing)) return [...missing, linesAfter(text, lastText, code)];
  const outer = indentAt(text, symbol.start);
  return [...missing, replacement({ start: lastText, end: closing }, `\n${code}\n${outer}`)];
}

/** Beside lines or a file, the caller's indentation stands: nothing says which block is meant. */
function besideLines({ file, excerpt, value, patch }: Step, side: "before" | "after"): TextEdit {
  if (value === "")
    throw new PleatError("INVALID_INPUT", `The value of ${patch.action} is empty. Give the text.`);
  const text = file.visible;
  const { span } = excerpt;
  const place = emptySpanAt(side === "before" ? span.start : nextLineStart(text, span.end));
  const lines = inFileStyle(file, place, withLineFeeds(value).replace(/\n$/, ""));
  if (side === "after") return linesAfter(text, span.end, lines);
  // An interpreter line or a coding line counts only at the very top.
  const head = excerpt.target.is === "file" ? /^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/.exec(text)?.[0] : "";
  return linesBefore(text, span.start + (head?.length ?? 0), lines);
}

function fitAt(step: Step, offset: number, indent: string, before = ""): string {
  return fitCode(step.file, emptySpanAt(offset), codeOf(step), indent, [`${before}\n`, "\n"]);
}

function withSeparator(code: string, separator: string): string {
  if (code.endsWith(separator)) return code;
  const remark = /\s+\/\/[^"'`\n]*$/.exec(code);
  const bare = code.slice(0, remark?.index);
  return bare.endsWith(separator) || /^\s*\/\/.*$/.test(bare) ? code : bare + separator + (remark?.[0] ?? "");
}

/** Definitions get blank lines around them; one-line declarations stand together. */
function gapAround({ file, value }: Step, symbol: IndexedSymbol, indent: string): string {
  const isLong = slice(file.visible, symbol).includes("\n");
  const hasBlock = isDefinition(symbol) && !hasFlag(symbol, "declaration") && (isLong || indent === "");
  if (!hasBlock && !isBlock(value)) return "";
  return "\n".repeat(indent === "" ? (file.editor?.topLevelGap ?? 1) : 1);
}

function gapWithin({ value }: Step, symbol: IndexedSymbol): string {
  return ["class", "namespace"].includes(symbol.kind) && isBlock(value) ? "\n" : "";
}

function isBlock(value: string): boolean {
  return trimCode(value).includes("\n");
}

function sharesLine(symbol: IndexedSymbol): PleatError {
  return new PleatError(
    "UNSUPPORTED",
    `${symbol.label} does not begin its line, so no line fits beside it. Use INSERT_INTO on what holds it.`,
  );
}
