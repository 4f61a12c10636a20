import { groupBy } from "../base/collections.ts";
import { lineRange, listed, plural } from "../base/text.ts";
import { describeFinding } from "../check/findings.ts";
import type { BrokenReference } from "./broken.ts";
import type { ChangedFile, ChangedSymbol, WrittenNode } from "./outcome.ts";
import type { Conclusion } from "./refactoring.ts";
import type { Leftover } from "./remaining.ts";
import type { ResultingLine } from "./resulting-lines.ts";
import type { Finding, Verdict } from "./review.ts";
import type { ChangeSet } from "./undo.ts";

export interface PatchResult {
  /** `proposed` and `validated` have written nothing; `unchanged` had nothing to write. */
  status: "applied" | "proposed" | "validated" | "unchanged" | "undone";
  /** The change set, for `undo`; or the proposal, for `proposal`. */
  id?: string;
  /** Where the repository has several worktrees: the one that the patch is for. */
  root?: string;
  /** That of the first node. */
  content_hash?: string;
  nodes: WrittenNode[];
  files: ChangedFile[];
  changed_symbols: ChangedSymbol[];
  /** What still uses a symbol that is gone. */
  broken: BrokenReference[];
  /** What a rename left, though it may mean the symbol. */
  leftovers: Leftover[];
  /** What each action over many files says of itself: that it is complete, or what is left. */
  report: string[];
  /** What `check` finds in the new text and did not in the old. */
  warnings: Finding[];
  notes: string[];
  /** The lines that Pleat placed, indented or worked out, as they now are. Long runs are cut. */
  lines: ResultingLine[];
  /** What `UNDO` took back. */
  change_sets?: ChangeSet[];
  diff?: string;
  validation?: Verdict;
}

const MAX_LISTED_FILES = 12;
const MAX_REFACTORED_FILES = 6;
const MAX_LISTED_LINES = 8;
const MAX_LISTED_WARNINGS = 8;

export function renderResult(
  result: Omit<PatchResult, "nodes">,
  nodes: readonly Omit<WrittenNode, "id">[],
): string {
  const { status, id, files, diff, validation } = result;
  const lines = diff ? [diff.replace(/\n$/, "")] : [];
  if (status === "applied" || status === "unchanged") {
    const caveat = validation?.verdict === "inconclusive" ? " (not validated)" : "";
    lines.push(
      status === "applied" ? `applied ${id}${result.root ? ` in ${result.root}` : ""}${caveat}` : "unchanged",
    );
    for (const { path, name, start_line, end_line, content_hash } of nodes) {
      const isSymbol = name !== path && !name.startsWith(`${path}:`);
      lines.push(`${path}:${lineRange(start_line, end_line)}${isSymbol ? ` ${name}` : ""} ${content_hash}`);
    }
    const others = files.filter((file) => !nodes.some(({ path }) => path === file.path));
    for (const [change, group] of groupBy(others, (file) => file.change)) {
      // A refactor's own lines say how far it went.
      const isSummed =
        result.report.length > 0 && change === "modified" && group.length > MAX_REFACTORED_FILES;
      const paths = group.map(({ path }) => path);
      lines.push(
        `${change} ${isSummed ? plural(paths.length, "file") : listed(paths, MAX_LISTED_FILES, ", ")}`,
      );
    }
    lines.push(...renderLines(result.lines, files.length > 1));
  }
  const unreported = result.broken.filter(
    (use) => !result.warnings.some(({ path, line }) => path === use.path && line === use.line),
  );
  for (const [name, uses] of groupBy(unreported, (use) => use.name))
    lines.push(`${name} is gone but still used: ${placesOf(uses)}`);
  lines.push(...result.report);
  lines.push(...describeFindings(result.warnings).map((text) => `warning: ${text}`), ...result.notes);
  if (validation) lines.push(validation.text);
  const advice =
    validation?.verdict === "failed" ? " Fix the patch." : id ? ` Apply it with proposal ${id}` : "";
  if (status === "proposed" || status === "validated") lines.push(`Nothing was written.${advice}`);
  return lines.join("\n");
}

function renderLines(lines: readonly ResultingLine[], withPaths: boolean): string[] {
  return [...groupBy(lines, ({ path }) => path)].flatMap(([path, inFile]) => [
    ...(withPaths ? [path] : []),
    ...inFile.map(({ line, text }) => `${line}|${text}`),
  ]);
}

export function conclusionLines({ lines, leftovers = [] }: Conclusion): readonly string[] {
  if (lines.length > 0) return lines;
  return [...groupBy(leftovers, ({ reason }) => reason)].map(
    ([reason, left]) => `Not renamed (${reason}): ${placesOf(left)}`,
  );
}

export function describeFindings(findings: readonly Finding[]): string[] {
  const lines = findings.slice(0, MAX_LISTED_WARNINGS).map(describeFinding);
  const more = findings.length - lines.length;
  return more > 0 ? [...lines, `${plural(more, "more finding")}; check lists them`] : lines;
}

export function placesOf(places: readonly { path: string; line?: number }[]): string {
  const files = [...groupBy(places, ({ path }) => path)].map(([path, group]) => {
    const lines = [...new Set(group.flatMap(({ line }) => (line === undefined ? [] : String(line))))];
    return lines.length > 0 ? `${path}:${listed(lines, MAX_LISTED_LINES, ",")}` : path;
  });
  return listed(files, MAX_LISTED_FILES, " ");
}
