import { uniqueBy } from "../base/collections.ts";
import { LineMap } from "../base/positions.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import type { IndexView } from "../index/view.ts";
import { hasFlag } from "../model/facts.ts";
import type { Plan } from "./plan.ts";

/** A use that remains of a symbol that is gone. */
export interface BrokenReference {
  name: string;
  path: string;
  line: number;
}

export interface Dangling extends BrokenReference {
  /** Its offset once the change is written. */
  readonly start: number;
}

/** The certain references to what the plan removes, which the plan leaves in place. */
export function danglingReferences({ view, aimed, changes }: Plan): Dangling[] {
  const gone = changes.flatMap(({ file, result, map }) => {
    const after = result?.outline;
    if (result && !after) return [];
    // A rename answers for its own references.
    const renamed = new Set(
      map.edits.flatMap(({ start, patch }) => (aimed[patch]?.patch.action === "RENAME" ? start : [])),
    );
    return (file?.outline?.symbols ?? []).filter((symbol) => {
      if (renamed.has(symbol.nameStart)) return false;
      const isInPlace = (each: IndexedSymbol): boolean => each.nameStart === map.start(symbol.nameStart);
      const twin = after
        ?.named(symbol.name)
        .find((each) => each.qualifiedName === symbol.qualifiedName || isInPlace(each));
      return !twin || (hasFlag(symbol, "exported") && !hasFlag(twin, "exported"));
    });
  });
  const dangling = gone.flatMap((symbol) =>
    view.linksTo(symbol).flatMap(({ path, start, line, name, isCertain }) => {
      const change = changes.find((each) => each.path === path);
      if (!isCertain || (change && !change.result)) return [];
      if (!change?.result) return { name: symbol.qualifiedName, path, line, start };
      const isStillDefined =
        change.result.outline?.named(symbol.name).length && path === symbol.file.path && symbol.parent < 0;
      if (isStillDefined) return [];
      // Inside rewritten text, a use remains if the new text has one of that name.
      const place = change.map.span({ start, end: start + name.length });
      const kept = change.result.references.find(
        (reference) =>
          reference.name === name && place.start <= reference.start && reference.start < place.end,
      );
      const lineNow = kept && new LineMap(change.result.visible).lineOf(kept.start);
      return kept && lineNow ? { name: symbol.qualifiedName, path, line: lineNow, start: kept.start } : [];
    }),
  );
  return uniqueBy(dangling, ({ name, path, line }) => `${name} ${line} ${path}`);
}

/**
 * A reference that has found another definition drops out. Without the view after the change, that is
 * taken to be so wherever the plan adds a symbol of the same name.
 */
export function stillBroken(
  dangling: readonly Dangling[],
  added: ReadonlySet<string>,
  after: IndexView | undefined,
): BrokenReference[] {
  const resolves = ({ name, path, start }: Dangling): boolean =>
    after
      ? after.files.get(path)?.status === "parsed" &&
        after.linksFrom(path).some((link) => link.start === start && link.target !== undefined)
      : added.has(name);
  return dangling.filter((each) => !resolves(each)).map(({ name, path, line }) => ({ name, path, line }));
}
