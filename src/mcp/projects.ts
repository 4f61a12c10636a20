// Which project a call goes to.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { getOrCreate } from "../base/collections.ts";
import { PleatError } from "../base/errors.ts";
import { listed } from "../base/text.ts";
import { isInside, realPath } from "../compat/roots.ts";
import { Engine } from "../operations/engine.ts";
import type { Session } from "../operations/operation.ts";
import { requireGuardsKept } from "../operations/views/further-root.ts";
import { isPinnedByCheckout } from "../setup/pinned.ts";
import { enclosingWorkTree, findRoot, isHomeOrRoot } from "../workspace/root.ts";
import { worktreesOf } from "../workspace/worktrees.ts";

export interface ProjectsOptions {
  readonly project: string | undefined;
  /** The folder that the client works in. Its project is found as the CLI would find it there. */
  readonly cwd: string;
  readonly allowedRoots: readonly string[];
  readonly mayRun: boolean;
}

const MAX_LISTED = 5;

/** The server's own project and those that calls name. They share one session, and so its patch limit. */
export class Projects {
  readonly #options: ProjectsOptions;
  readonly #session: Session;
  readonly #engines = new Map<string, Engine>();
  #root: string | undefined;
  #offered: readonly string[] = [];

  constructor(options: ProjectsOptions) {
    this.#options = options;
    this.#session = { surface: "mcp", mayRun: options.mayRun, patchesApplied: 0 };
  }

  /** Whether only the client's roots can say which project is meant. */
  get needsRoots(): boolean {
    const { project, cwd } = this.#options;
    return project === undefined && isHomeOrRoot(cwd);
  }

  /** The first becomes the server's own project, and calls may name the others. */
  offer(folders: readonly string[]): void {
    this.#offered = folders.filter((folder) => existsSync(folder) && !isHomeOrRoot(folder));
  }

  /** Throws where the server stands in no project. */
  own(): Engine {
    const [offered] = this.#offered;
    return this.#open(
      offered === undefined ? (this.#root ??= this.#findOwn()) : findRoot(undefined, offered),
    );
  }

  named(given: string): Engine {
    const own = this.needsRoots && this.#offered.length === 0 ? undefined : this.own().root;
    const path = realPath(given, own);
    if (!existsSync(path)) throw new PleatError("INVALID_INPUT", `project: ${path} does not exist.`);
    const tree = enclosingWorkTree(path);
    const trees = own === undefined ? [] : worktreesOf(own);
    if (own !== undefined && tree !== undefined && trees.includes(tree)) {
      const root = counterpart(own, tree);
      if (path === tree || isInside(root, path)) return this.#open(root);
    }
    if (path === own) return this.own();
    const allowed = [...this.#options.allowedRoots, ...this.#offered].map((folder) => realPath(folder));
    const around = allowed.find((folder) => isInside(folder, path));
    if (around === undefined) {
      const choices = [...trees, ...allowed];
      throw new PleatError(
        "PATH_OUTSIDE_REPOSITORY",
        `project: ${path} is neither a worktree of this repository nor in a folder that serve --allow-root names.` +
          (choices.length > 0 ? ` Choose from ${listed(choices, MAX_LISTED, ", ")}.` : ""),
      );
    }
    const root = findRoot(tree !== undefined && isInside(around, tree) ? tree : path, path);
    requireGuardsKept(root, around);
    return this.#open(root);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#engines.values()].map((engine) => engine.close()));
  }

  #findOwn(): string {
    const { project, cwd } = this.#options;
    const root = findRoot(project, cwd);
    const here = enclosingWorkTree(realPath(cwd));
    if (project === undefined || here === undefined || !worktreesOf(root).includes(here)) return root;
    // An entry that names the main checkout comes along into each worktree, where it cannot be what was meant.
    return isPinnedByCheckout(counterpart(root, here), project) ? counterpart(root, here) : root;
  }

  #open(root: string): Engine {
    const { surface, mayRun } = this.#session;
    // A removed worktree must not be brought back by writing state into it.
    findRoot(root, root);
    return getOrCreate(
      this.#engines,
      root,
      () => new Engine({ project: root, surface, mayRun, session: this.#session }),
    );
  }
}

/** The same folder of the repository in another of its worktrees. */
function counterpart(root: string, tree: string): string {
  return join(tree, relative(enclosingWorkTree(root) ?? root, root));
}
