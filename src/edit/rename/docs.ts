// Which words in comments name the renamed symbol: links, quotes of a name that nothing else has, and a doc comment's opening word.
import { getOrCreate } from "../../base/collections.ts";
import { contains, lineEndAt, lineStartAt } from "../../base/positions.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import type { NamingRules } from "../../model/naming.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { containerOf, isMember, subtypesOf } from "../../read/refs/hierarchy.ts";
import type { Occurrence } from "../../read/refs/occurrences.ts";
import { isPlainWord } from "../../read/refs/verdicts.ts";

/** Around a name that is marked as code. After a possessive, it is another project's. */
const QUOTE_OPENING = /(?<!['’]s |`)(?:``?|\{@code\s+|<c(?:ode)?>)$/;
const QUOTE_CLOSING = /^(?:\(\))?(?:`|\}|<\/c)/;

/** The test gives false for a link to another member, and undefined for all else that does not name the family. */
export function isNamedInDocs(
  view: IndexView,
  { docLink, docList, docOpening }: NamingRules,
  family: ReadonlySet<IndexedSymbol>,
  renamed: readonly Occurrence[],
  hasOtherMeanings: boolean,
): (doubt: Doubt) => boolean | undefined {
  const members = [...family];
  const users = new Set(renamed.map(({ path }) => path));
  const namesakes = view.symbolsNamed(members[0]?.name ?? "").filter(({ kind }) => kind !== "test");
  const isUnique =
    !hasOtherMeanings && !isPlainWord(members[0]?.name ?? "") && namesakes.every((each) => family.has(each));
  const owners = new Map<IndexedSymbol, IndexedSymbol[]>();
  /** The types that have it as a member. */
  const ownersOf = (symbol: IndexedSymbol): IndexedSymbol[] =>
    getOrCreate(owners, symbol, () => {
      const type = containerOf(view, symbol);
      return type ? [type, ...subtypesOf(view, type).map((each) => each.symbol)] : [];
    });

  /** What a link may point to, nearest first: by its qualifier, the type around it, its file, or its name alone. */
  const candidatesOf = ({ file, start }: Occurrence, qualifier: string | undefined): IndexedSymbol[] => {
    if (qualifier !== undefined)
      return namesakes.filter((each) =>
        isMember(each)
          ? ownersOf(each).some(({ name }) => name === qualifier)
          : [each.file.module.packageName, file.language.modules.moduleName(each.file.path)].some(
              (name) => name?.split(/\W/).at(-1) === qualifier,
            ),
      );
    const at = { start, end: start };
    const around = file.symbols.filter((each) => contains(each, at) || (each.doc && contains(each.doc, at)));
    const types = around
      .flatMap((each) => (isTypeKind(each.kind) ? each : (containerOf(view, each) ?? [])))
      .reverse();
    const groups = [
      ...types.map((type) => namesakes.filter((each) => ownersOf(each).includes(type))),
      namesakes.filter((each) => !isMember(each) && each.file.scope === file.scope),
      users.has(file.path) ? members.filter((each) => !isMember(each)) : [],
      namesakes.filter((each) => !isMember(each) && namesakes.length === members.length),
    ];
    return groups.find((group) => group.length > 0) ?? [];
  };

  return ({ occurrence }) => {
    if (occurrence?.word?.role !== "comment") return undefined;
    const { path, start, name } = occurrence;
    const { text } = view.source(path);
    const documented = members.find(
      ({ file, doc }) => file.path === path && doc && contains(doc, { start, end: start }),
    );
    if (documented?.doc && docOpening?.test(text.slice(documented.doc.start, start))) return true;
    const [before, after] = [
      text.slice(lineStartAt(text, start), start),
      text.slice(start + name.length, lineEndAt(text, start)),
    ];
    const isEntry = /^\s*(?:[,:]|$)/.test(after);
    const link =
      docLink?.exec(before) ??
      (isEntry && docList?.exec(text.slice(occurrence.word.span?.start ?? start, start)));
    if (!link) return (isUnique && QUOTE_OPENING.test(before) && QUOTE_CLOSING.test(after)) || undefined;
    const types = /^\(([^)]*)\)/.exec(after)?.[1];
    const candidates = candidatesOf(occurrence, link[1]).filter(
      (each) => types === undefined || takesTypes(each, types),
    );
    if (candidates.length === 0) return undefined;
    if (candidates.every((each) => family.has(each))) return true;
    return link[1] !== undefined && !candidates.some((each) => family.has(each)) ? false : undefined;
  };
}

/** A link picks one of several overloads by its parameters' types. */
function takesTypes({ file, parameterLists }: IndexedSymbol, written: string): boolean {
  if (file.language.modules.namesakes !== "overloads") return true;
  const types = written.trim() === "" ? [] : written.replace(/<[^]*?>|\{[^]*?\}/g, "").split(",");
  const parameters = parameterLists?.[0];
  const wordsIn = (type: string): string[] => type.match(/\w+/g) ?? [];
  return (
    parameters?.length === types.length &&
    parameters.every(
      ({ type }, at) => type === undefined || wordsIn(types[at] ?? "").includes(wordsIn(type).at(-1) ?? ""),
    )
  );
}

/** A plain word, such as "total", speaks of code only where it is marked as code. */
export function seemsAboutCode(name: string): (before: string, after: string) => boolean {
  return (before, after) =>
    !isPlainWord(name) || /(?:`|\w[.#])$/.test(before) || /^[(`]/.test(after.slice(name.length));
}
