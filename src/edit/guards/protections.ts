// Directives are enforced on the result of a change, so that no action can go round them.
import { PleatError } from "../../base/errors.ts";
import { LineMap, type Span, contains, overlaps, slice } from "../../base/positions.ts";
import { lineRange } from "../../base/text.ts";
import { type FileFacts, hasFlag } from "../../model/facts.ts";
import { extractFacts } from "../../languages/registry.ts";
import { privateKeysIn } from "../../workspace/credentials.ts";
import { type Protection, findProtections } from "../../workspace/directives.ts";
import type { EditMap } from "../edit-map.ts";
import type { OpenFile } from "../open-file.ts";

export function protectionError(file: OpenFile, protection: Protection, consequence?: string): PleatError {
  const lines = new LineMap(file.visible);
  const symbol = protection.isWholeFile
    ? undefined
    : file.outline?.symbols.find((each) => contains(protection, each));
  const range = lineRange(lines.lineOf(protection.start), lines.lastLineOf(protection));
  const subject = symbol ? `${file.path}#${symbol.label} (lines ${range})` : file.path;
  const isFrozen = protection.kind === "freeze";
  return new PleatError(
    isFrozen ? "FROZEN_NODE_REJECTED" : "ACCESS_RESTRICTED",
    `${subject} is ${isFrozen ? "frozen" : "restricted"}${consequence ? `, and ${consequence}` : ""}. Do not work round it; ask the user.`,
  );
}

/** What can be told without parsing the result, and so comes before the syntax gate. */
export function requireProtectedTextKept(file: OpenFile, map: EditMap, after: string): void {
  // Restricted text is never compared with new text: that would confirm a guess at it.
  for (const protection of file.protections.toSorted((a, b) => b.kind.localeCompare(a.kind))) {
    if (protection.isWholeFile) throw protectionError(file, protection);
    if (!map.touches(protection)) continue;
    const isRewrittenAsItWas =
      protection.kind === "freeze" &&
      !file.masked.some((mask) => overlaps(protection, mask)) &&
      after.includes(slice(file.raw, protection));
    if (!isRewrittenAsItWas) throw protectionError(file, protection, "this would change it");
  }
}

/** Each protected span is still code, holds the same symbols, and is under a directive of its kind. */
export async function requireStillProtected(file: OpenFile, map: EditMap, after: string): Promise<void> {
  if (file.protections.length === 0) return;
  if (!file.outline) {
    const keys = privateKeysIn(after);
    const exposed = file.protections.find((key) => !keys.some((each) => contains(each, map.span(key))));
    if (exposed?.kind === "restrict") throw protectionError(file, exposed, "this would expose it");
    return;
  }
  const { language } = file.outline;
  const [oldFacts, newFacts] = [
    await extractFacts(language, file.raw, file.path),
    await extractFacts(language, after, file.path),
  ];
  const remaining = [...findProtections(after, newFacts), ...privateKeysIn(after)];
  const taken = new Set<string>();
  for (const protection of file.protections) {
    const isMoved = map.touches(protection);
    const places = isMoved ? occurrencesOf(slice(file.raw, protection), after) : [map.span(protection)];
    const shape = shapeOf(oldFacts, protection, isMoved);
    const keyOf = ({ start }: Span): string => `${protection.kind} ${start}`;
    const twin = file.protections.find(
      ({ kind, start, end }) =>
        kind === protection.kind && start === protection.start && end === protection.end,
    );
    if (twin !== protection) continue;
    const kept = places.find(
      (place) =>
        !(isMoved && taken.has(keyOf(place))) &&
        remaining.some((each) => each.kind === protection.kind && contains(each, place)) &&
        shapeOf(newFacts, place, isMoved) === shape,
    );
    if (!kept)
      throw protectionError(file, protection, "this would alter it or take it from under its directive");
    taken.add(keyOf(kept));
  }
}

function occurrencesOf(wanted: string, text: string): Span[] {
  const found: Span[] = [];
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1))
    found.push({ start, end: start + wanted.length });
  return found;
}

/** The symbols in a span: where each lies, and how deeply. A moved one keeps its parent too. */
function shapeOf({ symbols }: FileFacts, span: Span, withParent: boolean): string {
  const depthOf = (index: number): number => (index < 0 ? 0 : 1 + depthOf(symbols[index]?.parent ?? -1));
  return (
    symbols
      .filter(({ nameStart }) => span.start <= nameStart && nameStart < span.end)
      // A field is listed where it is first assigned, which an edit elsewhere can change.
      .filter((symbol) => !hasFlag(symbol, "implicit"))
      .map(({ name, start, end, parent }) =>
        [
          name,
          start - span.start,
          end - span.start,
          depthOf(parent),
          withParent && symbols[parent]?.name,
        ].join(),
      )
      .join("\n")
  );
}
