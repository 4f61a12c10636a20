// Each name in a file must mean afterwards what it meant before. The edits are in the file's present text.
import { type Span, contains, overlaps, slice } from "../../base/positions.ts";
import { type IndexedSymbol, addressOf, isLocal } from "../../index/outline.ts";
import { type ReferenceFact, hasFlag, isTypeKind } from "../../model/facts.ts";
import { indentAt, insertion, replacement } from "../../syntax/editing/text-edits.ts";
import { type Rebinding, losesSymbols, rewriteImports } from "./importers.ts";
import { isQualified, memberIn, qualifierOf, writtenReferences } from "./names.ts";
import { type Wanted, refusal } from "./needs.ts";
import type { Entry } from "./reading.ts";
import { ownScope } from "./relocation.ts";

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
    const own = entry.symbol && move.nameAfter(entry.symbol, entry.symbol.name);
    const local = next === "here" ? own : isApart ? carry(job, entry, next, from) : next.local;
    if (use.isInComment) continue;
    const isListed = reading.entries.some((each) => each.role === "lists" && contains(each, use));
    const isWhole =
      entry.name === undefined && !(isListed && move.rules.asModule) && reading.source.text[use.end] !== ".";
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
function carry(
  { move, needs, reading }: Rebinding,
  entry: Entry,
  next: Wanted,
  from: string,
): string | undefined {
  const isConditional = indentAt(reading.source.text, entry.statement.start) !== "" && !entry.isTypeOnly;
  if (!isConditional || entry.isLeading) return needs.bind(from, next);
  const scope = move.scopeAt(move.pathAfter(reading.file.path));
  const name = entry.local?.split(".")[0];
  needs.add(from, {
    specifier: needs.specifierIn(reading, from, scope),
    scope,
    name,
    local: name,
    role: "binds",
  });
  return next.local;
}

function rename({ move, reading, edits }: Rebinding, use: Span, name: string): void {
  const isShorthand = reading.source.facts.references.some(
    ({ start, shorthand }) => start === use.start && shorthand,
  );
  const key = slice(reading.source.text, use);
  edits.push(replacement(use, (isShorthand && move.rules.longhand?.(key, name)) || name));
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
    const { prefix } = needs.spellingOf(reading, from, symbol);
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
    const { prefix, name = "" } = needs.spellingOf(reading, from, symbol, like);
    return respell(start + (name && member ? member.name.length : 0), prefix + name);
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
  const { prefix, name: alias } = needs.spellingOf(reading, from, symbol);
  if (alias === undefined || alias === name) edits.push(insertion(start, prefix));
  else rename(job, { start, end: start + name.length }, prefix + alias);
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
  const writer = reading.outline.childrenOf().find((each) => each.start <= start && start < each.end);
  const behind = [symbol, ...(writer ? [writer] : [])].filter((each) => !move.isRehomed(each)).map(addressOf);
  throw refusal(
    `${reading.file.path}:${line} assigns to ${name}, which it would then have to import. Move the two together.`,
    { needs: behind },
  );
}
