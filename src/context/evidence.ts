import { stripVTControlCharacters } from "node:util";
import { contentHash } from "../base/hashes.ts";
import { overlaps } from "../base/positions.ts";
import { clip } from "../base/text.ts";
import { isReadable, protectionsOf } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { runsOf } from "../read/excerpt.ts";
import { maskedSpans } from "../workspace/analysis.ts";
import { restrictedBy } from "../workspace/patterns.ts";
import type { Evidence } from "./evidence-input.ts";
import { summariseFailures } from "./failures.ts";
import { type Place, placesInLine } from "./places.ts";

/** Evidence, ready to be cut to any size. */
export interface Digest {
  readonly name: string;
  readonly contentHash: string;
  readonly lines: readonly string[];
  /** Indexes into `lines`, the most telling first. */
  readonly order: readonly number[];
  /** How many lines the evidence itself has. */
  readonly totalLines: number;
  /** How many of the first in `order` count and name failed tests, and so must not be crowded out. */
  readonly essential: number;
  /** It pointed into restricted code, so only its places are left. */
  readonly isWithheld: boolean;
}

const MAX_LINE_LENGTH = 240;
const MAX_SHORT_LINES = 30;
// Test runners quote the lines around a failure too.
const QUOTED_LINES_AROUND = 5;
const FAILURE =
  /(?:Error|Exception)\b|\b(?:error|panic|fatal|FAIL(?:ED)?|[Ee]xpected|[Rr]eceived|assert)\b|^E {2,}|^\s*>\s/;
const NAMES_FAILURE = /^\W*(?:FAIL(?:ED|URE)?|not ok)\b.*\w|\w.* FAILED\b/;
const NAMES_SUCCESS = /\bPASSED\b|^\s*(?:ok |✓|✔|--- PASS)|\.\.\. ok$/;
/** GitHub Actions puts one before each line of a log. */
const CI_TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z /gm;

export async function digestEvidence(view: IndexView, { name, text }: Evidence): Promise<Digest> {
  const lines = stripVTControlCharacters(text).replace(CI_TIMESTAMP, "").trimEnd().split(/\r?\n/);
  const places = lines.map((line) => placesInLine(view, line));
  const isRestricted = restrictionTest(view);
  if (places.some((inLine) => inLine.some(isRestricted))) {
    // A trace quotes the lines that it passes through, and its message may hold their values.
    const known = places.flat().flatMap(({ paths: [path], line }) => (path && line ? `${path}:${line}` : []));
    const kept = [...new Set(known)];
    return {
      name,
      contentHash: contentHash(kept.join("\n")),
      lines: kept,
      order: [...kept.keys()],
      totalLines: kept.length,
      essential: 0,
      isWithheld: true,
    };
  }

  const isFrame = (index: number): boolean =>
    places[index]?.some(({ paths, line }) => paths.length > 0 && line) ?? false;
  const seen = new Set<string>();
  const scored = lines.flatMap((line, index) => {
    if (line.trim() === "" || seen.size === seen.add(line).size) return [];
    const isNearFailure = isFrame(index - 1) || FAILURE.test(lines[index - 1] ?? "");
    const score = FAILURE.test(line)
      ? 3 + Number(NAMES_FAILURE.test(line)) - 3 * Number(NAMES_SUCCESS.test(line))
      : isFrame(index)
        ? 2
        : Number(isNearFailure || index >= lines.length - 5);
    return score > 0 || lines.length <= MAX_SHORT_LINES ? { index, score } : [];
  });
  // The cause of a failure is at one end of its output or the other.
  const depth = (index: number): number => Math.min(index, lines.length - 1 - index);
  const order = scored
    .sort((a, b) => b.score - a.score || depth(a.index) - depth(b.index))
    .map(({ index }) => index);
  const whole = { name, contentHash: contentHash(text), totalLines: lines.length, isWithheld: false };
  const summary =
    lines.length > MAX_SHORT_LINES ? await summariseFailures(view, `${lines.join("\n")}\n`) : undefined;
  if (!summary) return { ...whole, lines, order, essential: scored.filter(({ score }) => score > 3).length };
  // Whatever else went wrong follows the failed tests.
  const told = new Set(summary.lines.map((line) => line.trim()));
  const rest = order.filter(
    (index) => !told.has(lines[index]?.trim() ?? "") && !summary.explained.has(lines[index]?.trim() ?? ""),
  );
  return {
    ...whole,
    lines: [...summary.lines, "", ...lines],
    order: [...summary.order, ...rest.map((index) => index + summary.lines.length + 1)],
    essential: summary.essential,
  };
}

function restrictionTest(view: IndexView): (place: Place) => boolean {
  const isSecretFile = restrictedBy(view.config);
  return ({ written, paths, line, name }) =>
    line !== undefined &&
    (isSecretFile(written.replace(/^[./]*\//, "")) ||
      paths.some((path) => {
        const file = view.requireFile(path);
        const masked = maskedSpans(protectionsOf(file));
        if (masked.length === 0 || !isReadable(file)) return file.status === "withheld";
        // A trace from another version has other line numbers.
        if (
          view
            .outline(path)
            ?.named(name ?? "")
            .some((symbol) => symbol.isRestricted)
        )
          return true;
        const near = view
          .source(path)
          .lines.spanOf(Math.max(1, line - QUOTED_LINES_AROUND), line + QUOTED_LINES_AROUND);
        return masked.some((mask) => overlaps(mask, near));
      }));
}

export function evidenceLine({ lines }: Digest, index: number): string {
  return clip(lines[index] ?? "", MAX_LINE_LENGTH);
}

/** The chosen lines in their own order, with an ellipsis for each gap. */
export function renderEvidence(digest: Digest, chosen: readonly number[]): string {
  return runsOf(chosen)
    .map(({ firstLine, lastLine }) =>
      digest.lines
        .slice(firstLine, lastLine + 1)
        .map((_, offset) => evidenceLine(digest, firstLine + offset))
        .join("\n"),
    )
    .join("\n…\n");
}
