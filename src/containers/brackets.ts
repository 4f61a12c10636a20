// Finds where a piece of JavaScript ends without parsing it, as a template's scanner must.

const STRING_OR_COMMENT = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const REGEX = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//y;
const TEMPLATE_TEXT = /(?:\\[^]|\$(?!\{)|[^`\\$])*(?:`|\$\{|$)/y;
const BEFORE_OPERAND = /(?:[(,=:[!&|?{};>]|\breturn)$/;

/** Reads what begins at an offset where an operand may stand, and says where that ends. */
export type OperandReader = (start: number) => number | undefined;

/**
 * The first offset from `start` on that is outside brackets, strings and comments, and where either the
 * sticky `stop` matches or a bracket closes that opened earlier. Failing that, the end of the text.
 */
export function scanCode(text: string, start: number, stop?: RegExp, readMarkup?: OperandReader): number {
  const open: string[] = [];
  let codeEnd = start;
  for (let at = start; at < text.length;) {
    const letter = text.charAt(at);
    if (open.length === 0 && stop && endOf(stop, text, at) !== undefined) return at;
    let next: number | undefined;
    if ("([{".includes(letter)) open.push(letter);
    else if (letter === "`" || ")]}".includes(letter)) {
      const opener = letter === "`" ? letter : open.pop();
      if (opener === undefined) return at;
      next = opener === "`" ? (endOf(TEMPLATE_TEXT, text, at + 1) ?? text.length) : undefined;
      if (next !== undefined && text[next - 1] === "{") open.push("`");
    } else if ("\"'/<".includes(letter)) {
      next = endOf(STRING_OR_COMMENT, text, at);
      if (next !== undefined && letter === "/") {
        at = next;
        continue;
      }
      if (codeEnd === start || BEFORE_OPERAND.test(text.slice(Math.max(0, codeEnd - 7), codeEnd)))
        next ??= letter === "<" ? readMarkup?.(at) : endOf(REGEX, text, at);
    }
    at = next ?? at + 1;
    if (letter > " ") codeEnd = at;
  }
  return text.length;
}

/** Where a sticky pattern's match at `at` ends. */
export function endOf(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
