import { ancestorsOf, childPath, directoryOf } from "../../../base/paths.ts";
import { type Span, lineEndAt, lineStartAt, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import type { ProjectFiles } from "../../../model/language.ts";
import type { MoveRules, Precedent, WrittenImport } from "../../../model/moving.ts";
import { intoOrderedList } from "../../../syntax/editing/import-order.ts";
import { appendToList } from "../../../syntax/editing/lists.ts";
import { insertion, linesAfter, replacement, skipBlanksBack } from "../../../syntax/editing/text-edits.ts";
import { scanLogicalLines } from "../syntax/logical-lines.ts";
import { TYPE_CHECKING, addImport, statementsIn } from "./imports.ts";

export const moving: MoveRules = {
  importsIn,
  writeImport(imports) {
    const [{ specifier, name, form, local, isTypeOnly }] = imports;
    const aliased = (own = "", alias = own, isForced = false): string =>
      own === alias && !isForced ? own : `${own} as ${alias}`;
    const [, parent = "", last] = /^(\.+(?=[^.]*$)|.*(?=\.))?\.?(.*)$/.exec(specifier) ?? [];
    const names = imports.map((each) => aliased(each.name, each.local, each.isAliased));
    const line =
      name !== undefined
        ? `from ${specifier} import ${names.join(", ")}`
        : parent !== "" && (form === "from" || specifier.startsWith("."))
          ? `from ${parent} import ${aliased(last, local)}`
          : `import ${aliased(specifier, local)}`;
    return isTypeOnly ? `if TYPE_CHECKING:\n    ${line}` : line;
  },
  specifiers,
  moduleLocal: ({ specifier, form }) => (form === "from" ? specifier.replace(/^.*\./, "") : specifier),
  asModule: (entry) => ({
    ...entry,
    specifier: `${entry.specifier.replace(/(?<=[^.])$/, ".")}${entry.name}`,
    name: undefined,
    form: "from",
  }),
  dottedName: (scope, files) => specifiers(scope, scope, files, undefined, false)[0],
  namesInComment: (comment) =>
    /^#\s*type:(?!\s*ignore)(.*)/.exec(comment)?.[1]?.match(/(?<![\w.])\w+/g) ?? [],
  cycles: "import",
  loadedBefore: (path, files) =>
    ancestorsOf(path)
      .map(initOf)
      .filter((each) => each !== path && files.hasFile(each))
      .reverse(),
  placeBound: /\b__file__\b/g,
  preamble: ({ text }) => /^from __future__ import .*/m.exec(text)?.[0].trimEnd() ?? "",
  ending: /^if __name__ == .__main__.:/m,
  companions(path, files) {
    const fresh = ancestorsOf(path).filter((folder) => folder !== "" && !files.hasDirectory(folder));
    return isPackage(directoryOf(fresh.at(-1) ?? path), files) ? fresh.map(initOf) : [];
  },
  isTypeOnly(text, { start }) {
    const { lines, flattened } = scanLogicalLines(text);
    const header = lines.findLast((line) => line.column === 0 && line.start <= start);
    return header !== undefined && TYPE_CHECKING.test(slice(flattened, header));
  },
  objection(code, from, to) {
    const isLazy = (text: string): boolean => /^from __future__ import .*annotations/m.test(text);
    const quotesNothing = to.text !== undefined && isLazy(from.text) && !isLazy(to.text);
    return quotesNothing && /->|\w: \w/.test(code) && /^if .*TYPE_CHECKING/m.test(from.text)
      ? 'its annotations may rely on "from __future__ import annotations", which that file lacks'
      : undefined;
  },
  isEntry: isInit,
  expose,
  mend,
};

function importsIn(text: string, path: string): WrittenImport[] {
  const imports = statementsIn(text).flatMap(({ from, items, isLeading, isTypeOnly, ...statement }) =>
    items.map(({ start, end, name, alias }): WrittenImport => {
      const isSilenced = /#\s*(?:noqa(?!:)|.*(?:F401|unused-import))/.test(
        text.slice(statement.start, lineEndAt(text, end)),
      );
      return {
        start,
        end,
        statement,
        specifier: from?.text ?? name,
        specifierSpan: from ?? { start, end: start + name.length },
        name: from && name,
        local: name === "*" ? undefined : (alias ?? name),
        role: "binds",
        isAliased: alias !== undefined,
        isLeading,
        isTypeOnly,
        isKept: isSilenced || alias === name || (from !== undefined && isInit(path)),
      };
    }),
  );
  const listed = exportLists(text).flatMap(({ statement, items }) =>
    items.map((item): WrittenImport => {
      const name = slice(text, item).slice(1, -1);
      return {
        ...item,
        statement,
        specifier: "",
        name,
        local: name,
        role: "lists",
        isLeading: false,
        mayBeEmpty: true,
      };
    }),
  );
  return [...imports, ...listed];
}

function exportLists(text: string): { statement: Span; brackets: Span; items: Span[] }[] {
  if (!text.includes("__all__")) return [];
  const { lines, flattened, strings } = scanLogicalLines(text);
  return lines.flatMap(({ start, end, column }) => {
    const head = /^__all__\s*(?::[^=]+)?\+?=\s*(?=[[(][^()[\]]*[\])]$)/.exec(flattened.slice(start, end));
    if (!head || column > 0) return [];
    const items = strings.filter((string) => start < string.start && string.end < end);
    return { statement: { start, end }, brackets: { start: start + head[0].length, end }, items };
  });
}

/** A name joins `__all__` if it was in its old file's, and this file has one. */
function expose({ text, facts }: EditSource, local: string, _: string, origin: EditSource): TextEdit[] {
  const wasListed = origin.facts.module.wildcardNames?.includes(local);
  const [list] = exportLists(text);
  if (!list || !wasListed || facts.module.wildcardNames?.includes(local)) return [];
  const quote = text[list.items[0]?.start ?? -1] ?? '"';
  const [edits, atEnd] = intoOrderedList(text, list.items, [quote + local + quote]);
  const lastEnd = skipBlanksBack(scanLogicalLines(text).flattened, list.brackets.end - 1);
  return atEnd.length > 0 ? appendToList(text, list.brackets, lastEnd, atEnd) : edits;
}

function mend(before: string, text: string, path: string): TextEdit[] {
  const { lines, flattened } = scanLogicalLines(text);
  const edits = lines.flatMap((line, index): TextEdit | [] => {
    const code = slice(flattened, line);
    // A tuple of one needs its comma.
    if (/^__all__\s*\+?=\s*\(\s*["']\w+["']\s*\)$/.test(code) && !before.includes(code))
      return insertion(skipBlanksBack(flattened, line.end - 1), ",");
    if (!code.endsWith(":") || (lines[index + 1]?.column ?? 0) > line.column) return [];
    if (TYPE_CHECKING.test(code))
      return replacement({ start: skipBlanksBack(text, line.start), end: line.end }, "");
    return linesAfter(text, line.end, `${text.slice(lineStartAt(text, line.start), line.start)}    pass`);
  });
  const lacksFlag = /^if TYPE_CHECKING:/m.test(text) && text.split("TYPE_CHECKING").length === 2;
  if (!lacksFlag || before.includes("TYPE_CHECKING")) return edits;
  return [...edits, ...addImport({ path, text, indentUnit: "    " }, "from typing import TYPE_CHECKING")];
}

function initOf(folder: string): string {
  return childPath(folder, "__init__.py");
}

function isPackage(folder: string, files: ProjectFiles): boolean {
  return files.hasFile(initOf(folder));
}

function isInit(path: string): boolean {
  return /(?:^|\/)__init__\.pyi?$/.test(path);
}

function segmentsOf(scope: string): string[] {
  return scope.replace(/(?:\/__init__)?\.pyi?$|\/$/, "").split("/");
}

/** Relative where the precedent is and both files are in one package; otherwise from the same root as the precedent. */
function specifiers(
  scope: string,
  from: string,
  files: ProjectFiles,
  like: Precedent | undefined,
  mayBeRelative = like?.specifier.startsWith("."),
): string[] {
  const segments = segmentsOf(scope);
  const folders = ancestorsOf(from);
  const depth = folders.findIndex((folder) => `${segments.join("/")}/`.startsWith(`${folder}/`));
  const shared = folders[depth] ?? "";
  const rest = segments.slice(shared === "" ? 0 : shared.split("/").length).join(".");
  const relative = ".".repeat((depth < 0 ? folders.length - 1 : depth) + 1) + rest;
  const outermost = ancestorsOf(scope).findLast((folder) => folder !== "" && isPackage(folder, files));
  const likeRoot =
    like && !mayBeRelative ? segmentsOf(like.scope).slice(0, -like.specifier.split(".").length) : undefined;
  const roots = [
    ...(likeRoot?.every((name, at) => name === segments[at]) ? [likeRoot.length] : []),
    ...(outermost === undefined ? [] : [outermost.split("/").length - 1]),
    segments.lastIndexOf("src") + 1,
    ...segments.keys(),
  ];
  const absolute = roots.map((root) => segments.slice(root).join("."));
  const isInPackage = isPackage(shared, files) || (shared !== "" && shared === directoryOf(like?.from ?? ""));
  const all =
    mayBeRelative && isInPackage
      ? [relative, ...absolute]
      : [...absolute, ...(isInPackage ? [relative] : [])];
  return all.filter((name) => /^\.*(?:[\p{ID_Start}_]\p{ID_Continue}*\.?)*$/u.test(name) && name !== "");
}
