// Checks for a compiled language whose libraries Pleat cannot read: only the project's declarations can refute a use.
import { getOrCreate } from "../base/collections.ts";
import { suggest } from "../base/suggestions.ts";
import type { LocatedReference } from "../index/outline.ts";
import { memberNames } from "../libraries/surface.ts";
import type { DeclarationRules, Miss } from "../model/checks.ts";
import { isLibraryFile } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { fit } from "../semantics/fits.ts";
import { type Value, alternativesOf, builtinNameOf } from "../semantics/values.ts";
import { judgeCount } from "./counts.ts";
import { similarNames, wordsIn } from "./names.ts";
import {
  type DeclaredSubject,
  type Place,
  joinPlaces,
  lookupsOf,
  placeOfLookup,
  placeOfValue,
  receiverOf,
} from "./places.ts";
import { misspeltFrom } from "./slips.ts";
import { judgeStandardMember } from "./standard-members.ts";
import { type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";

const subjects = new WeakMap<Subject, DeclaredSubject>();
const boundNames = new WeakMap<object, readonly string[]>();
const offeredNames = new WeakMap<object, Map<unknown, readonly string[]>>();

export function judgeByDeclarations(
  given: Subject,
  written: LocatedReference,
  rules: DeclarationRules,
): Judgement {
  const subject = getOrCreate(subjects, given, () => ({ ...given, rules }));
  const { resolver, file, source } = subject;
  const reference = withoutDoubt(subject, written);
  const { term, name } = reference;
  // A stand-in for what the grammar rejects may leave a reference that is no name.
  if (!/[\p{L}_]/u.test(name) || rules.isUnchecked?.(reference, source.text)) return UNTYPED;
  const [found, ...others] = alternativesOf(resolver.evaluate(term, file));
  const symbols = [found, ...others].flatMap((each) => (each?.is === "symbols" ? each.symbols : []));
  const ofStandard =
    term.op === "member" &&
    term.name === name &&
    !reference.tentative &&
    symbols.every((each) => isLibraryFile(each.file))
      ? judgeStandardMember(subject, reference, receiverOf(subject, term))
      : undefined;
  if (symbols.length > 0) {
    // Of extensions it need not be known which one is meant, since the call is held against them all.
    const isSettled = others.length === 0 || (term.op === "member" && term.extensions !== undefined);
    return ofStandard ?? (isSettled ? judgeCount(subject, reference, symbols) : SOUND);
  }
  if (ofStandard === SOUND) return SOUND;
  if (reference.tentative || found?.is === "module" || isInDoubt(term)) return UNTYPED;
  const judgement = judgeAbsence(subject, reference);
  const isBrought =
    term.op === "member" && term.extensions && isImported(subject, name, lookupsOf(term.extensions));
  return judgement.is === "fault" || isBrought ? judgement : (ofStandard ?? judgement);
}

function judgeAbsence(subject: DeclaredSubject, reference: LocatedReference): Judgement {
  const { resolver, file, source } = subject;
  const { term, name, start, kind } = reference;
  const lookups = lookupsOf(term);
  const [first] = lookups;
  if (first?.op === "import" && kind === "import") {
    const fact = file.imports[first.index];
    const module = fact?.name === undefined ? undefined : resolver.modules.moduleOf(file, fact.specifier);
    return module ? judgeMember(subject, reference, module) : UNTYPED;
  }
  // An export's key may say what kind of name it is, and then the lookup is in a namespace however it is written.
  if (first?.op === "member" && first.name.endsWith(` ${name}`))
    return judgeMember(subject, reference, receiverOf(subject, first), first);
  const isMember =
    isQualifiedAt(source.text, start) ||
    (term.op === "member" &&
      (kind === "write" || kind === "import" || !!term.extensions || source.text.endsWith("->", start)));
  if (!isMember) return judgeName(subject, reference, lookups);
  if (first?.op !== "member" || !first.name.endsWith(name)) return UNTYPED;
  const miss: Miss = { sought: "member", name, path: file.path, reference };
  return lookups.slice(1).some((each) => placeOfLookup(subject, each, miss).isOpen)
    ? UNTYPED
    : judgeMember(subject, reference, receiverOf(subject, first), first);
}

/** A full stop on an earlier line may only end a comment. */
function isQualifiedAt(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  const code = before.trimEnd();
  if (code.endsWith("::")) return /[\w>)\]?]::$/.test(code);
  if (!code.endsWith(".") || code.endsWith("..")) return false;
  return !before.includes("\n", code.length) || !/\/\/|^\s*#/.test(code.slice(code.lastIndexOf("\n") + 1));
}

/** What a macro may turn into anything is a union with a value that has no name. */
function isInDoubt(term: Term): boolean {
  const whole = term.op === "member" ? term.of : term;
  return whole.op === "union" && whole.items.some((item) => item.op === "builtin" && item.name.includes(" "));
}

/** A member among the arguments of a macro that takes them as they stand is a member like any other. */
function withoutDoubt(
  { rules, file, state }: DeclaredSubject,
  reference: LocatedReference,
): LocatedReference {
  const { term } = reference;
  if (term.op !== "member" || term.of.op !== "union" || !isInDoubt(term)) return reference;
  const [of] = term.of.items;
  return of && rules.isEvaluated?.(reference, file.path, state)
    ? { ...reference, term: { ...term, of } }
    : reference;
}

function judgeMember(
  subject: DeclaredSubject,
  reference: LocatedReference,
  owner: Value,
  lookup?: Term & { op: "member" },
): Judgement {
  const { file, state, rules } = subject;
  const { name } = reference;
  const isModule =
    owner.is === "module" || (owner.is === "symbols" && owner.symbols[0]?.kind === "namespace");
  const sought = isModule ? "export" : "member";
  const miss: Miss = { sought, name, path: file.path, reference, isStatic: owner.is === "symbols" };
  const place = placeOfValue(subject, owner, miss, lookup?.name);
  const { types, files } = place;
  const label = isModule ? (files[0]?.module.packageName ?? files[0]?.path) : typeNameOf(place);
  const extensions = lookup?.extensions ? lookupsOf(lookup.extensions) : [];
  if (label === undefined || files.some(isLibraryFile) || isImported(subject, name, extensions))
    return UNTYPED;
  if (!isModule && rules.isImplicit(name, types)) return types.length > 0 ? SOUND : UNTYPED;
  const names = namesIn(subject, place);
  const meant = misspeltFrom(subject, name, names) ?? misspeltExtension(subject, miss, owner, extensions);
  if (place.isOpen && meant === undefined) return UNTYPED;
  const doubt = rules.excuse(
    { ...miss, searched: place.files.map(({ path }) => path), isSlip: meant !== undefined },
    state,
    types,
  );
  if (doubt) return unknown(name, doubt);
  const suggestions = suggest(name, meant === undefined ? names : [meant, ...names]);
  return isModule
    ? fault("MISSING_EXPORT", name, `${label} does not export ${name}.`, suggestions)
    : fault("MISSING_MEMBER", name, `${label} has no member ${name}.`, suggestions);
}

function misspeltExtension(
  subject: DeclaredSubject,
  miss: Miss,
  owner: Value,
  lookups: readonly Term[],
): string | undefined {
  if (lookups.length === 0) return undefined;
  const { resolver, state } = subject;
  const place = joinPlaces(lookups.map((lookup) => placeOfLookup(subject, lookup, miss)));
  const meant = misspeltFrom(subject, miss.name, [...namesIn(subject, place), ...namesBoundIn(subject)]);
  const extensions = meant === undefined ? [] : state.symbolsNamed(meant);
  const takesOwner = (type: Value): boolean =>
    (type.is === "builtin" && type.name === resolver.around.rules.rootTypes.instance) ||
    fit(resolver, owner, type) !== "no";
  return extensions.some(({ receiver, file }) => receiver && takesOwner(resolver.valueOf(receiver, file)))
    ? meant
    : undefined;
}

function judgeName(
  subject: DeclaredSubject,
  reference: LocatedReference,
  lookups: readonly Term[],
): Judgement {
  const { file, state, source, rules } = subject;
  const { name } = reference;
  if (lookups.length === 0 || isImported(subject, name, lookups) || source.masked.length > 0) return UNTYPED;
  const miss: Miss = { sought: "name", name, path: file.path, reference };
  const place = joinPlaces(lookups.map((lookup) => placeOfLookup(subject, lookup, miss)));
  const around = file.symbols.filter(
    ({ kind, start, end }) => kind === "enum" && start <= reference.start && reference.start < end,
  );
  if (rules.predeclared.has(name) || rules.isImplicit(name, [...place.types, ...around]))
    return place.isOpen ? UNTYPED : SOUND;
  const meant = misspeltFrom(subject, name, [...namesIn(subject, place), ...namesBoundIn(subject)]);
  if (place.isOpen && meant === undefined) return UNTYPED;
  // Most such names are a library's, and too many to list.
  if (
    rules.excuse(
      { ...miss, searched: place.files.map(({ path }) => path), isSlip: meant !== undefined },
      state,
      place.types,
    )
  )
    return UNTYPED;
  const elsewhere = state
    .symbolsNamed(name)
    .find((each) => each.parent < 0 && each.owner === undefined && each.file.language === file.language);
  const hint = elsewhere ? ` here; ${elsewhere.file.path} has it` : "";
  const suggestions = meant === undefined ? similarNames(subject, reference) : [meant];
  return fault("UNDEFINED_NAME", name, `${name} is not defined${hint}.`, suggestions);
}

/** An import is judged where it is written. What a wildcard may bring is a member of an import too, and is not named there. */
function isImported(
  { state, file, rules }: DeclaredSubject,
  name: string,
  lookups: readonly Term[],
): boolean {
  const isOfImport = (lookup: Term): lookup is Term & { op: "member" } =>
    lookup.op === "member" &&
    lookupsOf(lookup.of).some((each) => each.op === "global" && each.name.includes("."));
  return lookups.some(
    (lookup) =>
      lookup.op === "import" ||
      (lookup.op === "global" &&
        (rules.spell ?? String)(lookup.name) !== name &&
        !lookup.name.includes(".")) ||
      (isOfImport(lookup) &&
        (lookup.name !== name ||
          state.references(file.path).some((each) => each.kind === "import" && each.name === name))),
  );
}

function typeNameOf({ types, owners: [owner] }: Place): string | undefined {
  if (owner?.is === "instance") return owner.types[0]?.name;
  return types[0]?.name ?? (owner?.is === "foreign" ? owner.name : owner && builtinNameOf(owner));
}

function namesIn({ resolver, rules }: DeclaredSubject, { owners }: Place): string[] {
  const known = getOrCreate(offeredNames, resolver, () => new Map());
  const lists = owners.map((owner) =>
    getOrCreate(
      known,
      owner.is === "module" ? owner.scope : owner.is === "instance" ? owner.types[0] : owner,
      () =>
        [...memberNames(resolver, owner)].map(rules.spell ?? String).filter((each) => !each.includes(" ")),
    ),
  );
  return Array.of<string>().concat(...lists);
}

/** What the file declares or imports. Facts hold no locals, so those are the words that are no references. */
function namesBoundIn(subject: DeclaredSubject): readonly string[] {
  const { file, source, state } = subject;
  return getOrCreate(boundNames, source, () => {
    const references = state.references(file.path);
    const used = new Set(
      references
        .filter(({ tentative, start }) => !tentative && !isQualifiedAt(source.text, start))
        .map(({ name }) => name),
    );
    return [
      ...new Set([
        ...wordsIn(subject, source.text).filter((word) => !used.has(word)),
        ...file.symbols.map(({ name }) => name),
        ...references.filter(({ kind }) => kind === "import").map(({ name }) => name),
      ]),
    ];
  });
}
