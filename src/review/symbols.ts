// Pairs the symbols of the base with those of the work tree.
import { groupBy } from "../base/collections.ts";
import { type Span, mergeSpans, slice } from "../base/positions.ts";
import { wordPattern } from "../base/words.ts";
import { type FileOutline, type IndexedSymbol, isLocal, parentOf } from "../index/outline.ts";
import type { ProjectState } from "../libraries/project-state.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";

export type ChangeKind = "added" | "removed" | "signature" | "body" | "renamed" | "moved";

export interface SymbolChange {
  readonly change: ChangeKind;
  readonly old: IndexedSymbol | undefined;
  readonly fresh: IndexedSymbol | undefined;
  /** The type or object around it was added or removed too. */
  readonly isImplied?: boolean;
}

export interface Comparison {
  readonly changes: readonly SymbolChange[];
  /** The files in which code outside any symbol changed, imports included. */
  readonly topLevels: readonly string[];
}

/** How alike two bodies must be, in shared words, to be one symbol. */
const LIKENESS = { moved: 0.5, renamed: 0.8 };
const FEW_WORDS = 12;
/** Among more candidates than this, only equal texts are paired. */
const MAX_WEIGHED = 50;

export function compareSymbols(
  before: ProjectState,
  after: ProjectState,
  paths: readonly string[],
): Comparison {
  const changes: SymbolChange[] = [];
  const topLevels: string[] = [];
  const [gone, come] = [new Set<IndexedSymbol>(), new Set<IndexedSymbol>()];

  function compareMembers(old: readonly IndexedSymbol[], fresh: readonly IndexedSymbol[]): void {
    const { pairs, ...unpaired } = pairByName(old, fresh);
    for (const [a, b] of pairs) comparePair(a, b);
    for (const symbol of unpaired.old) gone.add(symbol);
    for (const symbol of unpaired.fresh) come.add(symbol);
  }

  function comparePair(old: IndexedSymbol, fresh: IndexedSymbol, known?: ChangeKind): void {
    // What was in the open at the base may be a secret now.
    if (fresh.isRestricted || old.isRestricted) {
      if (known ?? fresh.contentHash !== old.contentHash)
        changes.push({ change: known ?? "body", old, fresh });
      return;
    }
    if (!known && old.contentHash === fresh.contentHash) return;
    const isSame = ownTextIn(before, old.file, old) === ownTextIn(after, fresh.file, fresh);
    const change = known ?? (isSame ? undefined : hasOtherSignature(old, fresh) ? "signature" : "body");
    if (change) changes.push({ change, old, fresh });
    compareMembers(membersOf(old.file, old), membersOf(fresh.file, fresh));
  }

  function pairAcross(change: "moved" | "renamed", placeOf: (symbol: IndexedSymbol) => string): void {
    const arrivals = groupBy([...come], placeOf);
    for (const old of gone) {
      const candidates = (arrivals.get(placeOf(old)) ?? []).filter((each) => come.has(each));
      const text = candidates.length > 0 ? namelessText(before, old) : "";
      const scored = candidates
        .map((fresh) => ({ fresh, score: likeness(text, namelessText(after, fresh), candidates.length) }))
        .filter(({ score }) => score >= LIKENESS[change])
        .sort((a, b) => b.score - a.score);
      const [best, second] = scored;
      if (!best || best.score === second?.score) continue;
      gone.delete(old);
      come.delete(best.fresh);
      comparePair(old, best.fresh, change);
    }
  }

  for (const path of paths) {
    const [old, fresh] = [before.outline(path), after.outline(path)];
    if (!isComparable(before, path) || !isComparable(after, path)) continue;
    compareMembers(old ? membersOf(old) : [], fresh ? membersOf(fresh) : []);
    if (old && fresh && ownTextIn(before, old) !== ownTextIn(after, fresh)) topLevels.push(path);
  }
  pairAcross("moved", ({ name, kind }) => `${kind} ${name}`);
  pairAcross(
    "renamed",
    (symbol) => `${symbol.kind} ${symbol.owner} ${parentOf(symbol)?.qualifiedName} ${symbol.file.path}`,
  );
  // The methods of a renamed type, where they stand apart from it.
  pairAcross("moved", ({ name, kind }) => `${kind} ${name}`);
  for (const symbol of gone) changes.push(...withMembers(symbol, "removed"));
  for (const symbol of come) changes.push(...withMembers(symbol, "added"));
  return { changes, topLevels };
}

/** Symbols that a broken or unread file seems to lack may well be there. */
export function isComparable(state: ProjectState, path: string): boolean {
  const file = state.files.get(path);
  return !file || (file.status === "parsed" && file.reason === null);
}

function membersOf(file: FileOutline, parent?: IndexedSymbol): IndexedSymbol[] {
  return file.childrenOf(parent).filter((symbol) => !isLocal(symbol) && !hasFlag(symbol, "implicit"));
}

function withMembers(symbol: IndexedSymbol, change: "added" | "removed", isImplied = false): SymbolChange[] {
  const [old, fresh] = change === "added" ? [undefined, symbol] : [symbol, undefined];
  return [
    { change, old, fresh, isImplied },
    ...membersOf(symbol.file, symbol).flatMap((member) => withMembers(member, change, true)),
  ];
}

/** Namesakes, such as overloads, go by their signatures, and failing that by their order. */
function pairByName(
  old: readonly IndexedSymbol[],
  fresh: readonly IndexedSymbol[],
): { pairs: [IndexedSymbol, IndexedSymbol][]; old: IndexedSymbol[]; fresh: IndexedSymbol[] } {
  const pairs: [IndexedSymbol, IndexedSymbol][] = [];
  const [left, right] = [new Set(old), new Set(fresh)];
  const nameOf = ({ owner, name }: IndexedSymbol): string => `${owner} ${name}`;
  for (const keyOf of [(symbol: IndexedSymbol): string => `${nameOf(symbol)} ${symbol.signature}`, nameOf]) {
    const waiting = groupBy([...right], keyOf);
    for (const symbol of left) {
      const twin = waiting.get(keyOf(symbol))?.shift();
      if (twin && left.delete(symbol) && right.delete(twin)) pairs.push([symbol, twin]);
    }
  }
  return { pairs, old: [...left], fresh: [...right] };
}

/** The header of a plain variable may hold its value, which is its body. */
export function hasOtherSignature(old: IndexedSymbol, fresh: IndexedSymbol): boolean {
  const shapeOf = ({ kind, name, signature, parameterLists }: IndexedSymbol): string => {
    const isValue = !isRoutineKind(kind) && !isTypeKind(kind) && !parameterLists;
    return (isValue ? signature.replace(/\s*=(?!>).*/s, "") : signature)
      .replace(wordPattern(name), "")
      .replace(/\s+|,(?=\s*\))/g, "");
  };
  return shapeOf(old) !== shapeOf(fresh);
}

function ownTextIn(state: ProjectState, file: FileOutline, symbol?: IndexedSymbol): string {
  return ownText(state.text(file.path) ?? "", file, symbol);
}

/** The text of a symbol or file without its members, their comments, blank lines, and what is `skipped`. */
export function ownText(
  text: string,
  file: FileOutline,
  symbol?: IndexedSymbol,
  skipped: readonly Span[] = [],
): string {
  const whole: Span = symbol ?? { start: 0, end: text.length };
  const members = [
    ...skipped,
    ...membersOf(file, symbol).flatMap((member) => [member, ...(member.doc ? [member.doc] : [])]),
  ];
  let [own, at] = ["", whole.start];
  for (const { start, end } of [...mergeSpans(members), { start: whole.end, end: whole.end }]) {
    const between = text.slice(at, start).replaceAll("\r", "");
    if (members.length === 0 || /[^\s,;]/.test(between)) own += `${between}\n`;
    at = Math.max(at, end);
  }
  return (members.length > 0 ? own.replace(/^[\s,;]+/gm, "") : own).replace(/\s+$/gm, "");
}

function namelessText(state: ProjectState, symbol: IndexedSymbol): string {
  return slice(state.text(symbol.file.path) ?? "", symbol)
    .replace(wordPattern(symbol.name), "")
    .replace(/\s+/g, " ");
}

/** From 0 to 1. Short texts are alike by chance, so they must be equal. */
function likeness(a: string, b: string, rivals: number): number {
  if (a === b) return 1;
  if (rivals > MAX_WEIGHED) return 0;
  const [first = [], second = []] = [a, b].map((text) => text.match(/[\p{L}\p{N}_]+|\S/gu) ?? []);
  if (Math.min(first.length, second.length) < FEW_WORDS) return 0;
  const pairsOf = (words: readonly string[]): string[] => words.map((word, at) => `${words[at - 1]} ${word}`);
  const waiting = groupBy(pairsOf(first), (pair) => pair);
  const shared = pairsOf(second).filter((pair) => waiting.get(pair)?.pop()).length;
  return (0.99 * 2 * shared) / (first.length + second.length);
}
