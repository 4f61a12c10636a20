// A rename is checked on its result: the project is resolved again with the changed files in place.
import { getOrCreate } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { contains } from "../../base/positions.ts";
import type { FileOutline, IndexedSymbol } from "../../index/outline.ts";
import { referent } from "../../semantics/links.ts";
import type { Surroundings } from "../../semantics/host.ts";
import { Resolver } from "../../semantics/resolver.ts";
import { alternativesOf } from "../../semantics/values.ts";
import { type ImportFact, hasFlag } from "../../model/facts.ts";
import type { FileChange } from "../file-change.ts";
import { isMember } from "../../read/refs/hierarchy.ts";
import { meaningOf, offsetsOf, wordsAt } from "../../read/refs/occurrences.ts";
import { nameTaken } from "./collisions.ts";
import type { Renaming } from "./sites.ts";

export async function requireSameMeaning(renaming: Renaming, changes: readonly FileChange[]): Promise<void> {
  const { view, name, sites, reach, symbol } = renaming;
  const changed = new Map(
    changes.flatMap((change) => (change.after ? [[change.movedFrom?.path ?? change.path, change]] : [])),
  );
  const outlineAfter = (before: FileOutline): FileOutline | undefined =>
    changed.has(before.path) ? changed.get(before.path)?.result?.outline : before;
  const { host } = view;
  const surroundings = new Map<Surroundings, Surroundings>();
  const after = (around: Surroundings): Surroundings => ({
    ...around,
    symbolsNamed: (wanted) => [
      ...around.symbolsNamed(wanted).filter(({ file }) => !changed.has(file.path)),
      ...[...changed.values()].flatMap(({ result }) => result?.outline?.named(wanted) ?? []),
    ],
  });
  const resolver = new Resolver({
    ...host,
    surroundingsOf(file) {
      const around = host.surroundingsOf?.(file);
      return around && getOrCreate(surroundings, around, () => after(around));
    },
    outlinesIn: (scope) => host.outlinesIn(scope).flatMap((each) => outlineAfter(each) ?? []),
  });
  const placesIn = (path: string, onlyReferences: boolean): number[] =>
    (sites.get(path) ?? [])
      .filter((site) => site.isReference || !onlyReferences)
      .map(({ start, nameOffset }) => (changed.get(path)?.map.start(start) ?? start) + nameOffset);
  const family = new Set(
    [...sites.keys()].flatMap((path) => {
      const places = new Set(placesIn(path, false));
      return (
        changed
          .get(path)
          ?.result?.outline?.named(name)
          .filter(({ nameStart }) => places.has(nameStart)) ?? []
      );
    }),
  );
  requireReachable(renaming, family);
  const rivals = offsetsOf(view, name, reach);
  await requireUnbound(renaming, rivals);

  for (const path of new Set([...sites.keys(), ...rivals.keys()])) {
    const before = view.outline(path);
    const outline = before && outlineAfter(before);
    if (!outline || outline.language.family !== symbol.file.language.family) continue;
    const { result, map } = changed.get(path) ?? {};
    const references = (result?.references ?? view.references(path)).filter((each) => each.name === name);
    const lineOf = (offset: number): number =>
      (result?.visible ?? view.source(path).text).slice(0, offset).split("\n").length;
    const ours = references.filter((each) => meaningOf(resolver, outline, each, family) === "certainly");
    const reached = new Set(ours.map(({ start }) => start));
    const lost = placesIn(path, true).find(
      (place) => !reached.has(place) && !outline.named(name).some(({ nameStart }) => nameStart === place),
    );
    if (lost !== undefined) throw nameTaken(name, `at ${path}:${lineOf(lost)} it would mean something else`);

    const old = new Set(rivals.get(path)?.map((start) => map?.start(start) ?? start));
    const captured = references.find(
      (each) =>
        old.has(each.start) &&
        alternativesOf(referent(resolver, outline, each)).some(
          (value) => value.is === "symbols" && value.symbols.some((one) => family.has(one)),
        ) &&
        // An alias that has the new name already meant the symbol before, too.
        !view
          .references(path)
          .some(
            (was) =>
              was.name === name &&
              (map?.start(was.start) ?? was.start) === each.start &&
              meaningOf(view.resolver, before, was, renaming.family) === "certainly",
          ),
    );
    if (captured) throw nameTaken(name, `${path}:${captured.line} uses it for something else`);
  }
}

function requireReachable(
  { rules, symbol, name, sites, view }: Renaming,
  renamed: ReadonlySet<IndexedSymbol>,
): void {
  if (!rules.exportsBySpelling || [...renamed].some((each) => hasFlag(each, "exported"))) return;
  const outside = [...sites.keys()].find((path) => view.outline(path)?.scope !== symbol.file.scope);
  if (outside !== undefined)
    throw new PleatError(
      "INVALID_INPUT",
      `${name} would not be exported, and ${outside} uses ${symbol.name}. Choose a name that is.`,
    );
}

/** An import or a symbol that has the new name, in a file where the old one is bound, clashes even if unused. */
async function requireUnbound(
  { view, symbol, name, sites, family }: Renaming,
  rivals: ReadonlyMap<string, readonly number[]>,
): Promise<void> {
  if (isMember(symbol) || symbol.parent >= 0) return;
  for (const [path, offsets] of rivals) {
    const outline = view.outline(path);
    if (!outline || outline.language.family !== symbol.file.language.family) continue;
    const { lines } = view.source(path);
    const importAt = (start: number): ImportFact | undefined =>
      outline.imports.find((fact) => contains(fact, { start, end: start + 1 }));
    /** Those that an import at the top level binds, rather than takes under another name or passes through. */
    const bound = async (starts: readonly number[], word: string): Promise<number[]> => {
      const imported = starts.filter((start) => importAt(start) && !outline.atLine(lines.lineOf(start)));
      const words = await wordsAt(view, outline, imported);
      return imported.filter((start, at) => {
        const fact = importAt(start);
        return fact?.namedByTarget
          ? fact.specifier.split("/").at(-1) === word
          : !/member|module/.test(words[at]?.role ?? "");
      });
    };
    const own = sites.get(path)?.map(({ start }) => start) ?? [];
    if (outline.scope !== symbol.file.scope && (await bound(own, symbol.name)).length === 0) continue;
    const rival = outline
      .named(name)
      .find((each) => each.parent < 0 && !isMember(each) && each.kind !== "test" && !family.has(each));
    const at = rival?.nameStart ?? (await bound(offsets, name))[0];
    if (at !== undefined) throw nameTaken(name, `${path}:${lines.lineOf(at)} binds it`);
  }
}
