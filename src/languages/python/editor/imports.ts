import { PleatError } from "../../../base/errors.ts";
import { type Span, lineEndAt, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import {
  type Ranked,
  importBlock,
  intoOrderedList,
  placeImports,
} from "../../../syntax/editing/import-order.ts";
import { appendToList } from "../../../syntax/editing/lists.ts";
import {
  applyEdits,
  indentAt,
  insertion,
  linesAfter,
  replacement,
  skipBlanksBack,
} from "../../../syntax/editing/text-edits.ts";
import { STANDARD_MODULES } from "../standard-library.ts";
import { type LogicalLine, scanLogicalLines } from "../syntax/logical-lines.ts";

export interface Statement extends Span {
  /** Undefined for a plain `import`. */
  readonly from: (Span & { readonly text: string }) | undefined;
  readonly items: readonly (Span & { readonly name: string; readonly alias: string | undefined })[];
  /** Among the imports that head the file. */
  readonly isLeading: boolean;
  readonly isTypeOnly: boolean;
}

type Source = Omit<EditSource, "facts">;

export const TYPE_CHECKING = /^if\s+(?:\w+\.)?TYPE_CHECKING\s*:$/;
const BLACK_WIDTH = 88;

export function statementsIn(text: string): Statement[] {
  const { lines, flattened } = scanLogicalLines(text);
  let isLeading = true;
  let header = "";
  return lines.flatMap((line, index) => {
    const code = slice(flattened, line);
    if (line.column === 0) header = code;
    const statement = statementAt(code, line);
    if (!statement && !(index === 0 && isDocstring(code))) isLeading = false;
    return statement ? { ...statement, isLeading, isTypeOnly: TYPE_CHECKING.test(header) } : [];
  });
}

function statementAt(
  code: string,
  { start, end }: Span,
): Omit<Statement, "isLeading" | "isTypeOnly"> | undefined {
  const match = /^(?:from\s*([\p{L}\p{N}_.]+)\s+)?import\b\s*\(?([\p{L}\p{N}_.,*\s]*)\)?$/du.exec(code);
  const [, from, list] = match?.indices ?? [];
  if (!match || !list) return undefined;
  const items = [...(match[2] ?? "").matchAll(/([^\s,]+)(?:\s+as\s+([^\s,]+))?/g)].map((item) => {
    const at = start + list[0] + item.index;
    return { start: at, end: at + item[0].length, name: item[1] ?? "", alias: item[2] };
  });
  const isList = items
    .slice(1)
    .every((item, at) => code.slice((items[at]?.end ?? 0) - start, item.start - start).includes(","));
  if (items.length === 0 || !isList) return undefined;
  return {
    start,
    end,
    items,
    from: from && { start: start + from[0], end: start + from[1], text: match[1] ?? "" },
  };
}

function isDocstring(code: string): boolean {
  return /^[rRuU]?["']/.test(code);
}

/** Also takes imports under `if TYPE_CHECKING:`, which join the file's block of those. */
export function addImport(source: Source, statement: string): TextEdit[] {
  const { text, path } = source;
  const wanted = statementsIn(statement);
  const forTypes = wanted.every(({ isTypeOnly }) => isTypeOnly);
  if (wanted.length === 0 || wanted.length !== scanLogicalLines(statement).lines.length - Number(forTypes))
    throw new PleatError("INVALID_INPUT", 'The value must be an import, such as "from pkg import name".');

  const { lines, flattened } = scanLogicalLines(text);
  const topLevel = lines.filter(({ column }) => column === 0);
  // Imports further down come after code that may need the new one.
  const firstCode = topLevel.find((line) => isDefinition(slice(text, line)))?.start ?? Infinity;
  const present = statementsIn(text).filter(
    ({ start, isTypeOnly }) => start < firstCode && (forTypes ? isTypeOnly : indentAt(text, start) === ""),
  );
  const namesOf = ({ items }: Statement): string[] =>
    items.map(({ name, alias }) => (alias ? `${name} as ${alias}` : name));
  const indent = forTypes ? indentAt(text, present[0]?.start ?? 0) || source.indentUnit : "";

  const edits: TextEdit[] = [];
  const added: (Ranked & { line: string })[] = [];
  for (const from of new Set(wanted.map((each) => each.from?.text))) {
    const known = present.filter((each) => each.from?.text === from);
    const names = new Set(wanted.filter((each) => each.from?.text === from).flatMap(namesOf));
    const missing = [...names].filter((name) => !known.flatMap(namesOf).includes(name));
    const host = missing.includes("*") ? undefined : known.find((each) => !namesOf(each).includes("*"));
    if (missing.length === 0) continue;
    if (from === undefined)
      added.push(
        ...missing.map((name) => ({ ...ranked(name, false, path), line: `${indent}import ${name}` })),
      );
    else if (host) edits.push(...merge(source, flattened, host, missing));
    else {
      const line = wrapped(source, indent, `from ${from} import ${missing.join(", ")}`);
      added.push({ ...ranked(from, true, path), line: indent + line });
    }
  }
  if (added.length === 0) return edits;
  const neighbours = present
    .filter(({ isLeading }) => isLeading || forTypes)
    .map((each) => ({ ...each, ...ranked(each.from?.text ?? each.items[0]?.name ?? "", !!each.from, path) }));
  if (neighbours.length > 0) return [...edits, ...placeImports(text, neighbours, added, true)];
  const block = (forTypes ? "if TYPE_CHECKING:\n" : "") + importBlock(added);
  const [first] = topLevel;
  const docstring = first && isDocstring(slice(text, first)) ? first : undefined;
  const previous = statementsIn(text).findLast(({ isLeading }) => isLeading) ?? docstring;
  return [...edits, previous ? linesAfter(text, previous.end, `\n${block}`) : atTop(text, first, block)];
}

/** As isort has it: the future, the standard library, packages, the file's own package, then relative ones. */
function ranked(module: string, isFrom: boolean, path: string): Ranked {
  const [top = ""] = module.split(/[.\s]/);
  const isOwn = path.split("/").slice(0, -1).includes(top);
  const rank = top === "__future__" ? 0 : STANDARD_MODULES.has(top) ? 1 : top === "" ? 4 : isOwn ? 3 : 2;
  const furthestFirst = module.toLowerCase().replace(/^\.+/, (dots) => `${99 - dots.length}`);
  return { rank, module, key: `${Number(isFrom)}${furthestFirst}` };
}

function isDefinition(code: string): boolean {
  return /^(?:@|def\b|async\b|class\b)/.test(code);
}

/** Below the comments that head the file, and above those that belong to its first statement. */
function atTop(text: string, first: LogicalLine | undefined, block: string): TextEdit {
  const head = text.slice(0, first?.start);
  const special = /^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/.exec(head)?.[0].length ?? 0;
  const paragraphs = /^[^]*\n[ \t]*\r?\n/.exec(head)?.[0].length ?? 0;
  if (!first) return linesAfter(text, text.length, block);
  return insertion(
    Math.max(special, paragraphs),
    `${block}\n${isDefinition(slice(text, first)) ? "\n\n" : "\n"}`,
  );
}

function merge(source: Source, flattened: string, host: Statement, names: readonly string[]): TextEdit[] {
  const { text } = source;
  const [edits, atEnd] = intoOrderedList(text, host.items, names);
  if (flattened[host.end - 1] === ")") {
    const brackets = { start: flattened.indexOf("(", host.start), end: host.end };
    const lastEnd = skipBlanksBack(flattened, host.end - 1);
    return atEnd.length > 0 ? [...edits, ...appendToList(text, brackets, lastEnd, atEnd)] : edits;
  }
  if (atEnd.length > 0) edits.push(insertion(host.end, `, ${atEnd.join(", ")}`));
  if (lineEndAt(text, host.start) !== host.end) return edits;
  const line = applyEdits(text.slice(0, host.end), edits).slice(host.start);
  return [replacement(host, wrapped(source, indentAt(text, host.start), line))];
}

/** As Black leaves a long import, unless the file shows that it allows lines as long. */
function wrapped({ text, indentUnit }: Source, indent: string, line: string): string {
  const { length } = indent + line;
  const [head, list = ""] = line.split(" import ");
  if (length <= BLACK_WIDTH || list === "*" || text.split("\n").some((other) => other.length >= length))
    return line;
  const items = list.split(/,\s*/).map((item) => `${indent}${indentUnit}${item},\n`);
  return `${head} import (\n${items.join("")}${indent})`;
}
