// oxc gives no tree at all for most syntax errors. So the broken statements and members are found by
// indentation, which survives a lost bracket, and blanked; every offset stays as it was.
import type { Span } from "../../base/positions.ts";
import { type ParsedSource, parseSource } from "./parse.ts";

interface Line extends Span {
  readonly indent: number;
  /** It cannot begin a statement or member: it closes or carries on what came before. */
  readonly continues: boolean;
}

/** The text around a fragment that makes it a whole program. */
interface Frame {
  readonly before: string;
  readonly after: string;
}

const COMMENT_OR_STRING =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|`[^`]*`|\\./g;
const CONTINUATION = /^(?:[)\]}>.?:|&=+,{]|(?:else|catch|finally|extends|implements)\b)/;
/** Repair gives up on what is left once it has parsed the text this many times over. */
const MAX_PASSES = 30;
const MAX_LEFTOVERS = 5;

export function hasTree({ program, errors }: ParsedSource): boolean {
  return program.body.length > 0 || errors.length === 0;
}

/** The text with its broken parts blanked. Comments stay, as they may hold directives. */
export function repairedText(text: string, path: string): string {
  const characters = text.split("");
  const code = text.replace(COMMENT_OR_STRING, (match) =>
    match.startsWith("/") ? match.replace(/[^\n]/g, " ") : match.replace(/\s/g, "_"),
  );
  let allowance = MAX_PASSES * text.length + 100_000;
  const parses = (fragment: string): boolean =>
    (allowance -= fragment.length) > 0 && hasTree(parseSource(fragment, path));
  const textOf = (lines: readonly Line[]): string =>
    lines.map((line) => `${text.slice(line.start, line.end)}\n`).join("");

  function blank(lines: readonly Line[]): void {
    for (const { start, end } of lines)
      for (let at = start; at < end; at++) if (/\S/.test(code.charAt(at))) characters[at] = " ";
  }

  function repairItems(lines: readonly Line[], frame: Frame): void {
    for (const item of itemsOf(lines, code)) {
      if (!parses(frame.before + textOf(item) + frame.after)) repairItem(item, frame);
    }
  }

  /** Keeps the item's outermost lines if they parse alone, and repairs what is indented between them. */
  function repairItem(item: readonly Line[], frame: Frame): void {
    const indent = item[0]?.indent ?? 0;
    const shell = item.filter((line) => line.indent <= indent);
    const last = item.at(-1)?.end ?? 0;
    // A lost closing brace can take the place of the line break after the item.
    const closers = text.charAt(last) === "\n" || text.charAt(last) === "\r" ? ["", "}"] : [""];
    const closer = closers.find((added) => parses(frame.before + textOf(shell) + added + frame.after));
    if (closer === undefined || (shell.length === item.length && closer === "")) return blank(item);
    if (closer !== "") characters[last] = closer;
    let passed = 0;
    let run: Line[] = [];
    for (const line of [...item, undefined]) {
      if (line && line.indent > indent) {
        run.push(line);
        continue;
      }
      if (allowance <= 0) blank(run);
      else if (run.length > 0) {
        repairItems(run, {
          before: frame.before + textOf(shell.slice(0, passed)),
          after: textOf(shell.slice(passed)) + closer + frame.after,
        });
      }
      run = [];
      passed++;
    }
  }

  const lines = linesOf(code);
  repairItems(lines, { before: "", after: "" });
  // Items that parse alone may still not parse in a row.
  const items = itemsOf(lines, code);
  for (let attempt = 0; attempt < MAX_LEFTOVERS; attempt++) {
    const parsed = parseSource(characters.join(""), path);
    if (hasTree(parsed)) break;
    const at = parsed.errors.at(-1)?.start ?? 0;
    blank(items.findLast(([first]) => (first?.start ?? 0) <= at) ?? []);
  }
  return characters.join("");
}

/** The lines that hold code, each from its first token to its last. */
function linesOf(code: string): Line[] {
  const lines: Line[] = [];
  let start = 0;
  let isUnfinished = false;
  for (const line of code.split("\n")) {
    const tokens = line.trim();
    const indent = line.length - line.trimStart().length;
    if (tokens !== "")
      lines.push({
        start: start + indent,
        end: start + indent + tokens.length,
        indent,
        continues: CONTINUATION.test(tokens) || isUnfinished,
      });
    if (tokens !== "") isUnfinished = tokens.endsWith("=>");
    start += line.length + 1;
  }
  return lines;
}

/** Groups lines into statements or members. */
function itemsOf(lines: readonly Line[], code: string): Line[][] {
  const items: Line[][] = [];
  let head: Line | undefined;
  let isDecorated = false;
  for (const line of lines) {
    if (head && (line.indent > head.indent || line.continues)) items.at(-1)?.push(line);
    else {
      if (isDecorated) items.at(-1)?.push(line);
      else items.push([line]);
      head = line;
      isDecorated = /^@[\w$.]+(?:\(.*[({[)])?\(?\)?$/.test(code.slice(line.start, line.end));
    }
  }
  return items;
}
