import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { getOrCreate } from "../../base/collections.ts";
import { PleatError } from "../../base/errors.ts";
import { Engine } from "../../operations/engine.ts";
import { enclosingWorkTree } from "../../operations/views/further-root.ts";
import { isInside, openFurtherProject, realPath, realPathFor } from "../roots.ts";
import type { Host } from "../tool.ts";

/** The projects that one server has opened. One of them is current: the last that was indexed. */
export class Projects {
  current: Engine | undefined;
  /** The last whose dependencies were loaded, or that was indexed. */
  withLibraries: Engine | undefined;
  readonly #host: Host;
  readonly #opened = new Map<string, Engine>();
  #empty: Engine | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  open(given: string): Engine {
    const root = realPath(given);
    const own = this.#own();
    if (root === own?.root) return own;
    const allowed = this.#allowedAround(root);
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
      throw new PleatError("INVALID_INPUT", `Not a directory: ${given}`);
    return getOrCreate(this.#opened, root, () => openFurtherProject(root, allowed));
  }

  requireCurrent(): Engine {
    if (this.current) return this.current;
    throw new PleatError("INVALID_INPUT", "No project is indexed. Call index_project first.");
  }

  /** For the tools that need no project, but see its installed packages where there is one. */
  any(): Engine {
    return (
      this.withLibraries ??
      this.#own() ??
      (this.#empty ??= new Engine({
        project: mkdtempSync(join(tmpdir(), "pleat-empty-")),
        surface: "mcp",
        mayRun: true,
      }))
    );
  }

  /** The project that a file is checked in. */
  around(given: string): { engine: Engine; path: string } {
    const path = realPathFor(this.current?.root, given);
    const known = [this.current, this.#own()].find((engine) => engine && isInside(engine.root, path));
    const allowed = known?.root ?? this.#allowedAround(path);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new PleatError("TARGET_NOT_FOUND", `File not found: ${given}`);
    if (known) return { engine: known, path };
    const workTree = enclosingWorkTree(dirname(path));
    return { engine: this.open(workTree && isInside(allowed, workTree) ? workTree : dirname(path)), path };
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.#opened.values(), ...(this.#empty ? [this.#empty] : [])].map((each) => each.close()),
    );
    if (this.#empty) rmSync(this.#empty.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #own(): Engine | undefined {
    try {
      return this.#host.project();
    } catch (error) {
      // The server stands in no project, as in a home directory.
      if (error instanceof PleatError && error.code === "INVALID_INPUT") return undefined;
      throw error;
    }
  }

  #allowedAround(path: string): string {
    const roots = [this.#own()?.root ?? [], this.#host.allowedRoots.map((root) => realPath(root))].flat();
    const allowed = roots.find((root) => isInside(root, path));
    if (allowed !== undefined) return allowed;
    throw new PleatError(
      "PATH_OUTSIDE_REPOSITORY",
      `${path} lies outside the server's project. The user can allow it with serve --allow-root PATH.`,
    );
  }
}
