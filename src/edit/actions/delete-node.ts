import { PleatError } from "../../base/errors.ts";
import { type Span, contains, isFirstOnLine, lineEndAt } from "../../base/positions.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { EditSource, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import { indentAt, replacement, skipBlanksBack, skipTrivia } from "../../syntax/editing/text-edits.ts";
import { wholeLines, withBlankLines } from "../layout/removal.ts";
import { endOfLastLine, startWithComments, withoutFarSemicolon } from "../layout/surroundings.ts";
import type { OpenFile } from "../open-file.ts";
import type { Step } from "./step.ts";

export async function deleteNode({ file, excerpt, symbol }: Step): Promise<TextEdit[]> {
  const text = file.visible;
  if (excerpt.target.is === "file")
    throw new PleatError("INVALID_INPUT", `${file.path} is a file. Use DELETE_FILE.`);
  if (!symbol) return [replacement(wholeLines(text, excerpt.span), "")];

  requireAlone(symbol);
  const source = await file.source();
  const parent = parentOf(symbol);
  const isPiece = file.editor?.statementOf?.(source, symbol) !== undefined;
  const separator = isPiece ? "," : parent && file.editor?.memberSeparator?.(source, parent);
  const start = isPiece ? symbol.start : startWithComments(file, source, symbol, symbol.doc);
  const own = { start, end: Math.max((await withoutFarSemicolon(file, symbol)).end, symbol.doc?.end ?? 0) };
  const end = isPiece || !isFirstOnLine(text, start) ? undefined : endOfLastLine(file, source, own);
  if (file.editor?.emptyBlock !== undefined && isAloneInBlock(file, source, own))
    return [replacement({ start, end: end ?? own.end }, file.editor.emptyBlock)];
  if (end !== undefined) return [replacement(withBlankLines(text, { start, end }), "")];
  return [replacement(withinLine(source, own, separator ?? ";"), "")];
}

function requireAlone(symbol: IndexedSymbol): void {
  const sharer = symbol.file.symbols.find(
    (other) => other !== symbol && other.start === symbol.start && other.end === symbol.end,
  );
  if (!sharer || !hasFlag(symbol, "sharesStatement")) return;
  throw new PleatError(
    "UNSUPPORTED",
    `One statement declares both ${symbol.name} and ${sharer.name}. Change it with REPLACE_NODE or REPLACE_TEXT.`,
  );
}

/** With the separator after it, or else the one before. */
function withinLine({ text, facts }: EditSource, span: Span, separator: string): Span {
  const next = skipTrivia(text, span.end, facts.comments);
  const blanksAfter = (offset: number): number =>
    offset + (/^[ \t]*/.exec(text.slice(offset, offset + 200))?.[0].length ?? 0);
  if (text.startsWith(separator, next)) {
    const end = next + separator.length;
    return { ...span, end: separator === "," ? skipTrivia(text, end) : blanksAfter(end) };
  }
  const previous = skipBlanksBack(text, span.start);
  if (separator !== ";" && text.endsWith(separator, previous))
    return { ...span, start: previous - separator.length };
  const isLastOnLine = blanksAfter(span.end) === lineEndAt(text, span.end);
  return isLastOnLine ? { ...span, start: previous } : { ...span, end: blanksAfter(span.end) };
}

/** Where indentation delimits blocks: whether no other statement is in the span's. */
function isAloneInBlock(file: OpenFile, { facts }: EditSource, span: Span): boolean {
  const text = file.visible;
  const remarks = facts.comments.filter(({ start }) => !/^\w{0,2}["']/.test(text.slice(start, start + 3)));
  let previous = skipBlanksBack(text, span.start);
  for (const remark of remarks.toReversed())
    if (contains(remark, { start: previous - 1, end: previous }))
      previous = skipBlanksBack(text, remark.start);
  if (text[previous - 1] !== ":") return false;
  const next = skipTrivia(text, span.end, remarks);
  if (!isFirstOnLine(text, span.start)) return text[next] !== ";";
  return next === text.length || indentAt(text, next).length < indentAt(text, span.start).length;
}
