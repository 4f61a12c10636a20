import { PleatError, isMissingPath } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";
import { LineMap, type Span } from "../base/positions.ts";
import { languageOfPath } from "../languages/registry.ts";
import type { StoredFile } from "../store/index-store.ts";
import { maskedSpans } from "../workspace/analysis.ts";
import type { Protection } from "../workspace/directives.ts";
import { readRawFile } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { applyMask } from "../workspace/masking.ts";

/** A file is not what the index says. Whoever runs the call reads it again and starts over. */
export class StaleFileError extends Error {
  readonly path: string;

  constructor(path: string) {
    super(`${path} changed while it was being read`);
    this.path = path;
  }
}

/** A file's text with its restricted parts blotted out. */
export class SourceText {
  readonly path: string;
  readonly text: string;
  readonly masked: readonly Span[];
  #lines: LineMap | undefined;

  constructor(path: string, maskedText: string, masked: readonly Span[]) {
    this.path = path;
    this.text = maskedText;
    this.masked = masked;
  }

  get lines(): LineMap {
    return (this.#lines ??= new LineMap(this.text));
  }
}

export function isReadable(file: StoredFile): boolean {
  return file.status === "parsed" || file.status === "text";
}

export function protectionsOf(file: StoredFile): Protection[] {
  return file.protections === null ? [] : (JSON.parse(file.protections) as Protection[]);
}

/** Whether part of it is restricted. */
export function isMasked(file: StoredFile): boolean {
  return file.protections !== null && protectionsOf(file).some(({ kind }) => kind === "restrict");
}

export function requireReadable(file: StoredFile): void {
  if (file.status === "withheld") {
    throw new PleatError(
      "ACCESS_RESTRICTED",
      `${file.path} is ${file.reason}. Do not retry; ask the user about it.`,
    );
  }
  if (file.status === "skipped") {
    throw new PleatError(
      "UNSUPPORTED",
      `${file.path} was skipped: ${file.reason}. Open it with another tool.`,
    );
  }
}

/** The index's masks fit only the bytes that they were made for, so other bytes are never returned. */
export function readSource(root: string, file: StoredFile): SourceText {
  requireReadable(file);
  let bytes: Buffer;
  try {
    ({ bytes } = readRawFile(root, file.path));
  } catch (error) {
    throw isMissingPath(error) || error instanceof PleatError ? new StaleFileError(file.path) : error;
  }
  const decoded = sha256(bytes) === file.hash ? decodeFile(bytes, languageOfPath(file.path)) : undefined;
  if (!decoded || "reason" in decoded) throw new StaleFileError(file.path);
  const masked = maskedSpans(protectionsOf(file));
  return new SourceText(file.path, applyMask(decoded.text, masked), masked);
}
