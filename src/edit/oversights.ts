// What a plan does that its caller may not have meant, and could easily overlook.
import { slice } from "../base/positions.ts";
import { clip, listed } from "../base/text.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { hasFlag } from "../model/facts.ts";
import type { Plan } from "./plan.ts";
import { shiftedConstants } from "./shifted-constants.ts";

const MAX_LISTED = 20;

/** A comment that a compiler or a linter reads, such as `//go:embed x.txt` or `# pylint: disable=x`. */
const TOOL_COMMENT =
  /^(?:\/\/(?:[a-z]+:\w|export )|\W+(?:@ts-|[\w-]+(?:-|: ?)(?:disable|ignore)\b|nolint|NOLINT))/;

export function oversights({ aimed, changes }: Plan): string[] {
  const notes: string[] = [];
  for (const { patch, path, excerpt } of aimed) {
    const { file, result } = changes.find((change) => change.path === path) ?? {};
    const old = excerpt?.target.is === "symbol" ? excerpt.target.symbol : undefined;
    const now = old && result?.outline?.withKey(old.key);
    if (!old || !now || !file || !result || !["REPLACE_NODE", "REPLACE_BODY"].includes(patch.action))
      continue;
    const [had, kept] = [decoratorsOf(file.visible, old), decoratorsOf(result.visible, now)];
    // One whose arguments changed is not lost.
    const alike = (all: string[], one: string): number =>
      all.filter((each) => nameOf(each) === nameOf(one)).length;
    const isScarcer = (line: string): boolean =>
      result.visible.split(line).length < file.visible.split(line).length;
    const gone = [
      ...toolCommentsOf(file.visible, old)
        .filter(isScarcer)
        .map((line) => clip(line, 80)),
      ...had
        .filter((one) => !kept.includes(one) && alike(kept, one) < alike(had, one))
        .map((one) => clip(one, 80)),
    ];
    if (gone.length > 0 && !now.isRestricted) notes.push(`${old.label} lost ${gone.join(", ")}.`);
    if (hasFlag(old, "exported") && !hasFlag(now, "exported"))
      notes.push(`${old.label} is no longer exported.`);
    if (old.doc && !now.doc && !now.isRestricted) notes.push(`${old.label} lost its docstring.`);
  }
  for (const change of changes) {
    const { path, file, result, before, after, unchecked, overruled } = change;
    if (unchecked) notes.push(unchecked);
    const shifted = shiftedConstants(change, aimed);
    if (shifted.length > 0) {
      notes.push(
        `This also changes the value of ${listed(shifted, MAX_LISTED, ", ")} in ${path}: in a group, a constant depends on those above it.`,
      );
    }
    const count = (symbols: readonly IndexedSymbol[] | undefined, { qualifiedName }: IndexedSymbol): number =>
      symbols?.filter((other) => other.qualifiedName === qualifiedName).length ?? 0;
    for (const symbol of file ? (result?.outline?.symbols ?? []) : []) {
      if (
        symbol.label === symbol.qualifiedName ||
        symbol.kind === "test" ||
        hasFlag(symbol, "setter") ||
        hasFlag(symbol, "getter")
      )
        continue;
      const times = count(result?.outline?.named(symbol.name), symbol);
      if (times > count(file?.outline?.named(symbol.name), symbol))
        notes.push(`${path} now defines ${symbol.qualifiedName} ${times} times.`);
    }
    if (file && file.hardLinks > 1 && before && after && !before.equals(after))
      notes.push(`${path} had other hard links, which keep the old text.`);
    if (
      result &&
      "reason" in result.analysis &&
      result.analysis.status !== "text" &&
      !(overruled && result.analysis.status === "parsed")
    )
      notes.push(
        `${path} ${result.analysis.status === "parsed" ? "still has a" : "is now"} ${result.analysis.reason}.`,
      );
  }
  return [...new Set(notes)];
}

/** A decorator by its name, and an attribute with all that is in its brackets. */
function decoratorsOf(text: string, { start, header }: IndexedSymbol): string[] {
  const written = text.slice(start, header.start).replace(/\s+/g, " ");
  return written.match(/(?<=^|[ \]])(?:@[\w.:]+|#?\[\w(?:"[^"]*"|\[[^\]]*\]|[^"[\]])*\])/g) ?? [];
}

function nameOf(decorator: string): string {
  return /^\W*[\w.:]*/.exec(decorator)?.[0] ?? decorator;
}

function toolCommentsOf(text: string, { doc, start }: IndexedSymbol): string[] {
  const above = doc ? slice(text, { start: doc.start, end: start }) : "";
  return above
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => TOOL_COMMENT.test(line));
}
