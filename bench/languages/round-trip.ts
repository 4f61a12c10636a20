// Replaces symbols with their own text, which must change no byte.
import { PleatError } from "../../src/base/errors.ts";
import { planPatches } from "../../src/edit/plan.ts";
import type { IndexView } from "../../src/index/view.ts";
import { addressOf } from "../../src/model/outline.ts";
import { excerptOf } from "../../src/read/excerpt.ts";
import { symbolTarget } from "../../src/read/targets.ts";

export interface RoundTrips {
  readonly tried: number;
  /** The address of each symbol, with what went wrong. */
  readonly changed: readonly string[];
  readonly refused: readonly string[];
}

/** Evenly spread over the files. Nothing is written: the plan holds the bytes that would be. */
export async function replaceWithThemselves(
  view: IndexView,
  paths: readonly string[],
  count: number,
): Promise<RoundTrips> {
  const symbols = paths
    .flatMap((path) => view.outline(path)?.symbols ?? [])
    .filter(({ isRestricted }) => !isRestricted);
  const chosen = symbols.filter(
    (_, at) => Math.floor((at * count) / symbols.length) !== Math.floor(((at - 1) * count) / symbols.length),
  );
  const [changed, refused]: [string[], string[]] = [[], []];
  for (const symbol of chosen) {
    const { span, contentHash } = excerptOf(view, symbolTarget(symbol));
    const value = view.source(symbol.file.path).text.slice(span.start, span.end);
    try {
      const { changes } = await planPatches(view, [
        { target_node: view.idOf(symbol), action: "REPLACE_NODE", based_on_content_hash: contentHash, value },
      ]);
      if (changes.some(({ before, after }) => !before || !after?.equals(before)))
        changed.push(addressOf(symbol));
    } catch (error) {
      if (!(error instanceof PleatError)) throw error;
      refused.push(`${addressOf(symbol)}: ${error.code} ${error.message.slice(0, 100)}`);
    }
  }
  return { tried: chosen.length, changed, refused };
}
