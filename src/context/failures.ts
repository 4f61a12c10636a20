// A long test log, told by its failures.
import { uniqueBy } from "../base/collections.ts";
import { plural } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { placesInLine } from "./places.ts";

export interface FailureSummary {
  /** A count, and then each failure's name, assertion and frames. */
  readonly lines: readonly string[];
  /** Every name comes before any detail. */
  readonly order: readonly number[];
  readonly essential: number;
  /** The trimmed lines of the log that belong to a failure. */
  readonly explained: ReadonlySet<string>;
}

const ASSERTION_LINES = 4;
const FRAMES = 4;
/** With no more failures than this, each keeps its assertion whatever else must go. */
const FEW_FAILURES = 8;

/** Undefined where no runner's report is recognised. */
export async function summariseFailures(view: IndexView, log: string): Promise<FailureSummary | undefined> {
  const rules = new Set(await Promise.all(LANGUAGES.flatMap((language) => language.loadTestRules?.() ?? [])));
  const found = [...rules].flatMap((each) => each.failuresIn(log));
  const failures = uniqueBy(found, ({ key, text }) => `${key}\n${text}`);
  if (failures.length === 0) return undefined;
  const isFrame = (line: string): boolean =>
    placesInLine(view, line).some((place) => place.line && place.paths.length > 0);
  const ranked = failures.flatMap(({ key, text, test }) => {
    const [first, ...more] = (test?.assertion ?? "").split("\n").filter(Boolean).slice(0, ASSERTION_LINES);
    const frames = text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line !== first && !more.includes(line) && isFrame(line));
    const ends = frames.toSpliced(FRAMES / 2, Math.max(0, frames.length - FRAMES));
    return [
      { line: `FAILED ${test?.name ?? key}`, rank: 0 },
      ...(first === undefined ? [] : [{ line: `  ${first}`, rank: 1 }]),
      ...more.map((line) => ({ line: `  ${line}`, rank: 3 })),
      ...ends.map((line) => ({ line: `  ${line}`, rank: 2 })),
    ];
  });
  const all = [{ line: `${plural(failures.length, "failure")}:`, rank: 0 }, ...ranked];
  return {
    lines: all.map(({ line }) => line),
    order: [...all.keys()].sort((a, b) => (all[a]?.rank ?? 0) - (all[b]?.rank ?? 0)),
    essential: all.filter(({ rank }) => rank <= Number(failures.length <= FEW_FAILURES)).length,
    explained: new Set(failures.flatMap(({ text }) => text.split("\n").map((line) => line.trim()))),
  };
}
