import { realpathSync } from "node:fs";
import { isStorageFailure, messageOf, toPleatError } from "../base/errors.ts";
import type { Recovery } from "../edit/commit/recovery.ts";
import type { Progress } from "../index/progress.ts";
import { ProjectIndex } from "../index/project-index.ts";
import type { IndexView } from "../index/view.ts";
import { type Answer, asLadder } from "../read/answer.ts";
import { type Format, fitErrorToBudget, fitToBudget } from "../read/budget.ts";
import { requireOneProject } from "../read/repositories.ts";
import { recordShown } from "../store/grounding.ts";
import { repositoryIdentity } from "../store/identity.ts";
import { hasPendingChange } from "../store/journal-location.ts";
import { StateDatabase } from "../store/state-database.ts";
import { type Config, keepRestrictions, loadConfig } from "../workspace/config.ts";
import { firstCommit } from "../workspace/git.ts";
import { handToOwner } from "../workspace/owner.ts";
import { findRoot } from "../workspace/root.ts";
import {
  type StateDirectory,
  isIntact,
  openStateDirectory,
  storageError,
} from "../workspace/state-directory.ts";
import { parseInput } from "./input.ts";
import { Notices } from "./notices.ts";
import type { Call, DataOf, Operation, Session, Surface } from "./operation.ts";
import { withRouteTargets } from "./reading-routes.ts";
import { type FinishedCall, UsageRecorder, type UsageStorage } from "./session/recorder.ts";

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
}

export interface CallOptions {
  /** The form that will be sent, and so the one that must fit the budget. */
  readonly format: Format;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Keeps the call out of `stats`, where its reply goes to no agent as it is. */
  readonly isUnrecorded?: boolean;
}

interface Storage {
  readonly directory: StateDirectory;
  readonly state: StateDatabase;
  readonly index: ProjectIndex;
}

/** Runs operations on one project, one at a time. Every face of Pleat goes through `invoke`. */
export class Engine {
  readonly root: string;
  readonly session: Session;
  readonly #cwd: string | undefined;
  readonly #repositoryId: string | undefined;
  readonly #usage: UsageRecorder;
  readonly #notices = new Notices();
  #storage: Storage | undefined;
  /** As the last call found it. */
  #config: Config | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ project, cwd = process.cwd(), repositoryId, surface, mayRun, session }: EngineOptions) {
    this.root = findRoot(project, cwd);
    this.session = session ?? { surface, mayRun, patchesApplied: 0 };
    this.#cwd = surface === "cli" ? realpathSync.native(cwd) : undefined;
    this.#repositoryId = repositoryId;
    this.#usage = new UsageRecorder(surface, (work) => this.#enqueue(() => this.#lendStorage(work)));
  }

  /** Rejects only with a `PleatError`. */
  invoke<O extends Operation>(
    operation: O,
    input: unknown,
    options: CallOptions,
  ): Promise<Answer<DataOf<O>>> {
    return this.#enqueue(() => this.#invoke(operation, input, options)) as Promise<Answer<DataOf<O>>>;
  }

  /** Waits for the calls that are under way. */
  close(): Promise<void> {
    return this.#enqueue(() => {
      this.#usage.close();
      this.#closeStorage();
    });
  }

  #enqueue<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    // The caller gets the failure; the queue only needs to know that the call is over.
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #invoke(operation: Operation, given: unknown, options: CallOptions): Promise<Answer<unknown>> {
    let budget: number | undefined;
    const record = async (outcome: FinishedCall["outcome"]): Promise<void> => {
      const isSent = !options.isUnrecorded && !options.signal?.aborted;
      const call = { operation, input: given, format: options.format, outcome };
      if (this.#storage && isSent) await this.#usage.record(this.#usageStorage(this.#storage), call);
    };
    try {
      options.signal?.throwIfAborted();
      const input = parseInput(operation.name, operation.input, given);
      const explicit = typeof input.budget === "number" ? input.budget : undefined;
      budget =
        explicit ??
        (options.format === "text" && !operation.isUncapped?.(input) ? operation.defaultBudget : undefined);
      const answer = await this.#runWithRetries(operation, input, options, budget);
      if (!options.signal?.aborted) this.#notices.sent();
      await record(answer);
      return answer;
    } catch (error) {
      const directory = isStorageFailure(error) ? this.#storage?.directory : undefined;
      const whole = this.#notices.inError(directory ? storageError(directory, error) : toPleatError(error));
      const failure = budget === undefined ? whole : await fitErrorToBudget(whole, budget, options.format);
      if (!options.signal?.aborted) this.#notices.sent(failure.message);
      await record(failure);
      throw failure;
    } finally {
      this.#storage?.index.release();
      this.#handOverStorage();
    }
  }

  async #runWithRetries(
    operation: Operation,
    input: Record<string, unknown>,
    options: CallOptions,
    budget: number | undefined,
  ): Promise<Answer<unknown>> {
    const storage = this.#openStorage();
    let recovered: Recovery | undefined;
    const onRecovery = (recovery: Recovery): void => this.#notices.add((recovered = recovery).notice);
    if (hasPendingChange(storage.directory)) {
      // Taking the lock waits for a commit that is under way, and takes back one that was cut short.
      const { withWriteLock } = await import("../edit/commit/commit.ts");
      const place = { root: this.root, stateDirectory: storage.directory, signal: options.signal };
      await withWriteLock({ ...place, onRecovery }, () => undefined);
    }
    for (let attempt = 1; ; attempt++) {
      let mayRetry = true;
      const parts = this.#createCall(storage, options, budget, () => (mayRetry = false));
      const call = withRouteTargets({ ...parts, recovered, onRecovery }, input);
      try {
        const ladder = this.#notices.inReply(asLadder(await operation.run(call, input)));
        const answer =
          budget === undefined ? ladder.at(ladder.steps) : await fitToBudget(ladder, budget, options.format);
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

  #createCall(
    { directory, state, index }: Storage,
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
      view: () => (view ??= index.refresh(config, options).then(requireOneProject)),
      peek: () => index.peek(config),
      reindex: (paths) => {
        if (paths === "all") index.discard();
        else index.doubt(paths);
        return (view = index.refresh(config, options).then(requireOneProject));
      },
      forbidRetry,
      whenIdle: (work) => {
        if (this.session.surface === "mcp") setImmediate(() => this.#runIdle(() => index.peek(config), work));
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

  #handOverStorage(): void {
    const directory = this.#storage?.directory;
    if (directory && directory.displacedBecause === undefined) handToOwner(directory.path);
  }

  #runIdle(peek: () => IndexView | undefined, work: (view: IndexView) => void): void {
    const done = this.#enqueue(() => {
      try {
        const view = this.#storage && peek();
        if (view) work(view);
      } finally {
        this.#storage?.index.release();
      }
    });
    // It only fills caches. Whatever made it fail is met, and reported, by the next real call.
    done.catch(() => undefined);
  }

  #lendStorage(work: (storage: UsageStorage) => void): void {
    try {
      if (this.#storage && isIntact(this.#storage.directory)) work(this.#usageStorage(this.#storage));
    } finally {
      this.#storage?.index.release();
    }
  }

  #usageStorage({ state, index }: Storage): UsageStorage {
    const peek = (): IndexView | undefined => this.#config && index.peek(this.#config);
    return { state, peek };
  }

  #openStorage(): Storage {
    // The user may delete .pleat while a server runs.
    if (this.#storage && !isIntact(this.#storage.directory)) this.#closeStorage();
    if (this.#storage) return this.#storage;
    const directory = openStateDirectory(this.root);
    const state = new StateDatabase(directory.path);
    const identity = (): string =>
      this.#repositoryId ?? repositoryIdentity(state, () => firstCommit(this.root));
    const index = new ProjectIndex(this.root, directory, identity, this.session.surface === "mcp");
    return (this.#storage = { directory, state, index });
  }

  #closeStorage(): void {
    this.#storage?.index.close();
    this.#storage?.state.close();
    this.#handOverStorage();
    this.#storage = undefined;
  }
}
