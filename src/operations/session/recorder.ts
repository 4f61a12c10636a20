import { type PleatError, messageOf } from "../../base/errors.ts";
import { loadTokenCounter } from "../../base/tokens.ts";
import { isMasked, isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { Answer } from "../../read/answer.ts";
import { type Format, render } from "../../read/budget.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import { type BaselineFile, recordCall } from "../../store/usage.ts";
import type { Operation, Surface } from "../operation.ts";

export interface UsageStorage {
  readonly state: StateDatabase;
  peek(): IndexView | undefined;
}

/** An adapter words its own failures, so those arrive as answers too. */
export interface RelayedAnswer extends Answer<unknown> {
  readonly isFailure?: boolean;
}

export interface FinishedCall {
  readonly operation: Operation;
  readonly input: unknown;
  readonly format: Format;
  readonly outcome: RelayedAnswer | PleatError;
}

/** Runs work between the engine's calls, unless its storage is closed. */
type BetweenCalls = (work: (storage: UsageStorage) => void) => Promise<void>;

// They look after Pleat itself, and replace no reading or writing.
const HOUSEKEEPING = new Set(["index", "status", "parse", "stats"]);
const IDLE_MILLISECONDS = 250;
const SLICE_MILLISECONDS = 10;
/** Counting a longer text would hold up a call. */
const MAX_TEXT_BYTES = 256 * 1024;

/** Records each call's sizes. It reads no file while a caller waits, so baselines are counted later. */
export class UsageRecorder {
  readonly #session: { readonly id: string; readonly surface: Surface };
  readonly #betweenCalls: BetweenCalls;
  /** Baselines up to this call have had their turn. */
  #countedUpTo: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(id: string, surface: Surface, betweenCalls: BetweenCalls) {
    this.#session = { id, surface };
    this.#betweenCalls = betweenCalls;
  }

  /** Never rejects: the call's own work is done, and its answer must get through. */
  async record(storage: UsageStorage, call: FinishedCall): Promise<void> {
    if (!HOUSEKEEPING.has(call.operation.name)) await this.#record(storage, call).catch(warnUnrecorded);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #record(storage: UsageStorage, { operation, input, format, outcome }: FinishedCall): Promise<void> {
    const isThrown = outcome instanceof Error;
    const failed = isThrown || (outcome.isFailure ?? false);
    const request = JSON.stringify(input ?? {});
    const reply = isThrown ? failureText(outcome, format) : render(outcome, format);
    // A dry run writes nothing, and applying its proposal will claim the same files.
    const isDryRun = typeof input === "object" && input !== null && "dry_run" in input && input.dry_run;
    const covers = isThrown || failed || isDryRun ? [] : [...new Set(outcome.covers)];
    const view = covers.length > 0 ? storage.peek() : undefined;
    const files = covers.flatMap((path) => view?.files.get(path) ?? []).filter(isReadable);
    const [requestBytes, replyBytes] = [Buffer.byteLength(request), Buffer.byteLength(reply)];

    const count = await loadTokenCounter();
    const usage = {
      operation: operation.name,
      failed,
      request_bytes: requestBytes,
      request_tokens: requestBytes <= MAX_TEXT_BYTES ? count(request) : null,
      reply_bytes: replyBytes,
      reply_tokens: replyBytes <= MAX_TEXT_BYTES ? count(reply) : null,
      baseline_of: operation.effect === "write" ? "written" : "sent",
      baseline_bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      baseline_tokens: files.length > 0 ? null : 0,
    } as const;
    const versions = files.map((file): BaselineFile => [file.path, file.hash.slice(0, 16), isMasked(file)]);
    const call = recordCall(storage.state, this.#session, usage, versions);

    if (this.#session.surface !== "mcp") return;
    this.#countedUpTo ??= call - 1;
    this.#countAfter(IDLE_MILLISECONDS);
  }

  #countAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#countSlice().catch(warnUnrecorded), milliseconds).unref();
  }

  /** Works in slices, so that a call which arrives meanwhile hardly waits. */
  async #countSlice(): Promise<void> {
    const timer = this.#timer;
    const [count, { countBaselines }] = await Promise.all([loadTokenCounter(), import("./baselines.ts")]);
    await this.#betweenCalls((storage) => {
      if (this.#timer !== timer) return;
      const deadline = performance.now() + SLICE_MILLISECONDS;
      const view = storage.peek();
      const limits = { after: this.#countedUpTo ?? 0, deadline, maxFileBytes: MAX_TEXT_BYTES };
      if (view) this.#countedUpTo = countBaselines(storage.state, view, count, limits);
      if (performance.now() > deadline) this.#countAfter(1);
    });
  }
}

function failureText(error: PleatError, format: Format): string {
  return format === "json" ? JSON.stringify({ error }) : `${error.code}: ${error.message}`;
}

export function warnUnrecorded(error: unknown): void {
  process.emitWarning(`Pleat could not record a call for its stats: ${messageOf(error)}`);
}
