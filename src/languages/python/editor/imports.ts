import { PleatError } from "../../../base/errors.ts";
import { type Span, slice } from "../../../base/positions.ts";
import type { EditSource, TextEdit } from "../../../model/editor.ts";
import { appendToList } from "../../../syntax/editing/lists.ts";
import { insertion, linesAfter, linesBefore, skipBlanksBack } from "../../../syntax/editing/text-edits.ts";
import { scanLogicalLines } from "../syntax/logical-lines.ts";

interface Import extends Span {
  /** Undefined for a plain `import`. */
  readonly from: string | undefined;
  readonly names: readonly string[];
}

const FUTURE = "__future__";
const NAME = /^(?:\*|[\p{L}\p{N}_.]+(?: as [\p{L}\p{N}_]+)?)$/u;

export function addImport(source: EditSource, statement: string): TextEdit[] {
  const { text } = source;
  const sent = scanLogicalLines(statement);
  const wanted = sent.lines.map((line) => importAt(sent.flattened, line));
  if (wanted.length === 0 || wanted.includes(undefined))
    throw new PleatError("INVALID_INPUT", 'The value must be an import, such as "from pkg import name".');

  const { lines, flattened } = scanLogicalLines(text);
  const topLevel = lines.filter(({ column }) => column === 0);
  const docstring = /^[rRuU]?["']/.test(slice(text, topLevel[0] ?? { start: 0, end: 0 }))
    ? topLevel.shift()
    : undefined;
  // Imports further down come after code that may need the new one.
  const firstCode = topLevel.findIndex((line) => /^(?:@|def\b|async\b|class\b)/.test(slice(text, line)));
  const present = topLevel
    .slice(0, firstCode < 0 ? undefined : firstCode)
    .flatMap((line) => importAt(flattened, line) ?? []);
  const firstOther = topLevel.find((line) => !present.some(({ start }) => start === line.start));
  const leading = present.filter(({ start }) => start < (firstOther?.start ?? Infinity));

  const edits: TextEdit[] = [];
  const added: string[] = [];
  for (const from of new Set(wanted.map((each) => each?.from))) {
    const known = present.filter((each) => each.from === from);
    const names = wanted.flatMap((each) => (each && each.from === from ? each.names : []));
    const missing = [...new Set(names)].filter((name) => !known.some((each) => each.names.includes(name)));
    const host =
      from === undefined || missing.includes("*")
        ? undefined
        : known.find((each) => !each.names.includes("*"));
    if (missing.length === 0) continue;
    if (host) edits.push(...merge(source, flattened, host, missing));
    else if (from === undefined) added.push(...missing.map((name) => `import ${name}`));
    else if (from === FUTURE && leading[0])
      edits.push(linesBefore(text, leading[0].start, `from ${from} import ${missing.join(", ")}`));
    else added[from === FUTURE ? "unshift" : "push"](`from ${from} import ${missing.join(", ")}`);
  }
  if (added.length === 0) return edits;
  const block = added.join("\n");
  const isPlain = added.every((line) => line.startsWith("import "));
  const neighbour =
    (isPlain ? leading.findLast(({ from }) => from === undefined) : undefined) ?? leading.at(-1);
  if (neighbour) return [...edits, linesAfter(text, neighbour.end, block)];
  if (docstring) return [...edits, linesAfter(text, docstring.end, `\n${block}`)];
  return [...edits, atTop(text, firstOther, block)];
}

/** Below the comments that head the file, and above those that belong to its first statement. */
function atTop(text: string, first: Span | undefined, block: string): TextEdit {
  const head = text.slice(0, first?.start);
  const special = /^(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/.exec(head)?.[0].length ?? 0;
  const paragraphs = /^[^]*\n[ \t]*\r?\n/.exec(head)?.[0].length ?? 0;
  if (!first) return linesAfter(text, text.length, block);
  const gap = /^(?:@|def\b|async\b|class\b)/.test(slice(text, first)) ? "\n\n" : "\n";
  return insertion(Math.max(special, paragraphs), `${block}\n${gap}`);
}

function merge(source: EditSource, flattened: string, host: Import, names: readonly string[]): TextEdit[] {
  if (flattened[host.end - 1] !== ")") return [insertion(host.end, `, ${names.join(", ")}`)];
  const open = flattened.indexOf("(", host.start);
  return appendToList(
    source.text,
    { start: open, end: host.end },
    skipBlanksBack(flattened, host.end - 1),
    names,
  );
}

function importAt(flattened: string, line: Span): Import | undefined {
  const code = slice(flattened, line).replace(/\s+/g, " ");
  const [, from, list] = /^(?:from ?([\p{L}\p{N}_.]+) )?import\b ?\(?([^()]*)\)?$/u.exec(code) ?? [];
  const names = (list ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "");
  return names.length > 0 && names.every((name) => NAME.test(name))
    ? { start: line.start, end: line.end, from, names }
    : undefined;
}
