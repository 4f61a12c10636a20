import { type Overwrite, overwrite } from "./logical-lines.ts";

/**
 * Turns valid syntax that the grammar lacks into syntax that it has, with the same names at the same
 * offsets. `source` is one flattened logical line, and `code` the same with its strings all quotes.
 */
export function simplifyLine(source: string, code: string): string {
  return overwrite(source, [
    ...typeParameterDefaults(code),
    ...starredItems(code),
    ...alignments(source, code),
  ]);
}

/** The grammar takes the `:=` of `f"{total:=^10}"` for an operator. */
function alignments(source: string, code: string): Overwrite[] {
  return [...source.matchAll(/=(?<=:=)/g)]
    .filter(({ index }) => code[index] === '"')
    .map(({ index }) => ({ start: index, text: " " }));
}

/** `[V = int]` becomes `[V : int]`, and `[V: str = int]` becomes `[V: str | int]`. */
function typeParameterDefaults(code: string): Overwrite[] {
  const opening = /^(?:(?:async\s+)?def|class|type)\s+[^\s([]+\s*\[/.exec(code);
  const edits: Overwrite[] = [];
  let hasBound = false;
  for (let at = opening?.[0].length ?? code.length, depth = 1; at < code.length && depth > 0; at++) {
    const character = code[at] ?? "";
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    else if (depth > 1) continue;
    else if (character === "," || character === ":") hasBound = character === ":";
    else if (character === "=") edits.push({ start: at, text: hasBound ? "|" : ":" });
  }
  return edits;
}

/** The grammar takes a star only before a name in some places: `x[*(a, b)]`, `return *"ab", 1`, `a: *tuple[int]`. */
function starredItems(code: string): Overwrite[] {
  const edits: Overwrite[] = [];
  const brackets: string[] = [];
  for (const { 0: token, index } of code.matchAll(
    /[([{]|[)\]}]|(?<![-+*/%&|^~<>@\w)\]}"'.]\s*)\*(?![*=])|\b(?:return|yield|in)\s*\*/g,
  )) {
    if ("([{".includes(token)) brackets.push(token);
    else if (")]}".includes(token)) brackets.pop();
    else {
      const star = index + token.length - 1;
      const isAnnotation = /[:=]\s*$/.test(code.slice(Math.max(0, star - 4), star));
      const isLambda = /^\*\s*(?:\w+\s*)?[,:]/.test(code.slice(star, star + 80)) && code.includes("lambda");
      if ((brackets.at(-1) !== "(" || isAnnotation) && !isLambda) edits.push({ start: star, text: " " });
    }
  }
  return edits;
}
