import { groupBy } from "../../base/collections.ts";
import { childPath, directoryOf, fileNameOf } from "../../base/paths.ts";
import { contains } from "../../base/positions.ts";
import { clip, lineRange, plural } from "../../base/text.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { renderClaims } from "../contracts/render.ts";
import type { GraphFile, GraphSymbol } from "./describe.ts";
import type { Item } from "./selection.ts";

export interface ShownSymbol {
  readonly symbol: IndexedSymbol;
  readonly described: Omit<GraphSymbol, "id">;
}

export interface ShownFile {
  readonly described: Omit<GraphFile, "symbols">;
  readonly symbols: readonly ShownSymbol[];
}

const MAX_SIGNATURE_LENGTH = 160;
const MAX_DEPENDENCIES = 8;
const CHANGE_MARKS = { added: "+ ", changed: "~ " };

export function renderFiles(files: readonly ShownFile[], level: number): string[] {
  const isBare = ({ described, symbols }: ShownFile): boolean =>
    symbols.length === 0 && headingOf(described) === described.path;
  const bare = groupBy(files.filter(isBare), ({ described }) => directoryOf(described.path));
  return [
    ...files
      .filter((file) => !isBare(file))
      .flatMap(({ described, symbols }) => {
        if (level >= 2 || symbols.length === 0)
          return [headingOf(described), ...symbols.flatMap(renderSymbol)];
        const names = symbols.map(
          ({ symbol, described: each }) => `${markOf(each)}${symbol.label}${suffixOf(each, described.path)}`,
        );
        return [`${headingOf(described)}: ${names.join(", ")}`];
      }),
    // Files with nothing to say of them share a line with their folder.
    ...[...bare].map(([directory, inside]) => {
      const paths = inside.map(({ described }) => described.path);
      return directory === "" || paths.length === 1
        ? paths.join(", ")
        : `${directory}/: ${paths.map(fileNameOf).join(", ")}`;
    }),
  ];
}

function headingOf(file: ShownFile["described"]): string {
  const note = file.problem ?? (file.code && `only top-level code: ${file.code}`);
  return `${markOf(file)}${file.path}${note ? ` [${note}]` : ""}${suffixOf(file, "")}`;
}

function markOf({ change }: Pick<GraphSymbol, "change">): string {
  return change ? CHANGE_MARKS[change] : "";
}

function suffixOf(
  item: Pick<GraphSymbol, "frozen" | "restricted" | "content_hash" | "dependencies">,
  ownPath: string,
): string {
  const { dependencies = [] } = item;
  const listed = dependencies
    .slice(0, MAX_DEPENDENCIES)
    .map((each) => (each.startsWith(`${ownPath}#`) ? each.slice(ownPath.length + 1) : each));
  if (dependencies.length > listed.length) listed.push(`+${dependencies.length - listed.length} more`);
  const parts = [
    item.frozen && "[frozen]",
    item.restricted && "[restricted]",
    item.content_hash,
    listed.length > 0 && `→ ${listed.join(", ")}`,
  ];
  return parts
    .filter(Boolean)
    .map((part) => ` ${part}`)
    .join("");
}

function renderSymbol({ symbol, described }: ShownSymbol): string[] {
  let indent = " ";
  for (let parent = parentOf(symbol); parent; parent = parentOf(parent)) indent += " ";
  const { source, signature = "", doc, contract } = described;
  const [first = "", ...rest] = source?.split(/\r?\n/) ?? [clip(signature, MAX_SIGNATURE_LENGTH)];
  // An anonymous export has no name in its text, and a name is what the next call needs.
  const name = (source ?? first).includes(symbol.name) ? "" : `${symbol.name}: `;
  const isDocInSource = source !== undefined && symbol.doc !== undefined && contains(symbol, symbol.doc);
  const remarks = `${suffixOf(described, symbol.file.path)}${doc && !isDocInSource ? ` — ${doc}` : ""}${contract ? renderClaims(contract) : ""}`;
  const place = `${indent}${markOf(described)}${lineRange(symbol.startLine, symbol.endLine)}`;
  return rest.length === 0
    ? [`${place} ${name}${first}${remarks}`]
    : [`${place}${remarks} ${name}`.trimEnd(), first, ...rest];
}

/** Names the places that hold most of what was left out. */
export function describeOmitted(
  omitted: readonly Item[],
  scope: string,
): { text: string; places: { path: string; count: number }[] } {
  const places = placesOf(
    omitted.map(({ file }) => file.path),
    scope,
  );
  const symbols = omitted.filter(({ symbol }) => symbol).length;
  const files = new Set(omitted.map(({ file }) => file)).size;
  const what = `${symbols > 0 ? `${plural(symbols, "symbol")} in ` : ""}${plural(files, "file")}`;
  const listed = places.map(({ path, count }) => `${clip(path, 60)} ${count}`);
  return {
    text: `Left out: ${what} (${listed.join(", ")}). Narrow the scope, lower the level or raise the budget.`,
    places,
  };
}

function placesOf(paths: readonly string[], scope: string): { path: string; count: number }[] {
  const from = childPath(scope, "").length;
  const groups = [...groupBy(paths, (path) => path.slice(0, path.indexOf("/", from) + 1 || undefined))].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const [largest] = groups;
  // One folder that holds nearly everything, such as src/, says nothing; look inside it.
  if (largest?.[0].endsWith("/") && largest[1].length > paths.length * 0.9)
    return placesOf(largest[1], largest[0].slice(0, -1));
  return groups.slice(0, 5).map(([path, inside]) => ({ path, count: inside.length }));
}
