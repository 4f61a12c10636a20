// The grammar reads directives only between whole declarations, so it is shown none of them.
import { wordSet } from "../../../base/text.ts";
import type { SyntaxProblem } from "../../../model/facts.ts";
import { type Scan, type Token, pairBrackets } from "./tokens.ts";

export interface Preprocessed {
  /** The code to parse: all branches of a conditional where they can follow each other, or else the first. */
  readonly code: Token[];
  /** The code of the other branches. */
  readonly leftOut: Token[];
  /** Each begins with `#`. Those under `#if 0` are not among them. */
  readonly directives: Token[][];
  readonly errors: SyntaxProblem[];
}

interface Conditional {
  readonly start: number;
  /** Where each branch begins in the code. */
  readonly branchStarts: number[];
  isDead: boolean;
}

const DIRECTIVES = wordSet(`define undef include include_next import embed if ifdef ifndef elif elifdef
  elifndef else endif line error warning pragma ident sccs assert unassert using region endregion`);

export function preprocess({ items }: Scan): Preprocessed {
  const result: Preprocessed = { code: [], leftOut: [], directives: [], errors: [] };
  const { code, leftOut, directives, errors } = result;
  const open: Conditional[] = [];
  for (const item of items) {
    const isDead = open.some((conditional) => conditional.isDead);
    if (!Array.isArray(item)) {
      (isDead ? leftOut : code).push(item);
      continue;
    }
    const [sign, name, operand] = item;
    const [start, word] = [sign?.start ?? 0, name?.kind === "word" ? name.text : ""];
    const isNever = item.length === 3 && operand?.text === "0";
    const current = open.at(-1);
    if (!isDead) directives.push(item);
    if (word && !DIRECTIVES.has(word)) {
      if (!current) errors.push({ start, message: "unknown preprocessor directive" });
    } else if (word.startsWith("if")) open.push({ start, branchStarts: [code.length], isDead: isNever });
    else if (word === "endif" || word.startsWith("el")) {
      if (!current) errors.push({ start, message: "no #if is open here" });
      else if (word === "endif") closeConditional(open.pop() ?? current, result);
      else {
        current.branchStarts.push(code.length);
        current.isDead = isNever;
      }
    }
  }
  for (const { start } of open) errors.push({ start, message: "missing #endif" });
  return result;
}

function closeConditional({ branchStarts }: Conditional, { code, leftOut }: Preprocessed): void {
  const starts = [...new Set(branchStarts)].filter((start) => start < code.length);
  const second = starts[1];
  if (second === undefined) return;
  if (starts.every((start, at) => standsAlone(code.slice(start, starts[at + 1]), code[(starts[0] ?? 0) - 1])))
    return;
  for (const token of code.splice(second)) leftOut.push(token);
}

/** Whether the branch is whole statements, declarations or list entries, so that another may follow it. */
function standsAlone(branch: readonly Token[], before: Token | undefined): boolean {
  const continues = /^(?:=|else|do|return|static|extern|typedef)$/.test(before?.text ?? "");
  if (continues || /^(?:else|[{=])$/.test(branch[0]?.text ?? "") || pairBrackets(branch) === undefined)
    return false;
  const last = branch.at(-1);
  if (/^[;},]$/.test(last?.text ?? "")) return true;
  // It may end in a macro that needs no semicolon, but not in the head of a function.
  const tail = branch.slice(branch.findLastIndex(({ text }) => text === ";" || text === "}") + 1);
  return tail.length < branch.length && /^[A-Z_\d]+$/.test(tail[0]?.text ?? "");
}
