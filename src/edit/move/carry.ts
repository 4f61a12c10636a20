// A move within one family of languages, from its plan to the text of each file.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { directoryOf } from "../../base/paths.ts";
import { type Span, slice } from "../../base/positions.ts";
import { type FileOutline, type IndexedSymbol } from "../../index/outline.ts";
import type { EditSource, Editor, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { insertion, replacement } from "../../syntax/editing/text-edits.ts";
import { Draft } from "../draft.ts";
import { lineEndingAt, withLineFeeds } from "../layout/fit.ts";
import { withoutLines } from "../layout/removal.ts";
import type { OpenFile } from "../open-file.ts";
import { nameDefaults } from "./defaults.ts";
import { deferImports } from "./defer.ts";
import { importIntoExamples, redirectExamples } from "./examples.ts";
import { requireVisible } from "./privacy.ts";
import { type DottedName, dottedNames, respellDotted } from "./mentions.ts";
import { Needs, refusal } from "./needs.ts";
import { codeOf, insertCode } from "./pieces.ts";
import { type Reading, read } from "./reading.ts";
import { rebind } from "./rebind.ts";
import { type Relocation, stemOf } from "./relocation.ts";
import { requireRoom } from "./room.ts";
import { settleImports } from "./settle.ts";

export interface Carried {
  readonly move: Relocation;
  /** By old path. */
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  readonly created: ReadonlyMap<string, string>;
  /** How many imports and uses changed, by old path. */
  readonly counts: ReadonlyMap<string, number>;
  /** How many imports and uses were seen to in the code that comments show. */
  readonly examples: number;
  readonly readings: readonly Reading[];
  /** By old path: the names in examples that got an import of their own. */
  readonly served: ReadonlyMap<string, readonly number[]>;
  readonly doubts: readonly Doubt[];
  /** Where each file that was read names a module. */
  readonly specifiers: ReadonlyMap<string, readonly Span[]>;
  readonly dotted: readonly DottedName[];
  readonly notes: readonly string[];
}

const LEGAL_NOTICE = /copyright|licen[cs]e|SPDX-/i;

export async function carryOut(
  move: Relocation,
  open: (path: string) => Promise<OpenFile>,
): Promise<Carried> {
  const { rules } = move;
  const readings = new Map<string, Reading>();
  for (const outline of affectedBy(move)) {
    const file = await open(outline.path);
    if (file.editor?.moving) readings.set(outline.path, await read(move, file, outline));
  }
  nameDefaults(move, readings);
  requireRoom(move, readings);
  const { unsure, widened } = requireVisible(move, readings);
  const doubts: Doubt[] = unsure.map(({ path, start }) => ({
    path,
    start,
    kind: "code",
    reason: "it may use what is now private to another package",
  }));
  const needs = new Needs(move, readings);
  const passedOn = new Map<string, IndexedSymbol>();
  const passOn = (symbol: IndexedSymbol, name: string): unknown =>
    passedOn.set(`${symbol.file.path}\0${name}`, symbol);
  for (const symbol of move.pieces.flatMap(({ symbols }) => symbols))
    if (hasFlag(symbol, "exported") && !symbol.owner && rules.isEntry?.(symbol.file.path, move.before))
      passOn(symbol, needs.exportedName(symbol));

  const dotted = dottedNames(move, readings);
  const [edits, counts] = [new Map<string, TextEdit[]>(), new Map<string, number>()];
  const said: string[] = [];
  let examples = 0;
  for (const [path, reading] of readings) {
    const own = [
      ...repackaged(move, reading),
      ...[...widened].flatMap(([{ file }, edit]) => (file.path === path ? edit : [])),
    ];
    const doubt = (start: number, reason: string): unknown =>
      doubts.push({ path, start, kind: "code", reason });
    const count =
      rebind({ move, needs, reading, edits: own, doubt, note: (text) => said.push(text), passOn }) +
      respellDotted(move, reading, dotted, own, doubt);
    examples += await redirectExamples(move, reading, own, doubts);
    const named = [...move.defaultNames].find(([{ file }]) => file.path === path);
    if (named) own.push(...(rules.namedDefault?.(reading.source, ...named) ?? []));
    edits.set(
      path,
      own.filter((edit) => edit.text !== slice(reading.file.raw, edit)),
    );
    if (count > 0) counts.set(path, count);
    for (const { index } of rules.placeBound ? reading.file.visible.matchAll(rules.placeBound) : [])
      if (
        directoryOf(move.pathAfter(path, index)) !== directoryOf(path) &&
        !goesWithItsFolder(move, path, index)
      )
        doubt(index, "it depends on the folder of its file");
  }

  const served = new Map<string, number[]>();
  for (const [path, reading] of readings) {
    const places = await importIntoExamples(move, needs, reading, edits.get(path) ?? []);
    served.set(path, places);
    examples += places.length;
  }

  const drafts = new Map<string, Draft>();
  for (const [path, { file }] of readings) {
    const draft = new Draft(move.pathAfter(path), file.raw, file.editor as Editor, file.indentUnit);
    const pieces = move.pieces.filter((piece) => piece.file === file);
    draft.apply([
      ...(edits.get(path) ?? []).filter((edit) => !move.pieceAt(path, edit.start)),
      ...withoutLines(file.raw, pieces),
    ]);
    drafts.set(draft.path, draft);
  }
  const created = new Map<string, Draft>();
  for (const [to, pieces] of groupBy(move.pieces, (piece) => piece.to)) {
    const { file, source } = readings.get(pieces[0]?.file.path ?? "") as Reading;
    const holder = pieces[0]?.holder;
    const draft = getOrCreate(drafts, to, () => {
      const fresh = new Draft(to, "", file.editor as Editor, file.indentUnit);
      const parts = [
        noticeOf(source),
        noticeOf(source).search(rules.unchecked ?? /^/) < 0 &&
          rules.unchecked?.exec(source.text)?.[0].trimEnd(),
        rules.preamble(source, move.packageAt(to)),
        holder && rules.packages?.holder?.(holder),
      ];
      fresh.apply([
        insertion(
          0,
          parts
            .filter(Boolean)
            .map((part) => `${part}\n`)
            .join("\n"),
        ),
      ]);
      created.set(to, fresh);
      return fresh;
    });
    for (const { file: from, symbols } of pieces)
      if (rules.unchecked?.test(from.visible) && !rules.unchecked.test(draft.text))
        doubts.push({
          path: from.path,
          start: symbols[0]?.nameStart ?? 0,
          kind: "code",
          isChanged: true,
          reason: "its types were not checked in its old file, and now are",
        });
    const gap = "\n".repeat((draft.editor.topLevelGap ?? 1) + 1);
    const codes = pieces.map((piece) => {
      const { path } = piece.file;
      return codeOf(
        piece,
        readings.get(path)?.source ?? source,
        edits.get(path) ?? [],
        holder === undefined ? "" : draft.indentUnit,
        draft.indentUnit,
      );
    });
    await insertCode(draft, codes.join(gap), pieces, source.facts);
  }
  const notes = [
    ...said,
    ...(await settleImports(move, needs, drafts, readings, passedOn)),
    ...(await deferImports(move, drafts)),
    ...new Set(
      [...move.defaultNames].map(
        ([symbol, name]) => `${move.pathOf(symbol)} exports it as ${name}, not as its default.`,
      ),
    ),
    ...(widened.size > 0
      ? [
          `No longer private, so that its package can use it: ${[...widened.keys()].map(({ label }) => label).join(", ")}.`,
        ]
      : []),
  ];
  const lineEnding = (to: string): string =>
    lineEndingAt(readings.get(move.origins.get(to)?.path ?? "")?.file.raw ?? "", 0);
  const companions = [...move.origins.keys()]
    .flatMap((to) => rules.companions?.(to, move.before) ?? [])
    .filter((path) => !move.origins.has(path));
  return {
    move,
    edits: new Map(
      [...readings.keys()].flatMap((path) => {
        const { edits: all = [] } = drafts.get(move.pathAfter(path)) ?? {};
        return all.length > 0 ? [[path, all] as const] : [];
      }),
    ),
    created: new Map([
      ...companions.map((path) => [path, ""] as const),
      ...[...created].map(
        ([to, { text }]) => [to, withLineFeeds(text).replaceAll("\n", lineEnding(to))] as const,
      ),
    ]),
    counts,
    examples,
    served,
    readings: [...readings.values()],
    doubts,
    specifiers: new Map(
      [...readings].map(([path, { entries }]) => [
        path,
        entries.flatMap((entry) => entry.specifierSpan ?? []),
      ]),
    ),
    dotted,
    notes,
  };
}

/** The files that move, give or take code; those that import them; and those that name what moves. */
function affectedBy(move: Relocation): FileOutline[] {
  const { view, files, pieces, family, rules } = move;
  const sources = new Set([...files.keys(), ...pieces.flatMap(({ file, to }) => [file.path, to])]);
  const words = new Set([
    ...pieces.flatMap(({ symbols }) => symbols.map(({ name }) => name)),
    ...[...sources].flatMap((path) =>
      rules.packages
        ? []
        : [stemOf(path), directoryOf(path).replace(/.*\//, "")].slice(
            0,
            /^(?:index|__init__)\b/.test(stemOf(path)) ? 2 : 1,
          ),
    ),
    ...[...files.keys()].flatMap((path) => {
      const outline = rules.packages && view.outline(path);
      return outline
        ? [
            ...outline.childrenOf().map(({ name }) => name),
            ...(rules.dottedName ? [outline.module.packageName ?? outline.path] : []),
          ]
        : [];
    }),
  ]);
  return [...view.outlines()].filter(({ path, language }) => {
    if (language.family !== family) return false;
    if (sources.has(path) || view.importsOf(path).some((each) => sources.has(each))) return true;
    const { text } = view.textToScan(view.requireFile(path));
    return [...words].some((word) => text.includes(word));
  });
}

/** The line that names the file's package, where that changes. */
function repackaged(move: Relocation, { file, outline, source }: Reading): TextEdit[] {
  const { packages } = move.rules;
  const name = move.packageAt(move.pathAfter(file.path));
  if (!packages || name === outline.module.packageName) return [];
  if (name === undefined)
    throw refusal(`${move.pathAfter(file.path)} would be in no package, so nothing could import it.`);
  const spans = packages.namesIn(file.raw);
  return spans.length > 0
    ? spans.map((span) => replacement(span, name))
    : [insertion(0, `${move.rules.preamble(source, name)}\n\n`)];
}

/** What lies beside a file comes along when its whole folder moves. */
function goesWithItsFolder(move: Relocation, path: string, offset: number): boolean {
  const line = move.view.source(path).text.slice(offset).split("\n", 1)[0] ?? "";
  return (
    !move.pieceAt(path, offset) &&
    !/\.\.|parent/.test(line) &&
    move.view.files.pathsIn(directoryOf(path)).every((each) => move.files.has(each))
  );
}

function noticeOf({ text, facts }: EditSource): string {
  let end = 0;
  for (const comment of facts.comments) {
    if (!/^\r?\n?$/.test(text.slice(end, comment.start)) || /^(?:#!|\w?["'])/.test(slice(text, comment)))
      break;
    ({ end } = comment);
  }
  const isOwn = facts.symbols.some(({ doc }) => doc?.start === 0);
  return !isOwn && LEGAL_NOTICE.test(text.slice(0, end)) ? text.slice(0, end) : "";
}
