import { lstatSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { PleatError, isMissingPath, systemCodeOf } from "../base/errors.ts";
import { moveFile } from "../base/files.ts";
import { sha256 } from "../base/hashes.ts";
import { ArtifactCatalog, type ArtifactRow } from "../store/artifact-catalog.ts";
import { chunksOf } from "./chunks.ts";

export interface Artifact {
  /** The SHA-256 of the content as UTF-8. */
  readonly id: string;
  readonly size: number;
  readonly stored_size: number;
  readonly compressed: boolean;
  readonly content_type: string;
  readonly chunk_count: number;
  readonly created: string;
  readonly expires: string | null;
  readonly pinned: boolean;
  readonly sensitive: boolean;
  readonly redacted: boolean;
  readonly tags: readonly string[];
}

export interface PutOptions {
  readonly contentType?: string | undefined;
  readonly compress?: boolean | undefined;
  /** Absent or 0 keeps it. */
  readonly ttlSeconds?: number | undefined;
  readonly pinned?: boolean | undefined;
  readonly sensitive?: boolean | undefined;
  readonly redacted?: boolean | undefined;
  readonly tags?: readonly string[] | undefined;
}

const MAX_BYTES = 50 * 2 ** 20;
const OWN_FILE = /^[0-9a-f]{64}(?:\.tmp)?$/;

export function shortId(id: string): string {
  return id.slice(0, 12);
}

/**
 * Texts under their hashes: a catalog, and one file for each in `objects/`. Files change only under the
 * catalog's lock, and are written before their row and removed after it, so a crash leaves at most a stray file.
 */
export class ArtifactStore {
  readonly root: string;
  readonly #objects: string;
  readonly #catalog: ArtifactCatalog;

  constructor(root: string) {
    this.root = root;
    this.#objects = join(root, "objects");
    mkdirSync(root, { recursive: true, mode: 0o700 });
    const link = readdirSync(root, { withFileTypes: true }).find(
      (entry) => entry.isSymbolicLink() && /^(?:objects|state\.db.*)$/.test(entry.name),
    );
    if (link) throw new PleatError("IO_ERROR", `${join(root, link.name)} is a symlink. Remove it.`);
    mkdirSync(this.#objects, { recursive: true, mode: 0o700 });
    this.#catalog = new ArtifactCatalog(root);
  }

  /** Putting the same content again adds tags and labels, never shortens its life, and repairs its file. */
  put(content: string, options: PutOptions = {}): Artifact {
    const bytes = Buffer.from(content);
    if (bytes.length > MAX_BYTES)
      throw new PleatError(
        "LIMIT_EXCEEDED",
        `An artifact holds at most ${MAX_BYTES / 2 ** 20} MiB. Split it.`,
      );
    const id = sha256(bytes);
    const packed = options.compress === false ? bytes : deflateSync(bytes);
    const stored = packed.length < bytes.length ? packed : bytes;
    const chunkCount = chunksOf(bytes.toString()).length;
    return this.#catalog.exclusively(() => {
      const [old] = this.#live(id);
      const now = Date.now();
      const isKept = !options.ttlSeconds || old?.expires_at === null;
      const row: ArtifactRow = {
        id,
        size: bytes.length,
        stored_size: stored.length,
        compressed: Number(stored !== bytes),
        content_type: options.contentType ?? old?.content_type ?? "text/plain",
        chunk_count: chunkCount,
        created_at: old?.created_at ?? now,
        expires_at: isKept
          ? null
          : Math.max(old?.expires_at ?? 0, Math.ceil(now + options.ttlSeconds * 1000)),
        pinned: old?.pinned || Number(options.pinned ?? false),
        sensitive: old?.sensitive || Number(options.sensitive ?? false),
        redacted: old?.redacted || Number(options.redacted ?? false),
        tags: JSON.stringify([...new Set([...(old ? describe(old).tags : []), ...(options.tags ?? [])])]),
      };
      const temporary = join(this.#objects, `${id}.tmp`);
      rmSync(temporary, { force: true });
      writeFileSync(temporary, stored, { flag: "wx", mode: 0o600, flush: true });
      moveFile(temporary, join(this.#objects, id));
      this.#catalog.save(row);
      return describe(row);
    });
  }

  /** The content is checked against its hash. */
  get(idOrPrefix: string): { artifact: Artifact; content: string } {
    const row = this.#find(idOrPrefix);
    const content = this.#readVerified(row.id);
    if (content !== undefined) return { artifact: describe(row), content };
    // Another process may have deleted it meanwhile, which is no damage.
    this.#find(row.id);
    throw new PleatError(
      "IO_ERROR",
      `Artifact ${shortId(row.id)} is damaged: its file does not match its hash. Put it again, or delete it.`,
    );
  }

  pin(idOrPrefix: string, pinned: boolean): Artifact {
    return this.#catalog.exclusively(() => {
      const row = { ...this.#find(idOrPrefix), pinned: Number(pinned) };
      this.#catalog.save(row);
      return describe(row);
    });
  }

  delete(idOrPrefix: string): string {
    const id = this.#catalog.exclusively(() => {
      const row = this.#find(idOrPrefix);
      if (row.pinned) {
        const short = shortId(row.id);
        throw new PleatError(
          "PROTECTED_PATH",
          `${short} is pinned. First run: artifact pin ${short} --unpin`,
        );
      }
      this.#catalog.remove(row.id);
      return row.id;
    });
    this.#removeStrayFiles();
    return id;
  }

  /** Newest first, without the expired. */
  list(): Artifact[] {
    return this.#live("").map(describe);
  }

  /** Removes what has expired and is not pinned, and returns the ids. */
  collectGarbage(): string[] {
    const ids = this.#catalog.exclusively(() => {
      const expired = this.#catalog.startingWith("").filter(hasExpired);
      for (const { id } of expired) this.#catalog.remove(id);
      return expired.map(({ id }) => id);
    });
    this.#removeStrayFiles();
    return ids;
  }

  close(): void {
    this.#catalog.close();
  }

  #removeStrayFiles(): void {
    this.#catalog.exclusively(() => {
      const known = new Set(this.#catalog.startingWith("").map(({ id }) => id));
      for (const name of readdirSync(this.#objects))
        if (OWN_FILE.test(name) && !known.has(name)) rmSync(join(this.#objects, name), { force: true });
    });
  }

  #live(prefix: string): ArtifactRow[] {
    return this.#catalog.startingWith(prefix).filter((row) => OWN_FILE.test(row.id) && !hasExpired(row));
  }

  #find(given: string): ArtifactRow {
    const prefix = given.replace(/^(?:artifact|sha256):/, "").toLowerCase();
    const rows = /^[0-9a-f]{1,64}$/.test(prefix) ? this.#live(prefix) : [];
    const [row] = rows;
    if (!row)
      throw new PleatError(
        "TARGET_NOT_FOUND",
        `No artifact ${given}; it may have expired. See artifact list.`,
      );
    if (rows.length === 1) return row;
    const candidates = rows.slice(0, 10).map(({ id }) => id);
    throw new PleatError(
      "AMBIGUOUS_TARGET",
      `${rows.length} artifacts start with ${prefix}. Give more of the id: ${candidates.map(shortId).join(", ")}.`,
      { candidates },
    );
  }

  /** The hash says whether the file is compressed: a put may have changed that since the row was read. */
  #readVerified(id: string): string | undefined {
    const path = join(this.#objects, id);
    try {
      if (!lstatSync(path).isFile()) return undefined;
      const stored = readFileSync(path);
      if (sha256(stored) === id) return stored.toString();
      const bytes = inflateSync(stored, { maxOutputLength: MAX_BYTES });
      return sha256(bytes) === id ? bytes.toString() : undefined;
    } catch (error) {
      if (isMissingPath(error) || /^(?:Z_|ERR_BUFFER_TOO_LARGE)/.test(systemCodeOf(error) ?? ""))
        return undefined;
      throw error;
    }
  }
}

function hasExpired({ pinned, expires_at }: ArtifactRow): boolean {
  return !pinned && expires_at !== null && expires_at <= Date.now();
}

function describe({ created_at, expires_at, ...row }: ArtifactRow): Artifact {
  return {
    ...row,
    compressed: row.compressed === 1,
    pinned: row.pinned === 1,
    sensitive: row.sensitive === 1,
    redacted: row.redacted === 1,
    tags: JSON.parse(row.tags) as string[],
    created: new Date(created_at).toISOString(),
    expires: expires_at === null ? null : new Date(expires_at).toISOString(),
  };
}
