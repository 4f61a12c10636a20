import { chmodSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PleatError } from "../../base/errors.ts";
import { escapeRegExp } from "../../base/text.ts";
import type { ScratchProject, ToolRun, Toolchain } from "../../model/toolchain.ts";
import { relativeToRoot } from "../../workspace/containment.ts";
import { type Allowance, ProjectCopy } from "./copy.ts";
import { type ToolResult, runTool, toolEnvironment } from "./run-tool.ts";

export interface FileChange {
  readonly path: string;
  /** Undefined where the file does not exist. */
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
  readonly mode?: number | undefined;
}

export interface ScratchSource {
  readonly root: string;
  readonly files: readonly string[];
  readonly changes: readonly FileChange[];
  readonly toolchains: readonly Toolchain[];
  readonly allowance: Allowance;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal | undefined;
}

/** The project with or without the change, in a folder where its tools can run. */
export class Scratch implements ScratchProject {
  readonly original: string;
  readonly root: string;
  readonly helpers: string;
  readonly files: readonly string[];
  readonly changed: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly notes: readonly string[];
  readonly ignoredFiles: readonly string[];
  readonly #source: ScratchSource;

  constructor(folder: string, source: ScratchSource, side: "before" | "after") {
    const { root: original, changes, toolchains } = source;
    this.#source = source;
    this.original = original;
    this.changed = changes.map(({ path }) => path);
    const paths = [...new Set([...source.files, ...this.changed])];
    const rules = toolchains.map(({ folders }) => folders);
    ({
      root: this.root,
      notes: this.notes,
      ignoredFiles: this.ignoredFiles,
    } = new ProjectCopy(original, join(folder, side), paths, rules, source.allowance));
    for (const change of changes) this.#write(change, change[side]);
    this.files = paths.filter((path) =>
      lstatSync(join(this.root, path), { throwIfNoEntry: false })?.isFile(),
    );
    this.helpers = join(folder, `${side}-helpers`);
    mkdirSync(this.helpers);

    const inherited = Object.entries(toolEnvironment());
    this.env = Object.fromEntries(inherited.map(([name, value = ""]) => [name, this.#moved(value)]));
    for (const toolchain of toolchains) Object.assign(this.env, toolchain.redirect(this, this.env));
  }

  run(
    { argv, directory, env }: Pick<ToolRun, "argv" | "directory" | "env">,
    isUsers = false,
  ): Promise<ToolResult> {
    const { timeoutSeconds, signal } = this.#source;
    return runTool({
      root: this.root,
      cwd: join(this.root, directory),
      argv: isUsers ? argv.map((word) => this.#moved(word)) : argv,
      env: { ...this.env, ...env },
      timeoutSeconds,
      signal,
    });
  }

  async succeeds(argv: readonly string[]): Promise<boolean> {
    return (await this.run({ argv, directory: "" })).exitCode === 0;
  }

  /** Paths into the original, as in PYTHONPATH or a command's arguments, become paths into the copy. */
  #moved(text: string): string {
    return text.replace(
      new RegExp(`(?<![\\w./\\\\-])${escapeRegExp(this.original)}(?![\\w.-])`, "g"),
      () => this.root,
    );
  }

  #write({ path, mode }: FileChange, content: Buffer | undefined): void {
    const file = join(this.root, path);
    let existing = dirname(file);
    while (!existsSync(existing)) existing = dirname(existing);
    if (relativeToRoot(this.root, realpathSync.native(existing)) === undefined)
      throw new PleatError(
        "UNSUPPORTED",
        `${path} lies in a folder that is linked, not copied, so it cannot be validated.`,
      );
    const keptMode = mode ?? lstatSync(file, { throwIfNoEntry: false })?.mode;
    rmSync(file, { force: true });
    if (content === undefined) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    if (keptMode !== undefined) chmodSync(file, keptMode & 0o777);
  }
}
