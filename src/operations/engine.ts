import { realpathSync } from "node:fs";
import { isStorageFailure, messageOf, toPleatError } from "../base/errors.ts";
import type { Intent } from "../edit/commit/commit.ts";
import type { Recovery } from "../edit/commit/recovery.ts";
import type { Progress } from "../index/progress.ts";
import type { IndexView } from "../index/view.ts";
import { type Answer, type Ladder, asLadder } from "../read/answer.ts";
import { type Format, fitErrorToBudget, fitToBudget } from "../read/budget.ts";
import { requireOneProject } from "../read/repositories.ts";
import { recordShown } from "../store/grounding.ts";
import { hasPendingChange } from "../store/journal-location.ts";
import { newSessionId } from "../store/usage.ts";
import { type Config, keepRestrictions, loadConfig } from "../workspace/config.ts";
import { findRoot } from "../workspace/root.ts";
import { isIntact, storageError } from "../workspace/state-directory.ts";
import { parseInput } from "./input.ts";
import { Notices } from "./notices.ts";
import type { Call, DataOf, Operation, Session, Surface } from "./operation.ts";
import { withRouteTargets } from "./reading-routes.ts";
import { type FinishedCall, UsageRecorder, type UsageStorage } from "./session/recorder.ts";
import { type OpenStorage, type Storage, storageOf } from "./storage.ts";

export interface EngineOptions {
  /** The project's folder. By default, the git work tree around `cwd`, or else `cwd`. */
  readonly project?: string | undefined;
  readonly cwd?: string | undefined;
  /** Makes symbol ids depend on this, rather than on git's first commit. */
  readonly repositoryId?: string | undefined;
  readonly surface: Surface;
  readonly mayRun: boolean;
  /** To share with other engines, in place of one of its own. */
  readonly session?: Session;
  /** To go on with a session of `stats` that began in another process. */
  readonly sessionId?: string;
}

export interface CallOptions {
  /** The form that will be sent, and so the one that must fit the budget. */
  readonly format: Format;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Keeps the call out of `stats`, where its reply goes to no agent as it is. */
  readonly isUnrecorded?: boolean;
  /** Awaited before each change set is written. If it rejects, nothing is. */
  readonly beforeWrite?: ((intent: Intent) => Promise<void>) | undefined;
  /** What another process was writing for this same call when it died. */
  readonly unsettled?: Intent | undefined;
}

/** All that one caller's calls leave for its next, so that another process can make that one. */
export interface Memory {
  readonly sessionId: string;
  readonly patchesApplied: number;
  readonly config: Config | undefined;
  readonly notices: string[];
}

type Invoke = (operation: Operation, input: unknown, options: CallOptions) => Promise<Answer<unknown>>;

/** Runs one caller's operations on one project, one at a time. Every face of Pleat goes through it. */
export class Engine {
  readonly root: string;
  readonly session: Session;
  readonly #sessionId: string;
  readonly #cwd: string | undefined;
  readonly #storage: Storage;
  readonly #usage: UsageRecorder;
  readonly #notices = new Notices();
  /** As the last call found it. */
  #config: Config | undefined;

  constructor(options: EngineOptions) {
    const { project, cwd = process.cwd(), repositoryId, surface, mayRun } = options;
    this.root = findRoot(project, cwd);
    this.session = options.session ?? { surface, mayRun, patchesApplied: 0 };
    this.#sessionId = options.sessionId ?? newSessionId();
    this.#cwd = surface === "cli" ? realpathSync.native(cwd) : undefined;
    this.#storage = storageOf(this.root, { repositoryId, watches: surface === "mcp" });
    this.#usage = new UsageRecorder(this.#sessionId, surface, (work) =>
      this.#storage.enqueue(() => this.#lendStorage(work)),
    );
  }

  get memory(): Memory {
    const { patchesApplied } = this.session;
    return {
      sessionId: this.#sessionId,
      patchesApplied,
      config: this.#config,
      notices: this.#notices.waiting,
    };
  }

  set memory({ patchesApplied, config, notices }: Memory) {
    this.session.patchesApplied = patchesApplied;
    this.#config = config;
    this.#notices.waiting = notices;
  }

  /** Rejects only with a `PleatError`. */
  invoke<O extends Operation>(
    operation: O,
    input: unknown,
    options: CallOptions,
  ): Promise<Answer<DataOf<O>>> {
    return this.inTurn((invoke) => invoke(operation, input, options)) as Promise<Answer<DataOf<O>>>;
  }

  /** Gives `work` one place in the order of calls, whether it makes its call here or in another process. */
  inTurn<T>(work: (invoke: Invoke) => Promise<T>): Promise<T> {
    return this.#storage.enqueue(() => work((...call) => this.#invoke(...call)));
  }

  /** Waits for the calls that are under way. */
  close(): Promise<void> {
    return this.#storage.enqueue(() => {
      this.#usage.close();
      this.#storage.leave();
    });
  }

  async #invoke(operation: Operation, given: unknown, options: CallOptions): Promise<Answer<unknown>> {
    let budget: number | undefined;
    let storage: OpenStorage | undefined;
    const record = async (outcome: FinishedCall["outcome"]): Promise<void> => {
      const isSent = !options.isUnrecorded && !options.signal?.aborted;
      const call = { operation, input: given, format: options.format, outcome };
      // A new process opens nothing for input that it refuses, and so records nothing.
      const open = this.session.surface === "cli" ? storage : this.#storage.current;
      if (open && isSent) await this.#usage.record(this.#usageStorage(open), call);
    };
    try {
      options.signal?.throwIfAborted();
      const input = parseInput(operation.name, operation.input, given);
      const explicit = typeof input.budget === "number" ? input.budget : undefined;
      budget =
        explicit ??
        (options.format === "text" && !operation.isUncapped?.(input) ? operation.defaultBudget : undefined);
      storage = this.#storage.open();
      const answer = await this.#runWithRetries(storage, operation, input, options, budget);
      if (!options.signal?.aborted) this.#notices.sent();
      await record(answer);
      return answer;
    } catch (error) {
      const directory = isStorageFailure(error) ? this.#storage.current?.directory : undefined;
      const whole = this.#notices.inError(directory ? storageError(directory, error) : toPleatError(error));
      const failure = budget === undefined ? whole : await fitErrorToBudget(whole, budget, options.format);
      if (!options.signal?.aborted) this.#notices.sent(failure.message);
      await record(failure);
      throw failure;
    } finally {
      this.#storage.endCall();
    }
  }

  async #runWithRetries(
    storage: OpenStorage,
    operation: Operation,
    input: Record<string, unknown>,
    options: CallOptions,
    budget: number | undefined,
  ): Promise<Answer<unknown>> {
    const { unsettled } = options;
    if (this.session.surface === "cli") storage.watcher?.compareStampsOnce();
    let recovered: Recovery | undefined;
    const onRecovery = (recovery: Recovery): void => this.#notices.add((recovered = recovery).notice);
    if (unsettled || hasPendingChange(storage.directory)) {
      // Taking the lock waits for a commit that is under way, and takes back one that was cut short.
      const { withWriteLock } = await import("../edit/commit/commit.ts");
      const place = { root: this.root, stateDirectory: storage.directory, signal: options.signal };
      await withWriteLock({ ...place, onRecovery }, () => undefined);
    }
    if (unsettled) {
      const answer = (await import("../edit/unsettled.ts")).answerUnsettled(storage.directory, unsettled);
      if (answer) {
        this.session.patchesApplied++;
        return this.#fit(answer, options.format, budget);
      }
      // The change that was cut is this call's own, and no earlier one that an undo could mean.
      recovered = undefined;
    }
    for (let attempt = 1; ; attempt++) {
      let mayRetry = true;
      const parts = this.#createCall(storage, options, budget, () => (mayRetry = false));
      const call = withRouteTargets({ ...parts, recovered, onRecovery }, input);
      try {
        const answer = await this.#fit(await operation.run(call, input), options.format, budget);
        try {
          recordShown(storage.state, answer.shown ?? []);
        } catch (error) {
          // A change that is written must not be reported as failed. The next patch will ask for an expand.
          if (mayRetry) throw error;
          process.emitWarning(`Pleat could not record what it showed: ${messageOf(error)}`);
        }
        // Data may be computed on demand, which must happen while the index is still at hand.
        return options.format === "json" ? { ...answer } : answer;
      } catch (error) {
        if (!mayRetry) throw error;
        storage.index.recoverFrom(error, attempt);
      }
    }
  }

  async #fit(
    outcome: Answer<unknown> | Ladder<unknown>,
    format: Format,
    budget?: number,
  ): Promise<Answer<unknown>> {
    const ladder = this.#notices.inReply(asLadder(outcome));
    return budget === undefined ? ladder.at(ladder.steps) : fitToBudget(ladder, budget, format);
  }

  #createCall(
    { directory, state, index }: OpenStorage,
    options: CallOptions,
    budget: number | undefined,
    forbidRetry: () => void,
  ): Omit<Call, "recovered" | "onRecovery"> {
    const config = this.#loadConfig();
    let view: Promise<IndexView> | undefined;
    return {
      root: this.root,
      cwd: this.#cwd,
      config,
      state,
      stateDirectory: directory,
      session: this.session,
      format: options.format,
      budget,
      signal: options.signal,
      beforeWrite: options.beforeWrite,
      view: () => (view ??= index.refresh(config, options).then(requireOneProject)),
      peek: () => index.peek(config),
      reindex: (paths) => {
        if (paths === "all") index.discard();
        else index.doubt(paths);
        return (view = index.refresh(config, options).then(requireOneProject));
      },
      forbidRetry,
      whenIdle: (work) => {
        if (this.session.surface === "mcp") setImmediate(() => this.#runIdle(work));
      },
    };
  }

  #loadConfig(): Config {
    const earlier = this.#config;
    const config = earlier
      ? keepRestrictions(this.root, earlier, loadConfig(this.root))
      : loadConfig(this.root);
    for (const { file, isLapsed, patterns } of config.restrictions) {
      if (isLapsed && !earlier?.restrictions.some((each) => each.isLapsed && each.file === file))
        this.#notices.add(
          `${file} is gone. Its restrictPatterns (${patterns.join(", ")}) hold only until this process ends. Tell the user, who should restore the file.`,
        );
    }
    return (this.#config = config);
  }

  #runIdle(work: (view: IndexView) => void): void {
    const done = this.#storage.enqueue(() =>
      this.#lendStorage((storage) => {
        const view = storage.peek();
        if (view) work(view);
      }),
    );
    // It only fills caches. Whatever made it fail is met, and reported, by the next real call.
    done.catch(() => undefined);
  }

  #lendStorage(work: (storage: UsageStorage) => void): void {
    const open = this.#storage.current;
    try {
      if (open && isIntact(open.directory)) work(this.#usageStorage(open));
    } finally {
      open?.index.release();
    }
  }

  #usageStorage({ state, index }: OpenStorage): UsageStorage {
    const peek = (): IndexView | undefined => this.#config && index.peek(this.#config);
    return { state, peek };
  }
}
