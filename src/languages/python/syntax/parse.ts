import type { SyntaxProblem } from "../../facts.ts";
import type { Parse, SyntaxTree } from "../../shared/tree-sitter.ts";
import { checkLayout } from "./layout.ts";
import { type LogicalLine, type Overwrite, overwrite, scanLogicalLines } from "./logical-lines.ts";
import { simplifyLine } from "./new-syntax.ts";

/**
 * Parses as Python does, where the grammar alone is both too lenient and too strict.
 *
 * Where the grammar fails, each logical line is tried by itself. One that uses newer syntax is simplified
 * and one that is broken is replaced, always at equal length, so that the rest of the file parses.
 */
export function parsePython(text: string, parse: Parse): SyntaxTree {
  const tree = parse(text);
  if (tree.errors.length === 0) {
    const problems = checkLayout(tree.root, text);
    if (problems.length === 0) return tree;
  }
  const { flattened, lines, comments, strings } = scanLogicalLines(text);
  const withoutStrings = overwrite(
    flattened,
    strings.map(({ start, end }) => ({ start, text: '"'.repeat(end - start) })),
  );
  const errors: SyntaxProblem[] = [];
  const edits: Overwrite[] = [];
  lines.forEach((line, index) => {
    const source = flattened.slice(line.start, line.end);
    const code = withoutStrings.slice(line.start, line.end);
    const problem = problemIn(source, parse);
    if (!problem && !line.isUnclosed) return;
    const simplified = overwrite(source, simplifyLine(code));
    if (!line.isUnclosed && simplified !== source && !problemIn(simplified, parse)) {
      edits.push({ start: line.start, text: simplified });
      return;
    }
    errors.push(
      problem && !line.isUnclosed
        ? { start: line.start + problem.start, message: problem.message }
        : { start: line.start, message: "a bracket or string is never closed" },
    );
    edits.push({ start: line.start, text: standIn(code, opensBlock(text, line, lines[index + 1])) });
  });
  const repairedText = overwrite(flattened, edits);
  const repaired = parse(repairedText);
  const layoutProblems = checkLayout(repaired.root, repairedText);
  if (repaired.errors.length === 0) errors.push(...layoutProblems);
  else if (errors.length === 0) errors.push(...repaired.errors);
  return { root: repaired.root, comments, errors };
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

function opensBlock(text: string, line: LogicalLine, next: LogicalLine | undefined): boolean {
  const columnOf = ({ start }: LogicalLine): number => start - text.lastIndexOf("\n", start);
  return next !== undefined && columnOf(next) > columnOf(line);
}

/** Valid code as long as a broken line, which keeps the name that it defines and its place among the blocks. */
function standIn(code: string, isHeader: boolean): string {
  const definition = /^(?:(?:async\s+)?def|class)\s+[\p{ID_Start}_]\p{ID_Continue}*/u.exec(code)?.[0];
  const keyword = /^(?:(?:elif|except|else|finally|try|case)\b|@)/.exec(code)?.[0];
  const assignment = /^[A-Za-z_]\w*\s*=(?!=)/.exec(code)?.[0];
  const colon = isHeader ? ":" : ":0";
  let [head, tail] = [`${assignment ?? ""}(`, ")"];
  if (definition) [head, tail] = [`${definition}(`, `)${colon}`];
  else if (keyword === "@") head = "@(";
  else if (keyword === "else" || keyword === "finally" || keyword === "try") [head, tail] = [keyword, colon];
  else if (keyword) [head, tail] = [`${keyword}(`, `)${colon}`];
  else if (isHeader) [head, tail] = [/^(?:for|while)\b/.test(code) ? "while(" : "if(", "):"];
  const padding = code.length - head.length - tail.length;
  if (padding >= 0) return head + " ".repeat(padding) + tail;
  return isHeader && code.length >= 5 ? `${"if 0".padEnd(code.length - 1)}:` : "0".padEnd(code.length);
}
