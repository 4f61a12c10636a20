// What a call gives, and what it expects: the choice among overloads, and the inference of type arguments.
import type { CallArguments } from "../model/facts.ts";
import { type FileOutline, isLibraryFile } from "../model/outline.ts";
import { SELF, type Term } from "../model/terms.ts";
import { type Fit, fit, worstOf } from "./fits.ts";
import { substitute } from "./generics.ts";
import { infer, variablesIn } from "./inference.ts";
import type { Resolver } from "./resolver.ts";
import { type Signature, accepts, parameterType, resultType, signaturesOf } from "./signatures.ts";
import {
  type Lazy,
  NOTHING_VALUE,
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  atLeast,
  constraintOf,
  isGeneric,
  isUnresolved,
  mapAlternatives,
  preferring,
  unionOf,
} from "./values.ts";

export interface Invocation {
  readonly passed: CallArguments;
  readonly args: readonly Term[];
  readonly file: FileOutline;
  /** Some of its arguments are not walked yet. */
  readonly isUnderWay?: boolean;
}

const notInferred: Lazy = () => UNKNOWN_VALUE;
const MUTE: Value = { is: "unknown" };

export function resultOf(resolver: Resolver, callee: Value, call?: Invocation): Value {
  return mapAlternatives(callee, (value) => {
    const isPlainClass =
      value.is === "symbols" && value.symbols.every((each) => each.kind === "class" && !each.typeParameters);
    if (isPlainClass) return resolver.instance(value);
    const held = value.is === "symbols" || value.is === "property" ? resolver.read(value) : value;
    if (held.is === "union") return resultOf(resolver, held, call);
    const signatures = signaturesOf(resolver, value);
    if (!signatures?.length) return UNKNOWN_VALUE;
    const written = value.typeArguments?.length ?? 0;
    const suited = preferring(signatures, ({ term }) => (term.variables?.length ?? written) >= written);
    const chosen = chooseOverloads(resolver, suited, call);
    const results = chosen.map((each) => inCall(resolver, resultType(resolver, each), each, value, call));
    // Where overloads are tried in order, the last often takes anything and says nothing.
    const [last = MUTE] = results.slice(-1);
    const isOrdered = call !== undefined && !call.file.language.modules.namesakes;
    const isCatchAll = results.length > 1 && isOrdered && !resolver.isShallow && isVague(last);
    return isCatchAll ? atLeast(unionOf(results.slice(0, -1))) : unionOf(results);
  });
}

export function expectedArgument(
  resolver: Resolver,
  { of, index }: Term & { op: "expected" },
  file: FileOutline,
): Value {
  if (of.op !== "call" || !of.passed) return UNKNOWN_VALUE;
  const call = { passed: of.passed, args: of.args ?? [], file, isUnderWay: true };
  const extensions =
    of.of.op === "member" && of.of.extensions ? resolver.evaluate(of.of.extensions, file) : undefined;
  return mapAlternatives(resolver.evaluate(of.of, file), (callee) => {
    // A lambda that does not suit the member goes on to an extension.
    if (extensions && isRivalled(callee, extensions, call.passed)) return UNKNOWN_VALUE;
    const signatures = signaturesOf(resolver, callee);
    if (!signatures?.length) return UNKNOWN_VALUE;
    const types = chooseOverloads(resolver, signatures, call, index).map((each) =>
      inCall(resolver, parameterType(resolver, each, placeOf(call, index)), each, callee, call),
    );
    return unionOf(types);
  });
}

function isRivalled(callee: Value, extensions: Value, passed: CallArguments): boolean {
  const isOwnMember =
    callee.is === "symbols" && callee.symbols.every((each) => !each.receiver && !isLibraryFile(each.file));
  return isOwnMember && hasExtensionFor(extensions, passed);
}

export function hasExtensionFor(candidates: Value, passed: CallArguments): boolean {
  return alternativesOf(candidates).some(
    (each) =>
      each.is === "symbols" &&
      each.symbols.some(({ receiver, parameterLists }) => receiver && accepts(parameterLists?.[0], passed)),
  );
}

/** Of the things that the type may be, only the functions count. */
export function parameterOf(resolver: Resolver, type: Value, index: number): Value {
  const given = mapAlternatives(resolver.unaliased(type), (each) => {
    const types = signaturesOf(resolver, each)?.map((signature) => parameterType(resolver, signature, index));
    return types ? unionOf(types) : UNKNOWN_VALUE;
  });
  return given.is === "nothing" ? UNKNOWN_VALUE : given;
}

/** The keyword of a class without a constructor of its own names a field. Any other names a parameter. */
export function keywordOf(resolver: Resolver, callee: Value, name: string): Value {
  return mapAlternatives(resolver.read(callee), (value) => {
    const parameter: Value = { is: "property", held: () => UNKNOWN_VALUE };
    const made = resolver.instance(value);
    if (made.is !== "instance") return value.is === "symbols" ? parameter : UNKNOWN_VALUE;
    const constructors = resolver.members.constructorOf(made)?.symbols ?? [];
    const isTaken = constructors.some(({ parameterLists }) =>
      parameterLists?.flat().some((each) => each.name === name),
    );
    if (isTaken) return parameter;
    const field = resolver.member(made, name);
    const isField = field.is === "symbols" && field.symbols.some(({ kind }) => kind === "field");
    return isField || alternativesOf(field).some(isUnresolved) ? field : parameter;
  });
}

/** Whether the arguments suit a signature, leaving out the one at `skipped`. */
export function fitOfCall(resolver: Resolver, signature: Signature, call: Invocation, skipped = -1): Fit {
  if (!accepts(signature.term.parameters, call.passed)) return "no";
  const verdicts = call.args.map((term, index): Fit => {
    if (index === skipped) return "yes";
    const type = parameterType(resolver, signature, placeOf(call, index));
    if (type.is === "unknown") return type.variable === undefined ? "maybe" : "yes";
    return fit(resolver, resolver.valueOf(term, call.file), type);
  });
  return worstOf(call.passed.spread ? [...verdicts, "maybe"] : verdicts);
}

/** The first that suits the call, and each before it that may. */
function chooseOverloads(
  resolver: Resolver,
  signatures: readonly Signature[],
  call: Invocation | undefined,
  skipped = -1,
): readonly Signature[] {
  if (signatures.length === 1 || !call) return signatures;
  const counted = preferring(signatures, ({ term }) => accepts(term.parameters, call.passed));
  if (counted.length === 1 || resolver.isShallow) return counted;
  const isOrdered = !counted[0]?.file.language.modules.namesakes;
  const chosen: Signature[] = [];
  // Where several files declare overloads, their order is not known.
  const settled = new Set<FileOutline>();
  for (const signature of counted) {
    if (settled.has(signature.file)) continue;
    const verdict = fitOfCall(resolver, signature, call, skipped);
    if (verdict !== "no") chosen.push(signature);
    // The skipped argument may be what tells overloads apart, unless a literal has done so.
    const isSettled =
      skipped < 0 ? verdict === "yes" : verdict === "yes" && takesLiteral(resolver, signature);
    if (isOrdered && isSettled) settled.add(signature.file);
  }
  return chosen.length > 0 ? chosen : counted;
}

function isKnown(value: Value): boolean {
  return isGeneric(value) || !(isUnresolved(value) || value.is === "nothing");
}

function isVague(value: Value): boolean {
  if (value.is === "collection") return isVague(value.element);
  return value.is === "tuple" ? value.items.some(isVague) : !isKnown(value);
}

function takesLiteral(resolver: Resolver, signature: Signature): boolean {
  const first = parameterType(resolver, signature, 0);
  return first.is === "builtin" && (first.literals !== undefined || first.keyOf !== undefined);
}

function placeOf({ passed }: Invocation, index: number): number | string {
  return passed.keywords?.[index - passed.positional] ?? index;
}

/**
 * A part of a signature, with what one call makes of its type parameters. A compiler weighs more than the
 * arguments, such as the place of the call, so what is inferred is only the least that a value has.
 */
function inCall(
  resolver: Resolver,
  part: Value,
  signature: Signature,
  callee: Value,
  call: Invocation | undefined,
): Value {
  const stated = signature.classVariables ?? signature.term.variables;
  if (stated?.length === 0 || (part.is === "unknown" && !isGeneric(part))) return part;
  const names = stated ?? [...variablesIn(resolver, part).keys()].filter((name) => name !== SELF);
  if (names.length === 0) return part;
  const bindings = new Map<string, Lazy>();
  const inferred = (name: string): Value => {
    const candidates = (call?.args ?? []).flatMap((term, index) => {
      const type = parameterType(resolver, signature, placeOf(call as Invocation, index));
      const found = infer(resolver, name, type, () => resolver.valueOf(term, (call as Invocation).file));
      // An argument that is not walked yet, or a lambda whose result is not known, says nothing against the others.
      const isMute = term.op === "callable" || (term.op === "unknown" && call?.isUnderWay);
      return isMute ? found.map((each) => (isKnown(each) ? each : MUTE)) : found;
    });
    if (candidates.some(isKnown)) return atLeast(unionOf(candidates.filter((each) => each !== MUTE)));
    const variable = variablesIn(resolver, part).get(name);
    if (!variable) return UNKNOWN_VALUE;
    // Where a signature does not list its own, this one may be the caller's.
    if (!stated && candidates.length === 0) return variable;
    const others = new Map(bindings).set(name, () => UNKNOWN_VALUE);
    const isEmpty = candidates.length > 0 && candidates.every(({ is }) => is === "nothing");
    return isEmpty && variable.is === "unknown" && part.is === "union"
      ? NOTHING_VALUE
      : substitute(
          resolver,
          atLeast(variable.fallback ? variable.fallback() : constraintOf(variable)),
          others,
        );
  };
  for (const [position, name] of names.entries()) {
    const given = stated && !signature.makes ? callee.typeArguments?.[position] : undefined;
    bindings.set(
      name,
      given ?? (resolver.isShallow ? notInferred : resolver.memo.lazy(UNKNOWN_VALUE, () => inferred(name))),
    );
  }
  return substitute(resolver, part, bindings);
}
