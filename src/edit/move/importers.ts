// A file's import statements, once what they take has moved.
import { groupBy } from "../../base/collections.ts";
import { isFirstOnLine } from "../../base/positions.ts";
import { type IndexedSymbol } from "../../index/outline.ts";
import type { TextEdit } from "../../model/editor.ts";
import { hasFlag } from "../../model/facts.ts";
import type { Import } from "../../model/moving.ts";
import { indentAt, insertion, linesAfter, replacement } from "../../syntax/editing/text-edits.ts";
import { withoutImports } from "../layout/removal.ts";
import { type Needs, type Wanted, refusal } from "./needs.ts";
import type { Entry, Reading } from "./reading.ts";
import { type Relocation, ownScope } from "./relocation.ts";
import { isTakenFrom } from "./unused-imports.ts";

export interface Rebinding {
  readonly move: Relocation;
  readonly needs: Needs;
  readonly reading: Reading;
  readonly edits: TextEdit[];
  /** Names a place that may break, and that could not be rewritten. */
  readonly doubt: (start: number, reason: string) => void;
  readonly note: (text: string) => void;
  /** Has a symbol's old file pass it on from its new one. */
  readonly passOn: (symbol: IndexedSymbol, name: string) => void;
}

/** The exported symbols that leave the module of an import. */
export function losesSymbols(move: Relocation, { scope }: Entry): IndexedSymbol[] {
  return move.pieces
    .flatMap(({ symbols }) => symbols)
    .filter(
      (each) =>
        ownScope(each.file) === scope && !each.owner && hasFlag(each, "exported") && move.isRehomed(each),
    )
    .filter((each) => !move.rules.isEntry?.(each.file.path, move.before));
}

export function rewriteImports(job: Rebinding, unlisted: readonly Entry[]): number {
  const { move, needs, reading, edits } = job;
  const { file, source, entries } = reading;
  const gone = new Set(unlisted);
  let count = 0;
  const imports = entries.filter(({ role }) => role !== "lists");
  for (const group of groupBy(imports, ({ statement }) => statement.start).values()) {
    const { statement } = group[0] as Entry;
    const from = move.pathAfter(file.path, statement.start);
    const changed = new Map(group.flatMap((entry) => successorOf(job, entry, from)));
    const beside: Import[] = group.flatMap((entry) => passedOnBy(job, entry, from));
    if (beside.length > 0) job.note(`${from} still exports ${beside.map(({ name }) => name).join(", ")}.`);
    count += changed.size + beside.length;
    for (const sharers of groupBy(group, (entry) => entry.specifierSpan?.start ?? -1).values()) {
      const [first] = sharers as [Entry];
      const next = changed.get(first);
      const isAlike = (entry: Entry): boolean => {
        const each = changed.get(entry);
        const isRespelled = each?.local !== entry.local && entry.name === undefined && !each?.isAliased;
        return (
          each !== undefined &&
          each.specifier === next?.specifier &&
          each.name === entry.name &&
          each.rest === entry.rest &&
          each.isAliased === entry.isAliased &&
          (each.local === entry.local || isRespelled)
        );
      };
      const hasHost =
        first.isLeading &&
        first.symbol &&
        move.isRehomed(first.symbol) &&
        entries.some(
          (other) =>
            other.isLeading &&
            other.scope === next?.scope &&
            other.role === "binds" &&
            other.name !== undefined &&
            !other.rest,
        );
      if (next && first.specifierSpan && sharers.every(isAlike) && (!hasHost || move.rules.packages)) {
        edits.push(replacement(first.specifierSpan, next.specifier));
        continue;
      }
      for (const entry of sharers.filter((each) => changed.has(each))) {
        const successor = changed.get(entry);
        if (entry.role === "mentions") job.doubt(entry.start, "it names the old module");
        else gone.add(entry);
        if (!successor || entry.role === "mentions") continue;
        const isMerged =
          entry.isLeading &&
          (hasHost ||
            move.rules.packages ||
            entries.some((other) => other.isLeading && other.scope === successor.scope && other.name));
        if (isMerged) needs.add(from, successor);
        else beside.push(successor);
      }
    }
    for (const passer of beside.filter((each) => each.role === "passesOn" && !gone.size)) {
      // A list that takes from the same module gets the name, rather than a twin.
      const last = entries.findLast(
        (other) =>
          other.role === "passesOn" &&
          other.specifier === passer.specifier &&
          other.name !== undefined &&
          other.name !== "*" &&
          !(other.symbol && move.isRehomed(other.symbol)) &&
          !other.isTypeOnly &&
          !passer.isTypeOnly &&
          passer.name === passer.local,
      );
      if (!last) continue;
      const gap = isFirstOnLine(source.text, last.start) ? `\n${indentAt(source.text, last.start)}` : " ";
      edits.push(insertion(last.end, `,${gap}${passer.name}`));
      beside.splice(beside.indexOf(passer), 1);
    }
    if (beside.length === 0) continue;
    const indent = indentAt(source.text, statement.start);
    const lines = statementsOf(
      move,
      beside.map((each) => (move.rules.asModule ? { ...each, isTypeOnly: false } : each)),
      source,
    ).join(`\n${indent}`);
    if (!group.every((entry) => gone.has(entry)))
      edits.push(linesAfter(source.text, statement.end, indent + lines));
    else {
      edits.push(replacement(statement, lines));
      for (const entry of group) gone.delete(entry);
    }
  }
  edits.push(...withoutImports(source.text, source.facts.comments, entries, gone));
  return count;
}

/** One statement for each module, and each manner of importing from it. */
export function statementsOf(
  move: Relocation,
  imports: readonly Import[],
  like: { text: string; path: string },
): string[] {
  const isListable = ({ name }: Import): boolean =>
    !move.rules.packages && name !== undefined && name !== "*" && name !== "default";
  const groups = groupBy(imports, (each) =>
    isListable(each) ? `${each.role} ${each.form} ${each.isTypeOnly === true} ${each.specifier}` : each,
  );
  return [...groups.values()].map((group) => move.rules.writeImport(group as [Import], like));
}

/** Nothing where the import stays as it is. Its successor is undefined where it just goes. */
function successorOf(job: Rebinding, entry: Entry, from: string): [Entry, Wanted | undefined][] {
  const { move, needs, reading } = job;
  const { symbol } = entry;
  const isLeaving = symbol !== undefined && move.isRehomed(symbol) && ownScope(symbol.file) === entry.scope;
  const next = needs.follow(reading, entry, from);
  if (
    isLeaving &&
    next !== "here" &&
    (next === "nowhere" || move.rules.isEntry?.(symbol.file.path, move.before))
  ) {
    job.passOn(symbol, entry.name ?? symbol.name);
    return [];
  }
  if (next === "nowhere") {
    if (move.rules.packages)
      throw refusal(`${from} would have no way to import ${entry.name ?? entry.specifier}.`);
    job.doubt(entry.start, "no path in its manner leads to the new place");
    return [];
  }
  if (next === "here") {
    if (symbol && entry.role === "passesOn") needs.expose(symbol, entry.local ?? symbol.name);
    return [[entry, undefined]];
  }
  if (isLeaving && !entry.rest) needs.expose(symbol, entry.name ?? symbol.name);
  const isEmptied =
    entry.name === "*" &&
    entry.scope === next.scope &&
    entry.scope !== undefined &&
    move.rules.packages &&
    move.view.files.inScope(`${reading.outline.language.family}:${entry.scope}`).length > 0 &&
    move.pathsInScope(entry.scope).length === 0;
  if (isEmptied) return [[entry, undefined]];
  const isMentioned = (each: IndexedSymbol): boolean =>
    reading.source.text.includes(each.name) || needs.exportedName(each) === "default";
  if (
    entry.role === "mentions" &&
    entry.name === undefined &&
    !move.rules.packages &&
    losesSymbols(move, entry).some(isMentioned)
  )
    job.doubt(entry.start, "it names the old module");
  const isSame =
    next.specifier === entry.specifier &&
    next.name === entry.name &&
    next.rest === entry.rest &&
    next.local === entry.local &&
    next.isAliased === entry.isAliased;
  return isSame ? [] : [[entry, next]];
}

/** A wildcard that passed a symbol on, which it no longer reaches. */
function passedOnBy({ move, needs, reading }: Rebinding, entry: Entry, from: string): Import[] {
  const { path } = reading.file;
  if (entry.name !== "*" || move.rules.packages) return [];
  return losesSymbols(move, entry).flatMap((symbol): Import | [] => {
    const [name, scope] = [needs.exportedName(symbol), move.scopeAt(move.pathOf(symbol))];
    const isPassedOn =
      entry.role === "passesOn" ||
      move.rules.isEntry?.(path, move.before) ||
      isWildcardSource(move, path) ||
      isTakenFrom(move.view, path, name);
    const isCovered =
      scope === move.scopeAt(from) ||
      reading.entries.some(
        (other) => other.scope === scope && other.name === "*" && other.role === entry.role,
      ) ||
      reading.outline.exports.some((each) => each.name === name);
    if (
      !isPassedOn ||
      isCovered ||
      reading.outline.language.modules.wildcardTakes?.(name, symbol.file) === false
    )
      return [];
    const isTypeOnly = entry.isTypeOnly || move.isTypeOnly(symbol);
    return {
      specifier: needs.specifierIn(reading, from, scope, entry),
      name,
      local: name,
      role: entry.role,
      isTypeOnly,
    };
  });
}

function isWildcardSource({ view }: Relocation, path: string): boolean {
  return [...view.outlines()].some(
    (other) => other.imports.some((fact) => fact.wildcard) && view.importsOf(other.path).includes(path),
  );
}
