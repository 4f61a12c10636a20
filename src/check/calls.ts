import { suggest } from "../base/suggestions.ts";
import { clip, plural } from "../base/text.ts";
import type { IndexedSymbol, LocatedReference } from "../index/outline.ts";
import { meantBy } from "../semantics/links.ts";
import { substitute } from "../semantics/generics.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { type Signature as TypedSignature, parameterType, signaturesOf } from "../semantics/signatures.ts";
import { holdsValue } from "../semantics/values.ts";
import { type Value, alternativesOf, isGeneric } from "../semantics/values.ts";
import { type CallArguments, type Parameter, hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { ownersOf } from "../libraries/api.ts";
import { isLibraryFile } from "../model/outline.ts";
import { isDeclaredApart } from "./member-doubts.ts";
import { subtypesAround } from "./subtypes.ts";
import { type Judgement, SOUND, type Subject, fault } from "./subject.ts";
import { isSurplusMeant } from "./surplus.ts";

type Signature = readonly Parameter[];

interface Callee {
  /** The call must fit one of them. */
  readonly signatures: readonly Signature[];
  readonly symbol: IndexedSymbol;
}

const MAX_SHOWN_SIGNATURE = 160;

/** A call is at fault only if nothing that its callee may be accepts it. */
export function judgeCall(
  subject: Subject,
  reference: LocatedReference,
  value: Value,
  passed: CallArguments,
): Judgement {
  const judgements = alternativesOf(value).map((each) => judgeCallOf(subject, reference, each, passed));
  return judgements.every(({ is }) => is === "fault") ? (judgements[0] ?? SOUND) : SOUND;
}

function judgeCallOf(
  subject: Subject,
  reference: LocatedReference,
  value: Value,
  passed: CallArguments,
): Judgement {
  const { resolver } = subject;
  const target = value.is === "module" ? resolver.modules.wholeValue(value) : value;
  if (target?.is !== "symbols") return target ? judgeCallByType(subject, reference, target, passed) : SOUND;
  const symbols = meantBy(reference, target.symbols);
  const [first] = symbols;
  if (!first || isDeclaredApart(subject, first)) return SOUND;
  const hasNoParameters = symbols.every((symbol) => !symbol.parameterLists?.length);
  if ((hasNoParameters && symbols.every(holdsValue)) || hasFlag(first, "getter")) {
    // As a tag in markup is, which may be a text.
    if (passed.spread && passed.positional === 0) return SOUND;
    const judgement = judgeCallOfVariable(subject, reference, symbols);
    return judgement.is === "fault" ? judgement : judgeCallByType(subject, reference, target, passed);
  }
  // The type arguments of its owner may have a say in a field's parameters.
  if (first.kind === "field" && subject.isTyped) return judgeCallByType(subject, reference, target, passed);
  if (hasNoParameters && first.kind !== "class") return judgeCallByType(subject, reference, target, passed);
  const receiver =
    reference.term.op === "member" ? resolver.evaluate(reference.term.of, subject.file) : undefined;
  // The part that was not read may have overloads.
  if (receiver && resolver.unaliased(receiver).hasUnreadPart) return SOUND;
  for (const callee of first.kind === "class" ? constructorsOf(subject, symbols) : calleesOf(symbols)) {
    const extra = first.kind !== "class" && passesReceiver(subject, receiver, callee.symbol) ? 1 : 0;
    const given = { ...passed, positional: Math.max(0, passed.positional - extra) };
    const typed = first.kind !== "class" && extra === 0 ? signaturesOf(resolver, target) : undefined;
    const lists = [...callee.signatures, ...(typed ?? []).flatMap((each) => neededOf(resolver, each) ?? [])];
    const problems = lists.map((signature) => problemWith(signature, given));
    if (problems.includes(undefined) || isOverridden(subject, receiver, callee.symbol, given)) continue;
    if (isSurplusMeant(subject, reference, callee.symbol, given)) continue;
    return wrongArguments(reference.name, callee.signatures, given);
  }
  return SOUND;
}

/** A callback, or a variable whose type is a function's. Only a compiler holds a call to that. */
function judgeCallByType(
  { resolver, isTyped }: Subject,
  { name }: LocatedReference,
  callee: Value,
  passed: CallArguments,
): Judgement {
  if (!isTyped || [callee, ...alternativesOf(resolver.unaliased(callee))].some(({ isOpen }) => isOpen))
    return SOUND;
  const signatures = signaturesOf(resolver, callee) ?? [];
  const lists = signatures.flatMap((signature) => neededOf(resolver, signature) ?? []);
  if (lists.length === 0 || lists.length < signatures.length) return SOUND;
  if (lists.some((list) => problemWith(list, passed) === undefined)) return SOUND;
  return wrongArguments(name, lists, passed);
}

/** A type argument or an alias may make a parameter one that needs no argument. None where they are not known. */
function neededOf(resolver: DeepResolver, signature: TypedSignature): [Signature] | undefined {
  const { parameters, args = [], variables = [] } = signature.term;
  const mayBeVoid = (position: number): boolean => {
    const written = resolver.valueOf(args[position], signature.file);
    const type = resolver.unaliased(parameterType(resolver, signature, position));
    const isAlias = written.is === "instance" && written.types.some((each) => hasFlag(each, "alias"));
    const isBound = alternativesOf(written).some(
      (each) => isGeneric(each) && !variables.includes(each.variable ?? ""),
    );
    const isVague = (each: Value): boolean =>
      each.is === "nothing" || each.is === "unknown" || each.isOpen === true;
    const parts = isBound
      ? alternativesOf(written).map((each) => substitute(resolver, each, signature.bindings))
      : [];
    return (
      (isAlias || isBound) &&
      type.variable === undefined &&
      [type, ...parts].flatMap(alternativesOf).some(isVague)
    );
  };
  return (
    parameters && [
      parameters.map((each, position) => (mayBeVoid(position) ? { ...each, optional: true } : each)),
    ]
  );
}

export function wrongArguments(
  name: string,
  signatures: readonly Signature[],
  passed: CallArguments,
): Judgement {
  const fullest = fullestOf(signatures);
  const shown = show(name, fullest);
  const keyword = passed.keywords?.find((each) => signatures.every((list) => !takesKeyword(list, each)));
  if (keyword !== undefined) {
    const names = signatures.flatMap((list) => list.filter(isNamed).map((each) => each.name));
    return fault(
      "UNKNOWN_KEYWORD",
      keyword,
      `${shown} takes no keyword ${keyword}.`,
      suggest(keyword, names),
    );
  }
  const problem = problemWith(fullest, passed);
  return problem ? fault("ARGUMENT_COUNT", name, `${shown} ${problem}.`) : SOUND;
}

function fullestOf(signatures: readonly Signature[]): Signature {
  return signatures.reduce((a, b) => (b.length > a.length ? b : a));
}

/** A field may be replaced from anywhere, so only a variable's value counts. */
function judgeCallOfVariable(
  { resolver }: Subject,
  { name }: LocatedReference,
  symbols: readonly IndexedSymbol[],
): Judgement {
  const isPlain = symbols.every(
    ({ kind, file }) => (kind === "variable" || kind === "constant") && !isLibraryFile(file),
  );
  const held = isPlain ? resolver.read({ is: "symbols", symbols }) : undefined;
  if (held?.is !== "builtin" || held.name === resolver.around.rules.rootTypes.instance) return SOUND;
  return fault("NOT_CALLABLE", name, `${name} is of type ${held.name}, and cannot be called.`);
}

function calleesOf(symbols: readonly IndexedSymbol[]): Callee[] {
  // A call is held to the implementation behind overloads, unless a decorator hides its parameters.
  const overloads = symbols.filter((symbol) => hasFlag(symbol, "declaration"));
  const isOverloaded = overloads.length > 1 && symbols.every(({ file }) => file === symbols[0]?.file);
  const bodies = symbols.filter((symbol) => !overloads.includes(symbol) && !hasFlag(symbol, "wrapped"));
  const seen = !isOverloaded ? symbols : bodies.length > 0 ? bodies : overloads;
  const [symbol] = seen;
  if (!symbol || seen.some((each) => !each.parameterLists?.length || hasFlag(each, "wrapped"))) return [];
  return [{ symbol, signatures: seen.flatMap((each) => each.parameterLists ?? []) }];
}

function constructorsOf({ resolver }: Subject, classes: readonly IndexedSymbol[]): Callee[] {
  const [symbol] = classes;
  if (!symbol || classes.length > 1) return [];
  const { constructorNames, generatedConstructors } = resolver.around.rules;
  const lineage = resolver.members.lineage({ is: "instance", types: classes }).map(({ value }) => value);
  const types = lineage.flatMap((value) => (value.is === "instance" ? value.types : []));
  const made = generatedConstructors?.(
    types.map((type) => ({ ...type, members: type.file.childrenOf(type) })),
    types.length === lineage.length,
  );
  if (made) return made.map((signature) => ({ symbol, signatures: [signature] }));
  for (const value of lineage) {
    if (
      value.is !== "instance" ||
      value.types.some((type) => type.kind !== "class" || hasFlag(type, "wrapped"))
    )
      return [];
    const own = constructorNames
      .map((name) => resolver.members.declared(value.types, name))
      .filter((each) => each.length > 0);
    if (own.length > 0) return own.flatMap(calleesOf);
  }
  return types.some((type) => isLibraryFile(type.file) || hasFlag(type, "dynamic"))
    ? []
    : [{ symbol, signatures: [[]] }];
}

function passesReceiver({ resolver }: Subject, receiver: Value | undefined, callee: IndexedSymbol): boolean {
  if (!receiver || !resolver.around.rules.passesReceiverThroughType) return false;
  const isMethod = callee.kind === "method" || callee.kind === "test";
  const isMember = isMethod && (callee.parent >= 0 || callee.owner !== undefined);
  if (!isMember || hasFlag(callee, "static")) return false;
  return alternativesOf(resolver.read(receiver)).some(
    (each) => each.is === "symbols" && each.symbols.some(({ kind }) => isTypeKind(kind)),
  );
}

/** In untyped code, the call may be meant for a subtype's version of the method. */
function isOverridden(
  subject: Subject,
  receiver: Value | undefined,
  callee: IndexedSymbol,
  given: CallArguments,
): boolean {
  const { resolver, isTyped } = subject;
  if (isTyped || !receiver || !isRoutineKind(callee.kind)) return false;
  const receivers = alternativesOf(resolver.read(receiver)).flatMap((each) =>
    each.is === "intersection" ? each.items : each,
  );
  return receivers.some((each) =>
    subtypesAround(subject, ownersOf(resolver, each), callee.name).some((subtype) => {
      const found = resolver.member({ is: "instance", types: [subtype] }, callee.name);
      const [other] = found.is === "symbols" ? calleesOf(found.symbols) : [];
      return !other || other.signatures.some((signature) => problemWith(signature, given) === undefined);
    }),
  );
}

function isNamed({ passed }: Parameter): boolean {
  return passed === "keyword" || passed === "either";
}

function takesKeyword(signature: Signature, name: string): boolean {
  return signature.some(
    (parameter) => parameter.passed === "keywordRest" || (isNamed(parameter) && parameter.name === name),
  );
}

/** The end of a sentence about the callee; undefined where the arguments fit. */
function problemWith(
  signature: Signature,
  { positional, keywords = [], spread }: CallArguments,
): string | undefined {
  const stray = keywords.find((name) => !takesKeyword(signature, name));
  if (stray !== undefined) return `takes no keyword ${stray}`;
  if (spread) return undefined;
  const slots = signature.filter(({ passed }) => passed === "position" || passed === "either");
  if (positional > slots.length && !signature.some(({ passed }) => passed === "rest"))
    return `takes at most ${plural(slots.length, "argument")}${signature.length > slots.length ? " by position" : ""}, and gets ${positional}`;
  const filled = slots.slice(0, positional);
  const twice = filled.find((parameter) => isNamed(parameter) && keywords.includes(parameter.name));
  if (twice) return `gets ${twice.name} twice`;
  const lacking = [
    ...slots.slice(positional),
    ...signature.filter(({ passed }) => passed === "keyword"),
  ].filter((parameter) => !parameter.optional && !(isNamed(parameter) && keywords.includes(parameter.name)));
  return lacking.length > 0
    ? `gets no argument for ${lacking.map(({ name }) => name).join(", ")}`
    : undefined;
}

function show(callee: string, signature: Signature): string {
  const marks = { position: "", either: "", keyword: "", rest: "...", keywordRest: "**" };
  const parameters = signature.map(
    ({ name, passed, optional }) => `${marks[passed]}${name}${optional ? "?" : ""}`,
  );
  return clip(`${callee}(${parameters.join(", ")})`, MAX_SHOWN_SIGNATURE);
}
