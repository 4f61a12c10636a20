import { groupBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import type { SymbolKind } from "../../model/facts.ts";
import { isTestPath, languageOfFile } from "../../languages/registry.ts";
import type { Ladder } from "../../read/answer.ts";
import type { Skipped } from "../findings.ts";
import { type AnalysisOptions, analyzeUse } from "./analysis.ts";
import type { UseNode } from "./graph.ts";
import { type Selection, selectionTests, skippedLine, whyIncomplete } from "./selection.ts";

const CONFIDENCES = ["high", "medium", "low"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export interface DeadCodeRequest extends Selection, AnalysisOptions {
  readonly confidence: Confidence;
}

export interface DeadSymbol {
  readonly name: string;
  /** The dotted name of its module. */
  readonly module: string;
  readonly kind: SymbolKind;
  readonly path: string;
  readonly line: number;
  readonly end_line: number;
  readonly confidence: Confidence;
  /** Why the confidence is not high. */
  readonly reason?: string | undefined;
}

export interface DeadCodeResult {
  /** The surest first. A dead type stands for its members. */
  readonly dead: readonly DeadSymbol[];
  /** How many were found, of which a budget may have left some out. */
  readonly count: number;
  readonly below_confidence: number;
  readonly files: number;
  readonly skipped: readonly Skipped[];
}

export async function findDeadCode(
  view: IndexView,
  request: DeadCodeRequest,
): Promise<Ladder<DeadCodeResult>> {
  const { isWanted, isIgnored } = selectionTests(view, request);
  const isReported = (path: string): boolean => isWanted(path) && !isIgnored(path) && !isTestPath(path);
  const units = await analyzeUse(view, request, isIgnored);

  const all = [...units.all].flatMap((unit) => {
    const confidence = isExportList(unit.symbol) ? undefined : confidenceOf(unit);
    const isListed =
      confidence &&
      isReported(unit.symbol.file.path) &&
      (!unit.needs || confidenceOf(unit.needs) !== confidence);
    return isListed ? describe(unit.symbol, confidence, unit.use?.reason) : [];
  });
  const rank = (confidence: Confidence): number => CONFIDENCES.indexOf(confidence);
  const dead = all
    .filter(({ confidence }) => rank(confidence) <= rank(request.confidence))
    .sort(
      (a, b) => rank(a.confidence) - rank(b.confidence) || compareText(a.path, b.path) || a.line - b.line,
    );

  const skipped: Skipped[] = [];
  let files = 0;
  for (const file of view.files.all.filter(({ path }) => isReported(path))) {
    const language = languageOfFile(file);
    const reason =
      language && !language.loadLivenessRules
        ? `no rules for dead code in ${language.id}`
        : whyIncomplete(file);
    if (reason) skipped.push({ path: file.path, reason });
    else if (language) files++;
  }
  return ladderOf({ dead, count: dead.length, below_confidence: all.length - dead.length, files, skipped });
}

/** `module.exports = { a, b }` is a statement about its entries, which are judged themselves. */
function isExportList({ file, index, kind }: IndexedSymbol): boolean {
  const { value } = file.module;
  return (kind === "variable" || kind === "constant") && value?.op === "symbol" && value.index === index;
}

/** Undefined for what is alive. */
function confidenceOf({ use }: UseNode): Confidence | undefined {
  return !use ? "high" : use.odds === "possible" ? "medium" : use.odds === "likely" ? "low" : undefined;
}

function describe(symbol: IndexedSymbol, confidence: Confidence, reason: string | undefined): DeadSymbol {
  const { path, language } = symbol.file;
  const place = { path, line: symbol.startLine, end_line: symbol.endLine };
  return {
    name: symbol.qualifiedName,
    module: language.modules.moduleName(path),
    kind: symbol.kind,
    ...place,
    confidence,
    reason,
  };
}

function ladderOf(whole: DeadCodeResult): Ladder<DeadCodeResult> {
  const { count, files, below_confidence: below } = whole;
  const heading =
    files === 0
      ? "No file was analysed."
      : `${plural(count, "dead symbol")} in ${plural(files, "file")} analysed.`;
  return {
    steps: count,
    at(step) {
      const dead = whole.dead.slice(0, step);
      const lines = [heading];
      for (const [title, group] of groupBy(
        dead,
        ({ confidence, reason }) => `${confidence}${reason ? `, as ${reason}` : ""}:`,
      )) {
        lines.push(title);
        for (const [path, symbols] of groupBy(group, (symbol) => symbol.path))
          lines.push(`  ${path}: ${symbols.map(({ name, line }) => `${name} ${line}`).join(", ")}`);
      }
      if (step < count) lines.push(`… ${count - step} more; name a path, or raise the budget.`);
      if (below > 0) lines.push(`${below} more at a lower confidence; see --confidence low.`);
      return {
        data: { ...whole, dead },
        text: [...lines, ...skippedLine(whole.skipped)].join("\n"),
        isNegative: count > 0 || (files === 0 && whole.skipped.length > 0),
      };
    },
  };
}
