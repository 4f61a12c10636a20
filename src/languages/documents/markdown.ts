import type { Section } from "../../model/document.ts";
import { Nesting, linesOf } from "./nesting.ts";

const FRONTMATTER = /^(---|\+\+\+)\r?\n[^]*?\n\1\r?$/my;
const OPENS_BLOCK = /^\s*(?:[-*+] +|\d+\. +)?(?:(`{3,})[^`]*$|(~{3,})|<!--(?!.*-->))/;
const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)/;

export function markdownHeadings(text: string): Section[] {
  const nesting = new Nesting();
  FRONTMATTER.lastIndex = 0;
  const bodyStart = FRONTMATTER.exec(text)?.[0].length ?? 0;
  const lines = linesOf(text).filter(({ start }) => start >= bodyStart);
  // Within fenced code or a comment, what ends it.
  let closer: RegExp | undefined;
  for (const [index, line] of lines.entries()) {
    const opener = closer ? undefined : OPENS_BLOCK.exec(line.text);
    const fence = opener?.[1] ?? opener?.[2];
    if (opener) closer = fence ? new RegExp(`^\\s*${fence}+$`) : /-->/;
    else if (closer) closer = closer.test(line.text) ? undefined : closer;
    else {
      const [, marks, title = ""] = HEADING.exec(line.text) ?? [];
      const next = lines[index + 1];
      const isUnderlined =
        next &&
        /^ {0,3}(?:=+|-+)$/.test(next.text) &&
        /^[ \t\r]*\n$/.test(text.slice(line.end, next.start)) &&
        !/^(?:\s{4}|\s*[-*+>|])/.test(line.text);
      if (marks) nesting.begin(marks.length, line.start, title.replace(/ #+$/, "").trim());
      else if (isUnderlined) nesting.begin(next.text.includes("=") ? 1 : 2, line.start, line.text.trim());
    }
    nesting.extendTo(line.end);
  }
  return nesting.sections;
}
