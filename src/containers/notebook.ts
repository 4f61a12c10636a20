// The cells of a notebook as one module, without what only IPython understands.
import { PleatError } from "../base/errors.ts";
import { type Span, contains, lineEndAt, slice } from "../base/positions.ts";
import { wordSet } from "../base/text.ts";
import type { FileFacts, SyntaxProblem } from "../model/facts.ts";
import { HEADING, MARKER } from "./cells.ts";
import type { Embedding } from "./embedding.ts";
import { wordsIn } from "./facts.ts";
import { blank } from "./text.ts";

const CELL = /(?<=^# %% cell \d+( \[\w+\])?\n)[^]*?(?=^# %% end$)/gm;
const CELL_MAGIC = /^\s*%%(?!(?:time|timeit|capture|prun|debug)\b)\w/;
/** What comes before a magic, a shell command or a call for help, and that. */
const MAGIC =
  /^([ \t]*(?:[\w.]+(?:, *[\w.]+)* *= *)?)(%%?[a-z].*(?:(?<=\\)\n.*)*|!(?!=).*(?:(?<=\\)\n.*)*|\?+[\w.*]+ *$|[\w.*]+\?\?? *$|(?:pip|conda|cd|ls) +[\w~/].*)/gim;
const SUPPLIED = wordSet("display get_ipython In Out exit quit _ __ ___");

export function readNotebook(text: string): Embedding {
  const regions: Span[] = [];
  const unread: Span[] = [];
  const errors: SyntaxProblem[] = [];
  const isNotebook = text.startsWith(HEADING);
  if (!isNotebook) errors.push({ start: 0, message: "it is no notebook in Python, and is read as text" });
  const code = (isNotebook ? text : blank(text))
    .replace(CELL, (cell: string, prose: string | undefined, start: number) => {
      const span = { start, end: start + cell.length };
      if (prose === undefined && !CELL_MAGIC.test(cell)) {
        regions.push(span);
        return withoutMagics(cell, start, unread);
      }
      if (prose === undefined) unread.push(span);
      // Nobody can say what a directive in such a cell covers.
      if (/(?<![`'"])@ai:/i.test(cell))
        errors.push({ start, message: "a directive in a cell that is not Python" });
      return blank(cell);
    })
    .replace(MARKER, blank);
  const runsOtherCode =
    /^\s*%(?:run|pylab|store|load|%\w+ .*(?:-o|--out|<<))\b|^\s*%%(?:capture|bigquery|sql) \w/m.test(text);

  const factsOf = (facts: FileFacts): FileFacts => ({
    ...facts,
    syntaxErrors: [...errors, ...facts.syntaxErrors].sort((a, b) => a.start - b.start),
    references: [
      ...facts.references.map((each) =>
        runsOtherCode || SUPPLIED.has(each.name) ? { ...each, guarded: true } : each,
      ),
      ...unread.flatMap((span) =>
        wordsIn(
          text,
          span,
          facts.symbols.findLastIndex((symbol) => contains(symbol, span)),
        ),
      ),
    ].sort((a, b) => a.start - b.start),
  });
  return {
    code,
    inPlace: code,
    extension: ".py",
    regions,
    factsOf,
    locate(start) {
      const holds = (span: Span): boolean => contains(span, { start, end: start + 1 });
      if (unread.some(holds)) return { role: "unknown" };
      return regions.some(holds)
        ? undefined
        : { role: "comment", span: { start, end: lineEndAt(text, start) } };
    },
    firstImport(statement) {
      const cell = regions.find((region) => !/^\s*%%/.test(slice(text, region)));
      if (!cell) throw new PleatError("INVALID_INPUT", "The notebook has no cell of code to import into.");
      return { start: cell.start, end: cell.start, text: `${statement}\n` };
    },
  };
}

/** Each becomes `_`, which IPython supplies, and whose value is not known. */
function withoutMagics(cell: string, start: number, unread: Span[]): string {
  return cell.replace(MAGIC, (line: string, before: string, magic: string, at: number) => {
    const isInString = (cell.slice(0, at).match(/"""|'''/g)?.length ?? 0) % 2 === 1;
    const continues = /^%\w+\)*$/.test(magic) && /["'\\]\s*$/.test(cell.slice(0, at)) && before !== "";
    if (isInString || continues || /^\w+ +(?:if|for|in|is|not|and|or)\b/.test(magic)) return line;
    unread.push({ start: start + at + before.length, end: start + at + line.length });
    return before + "_" + blank(magic.slice(1));
  });
}
