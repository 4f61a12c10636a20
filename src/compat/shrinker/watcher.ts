import { join } from "node:path";
import type { Engine } from "../../operations/engine.ts";
import { graph } from "../../operations/read/graph.ts";
import { index } from "../../operations/read/indexing.ts";
import { isExcluded } from "../../operations/views/call-graph.ts";
import { type RequestOptions, dataOf } from "../tool.ts";

export interface LoggedChange {
  readonly timestamp: string;
  readonly removed: readonly string[];
  readonly updated: readonly {
    file: string;
    added: number;
    deleted: number;
    changed: number;
    symbols: string[];
  }[];
  /** Where the index was rebuilt, so that what changed is not on record. */
  readonly note?: string;
}

const MAX_LOGGED = 1000;

/** Keeps a log of what changed. No answer depends on it: every call reconciles with the disk itself. */
export class Watcher {
  exclude: readonly string[] = [];
  /** Oldest first. */
  log: readonly LoggedChange[] = [];
  interval: number | undefined;
  readonly #engine: Engine;
  #version: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #polling: Promise<unknown> = Promise.resolve();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  start(interval: number): void {
    this.stop();
    this.interval = interval;
    const timer = setTimeout(() => {
      // Whatever makes a poll fail is met, and reported, by the next call that asks for the log.
      void this.poll({})
        .catch(() => undefined)
        .then(() => this.#timer === timer && timer.refresh());
    }, interval).unref();
    this.#timer = timer;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = this.interval = undefined;
  }

  /** Logs what has changed since the last poll. Polls take turns, or two would log the same change. */
  poll(options: RequestOptions): Promise<void> {
    const done = this.#polling.then(() => this.#poll(options));
    // The caller gets the failure.
    this.#polling = done.catch(() => undefined);
    return done;
  }

  async #poll(options: RequestOptions): Promise<void> {
    const engine = this.#engine;
    const { version } = await dataOf(engine, index, {}, options);
    const since = (this.#version ??= version ?? 0);
    if (since === version) return;
    const changes = await dataOf(engine, graph, { since }, options);
    this.#version = changes.version;
    const timestamp = new Date().toISOString();
    if (changes.since === undefined)
      return this.#add({
        timestamp,
        removed: [],
        updated: [],
        note: "The index was rebuilt; changes may be missing.",
      });
    const gone = (changes.removed ?? []).filter(({ path }) => !isExcluded(path, this.exclude));
    const updated = changes.files
      .filter(({ path, language }) => language && !isExcluded(path, this.exclude))
      .map(({ path, symbols }) => {
        const touched = symbols.filter(({ change }) => change);
        const added = touched.filter(({ change }) => change === "added").length;
        const deleted = gone.flatMap((each) => (each.path === path && each.name) || []);
        return {
          file: join(engine.root, path),
          added,
          deleted: deleted.length,
          changed: touched.length - added,
          symbols: [...touched.map(({ name }) => name), ...deleted],
        };
      });
    const removed = gone.filter(({ name }) => name === undefined).map(({ path }) => join(engine.root, path));
    if (updated.length + removed.length > 0) this.#add({ timestamp, removed, updated });
  }

  #add(change: LoggedChange): void {
    this.log = [...this.log, change].slice(-MAX_LOGGED);
  }
}
