import { structuredPatch } from "diff";
import { applyMask } from "../workspace/masking.ts";
import type { FileChange } from "./file-change.ts";

const CONTEXT_LINES = 2;
const MAX_EDIT_LENGTH = 4000;

/** A unified diff. It compares masked texts, so its shape says nothing about restricted lines either. */
export function diffOf(changes: readonly FileChange[]): string {
  const moved = new Set(changes.map(({ movedFrom }) => movedFrom?.path));
  return changes.flatMap((change) => (moved.has(change.path) ? [] : fileDiff(change))).join("");
}

function fileDiff({ path, file: own, movedFrom, after: bytes, result }: FileChange): string {
  const file = movedFrom ?? own;
  const [before, after] = [file?.visible ?? "", result?.visible ?? ""];
  // The change may restrict more than was restricted before.
  const shownAfter = applyMask(after, result?.masked ?? []).split("\n");
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDIT_LENGTH };
  const hunks = structuredPatch("", "", before, after, "", "", options)?.hunks ?? [rewrite(before, after)];
  const lines = [`--- ${file ? `a/${file.path}` : "/dev/null"}`, `+++ ${bytes ? `b/${path}` : "/dev/null"}`];
  for (const { oldStart, oldLines, newStart, newLines, lines: changed } of hunks) {
    lines.push(`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`);
    let next = newStart - 1;
    for (const line of changed) {
      const shown = /^[ +]/.test(line) ? line.charAt(0) + (shownAfter[next++] ?? "") : line;
      lines.push(shown.replace(/\u2588+/g, "[restricted]"));
    }
  }
  return `${lines.join("\n")}\n`;
}

function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

/** For a change too large to compare in good time: every line goes, and every new one comes. */
function rewrite(before: string, after: string): ReturnType<typeof structuredPatch>["hunks"][number] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const marked = (mark: string, lines: readonly string[], text: string): string[] => [
    ...lines.map((line) => mark + line),
    ...(text === "" || text.endsWith("\n") ? [] : ["\\ No newline at end of file"]),
  ];
  const lines = [...marked("-", old, before), ...marked("+", now, after)];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: now.length, lines };
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
