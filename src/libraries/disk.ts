import { type Stats, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { getOrCreate } from "../base/collections.ts";
import { PleatError, systemCodeOf } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import { compareText, directoryOf, fileNameOf, isWithin } from "../base/paths.ts";
import type { LibraryDisk } from "../model/checks.ts";
import { languageOfPath } from "../languages/registry.ts";
import { foldersInVariable, withForwardSlashes } from "../syntax/library-paths.ts";
import type { Config } from "../workspace/config.ts";
import { holdsDirectiveComment, mentionsDirective } from "../workspace/directives.ts";
import { isTooRecent, readRawFile, stampOf } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { type PathTest, restrictedBy } from "../workspace/patterns.ts";
import { type DocumentKind, LibraryDocuments } from "./documents.ts";

/** Package managers link to their stores, which may lie anywhere but always have such a folder. */
const INSTALLED = /\/(?:node_modules|site-packages|dist-packages)\/|\/pyvenv\.cfg$/;

/**
 * The one way to libraries' files, for the length of one call or while it `isCurrent`. A project can name any path, by a link or
 * in a manifest, so a file is read only if it really lies in the project, among installed packages, or
 * where the user's own environment points.
 */
export class GuardedDisk implements LibraryDisk {
  readonly root: string;
  readonly assets: string;
  readonly #trusted = new Set<string>();
  readonly #isRestricted: PathTest;
  readonly #documents: LibraryDocuments;
  readonly #stats = new Map<string, Stats | false>();
  readonly #links = new Set<string>();
  readonly #realPaths = new Map<string, string | false>();
  readonly #listings = new Map<string, readonly string[]>();
  /** The real paths that the system was asked for. The others follow from them. */
  readonly #resolved = new Map<string, string>();
  readonly #openedAt = Date.now();

  constructor(root: string, config: Config) {
    this.root = withForwardSlashes(root);
    this.assets = withForwardSlashes(builtFile("assets"));
    this.#isRestricted = restrictedBy(config);
    this.#documents = new LibraryDocuments(root);
    if (!this.isDirectory(this.assets))
      throw new PleatError("IO_ERROR", `${this.assets} is gone. Build or install Pleat again.`);
    this.trust(this.assets);
  }

  trust(folder: string): void {
    const real = this.realPath(folder);
    if (real !== undefined) this.#trusted.add(real);
  }

  isFile(path: string): boolean {
    return this.#stat(path)?.isFile() === true;
  }

  isDirectory(path: string): boolean {
    return this.#stat(path)?.isDirectory() === true;
  }

  list(folder: string): readonly string[] {
    return getOrCreate(this.#listings, folder, () =>
      this.isDirectory(folder) ? (unlessUnreachable(() => readdirSync(folder))?.sort(compareText) ?? []) : [],
    );
  }

  realPath(path: string): string | undefined {
    const resolve = (): string | false => {
      const [folder, name] = [directoryOf(path), fileNameOf(path)];
      // A file that is no link, under the name that its folder lists, lies wherever the folder does.
      const isPlain = this.isFile(path) && !this.#links.has(path) && this.list(folder).includes(name);
      const realFolder = isPlain ? this.realPath(folder) : undefined;
      if (realFolder !== undefined && !realFolder.endsWith("/")) return `${realFolder}/${name}`;
      const real = this.#stat(path) && unlessUnreachable(() => realpathSync.native(path));
      if (real) this.#resolved.set(path, real);
      return real ? withForwardSlashes(real) : false;
    };
    return getOrCreate(this.#realPaths, path, resolve) || undefined;
  }

  programs(name: string): string[] {
    const fileName = process.platform === "win32" ? `${name}.exe` : name;
    const paths = foldersInVariable("PATH")
      .filter((folder) => !isWithin(this.root, folder))
      .flatMap((folder) => this.realPath(`${folder}/${fileName}`) ?? []);
    return [...new Set(paths)];
  }

  text(path: string): string | undefined {
    const real = this.#readablePath(path);
    const bytes =
      real && unlessUnreachable(() => readRawFile(directoryOf(real) || "/", fileNameOf(real)).bytes);
    const decoded = bytes ? decodeFile(bytes, languageOfPath(path)) : undefined;
    if (!decoded || "reason" in decoded) return undefined;
    const { text } = decoded;
    return mentionsDirective(text) && holdsDirectiveComment(text, "restrict") ? undefined : text;
  }

  derive<T>(path: string, purpose: string, compute: (text: string) => T): T | undefined {
    return this.document(path, purpose, {
      create: () => {
        const text = this.text(path);
        return Buffer.from(JSON.stringify(text === undefined ? [] : [compute(text)]));
      },
      unpack: (data) => (JSON.parse(new TextDecoder().decode(data)) as T[])[0],
    });
  }

  /** Undefined for a file that may not be read, whatever was cached of it. */
  document<T>(path: string, purpose: string, kind: DocumentKind<T>): T | undefined {
    const stats = this.#stat(path);
    if (!stats || (!isWithin(this.assets, path) && !this.#readablePath(path))) return undefined;
    const stamp = isTooRecent(stats, Date.now()) ? undefined : stampOf(stats);
    return this.#documents.get(`${purpose} ${path}`, stamp, kind);
  }

  /** Whether each question so far would get the same answer now. */
  isCurrent(): boolean {
    const isSame = ([path, before]: [string, Stats | false]): boolean => {
      if (isWithin(this.assets, path)) return true;
      const now = unlessUnreachable(() => statSync(path, { throwIfNoEntry: false }));
      if (!before || !now) return !before && !now;
      // Of a folder that was not listed, only its being one was used.
      if (before.isDirectory() && !this.#listings.has(path)) return now.isDirectory();
      return (
        stampOf(before) === stampOf(now) &&
        before.ctimeMs < this.#openedAt &&
        !isTooRecent(before, this.#openedAt)
      );
    };
    const leadsThere = ([path, real]: [string, string]): boolean =>
      unlessUnreachable(() => realpathSync.native(path)) === real;
    return [...this.#stats].every(isSame) && [...this.#resolved].every(leadsThere);
  }

  close(): void {
    this.#documents.close();
  }

  #readablePath(path: string): string | undefined {
    const real = this.isFile(path) ? this.realPath(path) : undefined;
    if (real === undefined) return undefined;
    const isTrusted = [...this.#trusted].some((folder) => isWithin(folder, real));
    if (!isWithin(this.root, real)) {
      // A link must not pass off another kind of file as a library's.
      const isInstalled = INSTALLED.test(real) && fileNameOf(real) === fileNameOf(path);
      return isTrusted || isInstalled ? real : undefined;
    }
    // A virtual environment may be called `.env`, which by default is restricted as a file of secrets.
    const relative = real
      .slice(this.root.length + 1)
      .replace(/(?<=^|\/)\.env(?=\/(?:lib\w*\/|Lib\/|pyvenv\.cfg))/, "env");
    return this.#isRestricted(relative) && !isWithin(this.assets, real) ? undefined : real;
  }

  #stat(path: string): Stats | undefined {
    const stat = (): Stats | false => {
      const own = unlessUnreachable(() => lstatSync(path, { throwIfNoEntry: false }));
      if (!own?.isSymbolicLink()) return own ?? false;
      this.#links.add(path);
      return unlessUnreachable(() => statSync(path, { throwIfNoEntry: false })) ?? false;
    };
    return getOrCreate(this.#stats, path, stat) || undefined;
  }
}

/** A file that cannot be reached is a library that is not known, which is an answer and no failure. */
function unlessUnreachable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof PleatError || systemCodeOf(error) !== undefined) return undefined;
    throw error;
  }
}
