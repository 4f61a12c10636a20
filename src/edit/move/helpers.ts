// The private code that serves only what moves. It goes along, and so stays private.
import { uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { directoryOf } from "../../base/paths.ts";
import { type Span, slice } from "../../base/positions.ts";
import { wordSet } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import type { MoveRules } from "../../model/moving.ts";
import { offsetsOf } from "../../read/refs/occurrences.ts";
import type { OpenFile } from "../open-file.ts";
import { piecesOf, runsOnLoad } from "./pieces.ts";
import type { Piece } from "./relocation.ts";

/** Calls that only make a value, so that it does not matter when they run, or whether. */
const ONLY_BUILDS =
  wordSet(`compile MustCompile RegExp Map Set WeakMap WeakSet Symbol freeze raw frozenset set dict list tuple object
  namedtuple TypeVar dataclass lru_cache cache contextmanager staticmethod classmethod property New make of asList
  HashMap HashSet ArrayList toCharArray`);

interface Helper {
  readonly symbol: IndexedSymbol;
  readonly pieces: readonly Piece[];
  /** Where its names stand in the project. */
  readonly mentions: readonly { path: string; start: number }[];
}

/** `moved` all go to one file, and `others` elsewhere. */
export async function helpersOf(
  view: IndexView,
  moved: readonly Piece[],
  others: readonly Piece[],
  open: (path: string) => Promise<OpenFile>,
): Promise<Helper[]> {
  const isIn = (pieces: readonly Piece[], path: string, start: number): boolean =>
    pieces.some((piece) => piece.file.path === path && holds(piece, start));
  const isAmong = (pieces: readonly Piece[], { file, nameStart }: IndexedSymbol): boolean =>
    isIn(pieces, file.path, nameStart);
  let helpers: Helper[] = [];
  const seen = new Set<IndexedSymbol>();
  const queue = [...moved];
  for (const user of queue) {
    for (const { symbol } of usesIn(view, user)) {
      if (seen.has(symbol) || isAmong([...queue, ...others], symbol)) continue;
      seen.add(symbol);
      const helper = await candidate(view, symbol, user, open);
      if (!helper) continue;
      helpers.push(helper);
      queue.push(...helper.pieces);
    }
  }
  // One that has to stay is an outside user of those that it needs.
  for (let count = -1; count !== helpers.length;) {
    count = helpers.length;
    const going = [...moved, ...helpers.flatMap(({ pieces }) => pieces)];
    helpers = helpers.filter(
      ({ pieces, mentions }) =>
        mentions.every(({ path, start }) => isIn(going, path, start)) &&
        pieces.every((piece) =>
          usesIn(view, piece).every(({ symbol, isTied }) => !isTied || isAmong(going, symbol)),
        ),
    );
  }
  return helpers;
}

function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

/** What a piece uses of its own scope. A tie is a use that an import might not serve: an assignment, or one while loading. */
function usesIn(view: IndexView, piece: Piece): { symbol: IndexedSymbol; isTied: boolean }[] {
  const { path, outline, editor } = piece.file;
  const references = view.references(path).filter(({ start }) => holds(piece, start));
  const { packages, cycles } = editor?.moving ?? {};
  return view.linksFrom(path, piece).flatMap((link) => {
    const symbol = view.targetOf(link);
    const isOwn =
      symbol &&
      (symbol.parent < 0 ? !symbol.owner : parentOf(symbol)?.parent === -1 && hasFlag(symbol, "static"));
    if (!outline || !isOwn || symbol.file.scope !== outline.scope) return [];
    const isTied = references.some(
      (each) =>
        each.start === link.start &&
        symbol.parent < 0 &&
        (each.kind === "write" ||
          (runsOnLoad(outline, each) && (each.kind !== "type" || cycles === "import"))),
    );
    return { symbol, isTied: isTied && !packages };
  });
}

async function candidate(
  view: IndexView,
  symbol: IndexedSymbol,
  { to, file }: Piece,
  open: (path: string) => Promise<OpenFile>,
): Promise<Helper | undefined> {
  const rules = file.editor?.moving;
  if (!rules || !isOutOfReach(rules, symbol, to)) return undefined;
  const pieces = await piecesOf(view, rules, symbol, to, open).catch((error: unknown) => {
    if (error instanceof PleatError) return [];
    throw error;
  });
  const declared = pieces.flatMap(({ symbols }) => symbols).filter(({ owner }) => !owner);
  const taker = view.outline(to) ? view.source(to).text : "";
  const isFree = (each: IndexedSymbol): boolean =>
    isOutOfReach(rules, each, to) && !wordPattern(each.name).test(taker);
  if (pieces.length === 0 || !declared.every(isFree) || pieces.some((piece) => mustStay(view, rules, piece)))
    return undefined;
  const isClosed =
    rules.packages?.holder !== undefined ||
    (await symbol.file.language.loadNaming?.())?.modules?.isClosed(file.visible);
  const { path: home, language } = symbol.file;
  const reach = isClosed ? [home] : rules.packages && view.files.pathsIn(directoryOf(home));
  const mentions = uniqueBy(declared, ({ name }) => name).flatMap(({ name }) =>
    [...offsetsOf(view, name, reach && new Set(reach))]
      .filter(([path]) => view.outline(path)?.language.family === language.family)
      .flatMap(([path, starts]) => starts.map((start) => ({ path, start }))),
  );
  return { symbol, pieces, mentions };
}

/** Whether the moved code could use it from its new file only if it were opened. */
function isOutOfReach({ packages }: MoveRules, symbol: IndexedSymbol, to: string): boolean {
  if (!packages) return symbol.parent < 0 && !hasFlag(symbol, "exported");
  if (packages.holder) return packages.visibilityOf(symbol) === "type" && to !== symbol.file.path;
  return (
    symbol.parent < 0 && !hasFlag(symbol, "exported") && directoryOf(to) !== directoryOf(symbol.file.path)
  );
}

/** Its file may have unseen uses of it, its meaning depends on its file, or loading it may have effects. */
function mustStay(view: IndexView, { placeBound, packages }: MoveRules, piece: Piece): boolean {
  const { path, outline, masked, visible } = piece.file;
  const code = slice(visible, piece);
  if (
    !outline ||
    masked.length > 0 ||
    /\b__name__\b/.test(code) ||
    (placeBound && code.search(placeBound) >= 0)
  )
    return true;
  return view.references(path).some((reference) => {
    const { start, name, kind } = reference;
    const isDecorator =
      !packages && /@[\w.]*$/.test(visible.slice(piece.start, start)) && visible[start + name.length] !== ".";
    return (
      holds(piece, start) &&
      (kind === "call" || isDecorator) &&
      runsOnLoad(outline, reference) &&
      !ONLY_BUILDS.has(name)
    );
  });
}
