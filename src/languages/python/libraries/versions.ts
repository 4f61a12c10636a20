// What the stubs of the standard library say about versions of Python.

/** The first and last minor version of Python 3 that has each module, from the stubs' VERSIONS file. */
export function parseModuleVersions(text: string): Record<string, [first: number, last: number]> {
  const rows = [...text.matchAll(/^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?/gm)];
  return Object.fromEntries(rows.map(([, name, first, last]) => [name, [Number(first), Number(last ?? 99)]]));
}

const CLAUSE = /^( *)(if|elif|else)\b(.*):\s*(?:#.*)?$/;
const COMPARISON = /^sys\.version_info (>=|<) \(3, (\d+)(, \d+)?\)$/;

/** Empties the branches of a stub that a version does not take. Every other line stays where it was. */
export function forVersion(text: string, minor: number): string {
  if (!text.includes("sys.version_info")) return text;
  /** For each depth, whether an earlier clause of the open `if` is certainly taken. */
  const isTaken = new Map<number, boolean>();
  let skippedBelow: number | undefined;
  let needsBody = false;
  const lines = text.split("\n").map((line) => {
    const depth = line.search(/\S/);
    if (depth < 0) return line;
    if (skippedBelow !== undefined && depth > skippedBelow) {
      const filler = needsBody && line.length - depth >= 3 && line[depth] !== "#" ? "..." : "";
      needsBody &&= filler === "";
      return (" ".repeat(depth) + filler).padEnd(line.length);
    }
    skippedBelow = undefined;
    const [, , keyword, condition = ""] = CLAUSE.exec(line) ?? [];
    if (!keyword) return line;
    if (keyword === "if") isTaken.set(depth, false);
    const outcome = isTaken.get(depth) ? false : outcomeOf(condition.trim(), minor);
    if (outcome === true) isTaken.set(depth, true);
    if (outcome === false) [skippedBelow, needsBody] = [depth, true];
    return line;
  });
  return lines.join("\n");
}

/** Undefined where it depends on more than the minor version. */
function outcomeOf(condition: string, minor: number): boolean | undefined {
  if (condition.includes(" or ")) return undefined;
  const outcomes = condition.split(" and ").map((test) => {
    const [, operator, wanted, patch] = COMPARISON.exec(test) ?? [];
    if (!operator || (patch && Number(wanted) === minor)) return undefined;
    return minor >= Number(wanted) === (operator === ">=");
  });
  return outcomes.includes(false) ? false : outcomes.includes(undefined) ? undefined : true;
}
