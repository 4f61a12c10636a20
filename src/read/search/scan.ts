import { overlaps } from "../../base/positions.ts";
import type { SourceText } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { StoredFile } from "../../store/index-store.ts";
import { withinTimeLimit } from "./regex.ts";

/** The first match on a line. */
export interface Match {
  readonly path: string;
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

const CHUNK_BYTES = 16 * 1024 * 1024;
export const MAX_MATCHES = 50_000;

/** Stops at `MAX_MATCHES`. */
export function scanFiles(view: IndexView, files: readonly StoredFile[], pattern: RegExp): Match[] {
  const matches: Match[] = [];
  forEachText(
    view,
    files,
    (source) => scanText(source, pattern, matches),
    () => matches.length >= MAX_MATCHES,
  );
  return matches;
}

/** A pattern that backtracks without end in `visit` is stopped, and refused. */
export function forEachText(
  view: IndexView,
  files: readonly StoredFile[],
  visit: (source: SourceText) => unknown,
  isDone = (): boolean => false,
): void {
  for (let next = 0; next < files.length && !isDone();) {
    // Read first, so that the time limit is the pattern's alone.
    const sources: SourceText[] = [];
    for (let bytes = 0, file = files[next]; file && bytes < CHUNK_BYTES; file = files[++next]) {
      sources.push(view.textToScan(file));
      bytes += file.bytes;
    }
    withinTimeLimit(() => sources.forEach(visit));
  }
}

export function scanText(source: SourceText, pattern: RegExp, matches: Match[]): void {
  const { path, text, masked } = source;
  pattern.lastIndex = 0;
  for (let found = pattern.exec(text); found && matches.length < MAX_MATCHES; found = pattern.exec(text)) {
    const start = found.index;
    if (start >= text.length) return;
    const end = start + found[0].length;
    // To a regex, CRLF is two line breaks with an empty line between them.
    if (end === start && text.startsWith("\r\n", start - 1) && start > 0) {
      pattern.lastIndex = start + 1;
      continue;
    }
    const line = source.lines.lineOf(start);
    if (!masked.some((mask) => overlaps(mask, { start, end: Math.max(end, start + 1) })))
      matches.push({ path, line, start, end });
    pattern.lastIndex = source.lines.startOf(line + 1);
  }
}
