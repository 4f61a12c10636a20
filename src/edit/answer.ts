import type { IndexView } from "../index/view.ts";
import type { Answer } from "../read/answer.ts";
import { worktreesOf } from "../workspace/worktrees.ts";
import { type Dangling, stillBroken } from "./broken.ts";
import type { Committed } from "./commit/commit.ts";
import { Journal } from "./commit/journal.ts";
import { changedFile, changedSymbols, writtenNodes } from "./outcome.ts";
import { oversights } from "./oversights.ts";
import type { EditCall } from "./patch.ts";
import { type Plan, isEffective } from "./plan.ts";
import { type PatchResult, conclusionLines, renderResult } from "./report.ts";
import { resultingLines } from "./resulting-lines.ts";
import type { Finding, Verdict } from "./review.ts";

/** A plan with all that must be learnt from the project as it was before. */
export interface Prepared {
  readonly plan: Plan;
  readonly knowsResult: readonly boolean[];
  readonly dangling: readonly Dangling[];
  readonly warnings: readonly Finding[];
}

interface AnswerOptions {
  readonly id?: string | undefined;
  readonly verdict: Verdict | undefined;
  readonly withDiff?: boolean;
  readonly isUnchanged?: boolean;
  readonly committed?: Committed;
}

export async function answerOf(
  call: EditCall,
  { plan, knowsResult, dangling, warnings }: Prepared,
  view: IndexView | undefined,
  { id, verdict, withDiff, isUnchanged, committed }: AnswerOptions,
): Promise<Answer<PatchResult>> {
  const changes = plan.changes.filter(isEffective);
  const written = writtenNodes(plan, knowsResult);
  const symbols = changes.flatMap(changedSymbols);
  const added = new Set(symbols.flatMap(({ name, change }) => (change === "added" ? name : [])));
  const journal = new Journal(call.stateDirectory);
  const notes = [...plan.notes, ...oversights(plan), ...(committed?.notes ?? [])];
  for (const { path, before } of committed && view ? changes : [])
    if (!before && !view?.files.get(path)) notes.push(`${path} is ignored, so Pleat will not read it.`);
  if (withDiff && id === undefined) notes.push("It writes restricted text, so it is not kept as a proposal.");
  if (committed && verdict?.verdict === "inconclusive")
    notes.push("It was written although nothing validated it. Test it yourself, or undo it.");
  const diffOf = withDiff ? (await import("./diff.ts")).diffOf : undefined;
  const result: Omit<PatchResult, "nodes"> = {
    status: committed ? "applied" : isUnchanged ? "unchanged" : verdict?.passed ? "validated" : "proposed",
    ...(id !== undefined && { id }),
    ...(worktreesOf(call.root).length > 1 && { root: call.root }),
    ...(written[0] && { content_hash: written[0].node.content_hash }),
    files: changes.map((change, index) => ({
      ...changedFile(change),
      ...(committed && change.before && { backup_path: journal.backupPath(committed.record.id, index) }),
    })),
    changed_symbols: symbols,
    broken: stillBroken(dangling, added, committed && view),
    leftovers: [...plan.leftovers],
    report: plan.conclusions.flatMap(conclusionLines),
    warnings: [...warnings],
    notes,
    lines: resultingLines(plan),
    ...(diffOf && { diff: diffOf(changes) }),
    ...(verdict && { validation: verdict }),
  };
  return {
    // Ids cost a look at git's history, and only JSON holds them.
    get data(): PatchResult {
      const nodes = written.map(({ node, symbol, target }) => ({
        id: symbol && view ? view.idOf(symbol) : target,
        ...node,
      }));
      return { ...result, nodes };
    },
    text: renderResult(
      result,
      written.map(({ node }) => node),
    ),
    shown: committed || isUnchanged ? written.map(({ shown }) => shown) : [],
    covers: changes.flatMap(({ path, before, after }) => (before && after ? path : [])),
  };
}
