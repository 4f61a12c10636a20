import { uniqueBy } from "../base/collections.ts";
import { LineMap } from "../base/positions.ts";
import { plural } from "../base/text.ts";
import { wordPattern } from "../base/words.ts";
import { type IndexedSymbol, isLocal } from "../index/outline.ts";
import type { IndexView } from "../index/view.ts";
import { hasFlag } from "../model/facts.ts";
import { type Mention, listMentions, listUnread, mentionsOf, unsearchedFor } from "../read/unread.ts";
import type { Plan } from "./plan.ts";

const MAX_NOTES = 8;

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

function removedSymbols({ aimed, changes }: Plan): IndexedSymbol[] {
  return changes.flatMap(({ file, result, map }) => {
    const after = result?.outline;
    // A move answers for what it takes away.
    const isMoved = map.edits.some(({ patch }) => aimed[patch]?.patch.action === "MOVE");
    if (isMoved || (result && !after)) return [];
    // A rename answers for its own references.
    const renamed = new Set(
      map.edits.flatMap(({ start, patch }) => (aimed[patch]?.patch.action === "RENAME" ? start : [])),
    );
    return (file?.outline?.symbols ?? []).filter((symbol) => {
      if (renamed.has(symbol.nameStart)) return false;
      const isInPlace = (each: IndexedSymbol): boolean => each.nameStart === map.start(symbol.nameStart);
      const namesakes = after?.named(symbol.name) ?? [];
      // A field and a method may share a name.
      const twin =
        namesakes.find(isInPlace) ?? namesakes.find((each) => each.qualifiedName === symbol.qualifiedName);
      return !twin || (hasFlag(symbol, "exported") && !hasFlag(twin, "exported"));
    });
  });
}

/** What may still use a symbol that the plan removes, in code that was not parsed. */
export function unreadUsesOfRemoved(plan: Plan): string[] {
  const { view, changes } = plan;
  const isAdded = ({ name }: IndexedSymbol): boolean =>
    changes.some(
      ({ file, result }) =>
        (result?.outline?.named(name).length ?? 0) > (file?.outline?.named(name).length ?? 0),
    );
  const gone = uniqueBy(removedSymbols(plan), ({ name }) => name).filter((symbol) => !isAdded(symbol));
  const remains = ({ path }: Mention, name: string): boolean => {
    const change = changes.find((each) => each.path === path);
    return !change || wordPattern(name).test(change.result?.visible ?? "");
  };
  const notes = gone.flatMap((symbol) => {
    const mentions = mentionsOf(view, symbol).filter((mention) => remains(mention, symbol.name));
    if (mentions.length === 0) return [];
    return `${symbol.qualifiedName} is gone but may be used in code that was not parsed: ${listMentions(mentions)}`;
  });
  const [widest] = gone.toSorted((a, b) => Number(isLocal(a)) - Number(isLocal(b)));
  const unsearched = widest ? unsearchedFor(view, widest) : [];
  return [
    ...notes.slice(0, MAX_NOTES),
    ...(notes.length > MAX_NOTES
      ? [`The same goes for ${plural(notes.length - MAX_NOTES, "more symbol")}.`]
      : []),
    ...(unsearched.length > 0
      ? [`What is gone may be used in code that was not searched: ${listUnread(unsearched)}.`]
      : []),
  ];
}

/** The certain references to what the plan removes, which the plan leaves in place. */
export function danglingReferences(plan: Plan): Dangling[] {
  const { view, changes } = plan;
  const dangling = removedSymbols(plan).flatMap((symbol) =>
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
