// What a rename may break although every use in the project follows it.
import type { IndexView } from "../../index/view.ts";
import { type ImportFact, hasFlag } from "../../model/facts.ts";
import type { NamingContext } from "../../model/naming.ts";
import { type IndexedSymbol, isLibraryFile } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { containerOf, isKey, overriddenBy, subtypesOf, supertypesOf } from "../../read/refs/hierarchy.ts";
import { wholeUsesOf } from "../../read/refs/whole-modules.ts";
import type { Renaming } from "./sites.ts";

export interface Hazards {
  /** The members whose names are certainly not the project's to choose. They are among `hidden` too. */
  readonly dictated: { member: IndexedSymbol; reason: string }[];
  readonly hidden: Doubt[];
  readonly warnings: string[];
}

export function hazardsOf(renaming: Renaming): Hazards {
  const { view, rules, family, name } = renaming;
  const dictated: Hazards["dictated"] = [];
  const hidden: Doubt[] = [];
  const warnings = new Set<string>();
  for (const member of family) {
    const context = contextOf(renaming, member);
    const certain = rules.dictatedBy?.(member, context);
    if (certain !== undefined) dictated.push({ member, reason: certain });
    const reason =
      certain ?? rules.hiddenUse?.(member, context) ?? sharedHiddenUse(renaming, member, context);
    if (reason !== undefined)
      hidden.push({ path: member.file.path, start: member.nameStart, kind: "code", reason, isChanged: true });
    const isExport =
      rules.modules &&
      member.parent < 0 &&
      hasFlag(member, "exported") &&
      !/interface|type/.test(member.kind);
    for (const { path, start } of isExport ? wholeUsesOf(view, member) : [])
      if (start !== undefined)
        hidden.push({ path, start, kind: "code", reason: "it uses the module as a whole" });
    const effect = rules.sideEffect?.(member, name, context);
    if (effect !== undefined) warnings.add(`warning: ${effect}.`);
  }
  return { dictated, hidden, warnings: [...warnings] };
}

function libraryBasesOf(view: IndexView, member: IndexedSymbol): string[] {
  const type = containerOf(view, member);
  if (!type) return [];
  return [type, ...subtypesOf(view, type).map(({ symbol }) => symbol)]
    .flatMap((each) => [each, ...supertypesOf(view, each)])
    .flatMap(({ file, header }) => {
      const own = new Set(view.linksFrom(file.path).flatMap(({ start, target }) => (target ? start : [])));
      return view
        .references(file.path)
        .filter(
          ({ kind, start }) =>
            kind === "extends" && header.start <= start && start < header.end && !own.has(start),
        )
        .map(({ name }) => name);
    });
}

function contextOf({ view }: Renaming, member: IndexedSymbol): NamingContext {
  const { file } = member;
  const imports = (outline: typeof file, pattern: RegExp): ImportFact[] =>
    outline.imports.filter(({ specifier }) => pattern.test(specifier));
  return {
    text: view.source(file.path).text,
    overridesOwn: overriddenBy(view, member).length > 0,
    libraryBases: () => libraryBasesOf(view, member),
    mayHave(name) {
      const type = containerOf(view, member);
      const types = type && [type, ...subtypesOf(view, type).map(({ symbol }) => symbol)];
      return (
        !types ||
        types.some((each) => view.resolver.member({ is: "instance", types: [each] }, name).is !== "missing")
      );
    },
    isImported: (pattern) =>
      [...view.outlines()].some(
        (each) => each.language.family === file.language.family && imports(each, pattern).length > 0,
      ),
    importsLibrary: (pattern) =>
      imports(file, pattern).some(
        ({ specifier }) =>
          file.language.modules.resolve(specifier, file.path, {
            ...view.host,
            remember: (_, compute) => compute(),
          }).found === "external",
      ),
  };
}

function sharedHiddenUse(
  { view, rules, symbol, family }: Renaming,
  member: IndexedSymbol,
  context: NamingContext,
): string | undefined {
  const type = containerOf(view, member);
  if (!type) {
    const isAlone = member === symbol && [...family].every(isKey);
    return isAlone && rules.isStructural ? "its object may go where the key matters" : undefined;
  }
  // Elsewhere an override is marked as one, or is none.
  if (!rules.isStructural) return undefined;
  const { members } = view.resolver.deeperFor(type.file) ?? view.resolver;
  const lineage = members.lineage({ is: "instance", types: [type] });
  const isInLibrary = ({ value }: (typeof lineage)[number]): boolean =>
    value.is === "instance" &&
    members.declared(value.types, member.name).some(({ file }) => isLibraryFile(file));
  if (lineage.some(isInLibrary)) return "it overrides a library's member";
  const hasUnknownBase = lineage.some(({ value }) => value.is !== "instance" && value.is !== "builtin");
  return hasUnknownBase && !context.overridesOwn && !rules.overridesNothing?.(member)
    ? "it may override a library's member"
    : undefined;
}
