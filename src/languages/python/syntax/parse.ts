import type { SyntaxProblem } from "../../../model/facts.ts";
import type { Parse, SyntaxTree } from "../../../syntax/tree-sitter.ts";
import { checkLayout } from "./layout.ts";
import { type LogicalLine, type Overwrite, overwrite, scanLogicalLines } from "./logical-lines.ts";
import { simplifyLine } from "./new-syntax.ts";
import { standIn, strayLines } from "./stand-ins.ts";

/**
 * Parses as Python does, where the grammar alone is both too lenient and too strict.
 *
 * Where the grammar fails, each logical line is tried by itself. One that uses newer syntax is simplified
 * and one that is broken is replaced, always at equal length, so that the rest of the file parses.
 */
export function parsePython(text: string, parse: Parse): SyntaxTree {
  const tree = parse(text);
  if (tree.errors.length === 0 && checkLayout(tree.root, text).length === 0) return tree;
  const { flattened, lines, comments, strings } = scanLogicalLines(text);
  const withoutStrings = overwrite(
    flattened,
    strings.map(({ start, end }) => ({ start, text: '"'.repeat(end - start) })),
  );
  const strays = strayLines(lines, withoutStrings);
  const errors: SyntaxProblem[] = [];
  const edits: Overwrite[] = [];
  const afterBrokenLines = new Set<number | undefined>();
  lines.forEach((line, index) => {
    const source = flattened.slice(line.start, line.end);
    const code = withoutStrings.slice(line.start, line.end);
    const problem = problemOfLine(line, strays) ?? problemIn(source, parse);
    if (!problem) return;
    const simplified = simplifyLine(source, code);
    if (simplified !== source && !problemOfLine(line, strays) && !problemIn(simplified, parse)) {
      edits.push({ start: line.start, text: simplified });
      return;
    }
    const next = lines[index + 1];
    const opensBlock = next !== undefined && next.column > line.column;
    errors.push({ start: line.start + problem.start, message: problem.message });
    edits.push({ start: line.start, text: standIn(code, opensBlock, strays.has(line)) });
    afterBrokenLines.add(next?.start);
  });
  const repairedText = overwrite(flattened, edits);
  const repaired = parse(repairedText);
  const layoutProblems = checkLayout(repaired.root, repairedText);
  // What follows from an error that is reported already is left out.
  const remaining =
    repaired.errors.length === 0
      ? layoutProblems.filter(({ start }) => !afterBrokenLines.has(start))
      : repaired.errors.filter(() => errors.length === 0);
  return { root: repaired.root, comments, errors: errors.concat(remaining) };
}

function problemOfLine(line: LogicalLine, strays: ReadonlySet<LogicalLine>): SyntaxProblem | undefined {
  if (line.isUnclosed) return { start: 0, message: "a bracket or string is never closed" };
  return strays.has(line)
    ? { start: 0, message: "this belongs to no statement at its indentation" }
    : undefined;
}

/** Parses one logical line inside the least that it needs around it. */
function problemIn(line: string, parse: Parse): SyntaxProblem | undefined {
  const isHeader = line.endsWith(":");
  const word = /^(?:@|\w+)/.exec(line)?.[0] ?? "";
  let [before, after] = ["", isHeader ? " 0" : ""];
  if (word === "@") after = "\ndef f(): 0";
  else if (word === "elif" || word === "else") before = "if 0: 0\n";
  else if (word === "except" || word === "finally") before = "try: 0\n";
  else if (word === "try") after += "\nfinally: 0";
  else if (word === "match" && isHeader) after = "\n case 0: 0";
  else if (word === "case" && parse(`match 0:\n ${line}${after}\n`).errors.length === 0) return undefined;
  const [error] = parse(`${before}${line}${after}\n`).errors;
  return error && { ...error, start: Math.max(0, Math.min(error.start - before.length, line.length - 1)) };
}
