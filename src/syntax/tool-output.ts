import { ancestorsOf, childPath } from "../base/paths.ts";
import type { Failure } from "../model/toolchain.ts";

/** One failure for each line that matches, with the indented lines below it. */
export function diagnosticsIn(output: string, firstLine: RegExp): Failure[] {
  return output
    .split(/\n(?![ \t]+\S)/)
    .filter((block) => firstLine.test(block))
    .map((text) => ({ key: withoutPositions(text.split("\n", 1)[0] ?? ""), text: text.trimEnd() }));
}

/** An edit moves the lines below it, which makes no failure new. */
export function withoutPositions(text: string): string {
  return text.replace(/(?<=\.\w+)(?::\d+){1,2}|\(\d+,\d+\)|\blines? \d+/g, "");
}

/** The innermost folder above `path` that holds one of these files. */
export function nearestWith(
  files: ReadonlySet<string>,
  path: string,
  names: readonly string[],
): string | undefined {
  return ancestorsOf(path).find((folder) => names.some((name) => files.has(childPath(folder, name))));
}

/** Relative to a folder that holds it, and never mistaken for a flag. */
export function asArgument(directory: string, path: string): string {
  const relative = path.slice(childPath(directory, "").length);
  return /^[-@]/.test(relative) ? `./${relative}` : relative;
}

/** The sum of the numbers that a global pattern's first group captures. */
export function sumOf(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].reduce((sum, match) => sum + Number(match[1]), 0);
}
