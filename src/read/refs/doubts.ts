import { escapeRegExp } from "../../base/text.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { isLockFile, isSettings } from "../../languages/unparsed.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import { mentionsOf, unsearchedFor } from "../unread.ts";
import type { Occurrence } from "./occurrences.ts";

/** A place that may depend on a symbol, and that is not certainly a use of it. */
export interface Doubt {
  readonly path: string;
  /** Absent for a file outside the index, or one that could not be searched. */
  readonly start?: number;
  /** Given only where there is no `start`. */
  readonly line?: number;
  /** `code` can break; `prose` is in a comment, a sentence or a document; `unsearched` may hold either. */
  readonly kind: "code" | "prose" | "unsearched";
  readonly reason: string;
  /** The place was changed, and the doubt is whether it should have been. */
  readonly isChanged?: boolean;
  /** The name stands in source or a template that was not parsed. */
  readonly isMention?: boolean;
  /** Present in the parsed files of the symbol's own language. */
  readonly occurrence?: Occurrence;
}

/** What may depend on a symbol outside the code that we parsed. `offsets` are those of its name in other kinds of file. */
export function doubtsElsewhere(
  view: IndexView,
  symbol: IndexedSymbol,
  offsets: ReadonlyMap<string, readonly number[]>,
  reach: ReadonlySet<string> | undefined,
): Doubt[] {
  const isInReach = ({ path }: { path: string }): boolean => reach?.has(path) !== false;
  const mentions = mentionsOf(view, symbol).filter(isInReach);
  const mentioned = new Set(mentions.map(({ path, line }) => `${line} ${path}`));
  const { language, path: home } = symbol.file;
  // Settings name code by its module or type, as in `cli = "shop.cli:main"`.
  const owner =
    symbol.qualifiedName.split(".").at(-2) ?? language.modules.moduleName(home).split(/\W/).at(-1) ?? "";
  const qualified = new RegExp(`\\b${escapeRegExp(owner)}(?:::?|[.#])$`);
  const words = [...offsets].flatMap(([path, starts]) => {
    const { text, lines } = view.source(path);
    return (isLockFile(path) ? [] : starts).flatMap((start): Doubt | [] => {
      if (mentioned.has(`${lines.lineOf(start)} ${path}`)) return [];
      return isSettings(path) && qualified.test(text.slice(Math.max(0, start - owner.length - 3), start))
        ? { path, start, kind: "code", reason: "in settings" }
        : { path, start, kind: "prose", reason: "in another kind of file" };
    });
  });
  return [
    ...mentions.map(({ path, line, start, reason, isIndexed }): Doubt => ({
      path,
      ...(isIndexed ? { start } : { line }),
      kind: "code",
      isMention: true,
      reason: `not parsed: ${reason}`,
    })),
    ...words,
    ...unsearchedFor(view, symbol)
      .filter(isInReach)
      .flatMap(({ path, reason }): Doubt[] => {
        const doubt = { path, kind: "unsearched", reason: `${reason}, so not searched` } as const;
        const file = view.files.get(path);
        return file && isReadable(file)
          ? view.source(path).masked.map(({ start }) => ({ ...doubt, start }))
          : [doubt];
      }),
  ];
}
