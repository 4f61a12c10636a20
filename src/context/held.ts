import { linesBetween } from "../base/positions.ts";
import { getOrCreate } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import { excerptOf } from "../read/excerpt.ts";
import { type Target, resolveTarget } from "../read/targets.ts";
import type { CoverageEntry } from "./manifests.ts";

/** What earlier replies of a packet sent, as far as the code is still the same. */
export class Held {
  readonly #lines = new Map<string, Set<number>>();
  readonly #coverage: readonly CoverageEntry[];

  constructor(view: IndexView, coverage: readonly CoverageEntry[]) {
    this.#coverage = coverage;
    for (const entry of coverage.filter(({ kind }) => kind === "source")) {
      const excerpt = ifStillThere(view, entry.target ?? "", (target) => excerptOf(view, target));
      if (!excerpt || excerpt.contentHash !== entry.content_hash) continue;
      const shift = excerpt.firstLine - (entry.start_line ?? excerpt.firstLine);
      const lines = getOrCreate(this.#lines, excerpt.target.path, () => new Set());
      for (const [first, last] of entry.lines ?? [[excerpt.firstLine, excerpt.lastLine]])
        for (const line of linesBetween(first + shift, last + shift)) lines.add(line);
    }
  }

  hasLine(path: string, line: number): boolean {
    return this.#lines.get(path)?.has(line) ?? false;
  }

  /** Whether text with this SHA-256 was sent. */
  hasText(sha256: string): boolean {
    return this.#coverage.some((entry) => entry.sha256 === sha256);
  }

  hasEvidence(contentHash: string): boolean {
    return this.#coverage.some((entry) => entry.kind === "evidence" && entry.content_hash === contentHash);
  }
}

/** Undefined where a target from an earlier reply has since been removed or restricted. */
export function ifStillThere<T>(
  view: IndexView,
  spelling: string,
  use: (target: Target) => T,
): T | undefined {
  try {
    return use(resolveTarget(view, spelling));
  } catch (error) {
    if (error instanceof PleatError) return undefined;
    throw error;
  }
}
