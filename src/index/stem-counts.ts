// Counts a text's stems without making a string of each identifier, which took a tenth of a build.
import { identifiersIn, splitIntoStems } from "../base/words.ts";
import { stemKey } from "../semantics/keys.ts";

/** A run of letters, digits, underscores and characters beyond ASCII. Two hashes stand for its text. */
interface Run {
  readonly check: number;
  readonly stemKeys: readonly number[];
  /** Another run with the same first hash. */
  readonly next: Run | undefined;
  /** In the text that is being counted. */
  count: number;
}

const MAX_REMEMBERED_RUNS = 150_000;
const IS_IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

const runs = new Map<number, Run>();

/** How often each stem occurs, by its `stemKey`. */
export function countStems(text: string): Map<number, number> {
  if (runs.size > MAX_REMEMBERED_RUNS) runs.clear();
  const counts = new Map<number, number>();
  for (const run of tallyRuns(text)) {
    for (const key of run.stemKeys) counts.set(key, (counts.get(key) ?? 0) + run.count);
    run.count = 0;
  }
  return counts;
}

function tallyRuns(text: string): Run[] {
  const found: Run[] = [];
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let hash = 0;
    let check = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code < 128 && IS_IN_RUN[code] === 0) break;
      hash = Math.imul(hash ^ code, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + code) | 0;
    }
    if (at === start) continue;
    const first = runs.get(hash);
    let run = first;
    while (run && run.check !== check) run = run.next;
    if (!run) {
      const stemKeys = identifiersIn(text.slice(start, at)).flatMap(splitIntoStems).map(stemKey);
      runs.set(hash, (run = { check, stemKeys, next: first, count: 0 }));
    }
    if (run.count++ === 0) found.push(run);
  }
  return found;
}
