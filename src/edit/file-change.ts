import { PleatError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Span, overlaps, slice } from "../base/positions.ts";
import { FileOutline, recordFacts } from "../index/outline.ts";
import type { TextEdit } from "../model/editor.ts";
import type { SyntaxProblem } from "../model/facts.ts";
import { extractFacts, languageOfPath } from "../languages/registry.ts";
import {
  applyEdits,
  insertion,
  nextLineStart,
  skipBlanksBack,
  sortEdits,
} from "../syntax/editing/text-edits.ts";
import { type Analysis, analyzeText, enabledLanguage, maskedSpans } from "../workspace/analysis.ts";
import type { Config } from "../workspace/config.ts";
import { readRawFile } from "../workspace/disk.ts";
import {
  type Encoding,
  UTF8,
  decodeFile,
  encodeFile,
  requireUndecodedKept,
  unpacked,
} from "../workspace/encoding.ts";
import type { FileWrite } from "./commit/commit.ts";
import { EditMap } from "./edit-map.ts";
import { checkData } from "./guards/data-syntax.ts";
import { requireEndsKept, requireNeighboursKept } from "./guards/neighbours.ts";
import { protectionError, requireProtectedTextKept, requireStillProtected } from "./guards/protections.ts";
import { type Edited, newSyntaxError, parseError } from "./guards/syntax.ts";
import { lineEndingAt, withLineFeeds } from "./layout/fit.ts";
import type { OpenFile } from "./open-file.ts";

export interface PlannedEdit extends TextEdit {
  /** The index of the patch that asked for it. */
  readonly patch: number;
  /**
   * For an edit of whole symbols or their parts, which must leave other symbols as they are: the symbol
   * whose inside it changes, or else its own place.
   */
  readonly subject?: Span | undefined;
  /** Its patch vouches for the syntax of the result. */
  readonly isTrusted?: boolean | undefined;
}

/** What a change set does to one file, once it has passed every guard. */
export interface FileChange extends FileWrite {
  readonly file: OpenFile | undefined;
  /** For a file that arrives by a move: as it was. `map` then leads from that text. */
  readonly movedFrom?: Pick<OpenFile, "path" | "visible">;
  readonly map: EditMap<PlannedEdit>;
  /** Undefined where the file is deleted. */
  readonly result: FileResult | undefined;
  /** Why the syntax gate could not vouch for a data file. */
  readonly unchecked?: string | undefined;
  /** The syntax error that `trust_syntax` let through. */
  readonly overruled?: SyntaxProblem | undefined;
}

export interface FileResult extends Edited {
  readonly analysis: Analysis;
  /** All of it, where the file can no longer be read. */
  readonly masked: readonly Span[];
  readonly outline: FileOutline | undefined;
  readonly references: ReturnType<typeof recordFacts>["references"];
}

export async function editedFile(
  file: OpenFile,
  planned: readonly PlannedEdit[],
  config: Config,
): Promise<FileChange> {
  const edits = disjoint(file, planned).map((edit) => withLineEndings(file, edit));
  const map = new EditMap(edits);
  const { path, outline } = file;
  const edited = { path, raw: applyEdits(file.raw, edits), visible: applyEdits(file.visible, edits) };
  if (edits.length > 0) requireProtectedTextKept(file, map, edited.raw);
  requireUndecodedKept({ text: file.visible, encoding: file.encoding }, edits, path);
  const result = await analyzed(edited, config);
  const facts = await factsOf(result, config);
  const data = await checkData(file.raw, edited, edits.map(({ text }) => text).join("\n"));
  const error =
    data.error ??
    (outline && facts && (await newSyntaxError(file, outline, map, edited, facts.syntaxErrors)));
  // A tree that is in doubt cannot say where restricted code ends, so all of the file must be withheld.
  const mayShowRestricted = file.masked.length > 0 && result.analysis.status !== "withheld";
  if (error && (!edits.some(({ isTrusted }) => isTrusted) || mayShowRestricted))
    throw parseError(edited, error);
  await requireStillProtected(file, map, edited.raw);
  const isSound = outline?.syntaxErrors.length === 0 && result.analysis.status === "parsed" && !error;
  const subjects = edits.flatMap(({ subject }) => subject ?? []);
  if (outline && facts && isSound && subjects.length === edits.length) {
    requireNeighboursKept(outline, map, subjects, edited, facts);
    requireEndsKept(map, edited, facts);
  }
  const after = encoded(edited, file.encoding, file.masked.length > 0);
  const { bytes: before, ownership } = file;
  return { path, before, after, ownership, file, map, result, unchecked: data.unchecked, overruled: error };
}

export async function createdFile(
  path: string,
  text: string,
  patch: number,
  config: Config,
  isTrusted = false,
): Promise<FileChange> {
  const hasBom = text.startsWith("\uFEFF");
  const stored = { text: text.slice(Number(hasBom)), encoding: { ...UTF8, hasBom } };
  const { text: raw, encoding: plain } = unpacked(stored, languageOfPath(path));
  const result = await analyzed({ path, raw, visible: raw }, config);
  const data = await checkData("", result, raw);
  const error = data.error ?? (await factsOf(result, config))?.syntaxErrors[0];
  if (error && !isTrusted) throw parseError(result, error);
  const declared = languageOfPath(path)?.declaredEncoding?.(raw.slice(0, 1024));
  const empty =
    declared === undefined
      ? undefined
      : decodeFile(Buffer.from(raw.replace(/[^\n -~]/g, " ")), languageOfPath(path));
  const encoding = !hasBom && empty && "encoding" in empty ? empty.encoding : plain;
  return {
    path,
    before: undefined,
    after: encoded(result, encoding, false),
    ownership: undefined,
    file: undefined,
    map: new EditMap([{ ...insertion(0, raw), patch }]),
    result,
    unchecked: data.unchecked,
    overruled: error,
  };
}

export function deletedFile(file: OpenFile, patch: number): FileChange {
  const [protection] = file.protections;
  if (protection) throw protectionError(file, protection, "this would delete it");
  const map = new EditMap([{ start: 0, end: file.raw.length, text: "", patch }]);
  const { path, bytes, ownership } = file;
  return { path, before: bytes, after: undefined, ownership, file, map, result: undefined };
}

/** Its removal from one path, and its arrival at another. Directives move with the text that they protect. */
export async function movedFile(
  file: OpenFile,
  to: string,
  planned: readonly PlannedEdit[],
  patch: number,
  config: Config,
): Promise<FileChange[]> {
  const frozen = file.protections.find(({ isWholeFile }) => isWholeFile);
  if (frozen) throw protectionError(file, frozen, "this would move it");
  const arrived = await editedFile({ ...file, path: to }, planned, config);
  return [
    deletedFile({ ...file, protections: [] }, patch),
    { ...arrived, before: undefined, file: undefined, movedFrom: file },
  ];
}

/** The same for a file that has no text, such as an image. */
export function movedBytes(root: string, path: string, to: string): FileChange[] {
  const { bytes, stats } = readRawFile(root, path);
  const ownership = { mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid };
  const common = { ownership, file: undefined, map: new EditMap<PlannedEdit>([]), result: undefined };
  return [
    { ...common, path, before: bytes, after: undefined },
    { ...common, path: to, before: undefined, after: bytes, movedFrom: { path, visible: "" } },
  ];
}

/** Whether some of its new text is restricted. */
export function writesRestricted({ map, result }: FileChange): boolean {
  return result?.masked.some((mask) => map.edits.some((edit) => overlaps(mask, map.written(edit)))) ?? false;
}

export function overlapError(path: string, first: number, second: number): PleatError {
  const [a, b] = [Math.min(first, second) + 1, Math.max(first, second) + 1];
  return new PleatError(
    "OVERLAPPING_EDITS",
    `Patches ${a} and ${b} change the same text of ${path}. Each applies to the file as it is now; merge them, or send them in turn.`,
  );
}

/** Deletions of neighbours may both claim the blank lines or the comma between them. */
function disjoint(file: OpenFile, planned: readonly PlannedEdit[]): PlannedEdit[] {
  const edits: PlannedEdit[] = [];
  for (const edit of sortEdits(planned)) {
    const last = edits.at(-1);
    if (!last || !overlaps(last, edit)) edits.push(edit);
    else if (
      last.text === "" &&
      edit.text === "" &&
      last.end < edit.end &&
      /^[\s,]*$/.test(file.visible.slice(edit.start, last.end))
    ) {
      if (file.visible.slice(edit.start, last.end).includes("\n")) takeGapAbove(file.visible, edits);
      edits.push({ ...edit, start: last.end });
    } else throw overlapError(file.path, last.patch, edit.patch);
  }
  return edits;
}

/** The later deletion wanted the blank lines above it gone, and those are now the ones above the whole run. */
function takeGapAbove(text: string, edits: PlannedEdit[]): void {
  const index = edits.findLastIndex(
    (edit, at) => edits[at - 1]?.text !== "" || edits[at - 1]?.end !== edit.start,
  );
  const first = edits[index] as PlannedEdit;
  const gapStart = nextLineStart(text, skipBlanksBack(text, first.start));
  edits[index] = { ...first, start: Math.min(first.start, Math.max(gapStart, edits[index - 1]?.end ?? 0)) };
}

/** In a file of mixed line endings, the lines that an edit leaves as they were keep theirs. */
function withLineEndings({ visible }: OpenFile, edit: PlannedEdit): PlannedEdit {
  const old = slice(visible, edit).split(/(?<=\n)/);
  const lines = withLineFeeds(edit.text).split(/(?<=\n)/);
  const ending = lineEndingAt(visible, edit.start);
  const kept = (line: string, candidate: string | undefined): string | undefined =>
    candidate !== undefined && withLineFeeds(candidate) === line ? candidate : undefined;
  const text = lines.map(
    (line, index) =>
      kept(line, old[index]) ??
      kept(line, old[old.length - lines.length + index]) ??
      line.replace("\n", ending),
  );
  return { ...edit, text: text.join("") };
}

async function analyzed(edited: Edited, config: Config): Promise<FileResult> {
  const { path, raw } = edited;
  const analysis = await analyzeText(path, raw, config);
  if (analysis.status === "skipped" && analysis.reason !== "minified")
    throw new PleatError("LIMIT_EXCEEDED", `${path} could not be checked afterwards: ${analysis.reason}`);
  const language = enabledLanguage(path, raw, config);
  const record = language && analysis.status === "parsed" ? recordFacts(language, analysis) : undefined;
  return {
    ...edited,
    analysis,
    masked: "text" in analysis ? maskedSpans(analysis.protections) : [{ start: 0, end: raw.length }],
    outline: language && record && new FileOutline(path, language, record.outline),
    references: record?.references ?? [],
  };
}

/** A file that would be withheld or skipped must parse all the same. */
async function factsOf(
  { path, raw, analysis }: FileResult,
  config: Config,
): Promise<Awaited<ReturnType<typeof extractFacts>> | undefined> {
  if (analysis.status === "parsed") return analysis.facts;
  const language = enabledLanguage(path, raw, config);
  return language && extractFacts(language, raw, path);
}

function encoded({ path, raw }: Edited, encoding: Encoding, holdsRestricted: boolean): Buffer {
  const bytes = encodeFile({ text: raw, encoding }, path);
  if (bytes.length > LIMITS.fileBytes)
    throw new PleatError(
      "LIMIT_EXCEEDED",
      `${path} would be over ${LIMITS.fileBytes / 2 ** 20} MiB. Split it.`,
    );
  const reread = decodeFile(bytes, languageOfPath(path));
  // Under another encoding, even restricted text might be read as something else.
  if (
    "reason" in reread ||
    reread.text !== raw ||
    (holdsRestricted && reread.encoding.name !== encoding.name)
  ) {
    throw new PleatError(
      "INVALID_INPUT",
      `${path} is encoded as ${encoding.name}, and would no longer be read that way. Keep its coding line where it is.`,
    );
  }
  return bytes;
}
