// The course of a patch: plan and validate without a lock, then lock, check again, commit and reindex.
import { PleatError, messageOf } from "../base/errors.ts";
import { ancestorsOf, compareText } from "../base/paths.ts";
import { contains } from "../base/positions.ts";
import { StaleFileError } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { Answer } from "../read/answer.ts";
import { spellTarget } from "../read/targets.ts";
import { howShown } from "../store/grounding.ts";
import { type Proposal, loadProposal, saveProposal } from "../store/proposals.ts";
import { holdingAnalyses } from "../workspace/analysis.ts";
import { type Prepared, answerOf } from "./answer.ts";
import { danglingReferences, unreadUsesOfRemoved } from "./broken.ts";
import { type Committed, changedSincePlanned, hashOf, withWriteLock } from "./commit/commit.ts";
import { hashOnDisk } from "./commit/files.ts";
import { newChangeId } from "./commit/journal.ts";
import { writesRestricted } from "./file-change.ts";
import { type Claim, type Grounding, requireGrounded } from "./guards/grounding.ts";
import type { EditCall, Patch } from "./patch.ts";
import { type Plan, isEffective, planPatches } from "./plan.ts";
import { type PatchResult, describeFindings } from "./report.ts";
import { type Verdict, findingsOf, validatePlan } from "./review.ts";

export interface PatchRequest {
  readonly patches: readonly Patch[];
  readonly isDryRun: boolean;
  readonly validates: boolean;
  readonly grounding: Grounding;
  /** Gets each plan while its view can still be read. The last is the one that counts. */
  readonly onPlan?: (plan: Plan) => void;
}

type StoredProposal = Proposal<Patch, Verdict>;

const MAX_REPLANS = 4;

export function runPatches(call: EditCall, request: PatchRequest): Promise<Answer<PatchResult>> {
  return holdingAnalyses(() => planAndCommit(call, request));
}

async function planAndCommit(call: EditCall, request: PatchRequest): Promise<Answer<PatchResult>> {
  const { patches, isDryRun, validates, grounding } = request;
  requireWithinLimits(call, patches.length, request);
  const prepareWith = async (view: IndexView): Promise<Prepared> => {
    const prepared = await prepare(call, view, patches, grounding);
    request.onPlan?.(prepared.plan);
    return prepared;
  };
  const view = await call.view();
  if (!isDryRun && !validates) {
    // Where another writer is busy with these files, plan once it is our turn.
    const early = await prepareWith(view).catch((error: unknown) => {
      if (error instanceof StaleFileError) return error;
      throw error;
    });
    return commitPlan(call, early, { replan: prepareWith });
  }
  const prepared = await prepareWith(view);
  const proposal = proposalOf(call, prepared);
  const verdict = validates ? await judge(call, prepared.plan, isDryRun ? proposal : undefined) : undefined;
  if (!isDryRun) return commitPlan(call, prepared, { verdict });
  if (proposal && !verdict) saveProposal(call.state, proposal);
  return answerOf(call, prepared, view, { id: proposal?.id, verdict, withDiff: true });
}

export async function runProposal(
  call: EditCall,
  id: string,
  request: Pick<PatchRequest, "isDryRun" | "validates">,
): Promise<Answer<PatchResult>> {
  const proposal = loadProposal<Patch, Verdict>(call.state, id.trim());
  if (proposal?.fingerprint !== call.stateDirectory.fingerprint)
    throw new PleatError(
      "TARGET_NOT_FOUND",
      `There is no proposal ${id}; one lasts 24 hours. Make another with dry_run.`,
    );
  const writes = !request.isDryRun && !request.validates;
  requireWithinLimits(call, proposal.patches.length, { ...request, isDryRun: !writes });
  requireUnchanged(call, proposal);
  const view = await call.view();
  const planned = await prepare(call, view, proposal.patches, "settled");
  const prepared = { ...planned, knowsResult: proposal.knowsResult };
  if (JSON.stringify(filesOf(prepared.plan)) !== JSON.stringify(proposal.files))
    throw new PleatError(
      "FILE_CHANGED",
      `The project has changed, so proposal ${id} would now do something else. Propose it again.`,
    );
  if (!writes) {
    const verdict = request.validates ? await judge(call, prepared.plan, proposal) : proposal.verdict;
    return answerOf(call, prepared, view, { id: proposal.id, verdict, withDiff: request.isDryRun });
  }
  if (proposal.verdict?.verdict === "failed") throw validationError(proposal.verdict, proposal.id);
  const isOutdated = proposal.verdict !== undefined && proposal.validatedAt !== view.version;
  const notes = isOutdated ? ["Other files have changed since it was validated."] : [];
  return commitPlan(
    call,
    { ...prepared, plan: { ...prepared.plan, notes: [...prepared.plan.notes, ...notes] } },
    { verdict: proposal.verdict, proposal: proposal.id },
  );
}

function requireWithinLimits(
  { config, session }: EditCall,
  count: number,
  { isDryRun, validates }: Pick<PatchRequest, "isDryRun" | "validates">,
): void {
  if (count > config.maxBatchSize)
    throw new PleatError(
      "BATCH_TOO_LARGE",
      `${count} patches are over maxBatchSize (${config.maxBatchSize}). Send them in parts.`,
    );
  if (validates && !session.mayRun)
    throw new PleatError(
      "UNSUPPORTED",
      "validate runs the project's code. The user can allow that with serve --allow-run.",
    );
  if (
    session.surface === "mcp" &&
    !isDryRun &&
    session.patchesApplied + count > config.maxPatchesPerSession
  ) {
    throw new PleatError(
      "SESSION_PATCH_LIMIT_EXCEEDED",
      `This session has applied ${session.patchesApplied} of its ${config.maxPatchesPerSession} patches (maxPatchesPerSession). Stop, and ask the user to review them.`,
    );
  }
}

function requireUnchanged({ root }: EditCall, { id, files }: StoredProposal): void {
  const now = files.map(({ path }) => hashOnDisk(root, path));
  const changed = files.find(({ before }, index) => now[index] !== before);
  if (!changed) return;
  const isApplied = files.every(({ after }, index) => now[index] === after);
  throw new PleatError(
    "FILE_CHANGED",
    isApplied
      ? `Proposal ${id} is applied already.`
      : `${changed.path} has changed since proposal ${id} was made. Propose it again.`,
    { path: changed.path, is_applied: isApplied },
  );
}

async function prepare(
  call: EditCall,
  view: IndexView,
  patches: readonly Patch[],
  grounding: Grounding,
): Promise<Prepared> {
  const ground = (claims: readonly Claim[]): void => requireGrounded(view, call.state, claims, grounding);
  const { cwd, signal, session } = call;
  const planned = await planPatches(view, patches, {
    signal,
    mayRun: session.mayRun,
    ...(grounding !== "settled" && { cwd, ground }),
  });
  const { warnings, notes } = await findingsOf(planned);
  const plan = { ...planned, notes: [...planned.notes, ...unreadUsesOfRemoved(planned), ...notes] };
  if (call.config.rejectFindings && warnings.length > 0) {
    throw new PleatError(
      "VALIDATION_FAILED",
      `The patch has findings, and rejectFindings is set. Nothing was written.\n${describeFindings(warnings).join("\n")}`,
      { findings: warnings },
    );
  }
  const knowsResult = plan.aimed.map(({ patch, path, excerpt }, index) => {
    if (!excerpt || grounding === "shown") return true;
    const isBeside = patch.action === "INSERT_BEFORE" || patch.action === "INSERT_AFTER";
    if (isBeside && excerpt.target.is !== "file") return true;
    const { edits = [] } = plan.changes.find((change) => change.path === path)?.map ?? {};
    const isAllRewritten = edits.some((edit) => edit.patch === index && contains(edit, excerpt.span));
    return isAllRewritten || howShown(call.state, path, excerpt.contentHash) === "whole";
  });
  return { plan, knowsResult, warnings, dangling: danglingReferences(plan) };
}

function filesOf({ changes }: Plan): StoredProposal["files"] {
  return changes.map(({ path, before, after }) => ({ path, before: hashOf(before), after: hashOf(after) }));
}

/** None for a patch whose own text would be restricted: only the journal may keep such text. */
function proposalOf(
  { stateDirectory }: EditCall,
  { plan, knowsResult }: Prepared,
): StoredProposal | undefined {
  if (plan.changes.some(writesRestricted)) return undefined;
  const patches = plan.aimed.map(({ patch, path, excerpt }) => ({
    ...patch,
    target_node: excerpt ? spellTarget(excerpt.target) : path,
  }));
  return {
    id: newChangeId(),
    fingerprint: stateDirectory.fingerprint,
    patches,
    files: filesOf(plan),
    knowsResult,
  };
}

/** Records the verdict with the proposal, pass or fail, and throws if it failed. */
async function judge(call: EditCall, plan: Plan, proposal: StoredProposal | undefined): Promise<Verdict> {
  call.forbidRetry();
  const verdict = await validatePlan(call, plan);
  if (proposal) saveProposal(call.state, { ...proposal, verdict, validatedAt: plan.view.version });
  if (verdict.verdict === "failed") throw validationError(verdict, proposal?.id);
  return verdict;
}

function validationError(verdict: Verdict, id: string | undefined): PleatError {
  return new PleatError("VALIDATION_FAILED", `Nothing was written. Fix the patch.\n${verdict.text}`, {
    id,
    validation: verdict,
  });
}

interface CommitOptions {
  /** Without this, the plan is bound to its hashes, as a validated or proposed one is. */
  readonly replan?: (view: IndexView) => Promise<Prepared>;
  readonly verdict?: Verdict | undefined;
  readonly proposal?: string;
}

async function commitPlan(
  call: EditCall,
  early: Prepared | StaleFileError,
  { replan, verdict, proposal }: CommitOptions,
): Promise<Answer<PatchResult>> {
  const [prepared, committed] = await withWriteLock(
    call,
    async (commit): Promise<[Prepared, Committed | undefined]> => {
      let current = early;
      for (let attempt = 0; ; attempt++) {
        const stale =
          current instanceof StaleFileError
            ? [current.path]
            : changedSincePlanned(call.root, current.plan.changes);
        if (stale.length === 0 && !(current instanceof StaleFileError)) {
          const writes = current.plan.changes.filter(isEffective);
          if (writes.length === 0) return [current, undefined];
          call.signal?.throwIfAborted();
          call.forbidRetry();
          return [
            current,
            await commit(writes, {
              summary: summaryOf(current.plan),
              proposal,
              emptied: vacatedFolders(writes),
            }),
          ];
        }
        if (!replan || attempt === MAX_REPLANS)
          throw new PleatError(
            "FILE_CHANGED",
            `${stale[0]} changed meanwhile, so nothing was written. Send the patch again.`,
          );
        current = await replan(await call.reindex(stale));
      }
    },
  );
  if (!committed) return answerOf(call, prepared, prepared.plan.view, { verdict, isUnchanged: true });
  call.session.patchesApplied += prepared.plan.aimed.length;
  // The change stands whatever happens now, and must not be reported as failed.
  const notes = [...committed.notes];
  const after = await call.reindex(committed.record.files.map(({ path }) => path)).catch((error: unknown) => {
    notes.push(`The change is written, but the index could not be refreshed: ${messageOf(error)}`);
    return undefined;
  });
  return answerOf(call, prepared, after, {
    id: committed.record.id,
    verdict,
    committed: { ...committed, notes },
  });
}

/** Those that files have moved out of, outermost first. */
function vacatedFolders(changes: Plan["changes"]): string[] {
  const folders = changes.flatMap(({ movedFrom }) => ancestorsOf(movedFrom?.path ?? ""));
  return [...new Set(folders)].filter((folder) => folder !== "").sort(compareText);
}

function summaryOf({ aimed }: Plan): string {
  const [first] = aimed;
  const more = aimed.length > 1 ? ` +${aimed.length - 1} more` : "";
  return `${first?.patch.action} ${first?.excerpt ? spellTarget(first.excerpt.target) : first?.path}${more}`;
}
