import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import * as z from "zod";
import type { Engine } from "../../operations/engine.ts";
import { relativeToRoot } from "../../operations/views/further-root.ts";
import { isInside, openFurtherProject, realPath, realPathFor } from "../roots.ts";
import { ToolFailure } from "../tool.ts";
import { Watcher } from "./watcher.ts";

export const repositoryField = z
  .string()
  .trim()
  .min(1)
  .describe("The name that project.scan bound to a root");

export interface Repository {
  readonly id: string;
  readonly root: string;
  readonly engine: Engine;
  readonly watcher: Watcher;
}

/** Each id is bound to one root for the life of the server, and has an engine of its own. */
export class Repositories {
  readonly #allowed: readonly string[];
  readonly #bound = new Map<string, Repository>();

  constructor(furtherRoots: readonly string[]) {
    const named = (process.env.CODE_SHRINKER_ALLOWED_ROOTS ?? "").split(delimiter).map((root) => root.trim());
    this.#allowed = [...named.filter(Boolean), ...furtherRoots];
  }

  get count(): number {
    return this.#bound.size;
  }

  /** Without a path, the root that the id has, or else the working directory. */
  bind(id: string, given: string | undefined): Repository {
    const known = this.#bound.get(id);
    const root = given === undefined && known ? known.root : realPath(given ?? ".");
    const allowed = this.#allowedAround(root);
    if (!existsSync(root)) throw new ToolFailure(`PATH_RESOLVE: ${root} does not exist.`);
    if (known && known.root !== root)
      throw new ToolFailure(`REPOSITORY_ROOT_MISMATCH: ${id} is bound to ${known.root}, not ${root}.`);
    if (known) return known;
    const engine = openFurtherProject(root, allowed, id);
    const repository = { id, root, engine, watcher: new Watcher(engine) };
    this.#bound.set(id, repository);
    return repository;
  }

  require(id: string): Repository {
    const repository = this.#bound.get(id);
    if (repository) return repository;
    throw new ToolFailure(`Unknown repository ${id}. Run project.scan or project.watch_start first.`);
  }

  /** The project path of a file. Each tool has a code of its own for a file of another repository. */
  pathIn({ id, root }: Repository, given: string, outsideCode: string, { mayBeNew = false } = {}): string {
    const real = realPathFor(root, given);
    this.#allowedAround(real);
    const path = relativeToRoot(root, real);
    if (!mayBeNew && !existsSync(real)) throw new ToolFailure(`PATH_RESOLVE: ${real} does not exist.`);
    if (path === undefined) throw new ToolFailure(`${outsideCode}: ${real} is not in ${id} (${root}).`);
    return path;
  }

  /** The patch limit is the session's, so binding a further id must not start it anew. */
  sharePatchCount(): void {
    const sessions = [...this.#bound.values()].map(({ engine }) => engine.session);
    const count = Math.max(...sessions.map(({ patchesApplied }) => patchesApplied));
    for (const session of sessions) session.patchesApplied = count;
  }

  async close(): Promise<void> {
    for (const { watcher } of this.#bound.values()) watcher.stop();
    await Promise.all([...this.#bound.values()].map(({ engine }) => engine.close()));
  }

  #allowedAround(path: string): string {
    if (this.#allowed.length === 0)
      throw new ToolFailure(
        "NO_ALLOWED_ROOT_CONFIGURED: set CODE_SHRINKER_ALLOWED_ROOTS, or pass --allow-root.",
      );
    const allowed = this.#allowed.map((root) => realPath(root)).find((root) => isInside(root, path));
    if (allowed !== undefined) return allowed;
    throw new ToolFailure(
      `PATH_OUTSIDE_ROOT: ${path} lies outside every allowed root, and so outside the repository (PATH_OUTSIDE_REPOSITORY).`,
    );
  }
}
