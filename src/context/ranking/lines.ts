import type { SourceText } from "../../index/source-text.ts";
import { type Passage, docLinesOf } from "../passages.ts";
import { type Weights, scorer, softmax } from "./model.ts";
import { COMMENT_LINE } from "./scan.ts";

export type LineSignals = {
  /** How much the task points at the lines around it, against the passage's mean: closely, and loosely. */
  near: number;
  around: number;
  isDoc: number;
  isComment: number;
  /** It is among the first lines of the code, or the last. */
  opens: number;
  closes: number;
};

const [NEAR, AROUND] = [4, 14];
const EDGE_LINES = 6;

/** The chance of each line, given that the change is somewhere in the passage. */
export function lineChances(
  passage: Passage,
  source: SourceText,
  heat: ReadonlyMap<number, number>,
  weights: Weights,
): Map<number, number> {
  const chances = softmax(measureLines(passage, source, heat).map(scorer(weights)));
  return new Map(passage.lines.map((line, at) => [line, chances[at] ?? 0]));
}

export function measureLines(
  passage: Passage,
  source: SourceText,
  heat: ReadonlyMap<number, number>,
): LineSignals[] {
  const { lines } = passage;
  const [docStart, docEnd] = docLinesOf(passage, source);
  const isDoc = (line: number): boolean => line >= docStart && line <= docEnd;
  const warmthWithin = (reach: number): number[] => {
    const sums = lines.map(() => 0);
    for (const [at, line] of lines.entries()) {
      const own = heat.get(line);
      if (own === undefined) continue;
      for (let other = Math.max(0, at - reach); other <= Math.min(lines.length - 1, at + reach); other++)
        if (isDoc(lines[other] ?? 0) === isDoc(line))
          sums[other] = (sums[other] ?? 0) + own * (1 - Math.abs(other - at) / (reach + 1));
    }
    const mean = sums.reduce((total, sum) => total + sum, 0) / lines.length || 1;
    return sums.map((sum) => Math.log(1 + sum / mean));
  };
  const [near, around] = [warmthWithin(NEAR), warmthWithin(AROUND)];
  let codeLines = 0;
  return lines.map((line, at) => ({
    near: near[at] ?? 0,
    around: around[at] ?? 0,
    isDoc: Number(isDoc(line)),
    isComment: Number(!isDoc(line) && COMMENT_LINE.test(source.lines.textOf(line))),
    opens: Number(!isDoc(line) && codeLines++ < EDGE_LINES),
    closes: Number(lines.length - at <= EDGE_LINES),
  }));
}
