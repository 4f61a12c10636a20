import { uniqueBy } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import type { IndexView } from "../../index/view.ts";
import { type Excerpt, docAbove, fold, headingOf, indentBefore } from "../../read/excerpt.ts";
import { spellTarget } from "../../read/targets.ts";
import { howShown, recordShown } from "../../store/grounding.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import type { Action, Patch } from "../patch.ts";

/**
 * Which patches need the hash of a target that was shown. `overwrites`: those that overwrite text unquoted.
 * `unquoted`: all that do not quote their target. `shown`: none, as this very call shows the targets.
 * `settled`: none, for a proposal whose files are known to be unchanged.
 */
export type Grounding = "overwrites" | "unquoted" | "shown" | "settled";

const SELF_PROVING: ReadonlySet<Action> = new Set(["REPLACE_TEXT", "REWRITE", "ADD_IMPORT", "CREATE_FILE"]);
const OVERWRITES_ALL: ReadonlySet<Action> = new Set([
  "REPLACE_NODE",
  "REPLACE_BODY",
  "DELETE_NODE",
  "DELETE_FILE",
]);

// About 20,000 tokens, which is near the most that clients take in one reply.
const MAX_SHOWN_CHARACTERS = 70_000;

export interface Claim {
  readonly patch: Patch;
  readonly excerpt: Excerpt;
}

/** No retry can help here, as such a target can never be shown whole. */
export function requireShowable({ patch, excerpt }: Claim): void {
  if (!excerpt.holdsRestricted || !OVERWRITES_ALL.has(patch.action)) return;
  throw new PleatError(
    "ACCESS_RESTRICTED",
    `${spellTarget(excerpt.target)} holds restricted code, which ${patch.action} would overwrite. Patch the parts around it.`,
  );
}

/** Refuses with the source of every target that is not grounded, so that one retry works. */
export function requireGrounded(
  view: IndexView,
  state: StateDatabase,
  claims: readonly Claim[],
  grounding: Grounding,
): void {
  const failed = claims.flatMap((claim) => {
    const reason = whyUngrounded(state, claim, grounding);
    return reason ? { excerpt: claim.excerpt, reason } : [];
  });
  const unique = uniqueBy(failed, ({ excerpt }) => spellTarget(excerpt.target));
  let room = MAX_SHOWN_CHARACTERS;
  const nodes = unique.map(({ excerpt, reason }) => {
    const { source, span, firstLine, lastLine } = excerpt;
    const lastKept = span.end - span.start > room ? source.lines.lineOf(span.start + room) - 1 : lastLine;
    const folded = fold(view, excerpt, lastKept < firstLine ? [] : [{ firstLine, lastLine: lastKept }]);
    room = Math.max(0, room - folded.text.length);
    return { excerpt, reason, ...folded };
  });
  const [first] = nodes;
  if (!first) return;
  recordShown(
    state,
    nodes.map(({ shown }) => shown),
  );
  const printed = nodes.map(({ excerpt, text }) => {
    const indent = indentBefore(excerpt.source, excerpt.span.start);
    const doc = docAbove(view, excerpt);
    return [headingOf(excerpt), ...(doc ? [indent + doc] : []), indent + text.replace(/\r?\n$/, "")].join(
      "\n",
    );
  });
  const isCut = nodes.some(({ folds }) => folds.length > 0);
  const advice = isCut
    ? "It is too long to show here: expand it with a larger budget, or use REPLACE_TEXT."
    : "Read it, then retry with this based_on_content_hash.";
  const others = nodes.length > 1 ? ` (and ${nodes.length - 1} more)` : "";
  const details = nodes.map(({ excerpt, text }) => ({
    target: spellTarget(excerpt.target),
    source: text,
    content_hash: excerpt.contentHash,
  }));
  throw new PleatError(
    "NODE_NOT_GROUNDED",
    `${spellTarget(first.excerpt.target)}${others} ${first.reason}. ${advice}\n${printed.join("\n\n")}`,
    { ...details[0], ...(nodes.length > 1 && { nodes: details }) },
  );
}

function whyUngrounded(
  state: StateDatabase,
  { patch, excerpt }: Claim,
  grounding: Grounding,
): string | undefined {
  const given = patch.based_on_content_hash?.trim().toLowerCase() || undefined;
  if (patch.action === "ADD_IMPORT") return undefined;
  if (given !== undefined && given !== excerpt.contentHash) return "is not what that hash names";
  if (grounding === "shown" || SELF_PROVING.has(patch.action)) return undefined;
  if (grounding === "overwrites" && !OVERWRITES_ALL.has(patch.action) && patch.action !== "UPDATE_FIELD")
    return undefined;
  if (given === undefined) return "needs a hash";
  const shown = howShown(state, excerpt.target.path, excerpt.contentHash);
  if (shown === "never") return "has not been shown";
  const overwrites =
    OVERWRITES_ALL.has(patch.action) || (patch.action === "UPDATE_FIELD" && !excerpt.holdsRestricted);
  return shown === "partly" && overwrites ? "has not been shown whole" : undefined;
}
