// "None" is said only of code that was read. Every reply that could say it asks here what was not.
import { getOrCreate, groupBy } from "../base/collections.ts";
import { PleatError, systemCodeOf } from "../base/errors.ts";
import { compareText, extensionOf } from "../base/paths.ts";
import { LineMap, contains } from "../base/positions.ts";
import { listed } from "../base/text.ts";
import { wordPattern } from "../base/words.ts";
import { type IndexedSymbol, isLocal } from "../index/outline.ts";
import { containerNameOf } from "../semantics/scope-index.ts";
import { isMasked, isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfFile, languageOfPath } from "../languages/registry.ts";
import { codeInTemplate, isProseOrData, isTemplate } from "../languages/unparsed.ts";
import type { Language } from "../model/language.ts";
import type { StoredFile } from "../store/index-store.ts";
import { mentionsDirective } from "../workspace/directives.ts";
import { readRawFile } from "../workspace/disk.ts";
import { decodeFile } from "../workspace/encoding.ts";
import { ignoredBy, restrictedBy } from "../workspace/patterns.ts";
import { notCheckedOut, readBlobs } from "../workspace/sparse.ts";

export interface UnreadFile {
  readonly path: string;
  readonly reason: string;
}

/** A name in code that was not parsed, which makes it a possible use. */
export interface Mention extends UnreadFile {
  readonly line: number;
  readonly start: number;
  /** Whether the file is in the index. Only then may its text be shown, or edited. */
  readonly isIndexed: boolean;
}

/** Code outside the index. Its text is for finding names in, and is never shown; undefined where that is not possible. */
interface Unindexed extends UnreadFile {
  readonly text: string | undefined;
}

const MAX_SEARCHED_BYTES = 128 * 2 ** 20;
const MAX_SEARCHED_BLOBS = 5000;
const MAX_NAMED = 3;
const NO_CODE = /^(?:a (?:broken )?symlink|another git work tree|not a regular file)/;

const unindexedByCall = new WeakMap<object, Map<string | undefined, Unindexed[]>>();

/** Where `name` stands in source or template text whose uses of `language`'s symbols are not known. */
export function unreadMentions(view: IndexView, name: string, language?: Language): Mention[] {
  const indexed = view.filesThatMayHold(name).flatMap((file): Mention[] => {
    const { path } = file;
    const reason = whyUsesAreUnknown(view, file, language);
    if (reason === undefined || !view.textToScan(file).text.includes(name)) return [];
    const { text, lines } = view.source(path);
    const code = isTemplate(path) ? codeInTemplate(text) : [{ start: 0, end: text.length }];
    const explained = explainedOffsets(view, file, name, language);
    return offsetsOf(name, text)
      .filter((start) => !explained.has(start) && code.some((span) => contains(span, { start, end: start })))
      .map((start) => ({ path, reason, start, line: lines.lineOf(start), isIndexed: true }));
  });
  const others = unindexedCode(view, language).flatMap(({ path, reason, text = "" }): Mention[] => {
    const offsets = offsetsOf(name, text);
    const lines = offsets.length > 0 ? new LineMap(text) : undefined;
    return offsets.map((start) => ({
      path,
      reason,
      start,
      line: lines?.lineOf(start) ?? 1,
      isIndexed: false,
    }));
  });
  return [...indexed, ...others].filter(
    ({ path, line }, at, all) => all[at - 1]?.line !== line || all[at - 1]?.path !== path,
  );
}

/** Those that may mean this symbol: what is local to a function has no uses in other files. */
export function mentionsOf(view: IndexView, symbol: IndexedSymbol): Mention[] {
  const { path, language } = symbol.file;
  const mentions = symbol.kind === "test" ? [] : unreadMentions(view, symbol.name, language);
  return isOutOfReach(symbol) ? mentions.filter((mention) => mention.path === path) : mentions;
}

/** The files that may hide a use of this symbol. */
export function unsearchedFor(view: IndexView, symbol: IndexedSymbol): UnreadFile[] {
  const { path, language } = symbol.file;
  return unsearchedFiles(view, language).filter((file) => !isOutOfReach(symbol) || file.path === path);
}

function isOutOfReach(symbol: IndexedSymbol): boolean {
  return isLocal(symbol) && containerNameOf(symbol) === undefined;
}

/** Code that may use `language`'s symbols, and that could not even be searched for a name. */
export function unsearchedFiles(view: IndexView, language?: Language): UnreadFile[] {
  const restricted = view.files.all.filter(
    (file) => (file.status === "withheld" || isMasked(file)) && file.language && mayUse(file.path, language),
  );
  return [
    ...restricted.map(({ path }) => ({ path, reason: "restricted" })),
    ...unindexedCode(view, language).flatMap(({ text, ...file }) => (text === undefined ? file : [])),
  ];
}

/** Source files that were skipped, or that a sparse checkout leaves out. */
export function unindexedCode(view: IndexView, language?: Language): readonly Unindexed[] {
  const known = getOrCreate(unindexedByCall, view.call, () => new Map());
  return getOrCreate(known, language?.family, () => {
    const isCode = (path: string): boolean =>
      languageOfPath(path) ? mayUse(path, language) : isTemplate(path) || !isProseOrData(path);
    const skipped = view.files.all.flatMap(({ path, status, reason, language: id }): Unindexed | [] => {
      if (status !== "skipped" || !reason || NO_CODE.test(reason) || !isCode(path)) return [];
      if (reason === "binary" && !id) return [];
      return searchable(path, reason, bytesOnDisk(view.root, path)) ?? [];
    });
    return [...skipped, ...sparseCode(view, isCode)];
  });
}

/** "a.vue:3,9 b.erb:1". */
export function listMentions(mentions: readonly Mention[]): string {
  const places = [...groupBy(mentions, ({ path }) => path)].map(([path, inFile]) => {
    const lines = inFile.map(({ line }) => String(line));
    return `${path}:${listed(lines, MAX_NAMED, ",")}`;
  });
  return listed(places, 2 * MAX_NAMED, " ");
}

export function listUnread(files: readonly UnreadFile[]): string {
  const named = files.map(({ path, reason }) => `${path} (${reason})`);
  return listed(named, MAX_NAMED, ", ");
}

/** "120 .swift, 3 .erb": the source files among these that have no symbols because of their language. */
export function countUnparsed(files: readonly StoredFile[]): string | undefined {
  const unparsed = files.filter(({ status, reason }) => status === "text" && reason !== null);
  const counts = [...groupBy(unparsed, ({ path }) => extensionOf(path))]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a, b))
    .map(([extension, { length }]) => `${length} ${extension || "without an extension"}`);
  return counts.length > 0 ? listed(counts, MAX_NAMED, ", ") : undefined;
}

function whyUsesAreUnknown(
  view: IndexView,
  file: StoredFile,
  language: Language | undefined,
): string | undefined {
  const { path, reason } = file;
  const own = languageOfFile(file);
  if (!isReadable(file)) return undefined;
  if (isTemplate(path)) return "a template";
  if (!own) return reason ?? (isScript(view, file) ? "a script" : undefined);
  if (!mayUse(path, language)) return undefined;
  return reason ?? (language && own.family !== language.family ? `in ${own.id}` : undefined);
}

function isScript(view: IndexView, file: StoredFile): boolean {
  return extensionOf(file.path) === "" && view.textToScan(file).text.startsWith("#!");
}

function mayUse(path: string, language: Language | undefined): boolean {
  const own = languageOfPath(path);
  if (!own || !language || language.isNamedFromAnywhere) return true;
  return own.family === language.family || (own.alsoUses?.includes(language.family) ?? false);
}

/** What did parse in the file is answered for by the index. */
function explainedOffsets(
  view: IndexView,
  { path, status }: StoredFile,
  name: string,
  language: Language | undefined,
): Set<number> {
  const outline = status === "parsed" ? view.outline(path) : undefined;
  if (!outline) return new Set();
  const isResolved = !language || outline.language.family === language.family;
  // A page shares its globals with every script that it loads, so one that resolves to nothing may mean any.
  const bound = view.references(path).filter(({ term }) => term.op !== "global");
  return new Set([
    ...outline.named(name).map(({ nameStart }) => nameStart),
    ...(isResolved ? [...bound, ...view.linksFrom(path)].map(({ start }) => start) : []),
  ]);
}

function offsetsOf(name: string, text: string): number[] {
  return [...text.matchAll(wordPattern(name))].map(({ index }) => index);
}

function sparseCode(view: IndexView, isCode: (path: string) => boolean): Unindexed[] {
  const absent = notCheckedOut(view.root);
  if (absent.size === 0) return [];
  const [isIgnored, isRestricted] = [ignoredBy(view.config), restrictedBy(view.config)];
  const wanted = [...absent].filter(([path]) => isCode(path) && !isIgnored(path) && !isRestricted(path));
  const blobs = wanted.slice(0, MAX_SEARCHED_BLOBS).map(([, blob]) => blob);
  const contents = readBlobs(view.root, blobs);
  return wanted.flatMap(([path], at) => searchable(path, "not checked out", contents[at]) ?? []);
}

/** Undefined for what turns out to be no code. */
function searchable(path: string, reason: string, bytes: Buffer | undefined): Unindexed | undefined {
  const decoded = bytes && decodeFile(bytes, languageOfPath(path));
  if (decoded && "reason" in decoded && !languageOfPath(path)) return undefined;
  // Even a yes or no for one name would tell of restricted text.
  const text = decoded && "text" in decoded && !mentionsDirective(decoded.text) ? decoded.text : undefined;
  return { path, reason, text };
}

function bytesOnDisk(root: string, path: string): Buffer | undefined {
  try {
    return readRawFile(root, path, MAX_SEARCHED_BYTES).bytes;
  } catch (error) {
    // The file is then named as not searched, with the index's reason.
    if (error instanceof PleatError || systemCodeOf(error)) return undefined;
    throw error;
  }
}
