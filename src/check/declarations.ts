// Checks for a compiled language whose libraries Pleat cannot read: only the project's declarations can refute a use.
import type { IndexedSymbol, LocatedReference } from "../index/outline.ts";
import { memberNames } from "../libraries/surface.ts";
import type { DeclarationRules, Miss } from "../model/checks.ts";
import { hasFlag, isRoutineKind, isTypeKind } from "../model/facts.ts";
import { isLibraryFile, parentOf } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import { accepts } from "../semantics/signatures.ts";
import { type Value, alternativesOf } from "../semantics/values.ts";
import { suggest } from "../base/suggestions.ts";
import { wrongArguments } from "./calls.ts";
import { similarNames } from "./names.ts";
import { isOneSlipApart } from "./slips.ts";
import { type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";

const MIN_SLIP_LENGTH = 5;

export function judgeByDeclarations(
  subject: Subject,
  reference: LocatedReference,
  rules: DeclarationRules,
): Judgement {
  const { resolver, file, source } = subject;
  const { term, name, start } = reference;
  if (name === "" || rules.isUnchecked?.(reference, source.text)) return UNTYPED;
  const [found, ...others] = alternativesOf(resolver.evaluate(term, file));
  const symbols = [found, ...others].flatMap((each) => (each?.is === "symbols" ? each.symbols : []));
  if (symbols.length > 0) return others.length > 0 ? SOUND : judgeCount(subject, reference, symbols, rules);
  if (reference.tentative || isInDoubt(term)) return UNTYPED;
  const lookups = lookupsOf(term);
  const [first] = lookups;
  if (first?.op === "import") {
    const fact = file.imports[first.index];
    const module = fact?.name === undefined ? undefined : resolver.modules.moduleOf(file, fact.specifier);
    return module && reference.kind === "import" ? judgeMember(subject, reference, module, rules) : UNTYPED;
  }
  const isQualified = /(?:[^.]\.\s*|::|->)$/.test(source.text.slice(Math.max(0, start - 40), start));
  // An export's key may say what kind of name it is, and then the lookup is in a namespace however it is written.
  const isKeyed = first?.op === "member" && first.name.endsWith(` ${name}`);
  if (isKeyed) return judgeMember(subject, reference, receiverOf(subject, first), rules, first.name);
  if (
    first?.op === "member" &&
    (isQualified || (term.op === "member" && (reference.kind === "write" || reference.kind === "import"))) &&
    first.name.endsWith(name)
  )
    if (lookups.every((each) => isAbsent(subject, each) || each === first))
      return judgeMember(subject, reference, receiverOf(subject, first), rules);
  return isQualified ? UNTYPED : judgeName(subject, reference, lookups, rules);
}

/** The places in which a name is sought, without the marks that keep other symbols possible. */
function lookupsOf(term: Term): Term[] {
  return term.op === "first" ? term.items.flatMap(lookupsOf) : term.op === "unknown" ? [] : [term];
}

/** What a macro may turn into anything is a union with a value that has no name. */
function isInDoubt(term: Term): boolean {
  const whole = term.op === "member" ? term.of : term;
  return whole.op === "union" && whole.items.some((item) => item.op === "builtin" && item.name.includes(" "));
}

function receiverOf({ resolver, file }: Subject, { of }: Term & { op: "member" }): Value {
  return resolver.read(resolver.evaluate(of, file));
}

/** The project's types that a value is of, unless it may have members from a type that we cannot read. */
function closedLineage(
  { resolver }: Subject,
  value: Value,
  rules: DeclarationRules,
): IndexedSymbol[] | undefined {
  const instance = value.is === "symbols" ? resolver.instance(value) : value;
  if (instance.is !== "instance" || instance.variable !== undefined) return undefined;
  const types: IndexedSymbol[] = [];
  for (const { value: each } of resolver.members.lineage(instance)) {
    const own =
      each.is === "instance" && !each.types.some(({ file }) => isLibraryFile(file)) ? each.types : undefined;
    const name = each.is === "instance" ? each.types[0]?.name : "name" in each ? each.name : undefined;
    if (!own && !rules.plainBases.test(name ?? "")) return undefined;
    if (
      own?.some(
        (type) => !isTypeKind(type.kind) || hasFlag(type, "dynamic") || type.file.syntaxErrors.length > 0,
      )
    )
      return undefined;
    types.push(...(own ?? []));
  }
  return types.length > 0 ? types : undefined;
}

function isAbsent(subject: Subject, lookup: Term): boolean {
  return alternativesOf(subject.resolver.evaluate(lookup, subject.file)).every(
    ({ is }) => is === "missing" || is === "builtin",
  );
}

/** One keystroke from a name that exists, and written in no other file. */
function isSlip({ state }: Subject, name: string, suggestions: readonly string[]): boolean {
  return (
    name.length >= MIN_SLIP_LENGTH &&
    suggestions.some((other) => isOneSlipApart(name, other)) &&
    state.filesMentioning(name).length <= 1
  );
}

function judgeMember(
  subject: Subject,
  reference: LocatedReference,
  owner: Value,
  rules: DeclarationRules,
  key = reference.name,
): Judgement {
  const { resolver, file, state } = subject;
  const { name } = reference;
  const isModule =
    owner.is === "module" || (owner.is === "symbols" && owner.symbols[0]?.kind === "namespace");
  const files = owner.is === "module" ? resolver.modules.ask(owner.scope, WHOLE_SCOPE).files : [];
  const types = isModule ? [] : closedLineage(subject, owner, rules);
  if (!types || (owner.is === "module" && (files.length === 0 || files.some(isLibraryFile)))) return UNTYPED;
  if (isModule && resolver.member(owner, key).is !== "missing") return UNTYPED;
  if (!isModule && rules.isImplicit(name, types)) return SOUND;
  const suggestions = suggest(
    name,
    [...memberNames(resolver, owner)].map(rules.spell ?? String).filter((each) => !each.includes(" ")),
  );
  const miss: Miss = {
    sought: isModule ? "export" : "member",
    name,
    path: file.path,
    reference,
    isSlip: isSlip(subject, name, suggestions),
  };
  const doubt = rules.excuse(miss, state, types);
  if (doubt) return unknown(name, doubt);
  if (!isModule)
    return fault("MISSING_MEMBER", name, `${types[0]?.name} has no member ${name}.`, suggestions);
  const label = files[0]?.module.packageName ?? files[0]?.path ?? "The module";
  return fault("MISSING_EXPORT", name, `${label} does not export ${name}.`, suggestions);
}

function judgeName(
  subject: Subject,
  reference: LocatedReference,
  lookups: readonly Term[],
  rules: DeclarationRules,
): Judgement {
  const { file, state, source } = subject;
  const { name } = reference;
  const types: IndexedSymbol[] = [];
  for (const lookup of lookups) {
    const receiver = lookup.op === "member" ? receiverOf(subject, lookup) : undefined;
    const lineage = receiver && closedLineage(subject, receiver, rules);
    if (!lineage && !isAbsent(subject, lookup)) return UNTYPED;
    types.push(...(lineage ?? []));
  }
  if (lookups.length === 0 || file.module.isDynamic || source.masked.length > 0) return UNTYPED;
  if (rules.predeclared.has(name) || rules.isImplicit(name, types)) return SOUND;
  const elsewhere = state
    .symbolsNamed(name)
    .find((each) => each.parent < 0 && each.owner === undefined && each.file.language === file.language);
  const miss: Miss = { sought: "name", name, path: file.path, reference };
  // Most such names are a library's, and too many to list or to find suggestions for.
  const isRare = state.filesMentioning(name).length <= 1;
  const suggestions = isRare || !rules.excuse(miss, state, types) ? similarNames(subject, reference) : [];
  const known = suggestions.filter((other) => state.symbolsNamed(other).length > 0);
  if (rules.excuse({ ...miss, isSlip: isSlip(subject, name, known) }, state, types)) return UNTYPED;
  const hint = elsewhere ? ` here; ${elsewhere.file.path} has it` : "";
  return fault(
    "UNDEFINED_NAME",
    name,
    `${name} is not defined${hint}.`,
    suggestions.filter((other) => other !== name),
  );
}

/** A call is wrong only if no overload that the receiver has, or may get from elsewhere, takes as many arguments. */
function judgeCount(
  subject: Subject,
  reference: LocatedReference,
  found: readonly IndexedSymbol[],
  rules: DeclarationRules,
): Judgement {
  const { state, source } = subject;
  const { arguments: passed, start } = reference;
  const routines = found.filter(({ kind }) => isRoutineKind(kind));
  const [callee] = routines;
  if (
    !passed ||
    !callee ||
    isLibraryFile(callee.file) ||
    (found.length > routines.length && callee.kind !== "method")
  )
    return SOUND;
  const [lookup] = lookupsOf(reference.term);
  const parent = parentOf(callee);
  const receiver = lookup?.op === "member" ? receiverOf(subject, lookup) : undefined;
  const declaring: Value | undefined =
    parent && isTypeKind(parent.kind) ? { is: "instance", types: [parent] } : undefined;
  const isConstructor = hasFlag(callee, "constructor");
  // A type does not inherit constructors, so one that was found in a base says nothing.
  if (isConstructor && (reference.name !== parent?.name || rules.isImplicit(callee.name, [parent])))
    return SOUND;
  const hasOverloads =
    callee.file.language.modules.namesakes === "overloads" && callee.kind === "method" && !isConstructor;
  const types = hasOverloads
    ? closedLineage(
        subject,
        receiver?.is === "instance" || receiver?.is === "symbols"
          ? receiver
          : (declaring ?? { is: "unknown" }),
        rules,
      )
    : [];
  if (!types || (hasOverloads && rules.isImplicit(callee.name, types))) return SOUND;
  const overloads = [
    ...routines,
    ...(hasOverloads ? state.symbolsNamed(callee.name).filter(({ receiver: extended }) => extended) : []),
  ];
  // Called through its type, a method may be given its receiver too.
  const mayPassReceiver = (each: IndexedSymbol): boolean =>
    each.receiver !== undefined ||
    (each.kind === "method" && !hasFlag(each, "static") && source.text.endsWith("::", start));
  const takes = (each: IndexedSymbol): boolean =>
    accepts(each.parameterLists?.[0], passed) ||
    (mayPassReceiver(each) &&
      accepts(each.parameterLists?.[0], { ...passed, positional: passed.positional - 1 }));
  if (overloads.some(takes)) return SOUND;
  const doubt = rules.excuse(
    { sought: "member", name: callee.name, path: subject.file.path, reference, isCount: true },
    state,
    [...types, ...(parent ? [parent] : [])],
  );
  return doubt
    ? unknown(reference.name, doubt)
    : wrongArguments(
        reference.name,
        routines.flatMap(({ parameterLists = [] }) => parameterLists),
        passed,
      );
}
