import { PleatError } from "../../base/errors.ts";
import { type Span, contains, slice } from "../../base/positions.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { EditSource, Field, Slot, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import { indentAt, replacement } from "../../syntax/editing/text-edits.ts";
import { codeLines, trimCode, withLineFeeds } from "../layout/fit.ts";
import { type CodeLine, ownIndent, shiftLines } from "../layout/indentation.ts";
import { isDefinition } from "../layout/surroundings.ts";
import type { NamingRules } from "../../model/naming.ts";
import { type Step, codeOf, symbolOf } from "./step.ts";

export async function updateField(step: Step, field: Field): Promise<TextEdit[]> {
  const { file } = step;
  const symbol = symbolOf(step);
  const source = await file.source();
  const slot = file.editor?.slot(source, symbol, field);
  if (slot) return [fillSlot(step, slot, field === "docstring")];
  if (field === "name") {
    const name = requireName(await symbol.file.language.loadNaming?.(), file.path, step.value, symbol);
    return nameSpans(source, symbol).map((span) => replacement(span, name));
  }
  const holdsValue = (!isDefinition(symbol) || symbol.kind === "type") && !hasFlag(symbol, "sharesStatement");
  if (field === "value" && symbol.body && holdsValue) {
    codeOf(step);
    return [fillSlot(step, { ...symbol.body, fill: (value) => value })];
  }
  throw new PleatError(
    "UNSUPPORTED",
    `The ${symbol.kind} ${symbol.label} has no ${field} that can be set in ${file.path}. Use REPLACE_TEXT.`,
  );
}

/** Without a symbol, the name is for a local variable. */
export function requireName(
  rules: NamingRules | undefined,
  path: string,
  value: string,
  symbol?: IndexedSymbol,
): string {
  const name = value.trim();
  if (rules?.isValidName(name, symbol) ?? /^[\p{L}_$][\p{L}\p{N}_$]*[?!=]?$/u.test(name)) return name;
  throw new PleatError("INVALID_INPUT", `${JSON.stringify(name)} is not a name in ${path}. Choose another.`);
}

/** Where a definition spells its name: once, or once for each overload. */
export function nameSpans({ text, facts }: EditSource, symbol: IndexedSymbol): Span[] {
  const { name, nameStart, header } = symbol;
  if (!text.startsWith(name, nameStart) || name === "default") {
    throw new PleatError("UNSUPPORTED", `${symbol.label} is not named by an identifier. Use REPLACE_TEXT.`);
  }
  const overloads = facts.references.filter((each) => each.kind === "write" && each.name === name);
  return [...new Set([nameStart, ...overloads.map(({ start }) => start)])]
    .map((start) => ({ start, end: start + name.length }))
    .filter((span) => span.start === nameStart || contains(header, span));
}

/** Brings the value to column 0, has the slot punctuate it, and indents the result to the symbol's line. */
export function fillSlot(step: Step, slot: Slot, isProse = false): TextEdit {
  const { file } = step;
  const indent = indentAt(file.visible, symbolOf(step).start);
  const value = trimCode(step.value);
  const old = withLineFeeds(slice(file.visible, slot));
  const linesOf = (code: string, frame?: string[]): CodeLine[] =>
    isProse
      ? code.split("\n").map((text) => ({ text, isLiteral: false }))
      : codeLines(file, slot, code, frame);
  const lines = linesOf(value, frameOf(slot, value));
  const own = ownIndent(lines, indent, !isProse || /^(?:\/[/*]|\w?"""|\w?''')/.test(value));
  const filled = slot.fill(shiftLines(lines, own, "", file.indentUnit).join("\n"));
  const indented = linesOf(filled).map(({ text, isLiteral }, index, all) => {
    const isEmpty = text === "" && index < all.length - 1;
    return index === 0 || isLiteral || isEmpty ? text : indent + text;
  });
  return replacement(slot, value === old.trim() ? old : indented.join("\n"));
}

/** What the slot puts around a value, so that the value can be read in its place. */
function frameOf(slot: Slot, value: string): string[] {
  const filled = slot.fill(value.trimStart());
  const at = filled.indexOf(value.trimStart());
  return at < 0 ? ["\n", ""] : [filled.slice(0, at), filled.slice(at + value.trimStart().length)];
}
