import { PleatError, isMissingPath } from "../base/errors.ts";
import { sha256 } from "../base/hashes.ts";
import type { Span } from "../base/positions.ts";
import type { FileOutline } from "../index/outline.ts";
import { StaleFileError, protectionsOf } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import type { EditSource, Editor } from "../model/editor.ts";
import type { FileFacts } from "../model/facts.ts";
import { languageOfPath } from "../languages/registry.ts";
import { analyzeText, enabledLanguage } from "../workspace/analysis.ts";
import type { Protection } from "../workspace/directives.ts";
import { readRawFile } from "../workspace/disk.ts";
import { type Encoding, decodeFile } from "../workspace/encoding.ts";
import type { Ownership } from "./commit/files.ts";
import { indentUnitOf } from "./layout/indentation.ts";

/** A file that is about to be changed. Decide and quote from `visible`; only splice and parse `raw`. */
export interface OpenFile {
  readonly path: string;
  readonly bytes: Buffer;
  readonly raw: string;
  /** As long as `raw`, with the restricted parts blotted out. */
  readonly visible: string;
  readonly masked: readonly Span[];
  readonly protections: readonly Protection[];
  readonly encoding: Encoding;
  readonly ownership: Ownership;
  readonly hardLinks: number;
  /** Undefined for a file that is read as text. */
  readonly outline: FileOutline | undefined;
  readonly editor: Editor | undefined;
  readonly indentUnit: string;
  /** Parses it, the first time. */
  source(): Promise<EditSource>;
}

const NO_FACTS: FileFacts = {
  symbols: [],
  imports: [],
  exports: [],
  syntaxErrors: [],
  module: {},
  references: [],
  comments: [],
  defaultValues: [],
};

/** The very bytes that the view describes, or a `StaleFileError`. */
export async function openFile(view: IndexView, path: string): Promise<OpenFile> {
  const { text: visible, masked } = view.source(path);
  const stored = view.requireFile(path);
  let disk: ReturnType<typeof readRawFile>;
  try {
    disk = readRawFile(view.root, path);
  } catch (error) {
    throw isMissingPath(error) || error instanceof PleatError ? new StaleFileError(path) : error;
  }
  const { bytes, stats } = disk;
  const decoded = sha256(bytes) === stored.hash ? decodeFile(bytes, languageOfPath(path)) : undefined;
  if (!decoded || "reason" in decoded) throw new StaleFileError(path);

  const isParsed = stored.status === "parsed";
  const editor = isParsed
    ? await enabledLanguage(path, decoded.text, view.config)?.loadEditor?.()
    : undefined;
  const indentUnit = indentUnitOf(visible) ?? editor?.indentUnit ?? "    ";
  const parse = async (): Promise<EditSource> => {
    const analysis = await analyzeText(path, decoded.text, view.config);
    return { path, text: decoded.text, facts: "facts" in analysis ? analysis.facts : NO_FACTS, indentUnit };
  };
  let source: Promise<EditSource> | undefined;
  return {
    path,
    bytes,
    raw: decoded.text,
    visible,
    masked,
    protections: protectionsOf(stored),
    encoding: decoded.encoding,
    ownership: { mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid },
    hardLinks: stats.nlink,
    outline: isParsed ? view.outline(path) : undefined,
    editor,
    indentUnit,
    source: () => (source ??= parse()),
  };
}
