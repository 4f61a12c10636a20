import type { LogicalLine } from "./logical-lines.ts";

const MAY_FOLLOW = new Map([
  ["elif", ["if", "elif"]],
  ["else", ["if", "elif", "for", "while", "try", "except"]],
  ["except", ["try", "except"]],
  ["finally", ["try", "except", "else"]],
]);

/** The clauses that continue no statement, and the decorators that decorate nothing. */
export function strayLines(lines: readonly LogicalLine[], code: string): Set<LogicalLine> {
  const strays = new Set<LogicalLine>();
  const open: { column: number; word: string }[] = [];
  const words = lines.map(
    ({ start }) => /^(?:async\s+)?(@|\w*)/.exec(code.slice(start, start + 40))?.[1] ?? "",
  );
  lines.forEach((line, index) => {
    const word = words[index] ?? "";
    while ((open.at(-1)?.column ?? -1) > line.column) open.pop();
    const previous = open.at(-1)?.column === line.column ? open.pop() : undefined;
    const isStray =
      word === "@"
        ? !["@", "def", "class"].includes(words[index + 1] ?? "")
        : MAY_FOLLOW.get(word)?.includes(previous?.word ?? "") === false;
    if (isStray) strays.add(line);
    open.push({ column: line.column, word: isStray ? "if" : word });
  });
  return strays;
}

/** Valid code as long as a broken line, which keeps the name that it defines and its place among the blocks. */
export function standIn(code: string, opensBlock: boolean, isStray: boolean): string {
  const definition = /^(?:(?:async\s+)?def|class)\s+[\p{ID_Start}_]\p{ID_Continue}*/u.exec(code)?.[0];
  const keyword = isStray ? undefined : /^(?:(?:elif|except|else|finally|try|case)\b|@)/.exec(code)?.[0];
  const assignment = /^[A-Za-z_]\w*\s*=(?!=)/.exec(code)?.[0];
  const colon = opensBlock ? ":" : ":0";
  let [head, tail] = [`${assignment ?? ""}(`, ")"];
  if (definition) [head, tail] = [`${definition}(`, `)${colon}`];
  else if (keyword === "@") head = "@(";
  else if (keyword === "else" || keyword === "finally" || keyword === "try") [head, tail] = [keyword, colon];
  else if (keyword) [head, tail] = [`${keyword}(`, `)${colon}`];
  else if (opensBlock) [head, tail] = [/^(?:for|while)\b/.test(code) ? "while(" : "if(", "):"];
  const padding = code.length - head.length - tail.length;
  if (padding >= 0) return head + " ".repeat(padding) + tail;
  return opensBlock && code.length >= 5 ? `${"if 0".padEnd(code.length - 1)}:` : "0".padEnd(code.length);
}
