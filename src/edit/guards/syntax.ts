import { PleatError } from "../../base/errors.ts";
import { LineMap, type Span, contains, lineEndAt, lineStartAt, slice } from "../../base/positions.ts";
import { clip } from "../../base/text.ts";
import { type FileOutline, type IndexedSymbol, parentOf } from "../../index/outline.ts";
import { languageOfText } from "../../languages/registry.ts";
import { type SyntaxProblem, hasFlag } from "../../model/facts.ts";
import type { EditMap } from "../edit-map.ts";
import type { OpenFile } from "../open-file.ts";

/** A file's text after its edits. `visible` keeps the masks that it had before. */
export interface Edited {
  readonly path: string;
  readonly raw: string;
  readonly visible: string;
}

export function parseError({ path, visible }: Edited, { start, message }: SyntaxProblem): PleatError {
  const lines = new LineMap(visible);
  const line = lines.lineOf(start);
  const text = lines.textOf(line);
  const what = text.includes("\u2588")
    ? `${path} would not parse.`
    : `${path}:${line} would not parse: ${message}\n${clip(text, 200)}\n`;
  const way = languageOfText(path, visible)?.hasGrammarGaps
    ? "Fix the patch; or, if you are sure that it is valid, send it with trust_syntax: true."
    : "Fix the patch.";
  return new PleatError(
    "PARSE_ERROR",
    `${what}${what.endsWith("\n") ? "" : " "}Nothing was written. ${way}`,
    {
      path,
      ...(!text.includes("\u2588") && { line }),
    },
  );
}

/** The first syntax error that the edits are to blame for. */
export async function newSyntaxError(
  file: OpenFile,
  outline: FileOutline,
  map: EditMap,
  after: Edited,
  errors: readonly SyntaxProblem[],
): Promise<SyntaxProblem | undefined> {
  const old = outline.syntaxErrors;
  if (old.length === 0 || errors.length === 0) return errors[0];
  const isSame = (before: SyntaxProblem, now: SyntaxProblem): boolean =>
    before.message === now.message &&
    contains(map.span({ start: before.start, end: before.start + 1 }), { start: now.start, end: now.start });
  const fresh = errors.filter((now) => !old.some((before) => isSame(before, now)));
  const isAnyFixed = old.some((before) => !errors.some((now) => isSame(before, now)));
  // A parser that stops at one error shows the next only once that one is fixed, and sees none beyond it.
  const isInEdit = ({ start }: SyntaxProblem): boolean =>
    map.edits.some((edit) => {
      const written = map.written(edit);
      return lineStartAt(after.raw, written.start) <= start && start <= lineEndAt(after.raw, written.end);
    });
  const blamed = isAnyFixed ? fresh.find(isInEdit) : fresh[0];
  return blamed ?? (await errorInIsolation(file, outline, map, after));
}

/** Parses the code around each edit apart from the rest: what was sound by itself must still be. */
async function errorInIsolation(
  file: OpenFile,
  outline: FileOutline,
  map: EditMap,
  after: Edited,
): Promise<SyntaxProblem | undefined> {
  const extractor = await outline.language.loadExtractor();
  const errorsIn = (text: string): readonly SyntaxProblem[] =>
    extractor.extract(text, file.path).syntaxErrors;
  const unavoidable = errorsIn("\n").length;
  for (const edit of map.edits) {
    const around = outline.symbols.filter((symbol) => contains(symbol, edit) && !hasFlag(symbol, "implicit"));
    const lines = {
      start: lineStartAt(file.raw, edit.start),
      end: edit.end > edit.start ? lineEndAt(file.raw, edit.end - 1) : edit.end,
    };
    const pieces: [Span, IndexedSymbol | undefined][] = [
      ...around.map((symbol): [Span, IndexedSymbol | undefined] => [symbol, parentOf(symbol)]),
      [{ start: lines.start, end: Math.max(lines.end, edit.end) }, around.at(-1)],
    ];
    for (const [piece, holder] of pieces) {
      const [open, close] = frameOf(file.raw, holder);
      if (errorsIn(open + slice(file.raw, piece) + close).length > unavoidable) continue;
      const [kept, written] = [map.span(piece), map.written(edit)];
      const now = { start: Math.min(kept.start, written.start), end: Math.max(kept.end, written.end) };
      const errors = errorsIn(open + slice(after.raw, now) + close);
      const error = errors.length > unavoidable ? errors.at(-1) : undefined;
      if (!error) break;
      return { ...error, start: Math.min(now.end, now.start + Math.max(0, error.start - open.length)) };
    }
  }
  return undefined;
}

function frameOf(text: string, holder: IndexedSymbol | undefined): [string, string] {
  if (!holder?.body || text[holder.body.start] !== "{") return ["", "\n"];
  const [open, close] = frameOf(text, parentOf(holder));
  return [`${open}${text.slice(holder.start, holder.body.start + 1)}\n`, `\n}${close}`];
}
