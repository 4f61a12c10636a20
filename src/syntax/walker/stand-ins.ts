import type { Span } from "../../base/positions.ts";
import type { ParsedFile } from "./description.ts";

/** Valid syntax that a grammar rejects, and text that it accepts there. Spaces fill up what is shorter. */
export type StandIn = readonly [pattern: RegExp, replacement: string | ((written: string) => string)];

/** Where the text has errors, tries each stand-in, and keeps those that leave fewer. No offset moves. */
export function parseWithStandIns(
  parse: (text: string) => ParsedFile,
  text: string,
  standIns: readonly StandIn[],
): ParsedFile {
  let best = { text, file: parse(text), replaced: [] as Span[] };
  for (const [pattern, replacement] of standIns) {
    if (best.file.errors.length === 0) break;
    const replaced = [...best.replaced];
    let changed = "";
    for (const { 0: written, index: start } of best.text.matchAll(pattern)) {
      // A directive for Pleat must stay where it can be found.
      if (/@ai:/i.test(written)) continue;
      const standIn = typeof replacement === "string" ? replacement : replacement(written);
      changed +=
        best.text.slice(changed.length, start) +
        standIn +
        written.slice(standIn.length).replace(/[^\r\n]/g, " ");
      replaced.push({ start, end: start + written.length });
    }
    if (changed === "") continue;
    changed += best.text.slice(changed.length);
    const file = parse(changed);
    if (isBetter(file, best.file)) best = { text: changed, file, replaced };
  }
  return { ...best.file, unread: [...(best.file.unread ?? []), ...best.replaced] };
}

/** One error can swallow many, so getting further counts too. */
function isBetter(tried: ParsedFile, earlier: ParsedFile): boolean {
  const firstError = ({ errors }: ParsedFile): number => errors[0]?.start ?? Infinity;
  return tried.errors.length < earlier.errors.length || firstError(tried) > firstError(earlier);
}
