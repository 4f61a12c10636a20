import { type Span, partitionPoint } from "../base/positions.ts";
import type { TextEdit } from "../model/editor.ts";
import { applyEdits, sortEdits } from "../syntax/editing/text-edits.ts";

/** Follows positions through edits, which are sorted and do not overlap. */
export class EditMap<Edit extends TextEdit = TextEdit> {
  readonly edits: readonly Edit[];
  /** How far the text after the first `index` edits has moved. */
  readonly #shifts = [0];

  constructor(edits: readonly Edit[]) {
    this.edits = edits;
    let shift = 0;
    for (const { start, end, text } of edits) this.#shifts.push((shift += text.length - (end - start)));
  }

  /** Where the character at an offset went; for a replaced one, the start of its replacement. */
  start(offset: number): number {
    const passed = partitionPoint(this.edits, ({ end }) => end <= offset);
    return Math.min(offset, this.edits[passed]?.start ?? offset) + (this.#shifts[passed] ?? 0);
  }

  /** Where the text that ended at an offset ends now. What was inserted there comes after it. */
  end(offset: number): number {
    const passed = partitionPoint(this.edits, ({ start }) => start < offset);
    return Math.max(offset, this.edits[passed - 1]?.end ?? offset) + (this.#shifts[passed] ?? 0);
  }

  span({ start, end }: Span): Span {
    return { start: this.start(start), end: this.end(end) };
  }

  /** Where an edit's own text is now. */
  written(edit: Edit): Span {
    const start = edit.start + (this.#shifts[this.edits.indexOf(edit)] ?? 0);
    return { start, end: start + edit.text.length };
  }

  /** Whether an edit changes the inside of a span. Insertions at its edges do not. */
  touches(span: Span): boolean {
    const next = this.edits[partitionPoint(this.edits, ({ end }) => end <= span.start)];
    return next !== undefined && next.start < span.end;
  }

  /** Whether the character at an offset is gone. */
  replaces(offset: number): boolean {
    return this.touches({ start: offset, end: offset + 1 });
  }
}

/** The edits of `text` that do what `earlier` and then `later`, an edit of their result, do. */
export function composeEdit(text: string, earlier: readonly TextEdit[], later: TextEdit): TextEdit[] {
  const map = new EditMap(earlier);
  const before = earlier.filter((edit) => map.written(edit).end < later.start);
  const met = earlier.slice(before.length).filter((edit) => map.written(edit).start <= later.end);
  const growth = (edits: readonly TextEdit[]): number =>
    edits.reduce((sum, edit) => sum + edit.text.length - (edit.end - edit.start), 0);
  const start = Math.min(later.start, ...met.map((edit) => map.written(edit).start));
  const end = Math.max(later.end, ...met.map((edit) => map.written(edit).end));
  const result = applyEdits(text, earlier);
  const joined = {
    start: start - growth(before),
    end: end - growth(before) - growth(met),
    text: result.slice(start, later.start) + later.text + result.slice(later.end, end),
  };
  return sortEdits([...earlier.filter((edit) => !met.includes(edit)), joined]);
}
