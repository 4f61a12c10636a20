import type { Span } from "../base/positions.ts";

/** The name under which appended code declares what a component's props are. */
export const PROPS = "$$OwnProps";

export function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));
}

/** The matches of a global pattern in some spans of a text, but for those on a line of comment. */
export function* matchesIn(
  text: string,
  spans: readonly Span[],
  pattern: RegExp,
): Generator<Span & { groups: string[] }> {
  for (const span of spans) {
    for (const match of text.slice(span.start, span.end).matchAll(pattern)) {
      const start = span.start + match.index;
      const before = text.slice(Math.max(span.start, text.lastIndexOf("\n", start) + 1), start);
      if (!/^\s*(?:\/\/|\/?\*)/.test(before))
        yield { start, end: start + match[0].length, groups: match.slice(1) };
    }
  }
}

export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function pascalCase(name: string): string {
  return camelCase(name).replace(/^\w/, (letter) => letter.toUpperCase());
}

export function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
}
