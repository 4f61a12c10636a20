// Offsets count UTF-16 code units of a file's decoded text, without its BOM, as both parsers do.
// Lines count from 1 and end at "\n", as they do for git and grep.

/** The half-open range `[start, end)`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function slice(text: string, span: Span): string {
  return text.slice(span.start, span.end);
}

/** Sorts spans and joins those that touch. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) merged[merged.length - 1] = { ...last, end: Math.max(last.end, end) };
    else merged.push({ start, end });
  }
  return merged;
}

/** The index of the first item for which `isBefore` is false, in a list sorted that way. */
export function partitionPoint<T>(items: ArrayLike<T>, isBefore: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The offset at which the line that holds `offset` begins. */
export function lineStartAt(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Whether only blanks stand before `offset` on its line. */
export function isFirstOnLine(text: string, offset: number): boolean {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at === 0 || text[at - 1] === "\n";
}

/** The offset at which the line that holds `offset` ends, before its line ending. */
export function lineEndAt(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset);
  if (newline < 0) return text.length;
  return newline > offset && text[newline - 1] === "\r" ? newline - 1 : newline;
}

export class LineMap {
  readonly #text: string;
  readonly #starts: number[] = [0];

  constructor(text: string) {
    this.#text = text;
    for (let at = text.indexOf("\n") + 1; at > 0 && at < text.length; at = text.indexOf("\n", at) + 1) {
      this.#starts.push(at);
    }
  }

  /** A final newline starts no further line. */
  get count(): number {
    return this.#starts.length;
  }

  lineOf(offset: number): number {
    return partitionPoint(this.#starts, (start) => start <= offset);
  }

  lastLineOf(span: Span): number {
    return this.lineOf(Math.max(span.start, span.end - 1));
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.#text.length;
  }

  /** Whole lines, without the last one's line ending. */
  spanOf(firstLine: number, lastLine: number = firstLine): Span {
    return { start: this.startOf(firstLine), end: lineEndAt(this.#text, this.startOf(lastLine)) };
  }

  textOf(line: number): string {
    return slice(this.#text, this.spanOf(line));
  }
}

export function linesBetween(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
