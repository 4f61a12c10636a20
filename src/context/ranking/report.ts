// A report mixes sentences with pasted code, output and the lines of its template. Each says something else of the fix.
import { uniqueBy } from "../../base/collections.ts";

export interface ReportLine {
  readonly text: string;
  readonly part: "title" | "prose" | "code" | "form";
}

const MAX_LINES = 600;
const MAX_LINE_LENGTH = 2000;

const FENCE = /^\s*(?:```|~~~)(?!.*```)/;
const PASTED = /^(?: {4}|\t|\s*(?:>>>|\$ |In ?\[|Out ?\[|File "|at \S+ ?\())|[;{}]\s*$/;
// Headings, ticked boxes, and short lines that give a version.
const FORM =
  /^\s*(?:#{1,6} .{0,70}$|(?:\*\*|__)[^*_]{1,70}(?:\*\*|__):?\s*$|[-*] \[[ xX]\]|<\/?(?:details|summary))|^.{0,40}\d\.\d+\.\d.{0,30}$/;

/** The task's first line is the title. Evidence is pasted output. */
export function readReport(task: string, evidence: readonly string[]): ReportLine[] {
  const [title = "", ...body] = linesOf(withoutComments(task));
  let isFenced = false;
  const parts = body.map((text): ReportLine => {
    if (FENCE.test(text)) isFenced = !isFenced;
    else if (!isFenced && !PASTED.test(text)) return { text, part: FORM.test(text) ? "form" : "prose" };
    return { text, part: "code" };
  });
  const logs = evidence.map((log) => linesOf(log).map((text): ReportLine => ({ text, part: "code" })));
  return [{ text: title, part: "title" }, ...[parts, ...logs].flatMap(shortened)];
}

/** Report templates keep their instructions in HTML comments. */
function withoutComments(text: string): string {
  const [before = "", ...commented] = text.split("<!--");
  return (
    before + commented.map((part) => part.slice(part.includes("-->") ? part.indexOf("-->") + 3 : 0)).join("")
  );
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line) => (line.trim() === "" ? [] : line.slice(0, MAX_LINE_LENGTH)));
}

/** Each line once; of a long log, the start and the end. */
function shortened(all: readonly ReportLine[]): ReportLine[] {
  const lines = uniqueBy(all, ({ text }) => text);
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES / 2), ...lines.slice(-MAX_LINES / 2)]
    : lines;
}
