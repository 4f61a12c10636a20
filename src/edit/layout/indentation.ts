// Code arrives at any indentation, and is moved as a whole to where it belongs: the indentation of its own
// outermost level comes off each line, and that of its place goes on.

/** A line of sent code. A literal one begins inside a string, so its blanks are content. */
export interface CodeLine {
  readonly text: string;
  readonly isLiteral: boolean;
}

const SAMPLED_LINES = 4000;

export function leadingBlanks(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** One level of a text's indentation, judged by the lines that follow a block's opening. */
export function indentUnitOf(text: string): string | undefined {
  const votes = new Map<string, number>();
  let previous = "";
  for (const line of text.split("\n", SAMPLED_LINES)) {
    if (line.trim() === "") continue;
    const [outer, inner] = [leadingBlanks(previous), leadingBlanks(line)];
    const step = inner.startsWith(outer) ? inner.slice(outer.length) : "";
    if (previous !== "" && /^(?:\t| {2,8})$/.test(step) && !/^\s*\*/.test(line))
      votes.set(step, (votes.get(step) ?? 0) + (/[:{]$/.test(previous.trimEnd()) ? 100 : 1));
    previous = line;
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function isCode({ text, isLiteral }: CodeLine): boolean {
  return !isLiteral && text.trim() !== "";
}

/**
 * The indentation of the code's outermost level. Where the first line has none, the code is either at
 * column 0, or as `expand` gives it: cut out of its place, with only the later lines still at `indent`.
 */
export function ownIndent(lines: readonly CodeLine[], indent: string, mayBeCutOut: boolean): string {
  const [first, ...rest] = lines.filter(isCode).map(({ text }) => text);
  const firstIndent = leadingBlanks(first ?? "");
  if (firstIndent !== "" || !mayBeCutOut) return firstIndent;
  const least = rest.reduce((width, line) => Math.min(width, leadingBlanks(line).length), Infinity);
  const at = rest.findIndex((line) => leadingBlanks(line).length === least);
  const outermost = rest[at];
  if (outermost === undefined) return "";
  const found = leadingBlanks(outermost);
  if (!isNested([first ?? "", ...rest.slice(0, at)], outermost.trim())) return found;
  return found.length > indent.length && found.startsWith(indent) ? indent : "";
}

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:^|\s)(?:#\s|\/\/).*|\/\*.*?\*\//g;

/** Whether a line lies inside what the lines before it began, rather than beside or at the end of it. */
function isNested(before: readonly string[], line: string): boolean {
  if (/^(?:[)\]}]|end\b|\/?>|<\/)/.test(line)) return false;
  const code = before.map((each) => each.replace(STRING_OR_COMMENT, "_").replace(/_$/, "")).join("\n");
  const depth = code.replace(/[^([{]/g, "").length - code.replace(/[^)\]}]/g, "").length;
  return depth > 0 || /(?:[:=+|&?\\]|=>|->)$/.test(code.trimEnd()) || /^(?:[.?:|&+*]|\/\*\/)/.test(line);
}

/** Moves lines from one indentation to another, and turns their tabs or spaces into the file's. */
export function shiftLines(lines: readonly CodeLine[], from: string, to: string, unit: string): string[] {
  const relative = lines.map((line) => (isCode(line) ? withoutIndent(line.text, from) : ""));
  const ownUnit = indentUnitOf(relative.join("\n")) ?? (unit === "\t" ? "    " : unit);
  return lines.map((line, index) => {
    if (!isCode(line)) return line.isLiteral || from === to ? line.text : "";
    // A line left of the code's own level, such as a label, stays as far left of the new one.
    const lacking = Math.max(0, from.length - leadingBlanks(line.text).length);
    const base = lacking > 0 && from === to ? leadingBlanks(line.text) : to.slice(lacking);
    return base + inStyleOf(unit, relative[index] ?? "", ownUnit);
  });
}

function withoutIndent(line: string, indent: string): string {
  return line.slice(Math.min(indent.length, leadingBlanks(line).length));
}

/** Spaces that follow a tab, or are less than a level, align rather than indent, and stay. */
export function inStyleOf(unit: string, line: string, ownUnit: string): string {
  if (unit !== "\t") return line.replace(/^\t+/, (tabs) => unit.repeat(tabs.length));
  if (ownUnit === "\t") return line;
  return line.replace(
    /^ +/,
    ({ length }) => "\t".repeat(Math.floor(length / ownUnit.length)) + " ".repeat(length % ownUnit.length),
  );
}
