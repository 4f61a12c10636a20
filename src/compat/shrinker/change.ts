// The course of one patch or patch set: validate, apply, roll back.
import * as z from "zod";
import { PleatError } from "../../base/errors.ts";
import { patch } from "../../operations/edit/patch.ts";
import { undo } from "../../operations/edit/undo.ts";
import type { DataOf } from "../../operations/operation.ts";
import { reviewPatches } from "../../operations/views/review-patches.ts";
import { fileHash } from "../../operations/views/symbol-table.ts";
import { type RequestOptions, ToolFailure, dataOf } from "../tool.ts";
import type { Patch } from "./edits.ts";
import type { Repository } from "./repositories.ts";
import { shortHash } from "./symbols.ts";
import { announcePatch } from "./wiki-event.ts";

type Review = DataOf<typeof reviewPatches>;
type Step = { step: string; status: string; reason?: string | undefined };

/** A file as the caller saw it: the start of its hash, or null for one that does not exist yet. */
export interface Base {
  readonly path: string;
  readonly hash: string | null;
}

export interface Stale {
  readonly file: string;
  readonly expectedHash: string | null;
  readonly currentHash: string | null;
}

export interface Rejection {
  readonly status: "rejected";
  readonly reason: string;
}

export interface Applied {
  readonly status: "applied";
  readonly files: {
    file: string;
    oldHash: string | null;
    newHash: string | null;
    backupPath: string | null;
  }[];
  readonly validation: object;
  readonly event?: object;
}

const SETUP_STEPS = ["path_check", "hash_check", "sandbox_create", "apply_edits"] as const;
const TOOL_STEPS = ["typecheck", "lint", "tests"] as const;
const STEP_FAILURES: Readonly<Record<string, string>> = { typecheck: "TYPE_ERROR", lint: "LINT_ERROR" };
const EDIT_FAULTS = new Set(["INVALID_INPUT", "TARGET_NOT_FOUND", "UNSUPPORTED", "FILE_EXISTS"]);

export class Change {
  readonly id: string;
  readonly repository: Repository;
  readonly bases: readonly Base[];
  wasReviewed = false;
  readonly #patches: () => Patch[];
  readonly #commit: string | undefined;
  #ready: { proposal: string; steps: Step[]; summary: object } | undefined;
  #notReady = "Patch not validated";
  #applied: { id: string | undefined } | undefined;

  /** `patches` is called at validation, which is where a malformed edit is reported. */
  constructor(
    id: string,
    repository: Repository,
    bases: readonly Base[],
    patches: () => Patch[],
    commit?: string,
  ) {
    this.id = id;
    this.repository = repository;
    this.bases = bases;
    this.#patches = patches;
    this.#commit = commit;
  }

  async firstStale(options: RequestOptions): Promise<Stale | undefined> {
    for (const { path, hash } of this.bases) {
      const { sha256: now } = await dataOf(this.repository.engine, fileHash, { path }, options);
      if (hash === null ? now !== null : !now?.startsWith(hash))
        return { file: path, expectedHash: hash && shortHash(hash), currentHash: now && shortHash(now) };
    }
    return undefined;
  }

  async validate(options: RequestOptions): Promise<object> {
    const required = fromEnvironment(
      "REQUIRED_CHECKS_JSON",
      z.array(z.enum([...SETUP_STEPS, "parse", ...TOOL_STEPS])),
    );
    const command = fromEnvironment("VALIDATE_CMD_JSON", z.array(z.string()).min(1));
    const started = Date.now();
    this.wasReviewed = true;
    this.#ready = undefined;
    const head = { started, originalHash: this.bases[0]?.hash && shortHash(this.bases[0].hash) };
    const invalid = (steps: Step[], failure: { reason: string } & Record<string, unknown>): object => {
      this.#notReady = `Patch not validated: ${failure.reason}`;
      return { status: "invalid", patchReady: false, steps, ...head, failure };
    };
    const passed = (count: number): Step[] =>
      SETUP_STEPS.slice(0, count).map((step) => ({ step, status: "passed" }));

    const staleBefore = await this.firstStale(options);
    if (staleBefore) return invalid(passed(1), { reason: "STALE_FILE", ...staleBefore });
    let review: Review;
    try {
      review = await dataOf(
        this.repository.engine,
        reviewPatches,
        { patches: this.#patches(), command },
        options,
      );
    } catch (error) {
      if (!(error instanceof PleatError)) throw error;
      const reason = EDIT_FAULTS.has(error.code) ? "EDIT_FAILED" : error.code;
      return invalid(passed(reason === "PARSE_ERROR" ? 4 : 2), { reason, message: error.message });
    }
    // The proposal is bound to the files as they were during it, so this closes the gap since the first look.
    const stale = await this.firstStale(options);
    if (stale) return invalid(passed(1), { reason: "STALE_FILE", ...stale });

    const { proposal, validation } = review;
    const steps = [...passed(4), ...stepsOf(validation)];
    const failed = validation.steps.find(({ status }) => status === "failed");
    if (failed) {
      const { step, reason: message, output, artifact } = failed;
      return invalid(steps, {
        reason: STEP_FAILURES[step] ?? "TEST_FAILURE",
        step,
        message,
        output,
        artifact,
      });
    }
    if (proposal.id === undefined)
      return invalid(steps, { reason: "EDIT_FAILED", message: proposal.notes.join(" ") });
    const skipped = steps.filter(
      ({ step, status }) => status === "skipped" && required?.some((each) => each === step),
    );
    const status = skipped.length > 0 ? "inconclusive" : "valid";
    const summary = {
      steps: steps.length,
      passed: steps.filter((step) => step.status === "passed").length,
      duration_ms: Date.now() - started,
    };
    if (status === "valid") this.#ready = { proposal: proposal.id, steps, summary };
    else this.#notReady = `Patch not validated: the required step ${skipped[0]?.step} was skipped`;
    const after = proposal.files.find(({ path }) => path === this.bases[0]?.path)?.sha256_after;
    return {
      status,
      patchReady: status === "valid",
      steps,
      ...head,
      validationState: status,
      validatedPatchedHash: after ? shortHash(after) : head.originalHash,
      sandboxDir: null,
      summary,
      ...(proposal.warnings.length > 0 && { warnings: proposal.warnings }),
    };
  }

  async apply(options: RequestOptions): Promise<Applied | Rejection> {
    if (this.#applied) return { status: "rejected", reason: "Patch already applied" };
    if (!this.#ready) return { status: "rejected", reason: this.#notReady };
    const { proposal, steps, summary } = this.#ready;
    let result: DataOf<typeof patch>;
    try {
      result = await dataOf(this.repository.engine, patch, { proposal }, options);
    } catch (error) {
      if (!(error instanceof PleatError)) throw error;
      const reasons: Record<string, string> = {
        FILE_CHANGED: "STALE_FILE_AT_APPLY",
        IO_ERROR: "ATOMIC_RENAME_FAILED",
      };
      const stale = error.code === "FILE_CHANGED" ? await this.firstStale(options) : undefined;
      const details = { message: error.message, ...stale };
      return { status: "rejected", reason: reasons[error.code] ?? error.code, ...details };
    }
    this.#applied = { id: result.id };
    const files = result.files.map(({ path, sha256_before: before, sha256_after: after, backup_path }) => ({
      file: path,
      oldHash: before && shortHash(before),
      newHash: after && shortHash(after),
      backupPath: backup_path ?? null,
    }));
    const report = { status: "valid", steps, summary };
    const event =
      result.status === "applied" &&
      (await announcePatch(this.repository, this.id, this.#commit, result, report));
    return { status: "applied", files, validation: summary, ...(event && { event }) };
  }

  async rollBack(options: RequestOptions): Promise<object> {
    if (!this.#applied) return { status: "rejected", reason: "Patch not applied" };
    const { id } = this.#applied;
    try {
      const undone =
        id === undefined ? undefined : await dataOf(this.repository.engine, undo, { id }, options);
      this.#applied = this.#ready = undefined;
      this.#notReady = "Patch not validated since it was rolled back";
      return { status: "rolled_back", files: undone?.change_sets[0]?.files ?? [] };
    } catch (error) {
      if (!(error instanceof PleatError)) throw error;
      const reason = error.code === "FILE_CHANGED" ? "STALE_FILE" : error.code;
      return { status: "rejected", reason, message: error.message };
    }
  }
}

/** One step of each name, in the original's order. The user's command stands for the three of the tools. */
function stepsOf({ steps }: Review["validation"]): Step[] {
  return ["parse", ...TOOL_STEPS].map((name) => {
    const runs = steps.filter(({ step }) => step === name || (step === "command" && name !== "parse"));
    const [worst] = ["failed", "skipped", "passed"].flatMap((each) =>
      runs.filter(({ status }) => status === each),
    );
    const reason = worst?.step === "command" ? `by the command ${worst.tool}` : worst?.reason;
    return worst
      ? { step: name, status: worst.status, reason }
      : { step: name, status: "skipped", reason: "no tool" };
  });
}

function fromEnvironment<T>(suffix: string, schema: z.ZodType<T>): T | undefined {
  const name = `CODE_SHRINKER_${suffix}`;
  const text = process.env[name];
  if (!text) return undefined;
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof z.ZodError ? error.issues[0]?.message : "it is not valid JSON";
    throw new ToolFailure(`INVALID_CONFIG: ${name} must be a JSON array of strings: ${problem}.`);
  }
}
