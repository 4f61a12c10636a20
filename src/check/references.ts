import { clip } from "../base/text.ts";
import type { LocatedReference } from "../index/outline.ts";
import { type Value, alternativesOf } from "../semantics/values.ts";
import { isRoutineKind, isUseOfConstant } from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import { atLeast, knownPartOf } from "../semantics/values.ts";
import { isLibraryFile } from "../model/outline.ts";
import { ownersOf } from "../libraries/api.ts";
import { memberNames } from "../libraries/surface.ts";
import { judgeCall } from "./calls.ts";
import { judgeByDeclarations } from "./declarations.ts";
import { judgeKey, judgeMissingMember } from "./members.ts";
import { judgeModelUse } from "./models.ts";
import { judgeUnboundName } from "./names.ts";
import { isDeclaredAnywhere, isEvidentSlip, isOneSlipApart } from "./slips.ts";
import { ALLOWED_FOR, type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";

export function judgeReference(subject: Subject, reference: LocatedReference): Judgement {
  const { resolver, file } = subject;
  const { name, guarded } = reference;
  const { declarations } = resolver.around.rules;
  if (declarations) return judgeByDeclarations(subject, reference, declarations);
  if (isUseOfConstant(reference)) return guarded ? SOUND : judgeUseOfConstant(subject, reference);
  const value = resolver.evaluate(reference.term, file);
  if (reference.term.op === "property") return judgeKey(subject, reference, value);
  if (name === "") return guarded ? SOUND : judgeUnnamedCall(subject, reference, value);
  const ofModel = judgeModelUse(subject, reference, value);
  if (ofModel) return ofModel;
  const alternatives = alternativesOf(value);
  if (alternatives.every(({ is }) => is === "missing")) {
    if (reference.tentative) return SOUND;
    const isSealed =
      reference.kind === "write" && alternatives.every((each) => isSealedOwner(subject, reference, each));
    if (!guarded || isSealed) return judgeMiss(subject, reference, value, isSealed);
    // A test can make it one of a subtype, and give it no member that no type has.
    const receiver = subject.isTyped && reference.term.op === "member" ? reference.term.of : undefined;
    const ofSubtype =
      receiver && judgeInKnownPart(subject, reference, atLeast(resolver.valueOf(receiver, file)));
    return ofSubtype?.is === "fault" ? ofSubtype : unknown(name, ALLOWED_FOR);
  }
  if (alternatives.every(({ is }) => is === "unknown" || is === "missing"))
    return judgeUnresolved(subject, reference);
  return reference.arguments && !guarded ? judgeCall(subject, reference, value, reference.arguments) : SOUND;
}

/** The call of a local, an element or a result. */
function judgeUnnamedCall(subject: Subject, reference: LocatedReference, callee: Value): Judgement {
  const name = /^[\p{L}_$][\p{L}\p{N}_$]*/u.exec(
    subject.source.text.slice(reference.start, reference.start + 80),
  )?.[0];
  const named = { ...reference, name: name ?? "function" };
  return reference.arguments
    ? judgeCall(subject, named, subject.resolver.read(callee), reference.arguments)
    : SOUND;
}

function isSealedOwner({ resolver, source }: Subject, { start }: LocatedReference, missing: Value): boolean {
  const { refusesNewMembers } = resolver.around.rules;
  const owner = missing.is === "missing" ? missing.from : undefined;
  if (!refusesNewMembers || owner?.is !== "instance") return false;
  const lineage = ownersOf(resolver, owner).map((type) => ({ ...type, members: type.file.childrenOf(type) }));
  return refusesNewMembers(lineage, source.text.slice(Math.max(0, start - 400), start));
}

function judgeMiss(
  subject: Subject,
  reference: LocatedReference,
  missing: Value,
  isSealed: boolean,
): Judgement {
  const { resolver, file } = subject;
  // A bare name may have been sought among members first. One that is written to, as a literal's key is, means a member.
  const tried = reference.term.op === "first" ? reference.term.items : [];
  const term =
    tried.find(
      (each) => each.op === "global" && each.name === reference.name && reference.kind !== "write",
    ) ??
    tried[0] ??
    reference.term;
  if (term.op === "global") return judgeUnboundName(subject, reference);
  if (term.op === "member") {
    const receiver = resolver.evaluate(term.of, file);
    const written = writtenReceiver(subject, reference);
    const isExact = isMadeHere(subject, term.of);
    return judgeMissingMember(subject, {
      sought: "member",
      name: term.name,
      reference,
      receiver,
      missing,
      written,
      isExact,
      isSealed,
    });
  }
  const fact = term.op === "import" ? file.imports[term.index] : undefined;
  // A missing module is reported with its import, and a missing export where it is imported.
  if (fact?.name !== reference.name || reference.start < fact.start || reference.start >= fact.end)
    return UNTYPED;
  const receiver = resolver.modules.moduleOf(file, fact.specifier);
  if (receiver.is === "missing") return UNTYPED;
  if (fact.guarded) return unknown(fact.name, ALLOWED_FOR);
  const miss = { name: fact.name, reference, receiver, missing, written: fact.specifier, isExact: true };
  return judgeMissingMember(subject, { sought: "export", ...miss });
}

/** Nothing is known of the name. That is worth a line only where its owner is known. */
function judgeUnresolved(subject: Subject, reference: LocatedReference): Judgement {
  const { resolver, file } = subject;
  const { term, name, tentative, kind } = reference;
  const fact = term.op === "import" && kind === "import" ? file.imports[term.index] : undefined;
  const receiver =
    term.op === "member"
      ? resolver.evaluate(term.of, file)
      : fact && resolver.modules.moduleOf(file, fact.specifier);
  if (!receiver || tentative || kind === "write") return term.op === "symbol" ? SOUND : UNTYPED;
  const owner = resolver.read(receiver);
  const ofSubtype = term.op === "member" ? judgeInKnownPart(subject, reference, owner) : undefined;
  if (ofSubtype) return ofSubtype;
  const type = knownPartOf(owner) ?? owner;
  const isGuarded = fact ? fact.guarded || fact.name !== name : reference.guarded;
  if (!isGuarded && isEvidentSlip(subject, reference, type)) {
    const missing: Value = { is: "missing", name, from: type };
    const written = fact?.specifier ?? writtenReceiver(subject, reference);
    return judgeMissingMember(subject, {
      sought: fact ? "export" : "member",
      name,
      reference,
      receiver: type,
      missing,
      written,
      isExact: false,
    });
  }
  if (owner.isOpen) return UNTYPED;
  const isKnown =
    owner.is === "module" ||
    owner.is === "instance" ||
    (owner.is === "symbols" && owner.symbols[0]?.kind === "class");
  if (!isKnown || (fact && fact.name !== name)) return UNTYPED;
  if (memberNames(resolver, owner).has(name)) return SOUND;
  const label =
    fact?.specifier ?? (owner.is === "instance" ? owner.types[0]?.name : writtenReceiver(subject, reference));
  return unknown(name, `${label} may have members that its source does not show`);
}

/** A value that may be of a subtype lacks a member only if no type anywhere in the project has one of that name. */
function judgeInKnownPart(
  subject: Subject,
  reference: LocatedReference,
  owner: Value,
): Judgement | undefined {
  const { resolver } = subject;
  const { name } = reference;
  const isFunction = owner.is === "symbols" && owner.symbols.every(({ kind }) => isRoutineKind(kind));
  const receiver = isFunction
    ? resolver.members.globalType(resolver.around.rules.rootTypes.function)
    : knownPartOf(owner);
  if (
    (reference.guarded && !subject.isTyped) ||
    !receiver ||
    !(receiver.is === "instance" || receiver.is === "object" || resolver.members.declaredTypeOf(receiver))
  )
    return undefined;
  const missing = resolver.member(receiver, name);
  if (missing.is !== "missing" || isDeclaredAnywhere(subject, name)) return undefined;
  const written = writtenReceiver(subject, reference);
  const judgement = judgeMissingMember(subject, {
    sought: "member",
    name,
    reference,
    receiver,
    missing,
    written,
    isExact: false,
  });
  // A library has subtypes of its own, which were not searched.
  const isOwn = receiver.is === "instance" && receiver.types.every((type) => !isLibraryFile(type.file));
  const isSlip =
    judgement.is === "fault" && judgement.suggestions.some((other) => isOneSlipApart(name, other));
  return isOwn || isSlip ? judgement : undefined;
}

function judgeUseOfConstant(
  { resolver, source }: Subject,
  { kind, start, term }: LocatedReference,
): Judgement {
  const name = /^[\p{L}\p{N}_$.]+(?!["'\p{L}])/u.exec(source.text.slice(start, start + 80))?.[0] ?? "";
  const { notIterable, rootTypes, testsValue } = resolver.around.rules;
  const type = term.op === "builtin" ? term.name : undefined;
  // Code that tests the value first never gets here with this one.
  const isTested = name !== "" && testsValue?.(name, source.text);
  if (isTested || (type !== undefined && type === rootTypes.instance)) return SOUND;
  const what = `${name || "This"} ${type === undefined ? "has no value" : `is of type ${type}`}`;
  if (kind === "call") return fault("NOT_CALLABLE", name, `${what}, and cannot be called.`);
  if (type !== undefined && !notIterable.has(type)) return SOUND;
  return fault(
    type === undefined ? "NONE_ITERATION" : "TYPE_MISMATCH",
    name,
    `${what}, and cannot be iterated over.`,
  );
}

function isMadeHere({ resolver, file }: Subject, term: Term): boolean {
  const made = term.op === "symbol" ? file.symbols[term.index]?.holds : term;
  if (made?.op !== "call" || made.of.op === "member") return false;
  const callee = resolver.evaluate(made.of, file);
  return callee.is === "symbols" && callee.symbols.every(({ kind }) => kind === "class");
}

function writtenReceiver({ source }: Subject, { start }: LocatedReference): string {
  const before = source.text.slice(Math.max(0, start - 80), start);
  return clip(/([\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)*)\??\.\s*$/u.exec(before)?.[1] ?? "This value", 60);
}
