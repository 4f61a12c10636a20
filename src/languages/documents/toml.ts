import type { Section } from "../../model/document.ts";
import { linesOf, withoutQuotes } from "./nesting.ts";

const KEY_PART = /"(?:\\.|[^"\\])*"|'[^']*'|[\w-]+/g;
const HEADER = /^\s*(\[\[?)((?:"[^"]*"|'[^']*'|[^\]"'])+)\]/;
const ASSIGNMENT = /^(\s*)((?:"[^"]*"|'[^']*'|[\w. \t-])+)=/;
const TOKEN = /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[[\]{}\n]/g;

export function tomlKeys(text: string): Section[] {
  const sections: Section[] = [];
  const itemCounts = new Map<string, number>();
  const namesIn = (key: string): string[] => (key.match(KEY_PART) ?? []).map(withoutQuotes);
  // The current table, after those that it directly follows and is nested in.
  let tables: { start: number; end: number; names: string[] }[] = [];
  let at = 0;
  for (const line of linesOf(text)) {
    if (line.start < at) continue;
    const [, brackets, header = ""] = HEADER.exec(line.text) ?? [];
    const [, indent = "", key] = ASSIGNMENT.exec(line.text) ?? [];
    if (brackets) {
      const names = namesIn(header);
      const count = itemCounts.get(names.join(".")) ?? 0;
      itemCounts.set(names.join("."), count + 1);
      const table = {
        start: line.start,
        end: line.end,
        names: brackets === "[[" ? [...names, String(count)] : names,
      };
      tables = [
        ...tables.filter((outer) => outer.names.every((name, index) => names[index] === name)),
        table,
      ];
      sections.push(table);
      at = line.end;
    } else if (key !== undefined) {
      at = valueEnd(text, line.start);
      sections.push({
        start: line.start + indent.length,
        end: at,
        names: [...(tables.at(-1)?.names ?? []), ...namesIn(key)],
      });
    }
    for (const table of tables) table.end = at;
  }
  return sections;
}

function valueEnd(text: string, start: number): number {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === "\n" && depth <= 0) return token.index;
    if (token[0].length === 1) depth += Number("[{".includes(token[0])) - Number("]}".includes(token[0]));
  }
  return text.length;
}
