import { overlaps } from "../../base/positions.ts";
import { plural } from "../../base/text.ts";
import { isReadable } from "../../index/source-text.ts";
import { mentionsOf } from "../../read/unread.ts";
import type { FileChange } from "../file-change.ts";
import type { Conclusion } from "../refactoring.ts";
import type { Carried, Doubt } from "./carry.ts";
import { dottedIn, pathsIn } from "./mentions.ts";
import type { Plan } from "./relocation.ts";

export function conclude(
  plan: Plan,
  done: readonly Carried[],
  _: readonly FileChange[],
  notes: readonly string[],
): Conclusion {
  const { view } = plan;
  const doubts: Doubt[] = [...done.flatMap((each) => each.doubts), ...mentionsLeft(plan, done)];
  const uses = done.flatMap(({ counts }) => [...counts.values()]);
  const head = `Complete: ${plural(
    uses.reduce((a, b) => a + b, 0),
    "use",
  )} in ${plural(uses.length, "file")}, none in doubt`;
  return {
    lines: [
      ...(doubts.length > 0
        ? doubts.map((d) => {
            const { lines } = view.source(d.path);
            const n = lines.lineOf(d.start);
            return `${d.path}:${n} ${d.reason} ${lines.textOf(n)}`;
          })
        : [head]),
      ...notes,
      ...done.flatMap((each) => each.notes),
    ],
    leftovers: doubts.map(({ path, reason }) => ({ path, reason, kind: "code" })),
  };
}

/** Old paths and full names where no import has them, and moved names in code that was not parsed. */
function mentionsLeft(plan: Plan, done: readonly Carried[]): Doubt[] {
  const { view } = plan;
  const inFiles = view.files.all.filter(isReadable).flatMap((file) => {
    const { path } = file;
    const { text } = view.textToScan(file);
    const own = done.find(({ move }) => move.family === view.outline(path)?.language.family);
    const names = done.flatMap((each) => (each === own ? [] : each.dotted));
    const isHandled = (start: number): boolean =>
      own !== undefined &&
      [...(own.edits.get(path) ?? []), ...(view.outline(path)?.imports ?? [])].some((span) =>
        overlaps(span, { start, end: start + 1 }),
      );
    return [
      ...pathsIn(plan, path, text).filter((start) => !isHandled(start)),
      ...dottedIn(text, names).map(({ start }) => start),
    ].map((start) => ({ path, start, reason: "it names the old place" }));
  });
  const unread = done.flatMap(({ move }) =>
    [
      ...move.pieces.flatMap(({ symbols }) => symbols),
      ...(move.rules.packages ? [...move.origins.values()].flatMap((each) => each.childrenOf()) : []),
    ]
      .filter((symbol) => move.isRehomed(symbol))
      .flatMap((symbol) => mentionsOf(view, symbol).filter(({ isIndexed }) => isIndexed)),
  );
  return [...inFiles, ...unread];
}
