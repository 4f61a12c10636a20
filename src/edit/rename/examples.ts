// The old name in the code that comments show.
import { wordPattern } from "../../base/words.ts";
import type { IndexView } from "../../index/view.ts";
import type { IndexedSymbol } from "../../model/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { Examples, doubtIn } from "../examples/example.ts";
import { isQualified } from "../move/names.ts";
import type { Also } from "./also.ts";

/** Parts the doubts into those that an example settles as uses, and those that remain. One that means something else is in neither. */
export async function settleExamples(
  view: IndexView,
  doubts: readonly Doubt[],
  { family, name, also }: { family: ReadonlySet<IndexedSymbol>; name: string; also: Also },
): Promise<{ uses: Doubt[]; left: Doubt[] }> {
  const examples = new Examples(view);
  const [uses, left]: [Doubt[], Doubt[]] = [[], []];
  for (const doubt of doubts) {
    const { occurrence } = doubt;
    const example = occurrence && (await examples.at(occurrence));
    if (!occurrence || !example) {
      left.push(doubt);
      continue;
    }
    const { source } = example;
    const meaning = example.meaningAt(occurrence.start, family);
    const isBare = (start: number): boolean => !isQualified(source, start);
    const isShadowed =
      isBare(example.inner(occurrence.start)) &&
      [...source.text.matchAll(wordPattern(name))].some(({ index }) => isBare(index));
    const isVouchedFor = meaning === "possibly" && example.isRun && also.takes(occurrence, "possible");
    if ((meaning === "certainly" && !isShadowed) || isVouchedFor) uses.push(doubt);
    else if (meaning !== "not") left.push({ ...doubt, ...doubtIn(example, meaning !== undefined) });
  }
  return { uses, left };
}
