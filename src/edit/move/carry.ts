// A move within one family of languages, from its plan to the text of each file.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import { directoryOf } from "../../base/paths.ts";
import { contains, overlaps, slice } from "../../base/positions.ts";
import { type FileOutline, type IndexedSymbol, addressOf } from "../../index/outline.ts";
import type { EditSource, Editor, TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import { insertion, linesAfter, replacement } from "../../syntax/editing/text-edits.ts";
import { Draft } from "../draft.ts";
import { lineEndingAt, withLineFeeds } from "../layout/fit.ts";
import { withoutLines } from "../layout/removal.ts";
import type { OpenFile } from "../open-file.ts";
import { requireVisible } from "./guards.ts";
import { type DottedName, dottedIn, dottedNames, respelled } from "./mentions.ts";
import { Needs, refusal } from "./needs.ts";
import { codeOf, insertCode } from "./pieces.ts";
import { type Reading, read } from "./reading.ts";
import { rebind, statementsOf } from "./rebind.ts";
import { type Relocation, stemOf } from "./relocation.ts";
import { dropUnusedImports, isTakenFrom } from "./unused-imports.ts";

/** A place that may break, in its file's present text. */
export interface Doubt {
  readonly path: string;
  readonly start: number;
  readonly reason: string;
}

export interface Carried {
  readonly move: Relocation;
  /** By old path. */
  readonly edits: ReadonlyMap<string, readonly TextEdit[]>;
  readonly created: ReadonlyMap<string, string>;
  /** How many imports and uses changed, by old path. */
  readonly counts: ReadonlyMap<string, number>;
  readonly doubts: readonly Doubt[];
  readonly dotted: readonly DottedName[];
  readonly notes: readonly string[];
}

const LEGAL_NOTICE = /copyright|licen[cs]e|SPDX-/i;

export async function carryOut(
  move: Relocation,
  open: (path: string) => Promise<OpenFile>,
): Promise<Carried> {
  const { view, rules } = move;
  const readings = new Map<string, Reading>();
  for (const outline of affectedBy(move)) {
    const file = await open(outline.path);
    if (file.editor?.moving) readings.set(outline.path, await read(move, file, outline));
  }
  requireRoom(move, readings);
  const doubts: Doubt[] = requireVisible(move).map(({ path, start }) => ({
    path,
    start,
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
  for (const [path, reading] of readings) {
    const own: TextEdit[] = [];
    const doubt = (start: number, reason: string): unknown => doubts.push({ path, start, reason });
    const count =
      rebind({ move, needs, reading, edits: own, doubt, passOn }) +
      respellDotted(move, reading, dotted, own, doubt);
    edits.set(path, [
      ...own.filter((edit) => edit.text !== slice(reading.file.raw, edit)),
      ...repackaged(move, reading),
    ]);
    if (count > 0) counts.set(path, count);
    for (const { index } of rules.placeBound ? reading.file.visible.matchAll(rules.placeBound) : [])
      if (
        directoryOf(move.pathAfter(path, index)) !== directoryOf(path) &&
        !goesWithItsFolder(move, path, index)
      )
        doubt(index, "it depends on the folder of its file");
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
  const notes = await settleImports(move, needs, drafts, readings, passedOn);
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
    doubts: doubts.filter(({ path }) => view.files.get(path)),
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

/** Refuses code that its new file or package cannot take. */
function requireRoom(move: Relocation, readings: ReadonlyMap<string, Reading>): void {
  const whole = [...readings.values()].filter(({ file }) => move.files.has(file.path) && move.rules.packages);
  const arrivals = [
    ...move.pieces.map((piece) => ({ ...piece, path: piece.file.path, code: slice(piece.file.raw, piece) })),
    ...whole.map(({ file, outline }) => ({
      path: file.path,
      to: move.pathAfter(file.path),
      symbols: outline.childrenOf(),
      code: file.raw,
    })),
  ];
  for (const { path, to, symbols, code } of arrivals) {
    const [origin, taker] = [readings.get(path) as Reading, readings.get(to)];
    if (move.view.files.get(to) && (!taker || taker.outline.syntaxErrors.length > 0))
      throw refusal(`${to} could not be parsed.`);
    const objection = move.rules.objection?.(code, origin.source, { path: to, text: taker?.file.visible });
    if (objection) throw refusal(`code of ${path} cannot go to ${to}, as ${objection}.`);
    for (const symbol of symbols.filter((each) => move.isRehomed(each))) {
      const { name, owner } = symbol;
      const type =
        owner &&
        move.view
          .symbolsNamed(owner)
          .find((each) => each.file.scope === symbol.file.scope && each.parent < 0);
      if (type && move.scopeAt(move.pathOf(type)) !== move.scopeAt(to))
        throw refusal(`${addressOf(symbol)} belongs to ${addressOf(type)}. Move the two together.`);
      const staying =
        move.rules.packages && !owner
          ? move.view.files
              .inScope(symbol.file.scope)
              .flatMap((file) => move.view.outline(file.path)?.childrenOf() ?? [])
          : [];
      const member = staying.find(
        (each) => each.owner === name && move.scopeAt(move.pathOf(each)) !== move.scopeAt(to),
      );
      if (member)
        throw refusal(`${addressOf(member)} belongs to ${addressOf(symbol)}. Move the two together.`);
      const holders = move.holdersOf(symbol).join(".");
      const rivals =
        holders === ""
          ? move.declaredIn(move.scopeAt(to), name)
          : (taker?.outline.named(name).filter((each) => each.qualifiedName === `${holders}.${name}`) ?? []);
      const rival =
        owner || name === "init"
          ? undefined
          : rivals.find(
              (each) =>
                each.file.scope !== symbol.file.scope || (holders !== "" && each.file !== symbol.file),
            );
      const imported =
        owner || holders
          ? undefined
          : taker?.entries.find(
              (entry) => entry.role === "binds" && entry.local === name && entry.symbol?.file !== symbol.file,
            );
      if (rival || imported)
        throw refusal(
          `the name ${name} is taken: ${rival ? `${addressOf(rival)} has it` : `${to} imports another`}. Rename one of them first.`,
        );
    }
  }
}

/** The line that names the file's package, where that changes. */
function repackaged(move: Relocation, { file, outline }: Reading): TextEdit[] {
  const { packages } = move.rules;
  const name = move.packageAt(move.pathAfter(file.path));
  if (!packages || name === outline.module.packageName) return [];
  const span = packages.nameIn(file.raw);
  if (name === undefined)
    throw refusal(`${move.pathAfter(file.path)} would be in no package, so nothing could import it.`);
  return [
    span
      ? replacement(span, name)
      : insertion(0, `${move.rules.preamble({ text: "" } as EditSource, name)}\n\n`),
  ];
}

/** Full names in strings and comments; where packages are named in code, there too. Returns their number. */
function respellDotted(
  move: Relocation,
  { file, source, entries }: Reading,
  names: readonly DottedName[],
  edits: TextEdit[],
  doubt: (start: number, reason: string) => unknown,
): number {
  const found = dottedIn(file.visible, names).filter(
    (span) =>
      !edits.some((edit) => overlaps(edit, span)) &&
      !entries.some(({ statement, role }) => role !== "lists" && contains(statement, span)),
  );
  if (found.length === 0) return 0;
  const prose = source.facts.comments;
  const strings = file.editor?.literalSpans(file.raw, file.path) ?? [];
  const { length } = edits;
  for (const span of found) {
    const isIn = (other: { start: number; end: number }): boolean => contains(other, span);
    if (!move.rules.packages && !prose.some(isIn) && !strings.some(isIn)) continue;
    const { unless } = span.name;
    // A mock must name the module that looks the name up, and now there are two of those.
    const isStillUsed =
      unless &&
      move.view
        .references(unless.path)
        .some(
          ({ name, start, kind }) =>
            name === unless.name && kind !== "import" && !move.pieceAt(unless.path, start),
        );
    const isDefinition =
      unless &&
      move.view
        .outline(unless.path)
        ?.named(unless.name)
        .some(({ parent }) => parent < 0);
    if (!isStillUsed || (prose.some(isIn) && isDefinition)) edits.push(respelled(file.visible, span));
    else if (!prose.some(isIn)) doubt(span.start, `both ${span.name.old} and ${span.name.now} are now used`);
  }
  return edits.length - length;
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

/** Adds the exports and imports that are needed, and drops those that no longer are. Returns what the caller should know. */
async function settleImports(
  move: Relocation,
  needs: Needs,
  drafts: ReadonlyMap<string, Draft>,
  readings: ReadonlyMap<string, Reading>,
  passedOn: ReadonlyMap<string, IndexedSymbol>,
): Promise<string[]> {
  const { rules, view } = move;
  const notes: string[] = [];
  for (const [key, symbol] of passedOn) {
    const [path = "", name = ""] = key.split("\0");
    const [reading, from, scope] = [
      readings.get(path) as Reading,
      move.pathAfter(path),
      move.scopeAt(move.pathOf(symbol)),
    ];
    const isTypeOnly =
      !rules.asModule &&
      symbol.file.named(symbol.name).every(({ kind }) => kind === "interface" || kind === "type");
    const isListed = reading.entries.some((entry) => entry.role === "lists" && entry.symbol === symbol);
    const passer = {
      specifier: needs.specifierIn(reading, from, scope),
      scope,
      name,
      local: name,
      symbol,
      isTypeOnly,
    };
    const draft = drafts.get(from) as Draft;
    needs.expose(symbol, name);
    if (rules.asModule) needs.add(from, { ...passer, role: "binds" });
    else if (!isListed)
      draft.apply([
        linesAfter(
          draft.text,
          draft.text.length,
          rules.writeImport([{ ...passer, role: "passesOn" }], reading.source),
        ),
      ]);
    notes.push(`${from} passes ${name} on, so its importers need no change.`);
  }
  for (const [path, draft] of drafts) {
    const origin = readings.get(move.outlineAt(path)?.path ?? "");
    for (const [name, { local, origin: source }] of needs.exports.get(path) ?? []) {
      const edits = rules.expose?.(await draft.source(), local, name, source) ?? [];
      const wasExported = source.facts.exports.some((each) => each.name === name);
      if (edits.length > 0 && !wasExported) notes.push(`${path} now exports ${name}.`);
      draft.apply(edits);
    }
    const like = origin?.entries.length
      ? origin.source
      : (readings.get(move.origins.get(path)?.path ?? "") ?? origin)?.source;
    const wanted = (needs.imports.get(path) ?? []).toSorted(
      (a, b) => Number(a.isTypeOnly === true) - Number(b.isTypeOnly === true),
    );
    for (const statement of like ? statementsOf(move, wanted, { text: like.text, path }) : [])
      draft.apply(draft.editor.addImport(await draft.source(), statement));
    const isMoved = (name: string): boolean =>
      origin?.outline.named(name).some((each) => move.isRehomed(each)) ?? false;
    await dropUnusedImports(
      draft,
      (name) => origin !== undefined && !isMoved(name) && isTakenFrom(view, origin.file.path, name),
    );
  }
  return notes;
}
