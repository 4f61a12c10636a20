import {
  type Dirent,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { isMissingPath, systemCodeOf } from "../../base/errors.ts";
import { ancestorsOf, childPath } from "../../base/paths.ts";
import type { Toolchain } from "../../model/toolchain.ts";
import { relativeToRoot } from "../../workspace/containment.ts";

/** How much of what git ignores is copied: dependencies, build output, data. */
export interface Allowance {
  readonly files: number;
  readonly bytes: number;
}

export const DEFAULT_ALLOWANCE: Allowance = { files: 20_000, bytes: 512 * 2 ** 20 };

const NEVER_COPIED = [".git", ".hg", ".svn", ".pleat", ".salc", ".codegraph"];
// A folder above the project with more entries than this is no workspace.
const MAX_NEIGHBOURS = 500;

/**
 * A copy of a project at the same absolute path below a scratch folder. What lies around the project is
 * linked, so that `../shared` and a `node_modules` further up are still found.
 */
export class ProjectCopy {
  readonly root: string;
  readonly notes: string[] = [];
  /** The files that git ignores and that were copied, apart from dependencies. `.env` is usually one. */
  readonly ignoredFiles: string[] = [];
  readonly #original: string;
  readonly #scratch: string;
  readonly #rules: readonly Toolchain["folders"][];
  readonly #own: ReadonlySet<string>;
  #left: Allowance;

  constructor(
    original: string,
    scratch: string,
    files: readonly string[],
    rules: readonly Toolchain["folders"][],
    allowance: Allowance,
  ) {
    this.#original = original;
    this.#scratch = scratch;
    this.#rules = rules;
    this.#own = new Set(files.flatMap((path) => [path, ...ancestorsOf(path)]));
    this.#left = allowance;
    this.root = this.#mirrorOf(original);
    mkdirSync(this.root, { recursive: true });
    this.#copyProjectFolder("");
    for (let inner = original; dirname(inner) !== parse(inner).root; inner = dirname(inner))
      this.#linkNeighbours(inner);
  }

  #mirrorOf(absolute: string): string {
    return join(this.#scratch, absolute.slice(parse(absolute).root.length));
  }

  #isLeftOut(name: string): boolean {
    return NEVER_COPIED.includes(name) || this.#rules.some(({ caches }) => caches?.includes(name));
  }

  #holdsDependencies(name: string): boolean {
    return this.#rules.some(({ dependencies }) => dependencies?.includes(name));
  }

  #copyProjectFolder(directory: string): void {
    for (const entry of this.#entriesOf(join(this.#original, directory))) {
      const path = childPath(directory, entry.name);
      const [from, to] = [join(this.#original, path), join(this.root, path)];
      const isOwn = this.#own.has(path);
      if (!isOwn && this.#isLeftOut(entry.name)) continue;
      if (entry.isSymbolicLink()) {
        const isShared = this.#holdsDependencies(entry.name) && existsSync(from);
        if (isShared) this.#linkPackages(from, to);
        else this.#copyLink(from, to);
        if (isShared) this.notes.push(`${path} is a symlink, so its packages are linked, not copied.`);
      } else if (isOwn && entry.isDirectory()) {
        mkdirSync(to);
        this.#copyProjectFolder(path);
      } else if (
        this.#rules.some(({ immovableWith }) => immovableWith && existsSync(join(from, immovableWith)))
      ) {
        link(from, to);
      } else if (isOwn || this.#takeAllowance(from)) this.#copyWhole(from, to, entry);
      else if (this.#holdsDependencies(entry.name)) {
        this.#linkPackages(from, to);
        this.notes.push(`${path} is too large to copy, so its packages are linked.`);
      } else this.notes.push(`${path} is ignored and too large to copy, so it was left out.`);
    }
  }

  #copyWhole(from: string, to: string, entry: Dirent): void {
    if (entry.isSymbolicLink()) this.#copyLink(from, to);
    else if (entry.isFile()) {
      this.#unlessUnreadable(from, () => copyFileSync(from, to, constants.COPYFILE_FICLONE));
      const path = relativeToRoot(this.#original, from);
      if (path && !this.#own.has(path) && !path.split("/").some((name) => this.#holdsDependencies(name)))
        this.ignoredFiles.push(path);
    } else if (entry.isDirectory()) {
      mkdirSync(to);
      for (const child of this.#entriesOf(from))
        if (!NEVER_COPIED.includes(child.name))
          this.#copyWhole(join(from, child.name), join(to, child.name), child);
    }
  }

  /** A link into the project leads into the copy; any other leads where it did. */
  #copyLink(from: string, to: string): void {
    const written = resolve(realpathSync.native(dirname(from)), readlinkSync(from));
    const target = existsSync(from) ? realpathSync.native(from) : written;
    const path = relativeToRoot(this.#original, target);
    link(path === undefined ? target : join(this.root, path), to, target);
  }

  /**
   * A real folder of links, so that caches which tools put beside the packages stay in the copy, and
   * workspace links can be pointed at it.
   */
  #linkPackages(from: string, to: string): void {
    mkdirSync(to);
    for (const entry of this.#entriesOf(from)) {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      if (entry.isSymbolicLink()) this.#copyLink(source, target);
      else if (!entry.isDirectory()) this.#copyWhole(source, target, entry);
      else if (entry.name.startsWith("@") || entry.name === ".bin") this.#linkPackages(source, target);
      else if (!/^\.(?:cache|tmp)$/.test(entry.name) && !this.#isLeftOut(entry.name)) link(source, target);
    }
  }

  #linkNeighbours(inner: string): void {
    const entries = existsSync(dirname(inner)) ? listOrNothing(dirname(inner)) : [];
    for (const entry of entries) {
      const from = join(dirname(inner), entry.name);
      if (entry.name === basename(inner) || this.#isLeftOut(entry.name)) continue;
      if (this.#holdsDependencies(entry.name) && existsSync(from))
        this.#linkPackages(from, this.#mirrorOf(from));
      else if (entries.length > MAX_NEIGHBOURS || relativeToRoot(from, this.#scratch) !== undefined) continue;
      else if (entry.isSymbolicLink())
        this.#unlessUnreadable(from, () => this.#copyLink(from, this.#mirrorOf(from)));
      else link(from, this.#mirrorOf(from));
    }
  }

  #takeAllowance(path: string): boolean {
    let { files, bytes } = this.#left;
    for (const pending = [path]; files >= 0 && bytes >= 0; files--) {
      const next = pending.pop();
      if (next === undefined) {
        this.#left = { files, bytes };
        return true;
      }
      const stats = lstatSync(next, { throwIfNoEntry: false });
      if (stats?.isDirectory()) for (const { name } of listOrNothing(next)) pending.push(join(next, name));
      else bytes -= stats?.size ?? 0;
    }
    return false;
  }

  #entriesOf(folder: string): Dirent[] {
    return this.#unlessUnreadable(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
  }

  #unlessUnreadable<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (isMissingPath(error)) return undefined;
      if (systemCodeOf(error) !== "EACCES") throw error;
      this.notes.push(`${relativeToRoot(this.#original, path) ?? path} cannot be read, so it was left out.`);
      return undefined;
    }
  }
}

function listOrNothing(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (isMissingPath(error) || /^(?:EACCES|EPERM)$/.test(systemCodeOf(error) ?? "")) return [];
    throw error;
  }
}

/** Windows lets any user link a folder, but not a file. `real` exists already, where `target` may not yet. */
function link(target: string, path: string, real: string = target): void {
  if (process.platform !== "win32") symlinkSync(target, path);
  else if (!existsSync(real)) return;
  else if (statSync(real).isDirectory()) symlinkSync(target, path, "junction");
  else if (statSync(real).size < 2 ** 20) copyFileSync(real, path);
}
