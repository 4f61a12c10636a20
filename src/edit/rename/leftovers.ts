import { getOrCreate, groupBy, uniqueBy } from "../../base/collections.ts";
import { LineMap, type Span, contains } from "../../base/positions.ts";
import { type FileOutline, type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { isReadable, protectionsOf } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isTypeKind } from "../../model/facts.ts";
import { containerOf } from "../../read/refs/hierarchy.ts";
import { mentionsOf, unsearchedFor } from "../../read/unread.ts";
import { maskedSpans } from "../../workspace/analysis.ts";
import type { FileChange } from "../file-change.ts";
import type { OpenFile } from "../open-file.ts";
import { isMember } from "./family.ts";
import type { Renaming } from "./renaming.ts";
import { meaningOf } from "./uses.ts";

/** Something that a rename left, and that may depend on the old name. */
export interface Leftover {
  path: string;
  /** Absent for a whole file that could not be searched. */
  line?: number;
  /** `code` can break; `prose` is in a comment or a file that is not code; `unsearched` may hold either. */
  kind: "code" | "prose" | "unsearched";
  reason: string;
}

export interface Left extends Leftover {
  readonly start?: number;
}

/** Past this many files, occurrences are listed without being told apart, which takes a parse. */
const MAX_PARSED_FILES = 20;
const PROSE_FILE = /\.(?:mdx?|markdown|rst|txt|adoc|pot?)$|(?:^|\/)[A-Z]+$/;

/** Every occurrence of the old name that is not certainly something else, and all that could hide one. */
export async function findLeftovers(
  renaming: Renaming,
  open: (path: string) => Promise<OpenFile>,
): Promise<Left[]> {
  const { view, symbol, occurrences, sites } = renaming;
  const left: Left[] = [...hiddenUses(renaming)];
  let parsed = 0;
  for (const [path, offsets] of occurrences) {
    const renamed = new Set(sites.get(path)?.map(({ start }) => start));
    const remaining = offsets.filter((start) => !renamed.has(start));
    const outline = view.files.get(path)?.status === "parsed" ? view.outline(path) : undefined;
    if (outline?.language.family !== symbol.file.language.family) {
      const kind = PROSE_FILE.test(path) ? "prose" : "code";
      for (const start of remaining) left.push({ path, start, kind, reason: "in another kind of file" });
      continue;
    }
    const { recorded, unrecorded } = sortOut(renaming, outline, remaining);
    const file = unrecorded.length > 0 && parsed++ < MAX_PARSED_FILES ? await open(path) : undefined;
    for (const each of [...recorded, ...(await unrecordedLeftovers(renaming, outline, unrecorded, file))])
      left.push(each);
  }
  return [...left, ...unsearched(renaming)];
}

function sortOut(
  { view, rules, symbol, family }: Renaming,
  outline: FileOutline,
  offsets: readonly number[],
): { recorded: Left[]; unrecorded: number[] } {
  const { path } = outline;
  const references = groupBy(
    view.references(path).filter(({ name }) => name === symbol.name),
    ({ start }) => start,
  );
  const namesakes = new Map(
    outline
      .named(symbol.name)
      .filter(({ kind }) => kind !== "test")
      .map((each) => [each.nameStart, each]),
  );
  const stem = (each: string): string => each.replace(/(?:\.d)?\.\w+$/, "");
  const recorded: Left[] = [];
  const unrecorded: number[] = [];
  for (const start of offsets) {
    const [uses, namesake] = [references.get(start), namesakes.get(start)];
    const add = (reason: string): number => recorded.push({ path, start, kind: "code", reason });
    if (namesake && rules.isStructural && isMember(symbol) && isMember(namesake))
      add("a member of another type, which may have to match");
    else if (namesake?.qualifiedName === symbol.qualifiedName && stem(path) === stem(symbol.file.path))
      add("it may declare the same thing");
    else if (uses?.some((use) => meaningOf(view.resolver, outline, use, family) !== "not"))
      add("possible uses");
    else if (!namesake && !uses) unrecorded.push(start);
    else if (isMember(symbol) && !namesake && uses?.every((use) => use.shorthand === "value"))
      add("possible uses");
  }
  return { recorded, unrecorded };
}

/** Comments, strings, keys, keyword arguments and local variables: words that the facts do not list. */
async function unrecordedLeftovers(
  { view, symbol, sites }: Renaming,
  outline: FileOutline,
  offsets: readonly number[],
  file: OpenFile | undefined,
): Promise<Left[]> {
  const { path } = outline;
  if (!file) return offsets.map((start) => ({ path, start, kind: "code", reason: "possible uses" }));
  const { comments } = (await file.source()).facts;
  const literals = file.editor?.literalSpans(file.raw, path) ?? [];
  const canSeeIt =
    isMember(symbol) ||
    sites.has(path) ||
    outline.scope === symbol.file.scope ||
    view.importsOf(path).some((each) => sites.has(each));
  return offsets.flatMap((start): Left | [] => {
    const isIn = (span: Span): boolean => contains(span, { start, end: start + 1 });
    if (comments.some(isIn)) {
      // A type in a doc comment, or a compiler's directive, is read by tools.
      const line = file.visible.slice(file.visible.lastIndexOf("\n", start) + 1, start);
      const isChecked = /\{(?!@)[^}]*$|\/\/(?:\w+:|export )|# type:|>>> /.test(line);
      return { path, start, kind: isChecked ? "code" : "prose", reason: "in comments" };
    }
    if (literals.some(isIn)) return { path, start, kind: "code", reason: "in strings" };
    const isQualified = file.visible[start - 1] === ".";
    const isParameter = (each: IndexedSymbol): boolean =>
      isIn(each) && (each.parameterLists?.flat().some(({ name }) => name === symbol.name) ?? false);
    const isOther = !isQualified && !isMember(symbol) && (!canSeeIt || outline.symbols.some(isParameter));
    return isOther ? [] : { path, start, kind: "code", reason: "possible uses" };
  });
}

/** Code outside the project may rely on a name without our seeing it. */
function hiddenUses({ view, rules, family }: Renaming): Left[] {
  return [...family].flatMap((member): Left | [] => {
    const type = containerOf(view, member);
    const parent = parentOf(member);
    const lineage = type ? view.resolver.members.lineage({ is: "instance", types: [type] }) : [];
    const reason =
      rules.hiddenUse?.(member, member.file.path) ??
      (lineage.some(({ value }) => value.is !== "instance" && value.is !== "builtin") &&
      !rules.exportsBySpelling
        ? "it may override a library's member"
        : parent && isMember(member) && !isTypeKind(parent.kind)
          ? "its object may go where the key matters"
          : undefined);
    return reason === undefined
      ? []
      : { path: member.file.path, start: member.nameStart, kind: "code", reason };
  });
}

/** Listed whether or not the name is in there: to say which would tell of restricted text. */
function unsearched({ view, symbol, reach }: Renaming): Left[] {
  const hidden = unsearchedFor(view, symbol).flatMap(({ path, reason: why }): Left[] => {
    const file = view.files.get(path);
    const left = { path, kind: "unsearched", reason: `${why}, so not searched` } as const;
    return file && isReadable(file)
      ? maskedSpans(protectionsOf(file)).map(({ start }) => ({ ...left, start }))
      : [left];
  });
  const outsideIndex = mentionsOf(view, symbol).flatMap(({ path, line, reason, isIndexed }): Left | [] =>
    isIndexed ? [] : { path, line, kind: "code", reason },
  );
  return [...outsideIndex, ...hidden].filter(({ path }) => reach?.has(path) !== false);
}

/** With the lines that they have once the changes are written. */
export function locateLeftovers(
  view: IndexView,
  left: readonly Left[],
  changes: readonly FileChange[],
): Leftover[] {
  const lineMaps = new Map<string, LineMap>();
  const located = left.flatMap(({ start, ...rest }): Leftover | [] => {
    const change = changes.find(({ path }) => path === rest.path);
    if (change && !change.result) return [];
    if (start === undefined) return rest;
    const lines = getOrCreate(lineMaps, rest.path, () =>
      change?.result ? new LineMap(change.result.visible) : view.source(rest.path).lines,
    );
    return { ...rest, line: lines.lineOf(change?.map.start(start) ?? start) };
  });
  const order = ["code", "unsearched", "prose"];
  return uniqueBy(located, ({ path, line, reason }) => `${line} ${reason} ${path}`).sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  );
}
