import { sha256 } from "../../base/hashes.ts";
import type { TokenCounter } from "../../base/tokens.ts";
import { StaleFileError, isMasked, isReadable, readSource } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfPath } from "../../languages/registry.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import {
  type BaselineFile,
  fileTokens,
  nextUncounted,
  setBaselineTokens,
  setFileTokens,
} from "../../store/usage.ts";
import { decodeFile } from "../../workspace/encoding.ts";
import { readGit } from "../../workspace/git.ts";

/** For a server that is idle. What it cannot count quickly is left for `stats`. */
export interface IdleLimits {
  readonly after: number;
  readonly deadline: number;
  readonly maxFileBytes: number;
}

/** Counts the very versions that each call covered, or nothing. Returns the last call that had its turn. */
export function countBaselines(
  state: StateDatabase,
  view: IndexView,
  count: TokenCounter,
  limits?: IdleLimits,
): number {
  const gone = new Set<string>();
  let last = limits?.after ?? 0;
  for (let next = nextUncounted(state, last); next; next = nextUncounted(state, last)) {
    let total: number | null = 0;
    for (const version of next.files) {
      const [, hash] = version;
      let tokens = fileTokens(state, hash);
      if (tokens === undefined && !gone.has(hash)) {
        if (limits && performance.now() > limits.deadline) return last;
        const text =
          currentText(view, version, limits) ?? (limits ? undefined : committedText(view, version));
        if (text === undefined) gone.add(hash);
        else setFileTokens(state, hash, (tokens = count(text)));
      }
      total = tokens === undefined ? null : total + tokens;
      if (total === null) break;
    }
    if (total !== null || !limits) setBaselineTokens(state, next.call, total);
    last = next.call;
  }
  return last;
}

function currentText(view: IndexView, [path, hash]: BaselineFile, limits?: IdleLimits): string | undefined {
  const file = view.files.get(path);
  if (!file?.hash.startsWith(hash) || !isReadable(file)) return undefined;
  if (limits && file.bytes > limits.maxFileBytes) return undefined;
  try {
    return readSource(view.root, file).text;
  } catch (error) {
    if (error instanceof StaleFileError) return undefined;
    throw error;
  }
}

/** A file that was read and then edited is most often still in git as it was read. */
function committedText(view: IndexView, [path, hash, wasMasked]: BaselineFile): string | undefined {
  const file = view.files.get(path);
  if (wasMasked || (file && (isMasked(file) || !isReadable(file)))) return undefined;
  for (const revision of ["HEAD", "HEAD~"]) {
    const bytes = readGit(view.root, ["cat-file", "blob", `${revision}:./${path}`]);
    if (!bytes || !sha256(bytes).startsWith(hash)) continue;
    const decoded = decodeFile(bytes, languageOfPath(path));
    if ("text" in decoded) return decoded.text;
  }
  return undefined;
}
