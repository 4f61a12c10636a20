import { existsSync } from "node:fs";
import { join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { clip, lineRange, plural } from "../base/text.ts";
import { identifiersIn } from "../base/words.ts";
import { ID_PATTERN } from "../index/ids.ts";
import { type IndexedSymbol, addressOf } from "../index/outline.ts";
import { requireReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { StoredFile } from "../store/index-store.ts";
import { missingFileError, notFound, projectPath, similarPaths } from "./paths.ts";
import { routeNotFound, routesNamed } from "./routes/target.ts";
import { similarTargets, symbolsMatching } from "./symbol-lookup.ts";
import { listMentions, unreadMentions } from "./unread.ts";
import { sectionNamed } from "./sections.ts";

export type Target =
  | { readonly is: "symbol"; readonly path: string; readonly symbol: IndexedSymbol }
  | { readonly is: "lines"; readonly path: string; readonly firstLine: number; readonly lastLine: number }
  | { readonly is: "file"; readonly path: string };

const MAX_CANDIDATES = 12;
const MAX_TARGET_LENGTH = 4096;

/** The one thing that a target names. It never guesses: several matches, or none, are errors. */
export function resolveTarget(view: IndexView, given: string, cwd?: string): Target {
  const found = findTargets(view, given, cwd);
  const [only] = found;
  if (only && found.length === 1) return only;
  throw ambiguous(
    view,
    given,
    found.flatMap((target) => (target.is === "symbol" ? target.symbol : [])),
  );
}

/** All that a target could name; at least one thing. */
export function findTargets(view: IndexView, given: string, cwd?: string): Target[] {
  const target = view.files.get(given) ? given : given.trim();
  if (target === "" || target.length > MAX_TARGET_LENGTH) {
    throw new PleatError(
      "INVALID_INPUT",
      "A target is a name, path, path#name, path:line, path:first-last or id.",
    );
  }
  if (ID_PATTERN.test(target)) {
    const symbols = view.symbolsWithId(target);
    if (symbols.length > 0) return symbols.map(symbolTarget);
    throw new PleatError(
      "TARGET_NOT_FOUND",
      `No symbol has the id ${target}; it may have been renamed or moved. Use its name.`,
      { suggestions: [] },
    );
  }
  const routes = routesNamed(view, target);
  if (routes.length > 0)
    return routes.map(({ symbol, path, line: firstLine, lastLine }) =>
      symbol ? symbolTarget(symbol) : { is: "lines", path, firstLine, lastLine },
    );
  const places = placesIn(target);
  for (const place of places) {
    if (view.files.get(place.path)) return inFile(view, { ...place, path: projectPath(view, place.path) });
  }
  const symbols = symbolsMatching(view, target);
  if (symbols.length > 0) return symbols.map(symbolTarget);

  const noRoute = routeNotFound(view, target);
  if (noRoute) throw noRoute;
  const [place = { path: target }] = places.slice(1);
  const path = projectPath(view, place.path, cwd);
  if (view.files.get(path)) return inFile(view, { ...place, path });
  if (places.length > 1 || /^\.|[\\/]/.test(target) || existsSync(join(view.root, path)))
    throw missingFileError(view, path);
  const files = target.includes(".") ? similarPaths(view, path) : [];
  if (view.files.pathsNamed(target).length > 0) throw notFound(target, files);
  throw symbolNotFound(view, target, [...similarTargets(view, target), ...files].slice(0, 5));
}

/** The name may still be defined in code that was not parsed. */
function symbolNotFound(view: IndexView, target: string, suggestions: readonly string[]): PleatError {
  const name = identifiersIn(target).at(-1) ?? target;
  const mentions = unreadMentions(view, name);
  if (mentions.length === 0) return notFound(target, suggestions);
  const advice = suggestions.length > 0 ? `, or did you mean ${suggestions.join(", ")}?` : ".";
  return new PleatError(
    "TARGET_NOT_FOUND",
    `No symbol is named ${target}, but ${name} stands in code that was not parsed: ${listMentions(mentions)}. Use path:first-last${advice}`,
    {
      suggestions,
      mentions: mentions.slice(0, MAX_CANDIDATES).map(({ path, line }) => ({ name, path, line })),
    },
  );
}

export function requireSymbol(target: Target, given: string): IndexedSymbol {
  if (target.is === "symbol") return target.symbol;
  throw new PleatError(
    "INVALID_INPUT",
    `${given} is ${target.is === "file" ? "a file" : "not inside a symbol"}. Name a symbol, as in path#name.`,
  );
}

export function symbolTarget(symbol: IndexedSymbol): Target {
  return { is: "symbol", path: symbol.file.path, symbol };
}

/** The spelling that always leads back to this target. */
export function spellTarget(target: Target): string {
  if (target.is === "symbol") return addressOf(target.symbol);
  return target.is === "file" ? target.path : `${target.path}:${target.firstLine}-${target.lastLine}`;
}

interface Place {
  readonly path: string;
  readonly name?: string;
  readonly firstLine?: number;
  readonly lastLine?: number;
}

/** The ways to read a target as a path and something in it. File names may hold `#` and `:` too. */
function placesIn(target: string): Place[] {
  const places: Place[] = [{ path: target }];
  for (const { index } of target.matchAll(/(?<=[^.])#(?=.)/g))
    places.push({ path: target.slice(0, index), name: target.slice(index + 1) });
  const [, path, first, last] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/.exec(target) ?? [];
  if (path)
    places.push({ path, firstLine: Number(first), lastLine: last === undefined ? undefined : Number(last) });
  return places;
}

function inFile(view: IndexView, { path, name, firstLine, lastLine }: Place): Target[] {
  const file = view.files.get(path);
  if (!file) throw missingFileError(view, path);
  requireReadable(file);
  const section = name === undefined ? undefined : sectionNamed(view, path, name);
  if (section) return [{ is: "lines", path, ...section }];
  if (name !== undefined) return named(view, file, name).map(symbolTarget);
  if (firstLine === undefined) return [{ is: "file", path }];
  if (firstLine < 1 || firstLine > Math.max(1, file.lines) || (lastLine ?? firstLine) < firstLine) {
    const code = firstLine > file.lines ? "TARGET_NOT_FOUND" : "INVALID_INPUT";
    throw new PleatError(
      code,
      `${path} has ${plural(file.lines, "line")}, counted from 1. Give a range within them, first line first.`,
    );
  }
  const symbol = lastLine === undefined ? view.outline(path)?.atLine(firstLine) : undefined;
  return [
    symbol
      ? symbolTarget(symbol)
      : { is: "lines", path, firstLine, lastLine: Math.min(lastLine ?? firstLine, Math.max(1, file.lines)) },
  ];
}

function named(view: IndexView, file: StoredFile, name: string): readonly IndexedSymbol[] {
  const outline = view.outline(file.path);
  if (!outline || file.status !== "parsed") {
    throw new PleatError(
      "UNSUPPORTED",
      `${file.path} has no symbols (${file.reason ?? "it is not code"}). Use ${file.path}:FIRST-LAST.`,
    );
  }
  const symbols = symbolsMatching(view, name, outline);
  if (symbols.length > 0) return symbols;
  const error = notFound(`${file.path}#${name}`, similarTargets(view, name, outline));
  if (file.reason) error.message += ` The file has a ${file.reason}.`;
  throw error;
}

function ambiguous(view: IndexView, given: string, symbols: readonly IndexedSymbol[]): PleatError {
  const listed = symbols.slice(0, MAX_CANDIDATES);
  const lines = listed.map(
    (symbol) =>
      `${addressOf(symbol)} ${lineRange(symbol.startLine, symbol.endLine)} ${clip(symbol.signature, 70)}`,
  );
  if (symbols.length > listed.length)
    lines.push(`… and ${symbols.length - listed.length} more; search lists them`);
  return new PleatError(
    "AMBIGUOUS_TARGET",
    `${given} names ${symbols.length} symbols. Choose one:\n${lines.join("\n")}`,
    {
      candidates: listed.map((symbol) => ({
        target: addressOf(symbol),
        id: view.idOf(symbol),
        name: symbol.qualifiedName,
        path: symbol.file.path,
        line: symbol.startLine,
      })),
    },
  );
}
