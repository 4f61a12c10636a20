// A rename is checked on its result: the project is resolved again with the changed files in place.
import { PleatError } from "../../base/errors.ts";
import { contains } from "../../base/positions.ts";
import type { FileOutline, IndexedSymbol } from "../../index/outline.ts";
import { referent } from "../../semantics/links.ts";
import { Resolver } from "../../semantics/resolver.ts";
import { alternativesOf } from "../../semantics/values.ts";
import { hasFlag } from "../../model/facts.ts";
import type { FileChange } from "../file-change.ts";
import { wordPattern } from "../../base/words.ts";
import { isMember, nameTaken } from "./family.ts";
import type { Renaming } from "./renaming.ts";
import { meaningOf, occurrencesOf } from "./uses.ts";

export function requireSameMeaning(renaming: Renaming, changes: readonly FileChange[]): void {
  const { view, name, sites, reach, symbol } = renaming;
  const changed = new Map(changes.map((change) => [change.path, change]));
  const outlineAfter = (before: FileOutline): FileOutline | undefined =>
    changed.has(before.path) ? changed.get(before.path)?.result?.outline : before;
  const { host } = view;
  const resolver = new Resolver({
    ...host,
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
  const rivals = occurrencesOf(view, name, reach);
  requireUnbound(renaming, rivals);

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
function requireUnbound(
  { view, symbol, name, sites, family }: Renaming,
  rivals: ReadonlyMap<string, readonly number[]>,
): void {
  if (isMember(symbol) || symbol.parent >= 0) return;
  for (const [path, offsets] of rivals) {
    const outline = view.outline(path);
    if (!outline) continue;
    const isInImport = (start: number): boolean =>
      outline.imports.some((fact) => contains(fact, { start, end: start + 1 }));
    const { text } = view.source(path);
    const isAliased = (start: number, word: string): boolean =>
      /^(?:\s+as\s|\s*:)/.test(text.slice(start + word.length, start + word.length + 20));
    const bindsOld =
      outline.scope === symbol.file.scope ||
      sites.get(path)?.some(({ start }) => isInImport(start) && !isAliased(start, symbol.name));
    if (!bindsOld) continue;
    const rival = outline
      .named(name)
      .find((each) => each.parent < 0 && !isMember(each) && each.kind !== "test" && !family.has(each));
    const references = view.references(path);
    const imported = offsets.find((start) => {
      const fact = outline.imports.find((each) => contains(each, { start, end: start + 1 }));
      if (!fact || isAliased(start, name) || outline.atLine(view.source(path).lines.lineOf(start)))
        return false;
      if (fact.namedByTarget) return fact.specifier.split("/").at(-1) === name;
      const isModule =
        wordPattern(name).test(fact.specifier) &&
        fact.name !== name &&
        (fact.name !== undefined || /["'/.]/.test(text.charAt(start - 1)));
      return (
        !isModule ||
        references.some(
          (each) =>
            each.start === start &&
            each.term.op === "import" &&
            outline.imports[each.term.index]?.name !== undefined,
        )
      );
    });
    const at = rival?.nameStart ?? imported;
    if (at !== undefined) throw nameTaken(name, `${path}:${view.source(path).lines.lineOf(at)} binds it`);
  }
}
