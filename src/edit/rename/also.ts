import { PleatError } from "../../base/errors.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import type { Verdict } from "../../read/refs/verdicts.ts";
import { resolveTarget } from "../../read/targets.ts";
import type { Job } from "../refactoring.ts";

interface Line {
  readonly path: string;
  readonly line: number;
}

/** The places in doubt that the caller wants renamed too. */
export class Also {
  readonly #job: Job;
  readonly #name: string;
  readonly #takesPossible: boolean;
  /** Each `path:line` as we spell it, and whether something on it was taken. */
  readonly #lines = new Map<string, boolean>();

  constructor(job: Job, name: string) {
    const { view, cwd, patch } = job;
    this.#job = job;
    this.#name = name;
    this.#takesPossible = patch.also?.includes("possible") ?? false;
    for (const place of patch.also?.filter((each) => each !== "possible") ?? []) {
      const [, path, line] = /^(.+):(\d+)$/.exec(place.trim()) ?? [];
      const target = path === undefined ? undefined : resolveTarget(view, path, cwd);
      if (target?.is !== "file")
        throw new PleatError(
          "INVALID_INPUT",
          `"also" takes "possible" or places such as src/cart.ts:12, not ${JSON.stringify(place)}.`,
        );
      this.#lines.set(`${target.path}:${Number(line)}`, false);
    }
  }

  /** "possible" takes uses in code, and leaves strings, comments and other types' declarations. */
  takes(place: Line, verdict: Verdict): boolean {
    return this.#isListed(place) || (this.#takesPossible && /^(?:possible|shared|key)$/.test(verdict));
  }

  /** For a place in a file that was not parsed. */
  takesElsewhere({ path, start, occurrence, isMention }: Doubt): boolean {
    if (start === undefined || occurrence || (this.#lines.size === 0 && !this.#takesPossible)) return false;
    const { text, lines } = this.#job.view.source(path);
    if (!text.startsWith(this.#name, start)) return false;
    return this.#isListed({ path, line: lines.lineOf(start) }) || (this.#takesPossible && isMention === true);
  }

  /** Whether the caller named this very line. */
  lists(place: Line): boolean {
    return this.#isListed(place);
  }

  /** A line on which nothing is renamed is a mistake, such as a number from before some edit. */
  requireAllTaken(renamed: readonly Line[]): void {
    for (const place of this.#lines.size > 0 ? renamed : []) this.#isListed(place);
    const [missed] = [...this.#lines].find(([, isTaken]) => !isTaken) ?? [];
    if (missed !== undefined)
      throw new PleatError(
        "INVALID_INPUT",
        `"also" names ${missed}, where nothing may mean this ${this.#name}. Leave it out.`,
      );
  }

  #isListed({ path, line }: Line): boolean {
    const key = `${path}:${line}`;
    if (this.#lines.has(key)) this.#lines.set(key, true);
    return this.#lines.has(key);
  }
}
