import { getOrCreate, groupBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { Answer, Ladder } from "../answer.ts";
import type { Target } from "../targets.ts";
import { countUnparsed } from "../unread.ts";
import { type Removal, changesSince } from "./changes.ts";
import { type Detail, type GraphFile, type GraphSymbol, describeFile, describeSymbol } from "./describe.ts";
import { type EntryPoint, entryPointsOf } from "./entry-points.ts";
import { type ShownFile, type ShownSymbol, describeOmitted, renderFiles } from "./render.ts";
import { ROLES, roleOf } from "./roles.ts";
import { type Item, byImportance, itemsAround, itemsInScope } from "./selection.ts";

export interface GraphRequest extends Detail {
  /** A folder or file; "" for the whole project. */
  readonly scope: string;
  /** Of HTTP routes. They count as public API. */
  readonly handlers: readonly IndexedSymbol[];
  readonly since?: number | undefined;
  readonly target?: Target | undefined;
}

export interface GraphResult {
  /** Pass it as `since` to get only what changes from now on. */
  version: number;
  level: number;
  files: GraphFile[];
  /** Present where only changes are listed. Absent where that version is not on record, and all is listed. */
  since?: number;
  removed?: { path: string; name?: string; id?: string }[];
  omitted?: { count: number; places: { path: string; count: number }[]; unparsed?: string };
}

type MarkedItem = Item & Pick<GraphSymbol, "change">;

export function graph(view: IndexView, request: GraphRequest): Ladder<GraphResult> {
  const { scope, level, since, target } = request;
  const isDelta = since !== undefined && since >= view.oldestVersion && since <= view.version;
  const changes = isDelta ? changesSince(view, since, scope, level) : undefined;
  const removed = changes?.removed ?? [];
  const items: MarkedItem[] =
    changes?.items ?? (target ? itemsAround(view, target, scope) : itemsInScope(view, scope, level));
  const entries = scope === "" && !changes && !target ? entryPointsOf(view) : undefined;
  const show = fileShower(view, request, items, entries ? standingOf(view, entries) : () => 0);
  // Ranking reads every edge, so it waits until something has to be left out.
  let ranked = changes || target ? items : undefined;

  return {
    steps: removed.length + items.length,
    at(step): Answer<GraphResult> {
      const count = Math.max(0, step - removed.length);
      const order =
        count === items.length
          ? items
          : (ranked ??= byImportance(view, items, entries ?? [], request.handlers));
      const files = show(order.slice(0, count));
      const gone = removed.slice(0, step);
      const omitted = count < items.length ? describeOmitted(order.slice(count), scope) : undefined;
      const lines = [heading(view, since, isDelta), ...renderFiles(files, level), ...renderRemoved(gone)];
      if (items.length + removed.length === 0) lines.push(isDelta ? "Nothing changed." : "No files.");
      if (gone.length < removed.length)
        lines.push(`Left out: ${plural(removed.length - gone.length, "removal")}. Raise the budget.`);
      const unparsed = isDelta ? undefined : countUnparsed(order.slice(count).map(({ file }) => file));
      if (omitted)
        lines.push(`${omitted.text}${unparsed ? ` Not parsed, so without symbols: ${unparsed}.` : ""}`);
      const leftOut = removed.length + items.length - step;
      const symbols = files.flatMap((file) => file.symbols);
      return {
        get data(): GraphResult {
          return {
            version: view.version,
            level,
            files: files.map((file) => ({
              ...file.described,
              symbols: file.symbols.map(({ symbol, described }) => ({ id: view.idOf(symbol), ...described })),
            })),
            ...(isDelta && {
              since,
              removed: gone.map(({ path, symbol }) => ({
                path,
                ...(symbol && { name: symbol.label, id: view.idOf({ key: symbol.key, file: { path } }) }),
              })),
            }),
            ...(leftOut > 0 && {
              omitted: { count: leftOut, places: omitted?.places ?? [], ...(unparsed && { unparsed }) },
            }),
          };
        },
        text: lines.join("\n"),
        shown: symbols.flatMap(({ symbol, described: { content_hash, source } }) =>
          content_hash
            ? { path: symbol.file.path, contentHash: content_hash, isWhole: source !== undefined }
            : [],
        ),
        covers: files.map(({ described }) => described.path),
      };
    },
  };
}

function heading({ version }: IndexView, since: number | undefined, isDelta: boolean): string {
  if (since === undefined) return `version ${version}`;
  return isDelta
    ? `version ${version}; since ${since}: + added, ~ changed, - removed`
    : `version ${version}; ${since} is not on record, so this is the whole map`;
}

/** The order of the files of a whole project: entry points, the product, tests, and the rest. */
function standingOf(view: IndexView, entries: readonly EntryPoint[]): (path: string) => number {
  const standings = new Map(entries.map(({ path }) => [path, -1]));
  return (path) => getOrCreate(standings, path, () => ROLES.indexOf(roleOf(view, path)));
}

/** Puts items in the order of the source, each under its parents. Each is described only once. */
function fileShower(
  view: IndexView,
  detail: Detail,
  all: readonly MarkedItem[],
  standing: (path: string) => number,
): (items: readonly Item[]) => ShownFile[] {
  const changes = new Map(
    all.flatMap(({ file, symbol, change }) => (change ? [[symbol ?? file, change] as const] : [])),
  );
  const changeOf = (subject: IndexedSymbol | Item["file"]): Pick<GraphSymbol, "change"> =>
    changes.has(subject) ? { change: changes.get(subject) } : {};
  const symbols = new Map<IndexedSymbol, ShownSymbol>();
  const files = new Map<Item["file"], ShownFile["described"]>();
  return (items) =>
    [...groupBy(items, (item) => item.file)]
      .sort(([a], [b]) => standing(a.path) - standing(b.path) || compareText(a.path, b.path))
      .map(([file, inFile]) => {
        const wanted = new Set<IndexedSymbol>();
        for (const item of inFile)
          for (let each = item.symbol; each && detail.level > 0; each = parentOf(each)) wanted.add(each);
        return {
          described: getOrCreate(files, file, () => ({
            ...describeFile(view, file, detail),
            ...changeOf(file),
          })),
          symbols: [...wanted]
            .sort((a, b) => a.index - b.index)
            .map((symbol) =>
              getOrCreate(symbols, symbol, () => ({
                symbol,
                described: { ...describeSymbol(view, symbol, detail), ...changeOf(symbol) },
              })),
            ),
        };
      });
}

function renderRemoved(removed: readonly Removal[]): string[] {
  return [...groupBy(removed, ({ path }) => path)].map(([path, inFile]) => {
    const labels = inFile.flatMap(({ symbol }) => symbol?.label ?? []).join(", ");
    return inFile.some(({ symbol }) => !symbol)
      ? `- ${path}${labels && ` (with ${labels})`}`
      : `- in ${path}: ${labels}`;
  });
}
