// `$X * 2` with `a + b` must not come to `a + b * 2`. The result is parsed, and brackets go where a group fell apart.
import { type Span, contains, partitionPoint, slice } from "../../base/positions.ts";
import type { TextEdit } from "../../model/editor.ts";
import { applyEdits, insertion, sortEdits } from "../../syntax/editing/text-edits.ts";
import type { Parse } from "../../syntax/tree-sitter.ts";
import { EditMap } from "../edit-map.ts";
import { type Code, isRun, nodesOf, tokenize } from "./code-tokens.ts";

export interface GroupedEdit extends TextEdit {
  /** Spans of its own text. */
  readonly groups: readonly Span[];
}

/** The edits with brackets where they are needed, and those that brackets do not mend. */
export function keepGroups<Edit extends GroupedEdit>(
  text: string,
  edits: readonly Edit[],
  parse: Parse,
): { edits: Edit[]; doubtful: Edit[] } {
  const result = applyEdits(text, edits);
  const map = new EditMap(edits);
  const exposed = edits.flatMap((edit) => {
    const offset = map.written(edit).start;
    return edit.groups
      .map((own) => ({ edit, own, start: offset + own.start, end: offset + own.end }))
      .filter((span) => hasOperator(slice(result, span)) && !isSetApart(result, span));
  });
  if (exposed.length === 0) return { edits: [...edits], doubtful: [] };
  const code = tokenize(result, parse(result));
  const broken = exposed.filter((span) => !holdsTogether(code, span));
  if (broken.length === 0) return { edits: [...edits], doubtful: [] };

  const brackets = new EditMap(sortEdits(broken.flatMap(bracketsAround)));
  const trial = applyEdits(result, brackets.edits);
  const bracketed = tokenize(trial, parse(trial));
  const mended = broken.filter((span) => {
    const { start, end } = brackets.span(span);
    return (
      bracketed.errorCount <= code.errorCount && holdsTogether(bracketed, { start: start - 1, end: end + 1 })
    );
  });
  return {
    edits: edits.map((edit) => ({
      ...edit,
      text: applyEdits(
        edit.text,
        mended.flatMap((span) => (span.edit === edit ? bracketsAround(span.own) : [])),
      ),
    })),
    doubtful: broken.filter((span) => !mended.includes(span)).map(({ edit }) => edit),
  };
}

function bracketsAround({ start, end }: Span): TextEdit[] {
  return [insertion(start, "("), insertion(end, ")")];
}

/** Whether it is more than names, calls and members. */
function hasOperator(code: string): boolean {
  let outer = code;
  for (let last = ""; last !== outer;) [last, outer] = [outer, outer.replace(/[([{][^()[\]{}]*[)\]}]/g, "")];
  return /[^\p{L}\p{N}_$.]/u.test(outer.replace(/::|->/g, ""));
}

function isSetApart(text: string, { start, end }: Span): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 200), start), text.slice(end, end + 200)];
  return /[([{,;]\s*$/.test(before) && /^\s*[)\]},;]/.test(after);
}

function holdsTogether(code: Code, span: Span): boolean {
  const first = partitionPoint(code.tokens, ({ end }) => end <= span.start);
  const end = partitionPoint(code.tokens, ({ start }) => start < span.end);
  const token = code.tokens[first];
  // In a string or a comment, it is only text.
  if (!token || end <= first || token.isQuoted || contains(token, span)) return true;
  return nodesOf(code, first, end).length > 0 || isRun(code, first, end);
}
