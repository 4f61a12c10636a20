// Each name in a file must mean afterwards what it meant before. The edits are in the file's present text.
import { groupBy } from "../../base/collections.ts";
import { type Span, contains, overlaps, slice } from "../../base/positions.ts";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { TextEdit } from "../../model/editor.ts";
import { type ReferenceFact, hasFlag, isTypeKind } from "../../model/facts.ts";
import type { Import } from "../../model/moving.ts";
import { indentAt, insertion, linesAfter, replacement } from "../../syntax/editing/text-edits.ts";
import { withoutImports } from "../layout/removal.ts";
import { isQualified, memberIn, qualifierOf, writtenReferences } from "./names.ts";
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
  /** Has a symbol's old file pass it on from its new one. */
  readonly passOn: (symbol: IndexedSymbol, name: string) => void;
}

/** Returns the number of imports and uses that it changed. */
export function rebind(job: Rebinding): number {
  const { move, needs, reading, edits } = job;
  const { path } = reading.file;
  const bound = new Set(reading.uses.map(({ start }) => start));
  const unlisted = reading.entries.filter((entry) => entry.role === "lists" && isUnlisted(job, entry));
  const seen = new Set<number>();
  const references = writtenReferences(reading.source, reading.entries).filter(
    ({ start }) => !unlisted.some((entry) => entry.start <= start && start < entry.end),
  );
  for (const reference of references) {
    if (reference.kind === "write") requireNoForeignWrite(job, reference);
    if (
      bound.has(reference.start) ||
      seen.has(reference.start) ||
      (reference.shorthand === "key" && !memberIn(reference.term))
    )
      continue;
    const count = edits.length;
    if (isQualified(reading.source, reference.start)) respellQualified(job, reference);
    else respellBare(job, reference);
    if (edits.length > count) seen.add(reference.start);
  }
  for (const use of reading.uses) {
    const { entry, start } = use;
    if (edits.some((edit) => overlaps(edit, use)) || unlisted.some((each) => contains(each, use))) continue;
    const from = move.pathAfter(path, start);
    const isApart = from !== move.pathAfter(path, entry.start);
    const next = needs.follow(reading, entry, from);
    if (next === "nowhere") {
      if (isApart) throw refusal(`${from} would have no way to import ${entry.specifier}.`);
      continue;
    }
    const local = next === "here" ? entry.symbol?.name : next.local;
    if (next !== "here" && isApart) carry(job, entry, next, from);
    if (use.isInComment) continue;
    const isWhole = entry.name === undefined && reading.source.text[use.end] !== ".";
    if (local === undefined) job.doubt(start, "it uses the module that it is now part of");
    else if (local !== entry.local && slice(reading.source.text, use) === entry.local)
      rename(job, use, local);
    else if (isWhole && losesSymbols(move, entry).length > 0)
      job.doubt(start, "it uses the old module as a whole");
  }
  const count = edits.length;
  return count + rewriteImports(job, unlisted);
}

/** A name leaves the list of its file's exports with its definition, but for a package's entry. */
function isUnlisted({ move, needs, reading }: Rebinding, { symbol, local = "" }: Entry): boolean {
  if (!symbol || !move.isRehomed(symbol) || move.rules.isEntry?.(reading.file.path, move.before))
    return false;
  needs.expose(symbol, local);
  return true;
}

/** An import that only some runs of the file reach cannot be copied, so its name is taken from that file. */
function carry({ move, needs, reading }: Rebinding, entry: Entry, next: Wanted, from: string): void {
  const isConditional = indentAt(reading.source.text, entry.statement.start) !== "" && !entry.isTypeOnly;
  if (!isConditional || entry.isLeading) return needs.add(from, next);
  const scope = move.scopeAt(move.pathAfter(reading.file.path));
  const name = entry.local?.split(".")[0];
  needs.add(from, {
    specifier: needs.specifierIn(reading, from, scope),
    scope,
    name,
    local: name,
    role: "binds",
  });
}

function rename({ reading, edits }: Rebinding, use: Span, name: string): void {
  const isShorthand = reading.source.facts.references.some(
    ({ start, shorthand }) => start === use.start && shorthand,
  );
  const key = slice(reading.source.text, use);
  edits.push(replacement(use, (isShorthand && reading.file.editor?.rename?.longhand?.(key, name)) || name));
}

function respellQualified(job: Rebinding, { start, term }: ReferenceFact): void {
  const { move, needs, reading, edits } = job;
  const { outline, file, source } = reading;
  const from = move.pathAfter(file.path, start);
  const qualifier = qualifierOf(source.text, start);
  const like = reading.uses.find((use) => use.start === qualifier?.start)?.entry;
  const member = memberIn(term);
  const [symbol] = reading.targetsAt(start);
  const respell = (end: number, text: string): void => {
    for (const inner of edits.filter((edit) => qualifier && edit.start === qualifier.start))
      edits.splice(edits.indexOf(inner), 1);
    if (qualifier) edits.push(replacement({ start: qualifier.start, end }, text));
  };
  if (symbol && symbol.parent >= 0) {
    if (!move.isRehomed(symbol)) return;
    const prefix = needs.prefixFor(reading, from, symbol);
    if (!qualifier) return job.doubt(start, "it is reached through a value");
    return prefix === "" ? respell(start, "") : respell(qualifier.end, prefix.slice(0, -1));
  }
  const owner = member && move.view.resolver.evaluate(member.of, outline);
  if (owner?.is !== "module" || move.rules.packages?.holder) return;
  if (symbol) {
    const isHome =
      move.scopeAt(move.pathOf(symbol)) === move.scopeAt(from) && symbol.file.scope !== outline.scope;
    if (!isHome && !(owner.scope === symbol.file.scope && move.isRehomed(symbol))) return;
    if (
      reading.entries.some(
        (entry) =>
          entry.role === "mentions" && entry.symbol === symbol && contains(entry, { start, end: start }),
      )
    )
      return;
    if (!like) return job.doubt(start, "its module is not imported by name");
    if (!isHome && move.rules.isEntry?.(symbol.file.path, move.before)) return;
    return respell(start, needs.prefixFor(reading, from, symbol, like));
  }
  // The `b` of `a.b.c`, where only `a` is imported.
  const module = move.view.resolver.evaluate(term, outline);
  const isOwnImport = reading.uses.some((use) => use.start === qualifier?.start && use.end > start);
  if (module.is !== "module" || !like || isOwnImport || !move.rules.asModule) return;
  const scope = move.scopeAfter(ownScope(module));
  const isStillMember =
    outline.language.modules.submodule?.(move.scopeAfter(ownScope(owner)), member?.name ?? "", move.after) ===
    scope;
  if (scope !== ownScope(module) && !isStillMember)
    respell(start + (member?.name.length ?? 0), needs.moduleIn(reading, from, scope, like));
}

function respellBare(job: Rebinding, { start, name, term, shorthand, tentative }: ReferenceFact): void {
  const { move, needs, reading, edits } = job;
  const { outline, file } = reading;
  const from = move.pathAfter(file.path, start);
  const piece = move.pieceAt(file.path, start);
  const isMemberMove = (each: IndexedSymbol): boolean =>
    move.isRehomed(each) || (piece?.symbols[0]?.parent ?? -1) >= 0;
  const isNameable = (each: IndexedSymbol): boolean =>
    each.parent < 0
      ? !each.owner
      : move.rules.packages?.holder !== undefined &&
        isMemberMove(each) &&
        !isLocal(each) &&
        (hasFlag(each, "static") || isTypeKind(each.kind));
  const targets = reading.targetsAt(start).filter((each) => each.name === name);
  const symbol = targets.find(isNameable);
  if (!symbol) {
    const isUnknown = targets.length === 0 && !tentative && (term.op === "global" || term.op === "first");
    if (isUnknown && move.scopeAt(from) !== move.scopeAfter(ownScope(outline)))
      arriveUnbound(job, name, from, piece !== undefined);
    else if (isUnknown && move.declaredIn(move.scopeAt(from), name).some((each) => move.isRehomed(each)))
      throw refusal(`${file.path} uses another ${name}, which the move would hide. Rename it first.`);
    return;
  }
  if (symbol.nameStart === start && symbol.file === outline) return;
  if (term.op === "member" && symbol.parent < 0) {
    if (shorthand && move.isRehomed(symbol)) job.doubt(start, "it is unpacked from the old module");
    return;
  }
  const isApart = move.scopeAt(from) !== move.scopeAfter(ownScope(outline));
  if (symbol.parent >= 0) {
    if (piece && move.pieceAt(symbol.file.path, symbol.nameStart)?.to === piece.to) return;
    if (move.pathOf(symbol) === from && move.holdersOf(symbol).length === 1) return;
  } else if (symbol.file.scope !== outline.scope) {
    // It came through a wildcard, which still brings it unless one of the two has left.
    const isDirect = reading.entries.some(
      (entry) => entry.name === "*" && entry.scope === ownScope(symbol.file),
    );
    if (!piece && !(isDirect && move.isRehomed(symbol))) return;
  } else if (!isApart && !move.isRehomed(symbol)) return;
  const prefix = needs.prefixFor(reading, from, symbol);
  edits.push(insertion(start, prefix));
}

/** A name of the language's or a library's, which wildcards may have brought, and which its new file must not hide. */
function arriveUnbound(
  { move, needs, reading }: Rebinding,
  name: string,
  from: string,
  isPiece: boolean,
): void {
  if (needs.isBound(from, name))
    throw refusal(`the code uses ${name}, which means something else in ${from}. Rename that first.`);
  for (const entry of isPiece ? reading.entries : []) {
    const isLibrary = entry.scope === undefined || move.pathsInScope(entry.scope).length === 0;
    if (entry.role === "binds" && (entry.rest ?? entry.name)?.endsWith("*") && isLibrary)
      needs.add(from, entry);
  }
}

/** What a file imports is its own copy, or may not be assigned at all. */
function requireNoForeignWrite({ move, reading }: Rebinding, { start, name }: ReferenceFact): void {
  const symbol = reading
    .targetsAt(start)
    .find((each) => each.parent < 0 && !each.owner && each.file === reading.outline);
  if (!symbol || move.rules.packages || move.pathOf(symbol) === move.pathAfter(reading.file.path, start))
    return;
  const line = move.view.source(reading.file.path).lines.lineOf(start);
  throw refusal(
    `${reading.file.path}:${line} assigns to ${name}, which it would then have to import. Move the two together.`,
  );
}

/** The exported symbols that leave the module of an import. */
function losesSymbols(move: Relocation, { scope }: Entry): IndexedSymbol[] {
  return move.pieces
    .flatMap(({ symbols }) => symbols)
    .filter(
      (each) =>
        ownScope(each.file) === scope && !each.owner && hasFlag(each, "exported") && move.isRehomed(each),
    )
    .filter((each) => !move.rules.isEntry?.(each.file.path, move.before));
}

function rewriteImports(job: Rebinding, unlisted: readonly Entry[]): number {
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
    const isTypeOnly =
      entry.isTypeOnly ||
      symbol.file.named(symbol.name).every(({ kind }) => kind === "interface" || kind === "type");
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
