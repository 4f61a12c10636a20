import { PleatError } from "../../base/errors.ts";
import { type Span, isFirstOnLine, slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import { extractFacts } from "../../languages/registry.ts";
import type { TextEdit } from "../../model/editor.ts";
import { isEnclosed } from "../../syntax/editing/slots.ts";
import { applyEdits, indentAt, replacement, skipTrivia } from "../../syntax/editing/text-edits.ts";
import { fitCode, trimCode, withLineFeeds } from "../layout/fit.ts";
import { indentWithin, isBracedBlock, isDefinition, withoutFarSemicolon } from "../layout/surroundings.ts";
import { deleteNode } from "./delete-node.ts";
import { inFileStyle } from "./replace-text.ts";
import { type Step, codeOf, symbolOf } from "./step.ts";
import { fillSlot } from "./update-field.ts";

export async function replaceNode(step: Step): Promise<TextEdit[]> {
  const { file, excerpt, symbol } = step;
  const { span } = excerpt;
  const old = withLineFeeds(slice(file.visible, span));
  const value = withLineFeeds(step.value);
  if (value === old) return [replacement(span, old)];
  if (excerpt.target.is === "file") {
    const lacksNewline = old.endsWith("\n") && value !== "" && !value.endsWith("\n");
    return [
      replacement(span, inFileStyle(file, span, value.replace(/^\uFEFF/, "")) + (lacksNewline ? "\n" : "")),
    ];
  }
  if (!symbol) {
    if (value === "") return deleteNode(step);
    return [
      replacement(span, inFileStyle(file, span, old.endsWith("\n") ? value : value.replace(/\n$/, ""))),
    ];
  }
  // Code that brings a doc comment would otherwise end up with two.
  const doc = symbol.doc && symbol.doc.end <= symbol.start ? symbol.doc : undefined;
  const opener = doc && /^[^\w\s]{1,3}/.exec(slice(file.visible, doc))?.[0];
  const own = /\n\s*;\s*$/.test(value) ? span : await withoutFarSemicolon(file, span);
  const place = doc && opener && value.trimStart().startsWith(opener) ? { ...own, start: doc.start } : own;
  return [replacement(place, fitCode(file, place, codeOf(step), indentAt(file.visible, symbol.start)))];
}

export async function replaceBody(step: Step): Promise<TextEdit[]> {
  const { file, value } = step;
  const symbol = symbolOf(step);
  const { body } = symbol;
  if (body && withLineFeeds(value) === withLineFeeds(slice(file.visible, body)))
    return [replacement(body, withLineFeeds(value))];
  const whole = await asWholeDefinition(step, symbol);
  if (whole) return [whole];
  const slot = file.editor?.slot(await file.source(), symbol, "body");
  if (slot) return [fillSlot(step, slot)];
  if (!body) throw new PleatError("UNSUPPORTED", `${symbol.label} has no body. Use REPLACE_NODE.`);

  const outer = indentAt(file.visible, symbol.start);
  if (!isDefinition(symbol) || symbol.kind === "type")
    return [replacement(body, fitCode(file, body, codeOf(step), outer))];
  const inner = indentWithin(file, symbol, body);
  if (isBracedBlock(file, body)) return [replacement(body, bracedBlock(step, body, outer, inner))];
  const code = value.trim() === "" ? (file.editor?.emptyBlock ?? codeOf(step)) : value;
  return [
    replacement(body, fitCode(file, body, code, isFirstOnLine(file.visible, body.start) ? inner : outer)),
  ];
}

/** A "body" that is one definition of the symbol itself was not meant to be nested in it. */
async function asWholeDefinition(step: Step, symbol: IndexedSymbol): Promise<TextEdit | undefined> {
  const { file, value } = step;
  if (!wordPattern(symbol.name).test(value)) return undefined;
  const [edit] = await replaceNode(step);
  if (!edit) return undefined;
  const text = applyEdits(file.raw, [edit]);
  const { symbols, comments, syntaxErrors } = await extractFacts(symbol.file.language, text, file.path);
  const [start, end] = [skipTrivia(text, edit.start, comments), edit.start + edit.text.length];
  const twin = symbols.find(
    (each) =>
      each.name === symbol.name &&
      each.kind === symbol.kind &&
      each.nameStart >= start &&
      each.start <= start,
  );
  if (!twin?.body || syntaxErrors.length > symbol.file.syntaxErrors.length) return undefined;
  if (skipTrivia(text, twin.end + Number(text[twin.end] === ";"), comments) < end) return undefined;
  step.note(`The value defines all of ${symbol.label}, so it replaced the definition, not only the body.`);
  // Whoever sends a body does not mean to drop the decorators and modifiers that it leaves out.
  const opening = text.slice(start, twin.nameStart);
  const isBare = start === edit.start && file.visible.slice(symbol.start, symbol.nameStart).endsWith(opening);
  return isBare ? { ...edit, start: symbol.nameStart - opening.length } : edit;
}

function bracedBlock({ file, value }: Step, body: Span, outer: string, inner: string): string {
  const code = trimCode(value);
  if (code === "") return "{}";
  if (isEnclosed(code.trimStart(), "{", "}")) return fitCode(file, body, code, outer);
  return `{\n${inner}${fitCode(file, body, code, inner, ["{\n", "\n}"])}\n${outer}}`;
}
