// A Jupyter notebook as text. Each line of a cell stands on the line that it has in the file, so line numbers
// agree with other tools; outputs and metadata are blank lines, and keep their bytes when the text is packed.
import { type Node, type ParseError, findNodeAtLocation, parseTree } from "jsonc-parser";
import { PleatError } from "../base/errors.ts";
import type { Unpacked } from "../model/language.ts";

export const HEADING = "# %% notebook";
export const MARKER = /^# %% (?:notebook|end|cell \d+(?: \[\w+\])?)$/gm;
const PROSE_PREFIX = /^#(?: |$)/;

interface Cell {
  /** The fixed text between the previous cell's lines and this one's. */
  readonly before: string;
  readonly isCode: boolean;
  readonly node: Node;
  readonly source: string;
}

/** Undefined for what is no notebook in Python. */
export function unpackNotebook(json: string): Unpacked | undefined {
  const cells = cellsOf(json);
  if (!cells) return undefined;
  const ending = cells.length > 0 ? "# %% end\n" : `${HEADING}\n`;
  const text = cells.map((cell) => cell.before + linesOf(cell)).join("") + ending;
  // A cell that holds a marker would make the text ambiguous.
  if (text.match(MARKER)?.length !== 2 * cells.length + 1) return undefined;
  return { text, pack: (edited, path) => pack(json, cells, bodiesIn(edited, cells, ending, path), path) };
}

function cellsOf(json: string): Cell[] | undefined {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(json, errors, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const at = (node: Node | undefined, ...path: string[]): Node | undefined =>
    node && findNodeAtLocation(node, path);
  const language: unknown = (
    at(root, "metadata", "kernelspec", "language") ?? at(root, "metadata", "language_info", "name")
  )?.value;
  const list = at(root, "cells");
  if (
    errors.length > 0 ||
    list?.type !== "array" ||
    (typeof language === "string" && !/python/i.test(language))
  )
    return undefined;

  const cells: Cell[] = [];
  let end = 0;
  for (const [index, cell] of (list.children ?? []).entries()) {
    const [node, type] = [at(cell, "source"), String(at(cell, "cell_type")?.value)];
    const parts = node?.type === "array" ? (node.children ?? []) : [node];
    if (!node || parts.some((part) => part?.type !== "string") || !/^\w+$/.test(type)) return undefined;
    // `[]` has no line on which its text could stand.
    if (parts.length === 0 && node.length === 2) continue;
    const gap = json.slice(end, node.offset).replace(/[^\n]+/g, "") || "\n";
    const marker = `# %% cell ${index + 1}${type === "code" ? "" : ` [${type}]`}\n`;
    const source = parts.map((part) => part?.value as string).join("");
    cells.push({
      before: (end === 0 ? HEADING : "# %% end") + gap + marker,
      isCode: type === "code",
      node,
      source,
    });
    end = node.offset + node.length;
  }
  return cells;
}

/** Prose is shown as comments. */
function linesOf({ source, isCode }: Cell): string {
  const lines = source === "" || source.endsWith("\n") ? source : `${source}\n`;
  return isCode ? lines : lines.replace(/[^\n]*\n/g, (line) => (line === "\n" ? "#\n" : `# ${line}`));
}

function bodiesIn(text: string, cells: readonly Cell[], ending: string, path: string): string[] {
  const fences = [...cells.map(({ before }) => before), ending];
  let at = 0;
  const pieces = fences.map((fence) => {
    const start = text.indexOf(fence, at);
    if (start < 0 || (start > 0 && text[start - 1] !== "\n")) throw outsideCells(path);
    const piece = text.slice(at, start);
    at = start + fence.length;
    return piece;
  });
  if (pieces[0] !== "" || at < text.length || text.match(MARKER)?.length !== 2 * cells.length + 1)
    throw outsideCells(path);
  return pieces.slice(1);
}

function outsideCells(path: string): PleatError {
  return new PleatError(
    "UNSUPPORTED",
    `${path} is a notebook: a patch can change only the lines between a cell's "# %% cell" and its "# %% end", and cannot add or remove a cell. In a cell of prose, each line begins with "# ".`,
  );
}

function pack(json: string, cells: readonly Cell[], bodies: readonly string[], path: string): string {
  let [packed, at] = ["", 0];
  for (const [index, cell] of cells.entries()) {
    const body = bodies[index] ?? "";
    if (body === linesOf(cell)) continue;
    const lines = body.match(/[^\n]*\n/g) ?? [];
    if (!cell.isCode && !lines.every((line) => PROSE_PREFIX.test(line.trimEnd()))) throw outsideCells(path);
    const whole = cell.isCode ? body : lines.map((line) => line.replace(/^# ?/, "")).join("");
    const source = cell.source.endsWith("\n") ? whole : whole.replace(/(?<=[^\r\n])\n$/, "");
    packed += json.slice(at, cell.node.offset) + spelled(json, cell.node, source);
    at = cell.node.offset + cell.node.length;
  }
  return packed + json.slice(at);
}

/** In the layout that the cell had. A line that stays keeps its escapes. */
function spelled(json: string, node: Node, source: string): string {
  if (node.type === "string") return JSON.stringify(source);
  const writtenAs = ({ offset, length }: Node): string => json.slice(offset, offset + length);
  const known = new Map(node.children?.map((line) => [line.value as string, writtenAs(line)]));
  const lines = (source.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
    (line) => known.get(line) ?? JSON.stringify(line),
  );
  const [, opening = "", closing = ""] = /^\[(\s*)[^]*?(?<!\s)(\s*)\]$/.exec(writtenAs(node)) ?? [];
  if (lines.length === 0) return `[${closing || opening || '""'}]`;
  const [first, second] = node.children ?? [];
  const separator = first && second ? json.slice(first.offset + first.length, second.offset) : `,${opening}`;
  return `[${opening}${lines.join(separator)}${first ? closing : opening}]`;
}
