// All but the files themselves that an index depends on. One that was made on another basis is not used.
import { basename } from "node:path";
import { sha256 } from "../base/hashes.ts";
import type { Config } from "../workspace/config.ts";
import type { StateDirectory } from "../workspace/state-directory.ts";

declare const PLEAT_INDEXER_FINGERPRINT: string | undefined;

/** The build derives this from the indexer's own code, so no change to it can leave old facts behind. */
const INDEXER = typeof PLEAT_INDEXER_FINGERPRINT === "string" ? PLEAT_INDEXER_FINGERPRINT : "source";

/** What the facts of a file that was read depend on. The fingerprint shows that they did not come with a checkout. */
export function factsBasis({ fingerprint }: StateDirectory, { languages, restrictPatterns }: Config): string {
  // A pattern that lifts a restriction also unmasks the keys inside a file.
  const lifts = restrictPatterns.some((pattern) => pattern.includes("!")) ? restrictPatterns : [];
  return sha256(JSON.stringify([INDEXER, fingerprint, languages, lifts]));
}

export function indexBasis(root: string, directory: StateDirectory, config: Config): string {
  const others = config.restrictions.map(({ prefix, patterns }) => [prefix, patterns]);
  return sha256(
    JSON.stringify([factsBasis(directory, config), basename(root), config.restrictPatterns, others]),
  );
}
