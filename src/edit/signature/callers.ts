// The calls of a function: by its name, through aliases, and for a constructor through its type.
import { type Span, contains, slice } from "../../base/positions.ts";
import { wordPattern } from "../../base/words.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../../model/facts.ts";
import { type IndexedSymbol, type LocatedReference, isLocal, parentOf } from "../../model/outline.ts";
import type { CallSyntax, Forwarding, List, WrittenArgument } from "../../model/parameters.ts";
import type { Term } from "../../model/terms.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import { containerOf, subtypesOf } from "../../read/refs/hierarchy.ts";
import { usesOf } from "../../read/refs/uses.ts";
import { type Value, alternativesOf } from "../../semantics/values.ts";
import { isQualified, memberIn, qualifierOf } from "../move/names.ts";
import type { Change, Parsed } from "./change.ts";

/** Matches a line up to a type that is only compared with. */
const ONLY_TESTED =
  /(?:\b(?:is(?:instance|subclass)|assertIsInstance)\(.*|(?:[iI]nstanceOf|[rR]aises|toThrow(?:Error)?)\(|\binstanceof\s+|\bexcept\b.*)$/;

export const AS_A_VALUE = "it is used as a value, and whatever calls that must agree";

export interface FoundCall extends Partial<Forwarding> {
  readonly path: string;
  /** Of the callee's name. */
  readonly start: number;
  readonly list: List<WrittenArgument>;
  readonly passesReceiver: boolean;
}

export interface Callers {
  readonly family: Set<IndexedSymbol>;
  /** What a call names: the family, or for a constructor its types. */
  callees: ReadonlySet<IndexedSymbol>;
  readonly calls: FoundCall[];
  /** Where it is used as a value. */
  readonly values: { path: string; start: number }[];
  /** What may call it, and breaks only if calls must change. */
  readonly doubts: Doubt[];
  readonly notes: string[];
}

export async function findCallers(
  change: Change,
  isConstructor: boolean,
  relativesOf: (symbol: IndexedSymbol) => Set<IndexedSymbol>,
): Promise<Callers> {
  const { view, signal } = change.job;
  const { symbol } = change;
  const family = relativesOf(symbol);
  const found: Callers = { family, callees: family, calls: [], values: [], doubts: [], notes: [] };
  if (isConstructor) await throughType(change, found);
  if (isConstructor && !change.rules.passesReceiver) return found;
  // Aliases join the queue, with whether their calls pass the receiver.
  const queue = new Map<Iterable<IndexedSymbol>, boolean | undefined>([[found.family, undefined]]);
  const aliases = new Set<IndexedSymbol>();
  for (const [symbols, inherited] of queue) {
    const isFamily = symbols === found.family;
    const uses = await usesOf(view, symbols, { signal, ...(isFamily && !isConstructor && { relativesOf }) });
    if (isFamily) for (const member of uses.symbols) found.family.add(member);
    // Every class has a constructor of this name.
    found.doubts.push(
      ...uses.doubts.filter(({ occurrence }) => !isConstructor || occurrence?.declares.length === 0),
    );
    found.notes.push(...uses.notes);
    for (const use of uses.certain) {
      if (use.declares.length > 0 || use.reference?.kind === "import" || use.word?.role === "alias") continue;
      const parsed = await change.parsed(use.path);
      const evaluate = (term: Term): Value => view.resolver.evaluate(term, use.file);
      const passesReceiver = inherited ?? isThroughType(change, use.reference, parsed.file.visible, evaluate);
      const alias = take(found, parsed, use.start, passesReceiver);
      const variable = alias && use.file.symbols.find(({ nameStart }) => nameStart === alias.start);
      if (alias && (!variable || isLocal(variable))) followLocal(found, parsed, alias, passesReceiver);
      else if (variable && !aliases.has(variable)) {
        aliases.add(variable);
        queue.set(
          [variable],
          isTypeKind(parentOf(variable)?.kind ?? "variable") ? undefined : passesReceiver,
        );
      }
    }
  }
  return found;
}

/** The call of the name at `start`, or the call that is given it together with its arguments. */
export function callAt(
  syntax: CallSyntax,
  start: number,
  passesReceiver: boolean,
): Omit<FoundCall, "path" | "start"> | undefined {
  const list = syntax.argumentsAt(start);
  const call = list ? { list } : syntax.forwardedAt?.(start);
  return call && { ...call, passesReceiver };
}

/** Records a call or a doubt, or returns the variable that the function is assigned to. */
function take(
  found: Callers,
  { file, syntax }: Parsed,
  start: number,
  passesReceiver: boolean,
): Span | undefined {
  const { path } = file;
  const call = callAt(syntax, start, passesReceiver);
  const alias = call ? undefined : syntax.aliasAt(start);
  const isCalled = /^[\w$]+\(/.test(file.visible.slice(start, start + 200));
  if (call) found.calls.push({ path, start, ...call });
  else if (isCalled && !alias)
    found.doubts.push({ path, start, kind: "code", reason: "its arguments could not be read" });
  else if (!alias) found.values.push({ path, start });
  return alias;
}

/** The index knows no locals, so one is followed only where all that its function does with it is to call it. */
function followLocal(
  found: Callers,
  { file, source, syntax }: Parsed,
  alias: Span,
  passesReceiver: boolean,
): void {
  const { path, visible } = file;
  const routine = source.facts.symbols.findLast((each) => isRoutineKind(each.kind) && contains(each, alias));
  const inert = [...source.facts.comments, ...(file.editor?.literalSpans(file.raw, path) ?? [])];
  const calls = wordsIn(visible, routine ?? { start: 0, end: visible.length }, slice(visible, alias))
    .filter(
      (start) =>
        start !== alias.start &&
        !isQualified(source, start) &&
        !inert.some((span) => contains(span, { start, end: start + 1 })),
    )
    .map((start) => ({ path, start, list: syntax.argumentsAt(start), passesReceiver }));
  if (calls.every((call): call is FoundCall => call.list !== undefined)) found.calls.push(...calls);
  else
    found.doubts.push({
      path,
      start: alias.start,
      kind: "code",
      reason: "a variable holds it, and its calls must agree",
    });
}

function wordsIn(text: string, span: Span, word: string): number[] {
  return [...slice(text, span).matchAll(wordPattern(word))].map(({ index }) => span.start + index);
}

/** Whether a method is taken from its type rather than from an instance, or by its bare name in its class. */
export function isThroughType(
  { rules, symbol, old }: Change,
  reference: LocatedReference | undefined,
  text: string,
  evaluate: (term: Term) => Value,
): boolean {
  const isBound = symbol.kind === "method" && !hasFlag(symbol, "static") && old[0]?.name !== "cls";
  if (!rules.passesReceiver || !isBound || !reference) return false;
  const member = memberIn(reference.term);
  if (!member) return !isQualified({ text, facts: { comments: [] } }, reference.start);
  return alternativesOf(evaluate(member.of)).every(
    (value) => value.is === "symbols" && value.symbols.every(({ kind }) => isTypeKind(kind)),
  );
}

async function throughType(change: Change, found: Callers): Promise<void> {
  const { job, symbol, rules } = change;
  const { view, signal } = job;
  const type = containerOf(view, symbol) as IndexedSymbol;
  const { own, base, isImplied } = rules.constructorCalls ?? {};
  const constructorOf = (each: IndexedSymbol): IndexedSymbol[] =>
    each.file
      .childrenOf(each)
      .filter(({ name, flags }) => hasFlag({ flags }, "constructor") && (name === symbol.name || isImplied));
  const subtypes = subtypesOf(view, type).map((relative) => relative.symbol);
  const inherited = (each: IndexedSymbol): IndexedSymbol | undefined =>
    view.resolver.members
      .lineage({ is: "instance", types: [each] })
      .flatMap(({ value }, at) => (value.is === "instance" && at > 0 ? value.types : []))
      .flatMap((ancestor) => (isImplied ? ancestor : constructorOf(ancestor)))[0];
  const heirs = subtypes.filter((each) => inherited(each) === (isImplied ? type : symbol));
  const callsOf = async (within: IndexedSymbol, word: string | undefined): Promise<FoundCall[]> => {
    const { file, syntax, source } = await change.parsed(within.file.path);
    return (word === undefined ? [] : wordsIn(file.visible, within, word)).flatMap((start) => {
      const list = isQualified(source, start) ? undefined : syntax.argumentsAt(start);
      return list ? { path: file.path, start, list, passesReceiver: false } : [];
    });
  };

  const isInComment = ({ occurrence }: Doubt): boolean => occurrence?.word?.role === "comment";
  if (isImplied) {
    const { doubts } = await usesOf(view, [type], { signal, isWanted: () => false });
    found.doubts.push(...doubts.filter(isInComment));
    // Constructors are overloads here, and the index says which one each call means.
    for (const { path, start, isCertain } of view.linksTo(symbol)) {
      if (isCertain) take(found, await change.parsed(path), start, false);
      else found.doubts.push({ path, start, kind: "code", reason: "it may call another constructor" });
    }
    for (const heir of change.old.length === 0 ? heirs.filter(({ name }) => !name.includes(" ")) : []) {
      for (const each of constructorOf(heir).length > 0 ? constructorOf(heir) : [heir])
        if ((await callsOf(each, base)).length + (await callsOf(each, "this")).length === 0)
          found.doubts.push({
            path: each.file.path,
            start: each.nameStart,
            kind: "code",
            reason: "it calls the constructor without saying so",
          });
    }
    return;
  }
  const types = [type, ...heirs.filter((each) => constructorOf(each).length === 0)];
  for (const each of types) found.calls.push(...(await callsOf(each, own)));
  for (const each of heirs.flatMap(constructorOf)) found.calls.push(...(await callsOf(each, base)));
  found.callees = new Set([...types, symbol]);
  const uses = await usesOf(view, types, { signal });
  found.doubts.push(
    ...uses.doubts.filter(
      (doubt) =>
        !doubt.occurrence || isInComment(doubt) || doubt.occurrence.references.some((each) => each.arguments),
    ),
  );
  for (const { path, start, reference } of uses.certain) {
    const parsed = await change.parsed(path);
    const list = parsed.syntax.argumentsAt(start);
    const { text } = parsed.source;
    const isTested = ONLY_TESTED.test(
      text.slice(text.lastIndexOf("\n", start) + 1, qualifierOf(text, start)?.start ?? start),
    );
    const isValue =
      (reference?.kind === "read" || reference?.kind === "throw") &&
      text[start + reference.name.length] !== "." &&
      !isTested;
    if (list) found.calls.push({ path, start, list, passesReceiver: false });
    else if (isValue)
      found.doubts.push({
        path,
        start,
        kind: "code",
        reason: "its type is used as a value, and whatever calls that must agree",
      });
  }
}
