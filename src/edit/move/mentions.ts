// Modules and symbols that are spelled out in strings, comments and files that are not code.
import { directoryOf, extensionOf, fileNameOf } from "../../base/paths.ts";
import { type Span, contains, overlaps } from "../../base/positions.ts";
import { escapeRegExp } from "../../base/text.ts";
import { posix } from "node:path";
import type { TextEdit } from "../../model/editor.ts";
import { replacement } from "../../syntax/editing/text-edits.ts";
import type { Reading } from "./reading.ts";
import { type Plan, type Relocation, ownScope, stemOf } from "./relocation.ts";

export interface DottedName {
  readonly old: string;
  readonly now: string;
  /** For what a module only imports, or still imports: the file that must have lost that import, and its name. */
  readonly unless?: { readonly path: string; readonly name: string };
  /** Of a module: what may follow it. */
  readonly isMember?: (word: string) => boolean;
}

/** The full names that change, longest first. */
export function dottedNames(move: Relocation, readings: ReadonlyMap<string, Reading>): DottedName[] {
  const { rules, view } = move;
  const spell = rules.dottedName;
  if (!spell) return [];
  const names: DottedName[] = [];
  const add = (
    old: string | undefined,
    now: string | undefined,
    rest: string,
    more: Partial<DottedName>,
  ): void => {
    if (old && now && old !== now) names.push({ old: old + rest, now: now + rest, ...more });
  };
  for (const [to, origin] of move.origins) {
    if (move.files.get(origin.path) !== to) continue;
    const scope = ownScope(origin);
    const [old, now] = [spell(scope, move.before), spell(move.scopeAt(to), move.after)];
    const module = { is: "module", scope: origin.scope, language: origin.language } as const;
    const isMember = (word: string): boolean => view.resolver.member(module, word).is !== "missing";
    if (move.scopeAfter(scope) !== scope) add(old, now, "", { isMember });
    if (rules.packages) for (const { name } of origin.childrenOf()) add(old, now, `.${name}`, {});
  }
  for (const piece of move.pieces) {
    const reading = readings.get(piece.file.path);
    if (!reading) continue;
    const [old, now] = [
      spell(ownScope(reading.outline), move.before),
      spell(move.scopeAt(piece.to), move.after),
    ];
    const imported = reading.uses
      .filter(({ start }) => piece.start <= start && start < piece.end)
      .flatMap(({ entry }) => entry.local ?? []);
    const own = piece.symbols.filter(({ parent }) => parent < 0).map(({ name }) => name);
    for (const name of new Set(rules.packages ? own : [...own, ...imported]))
      add(old, now, `.${name}`, rules.packages ? {} : { unless: { path: piece.file.path, name } });
  }
  return names.sort((a, b) => b.old.length - a.old.length);
}

/** Where a text spells them, as a whole or as the start of a longer name. */
export function dottedIn(text: string, names: readonly DottedName[]): (Span & { name: DottedName })[] {
  const found: (Span & { name: DottedName })[] = [];
  for (const name of names.filter(({ old }) => text.includes(old.split(".")[0] ?? ""))) {
    const pattern = escapeRegExp(name.old).replace(/\\\.(?=\w+$)/, name.isMember ? "\\." : "[.:]");
    for (const match of text.matchAll(new RegExp(`(?<![\\w./-])${pattern}(?![\\w/-])(?=[.:](\\w+)|)`, "g"))) {
      const span = { start: match.index, end: match.index + match[0].length };
      const isPlainWord = !name.old.includes(".") && match[1] === undefined;
      if (isPlainWord || (match[1] !== undefined && name.isMember?.(match[1]) === false)) continue;
      if (!found.some((other) => overlaps(other, span))) found.push({ ...span, name });
    }
  }
  return found;
}

/** The edit that respells one, with the colon that it may have had. */
function respelled(text: string, { name, ...span }: Span & { name: DottedName }): TextEdit {
  const hasColon = text.slice(span.start, span.end).includes(":");
  return replacement(span, hasColon ? name.now.replace(/\.(?=\w+$)/, ":") : name.now);
}

/** The offsets at which a file spells the old path of something that moves, from the root or from its own folder. */
export function pathsIn({ files, folders }: Plan, path: string, text: string): number[] {
  const single = [...files.keys()].filter(
    (old) => ![...folders.keys()].some((folder) => old.startsWith(`${folder}/`)),
  );
  return [...single, ...folders.keys()].flatMap((old) => {
    const isFolder = folders.has(old);
    if (!text.includes(fileNameOf(old))) return [];
    const from = directoryOf(path);
    const staysValid =
      posix.relative(`/${from}`, `/${old}`) ===
      posix.relative(`/${directoryOf(files.get(path) ?? path)}`, `/${files.get(old) ?? folders.get(old)}`);
    const spellings = [
      ...new Set([old, ...(staysValid ? [] : [posix.relative(`/${from}`, `/${old}`)])]),
    ].filter((each) => /\w/.test(each));
    // A lone word is a path only after "./", or before a slash and something that the folder holds.
    const children = [...files.keys()].flatMap((each) =>
      each.startsWith(`${old}/`) ? escapeRegExp(stemOf(each.slice(old.length + 1).split("/")[0] ?? "")) : [],
    );
    const inside = [String.raw`[*.\s"']`, ...new Set(children)].join("|");
    const patterns = spellings.map((each) =>
      each.includes("/") || (!isFolder && extensionOf(each) !== "")
        ? escapeRegExp(each)
        : `(?<=\\./)${escapeRegExp(each)}|${escapeRegExp(each)}(?=/(?:${inside}))`,
    );
    return [
      ...text.matchAll(
        new RegExp(`(?<![\\w.-]|[\\w-]/)(?:${patterns.join("|") || "(?!)"})(?![\\w-]|\\.\\w)`, "g"),
      ),
    ].map(({ index }) => index);
  });
}

/** The offset at which a text lists the file `old` with others of its folder, as a build's list of sources does. */
export function listingIn({ view }: Plan, old: string, text: string): number | undefined {
  const offsetOf = (path: string): number => {
    const tails = path.split("/").map((_, at, parts) => escapeRegExp(parts.slice(at).join("/")));
    const pattern = `(?<=^\\s*|[-=,]\\s+|["'])(?:\\.\\.?/)*(?:${tails.join("|")})(?=["',\\s]|$)`;
    return text.includes(fileNameOf(path)) ? text.search(new RegExp(pattern, "m")) : -1;
  };
  const start = offsetOf(old);
  const isList =
    start >= 0 &&
    view.files
      .pathsIn(directoryOf(old))
      .some((each) => each !== old && extensionOf(each) === extensionOf(old) && offsetOf(each) >= 0);
  return isList ? start : undefined;
}

/** Full names in strings and comments; where packages are named in code, there too. Returns their number. */
export function respellDotted(
  move: Relocation,
  { file, source, entries }: Reading,
  names: readonly DottedName[],
  edits: TextEdit[],
  doubt: (start: number, reason: string) => unknown,
): number {
  const found = dottedIn(file.visible, names).filter(
    (span) =>
      !edits.some((edit) => overlaps(edit, span)) &&
      !entries.some(({ statement, role }) => role !== "lists" && contains(statement, span)),
  );
  if (found.length === 0) return 0;
  const prose = source.facts.comments;
  const strings = file.editor?.literalSpans(file.raw, file.path) ?? [];
  const { length } = edits;
  for (const span of found) {
    const isIn = (other: { start: number; end: number }): boolean => contains(other, span);
    if (!move.rules.packages && !prose.some(isIn) && !strings.some(isIn)) continue;
    const { unless } = span.name;
    // A mock must name the module that looks the name up, and now there are two of those.
    const isStillUsed =
      unless &&
      move.view
        .references(unless.path)
        .some(
          ({ name, start, kind }) =>
            name === unless.name && kind !== "import" && !move.pieceAt(unless.path, start),
        );
    const isDefinition =
      unless &&
      move.view
        .outline(unless.path)
        ?.named(unless.name)
        .some(({ parent }) => parent < 0);
    if (!isStillUsed || (prose.some(isIn) && isDefinition)) edits.push(respelled(file.visible, span));
    else if (!prose.some(isIn)) doubt(span.start, `both ${span.name.old} and ${span.name.now} are now used`);
  }
  return edits.length - length;
}
