import { type PleatError, messageOf } from "../../base/errors.ts";
import { type TokenCounter, loadTokenCounter } from "../../base/tokens.ts";
import { isReadable } from "../../index/source-text.ts";
import type { IndexView } from "../../index/view.ts";
import type { Answer } from "../../read/answer.ts";
import { type Format, render } from "../../read/budget.ts";
import type { StateDatabase } from "../../store/state-database.ts";
import { type BaselineFile, newSessionId, recordCall, setTokens } from "../../store/usage.ts";
import type { Operation, Surface } from "../operation.ts";
import { isMasked, keepReply, pruneReplies } from "./kept-replies.ts";

export interface UsageStorage {
  readonly state: StateDatabase;
  readonly directory: string;
  peek(): IndexView | undefined;
}

export interface FinishedCall {
  readonly operation: Operation;
  readonly input: unknown;
  readonly format: Format;
  readonly budget: number | undefined;
  readonly outcome: Answer<unknown> | PleatError;
}

/** Runs work between the engine's calls, unless its storage is closed. */
type BetweenCalls = (work: (storage: UsageStorage) => void) => Promise<void>;

// They look after Pleat itself, and replace no reading or writing.
const HOUSEKEEPING = new Set(["index", "status", "parse", "stats"]);
// What these find is made of the project's masked text alone, and repeats nothing that the caller sent.
const MAY_BE_KEPT = new Set(["expand", "search", "refs", "graph"]);
const IDLE_MILLISECONDS = 250;
const SLICE_MILLISECONDS = 10;
/** Counting a longer text would hold up a call. */
const MAX_TEXT_BYTES = 256 * 1024;
const MAX_WAITING_TEXTS = 2000;

/** Records each call's sizes. It loads no tokenizer and reads no file while a caller waits. */
export class UsageRecorder {
  readonly #session: { readonly id: string; readonly surface: Surface };
  readonly #betweenCalls: BetweenCalls;
  /** A server's texts, which are held in memory only. */
  #waiting: { call: number; side: "request" | "reply"; text: string }[] = [];
  /** Baselines up to this call have had their turn. */
  #countedUpTo: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(surface: Surface, betweenCalls: BetweenCalls) {
    this.#session = { id: newSessionId(), surface };
    this.#betweenCalls = betweenCalls;
  }

  /** Never rejects: the call's own work is done, and its answer must get through. */
  async record(storage: UsageStorage, call: FinishedCall | undefined): Promise<void> {
    try {
      pruneReplies(storage.directory, () => storage.peek());
      if (call && !HOUSEKEEPING.has(call.operation.name)) await this.#record(storage, call);
    } catch (error) {
      warn(error);
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length === 0) return;
    await loadTokenCounter()
      .then((count) => this.#betweenCalls(({ state }) => this.#countWaiting(state, count, Infinity)))
      .catch(warn);
  }

  async #record(
    storage: UsageStorage,
    { operation, input, format, budget, outcome }: FinishedCall,
  ): Promise<void> {
    const failed = outcome instanceof Error;
    const request = JSON.stringify(input ?? {});
    const reply = failed ? failureText(outcome, format) : render(outcome, format);
    // A dry run writes nothing, and applying its proposal will claim the same files.
    const isDryRun = typeof input === "object" && input !== null && "dry_run" in input && input.dry_run;
    const covers = failed || isDryRun ? [] : [...new Set(outcome.covers)];
    const view = covers.length > 0 ? storage.peek() : undefined;
    const files = covers.flatMap((path) => view?.files.get(path) ?? []).filter(isReadable);
    const [requestBytes, replyBytes] = [Buffer.byteLength(request), Buffer.byteLength(reply)];

    const isServer = this.#session.surface === "mcp";
    // A reply with more bytes than its budget has been counted once, so the tokenizer is loaded.
    const count = !isServer && replyBytes > (budget ?? Infinity) ? await loadTokenCounter() : undefined;
    const usage = {
      operation: operation.name,
      failed,
      request_bytes: requestBytes,
      request_tokens: count && requestBytes <= MAX_TEXT_BYTES ? count(request) : null,
      reply_bytes: replyBytes,
      reply_tokens: count ? count(reply) : null,
      baseline_of: operation.effect === "write" ? "written" : "sent",
      baseline_bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      baseline_tokens: files.length > 0 ? null : 0,
    } as const;
    const versions = files.map((file): BaselineFile => [file.path, file.hash.slice(0, 16), isMasked(file)]);
    const call = recordCall(storage.state, this.#session, usage, versions);

    if (isServer) {
      if (requestBytes <= MAX_TEXT_BYTES) this.#waiting.push({ call, side: "request", text: request });
      if (replyBytes <= MAX_TEXT_BYTES) this.#waiting.push({ call, side: "reply", text: reply });
      this.#waiting = this.#waiting.slice(-MAX_WAITING_TEXTS);
      this.#countedUpTo ??= call - 1;
      this.#countAfter(IDLE_MILLISECONDS);
    } else if (!count && view && MAY_BE_KEPT.has(operation.name) && replyBytes <= MAX_TEXT_BYTES) {
      keepReply(storage.directory, view, call, reply);
    }
  }

  #countAfter(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#countSlice().catch(warn), milliseconds).unref();
  }

  /** Works in slices, so that a call which arrives meanwhile hardly waits. */
  async #countSlice(): Promise<void> {
    const timer = this.#timer;
    const [count, { countBaselines }] = await Promise.all([loadTokenCounter(), import("./baselines.ts")]);
    await this.#betweenCalls((storage) => {
      if (this.#timer !== timer) return;
      const deadline = performance.now() + SLICE_MILLISECONDS;
      this.#countWaiting(storage.state, count, deadline);
      const view = storage.peek();
      const limits = { after: this.#countedUpTo ?? 0, deadline, maxFileBytes: MAX_TEXT_BYTES };
      if (view) this.#countedUpTo = countBaselines(storage.state, view, count, limits);
      if (performance.now() > deadline) this.#countAfter(1);
    });
  }

  #countWaiting(state: StateDatabase, count: TokenCounter, deadline: number): void {
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      setTokens(state, next.call, next.side, {
        bytes: Buffer.byteLength(next.text),
        tokens: count(next.text),
      });
      if (performance.now() > deadline) return;
    }
  }
}

function failureText(error: PleatError, format: Format): string {
  return format === "json" ? JSON.stringify({ error }) : `${error.code}: ${error.message}`;
}

function warn(error: unknown): void {
  process.emitWarning(`Pleat could not record a call for its stats: ${messageOf(error)}`);
}
