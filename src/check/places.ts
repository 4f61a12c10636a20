// Where a name was sought in a language whose libraries Pleat cannot read, and whether all of that could be read.
import type { FileOutline, IndexedSymbol } from "../index/outline.ts";
import type { DeclarationRules, Miss } from "../model/checks.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import { isLibraryFile } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import { type Instance, type Module, type Value, alternativesOf, areTwins } from "../semantics/values.ts";
import type { Subject } from "./subject.ts";

export interface DeclaredSubject extends Subject {
  readonly rules: DeclarationRules;
}

export interface Place {
  /** The modules and values whose members were searched. */
  readonly owners: readonly Value[];
  /** The project's types among them, each followed by its ancestors. */
  readonly types: readonly IndexedSymbol[];
  /** The files of the modules among them. */
  readonly files: readonly FileOutline[];
  /** A part that could not be read may have the name. */
  readonly isOpen: boolean;
}

const NOWHERE: Place = { owners: [], types: [], files: [], isOpen: false };
const UNREAD: Place = { ...NOWHERE, isOpen: true };

/** The lookups that a term tries, without the marks that keep other symbols possible. */
export function lookupsOf(term: Term): Term[] {
  if (term.op === "first" || term.op === "union") return term.items.flatMap(lookupsOf);
  return term.op === "unknown" || term.op === "nothing" ? [] : [term];
}

export function joinPlaces(places: readonly Place[]): Place {
  // A package may have hundreds of files, which `flatMap` copies one by one.
  return {
    owners: NOWHERE.owners.concat(...places.map(({ owners }) => owners)),
    types: NOWHERE.types.concat(...places.map(({ types }) => types)),
    files: NOWHERE.files.concat(...places.map(({ files }) => files)),
    isOpen: places.some(({ isOpen }) => isOpen),
  };
}

export function placeOfLookup(subject: DeclaredSubject, lookup: Term, miss: Miss): Place {
  const { resolver, file } = subject;
  if (lookup.op === "member") return placeOfValue(subject, receiverOf(subject, lookup), miss, lookup.name);
  const isOpen = alternativesOf(resolver.evaluate(lookup, file)).some(
    ({ is }) => is !== "missing" && is !== "builtin",
  );
  if (lookup.op !== "global") return { ...NOWHERE, isOpen };
  const own = placeOfModule(subject, { is: "module", scope: file.scope, language: file.language }, miss);
  const owners = [...own.owners, ...resolver.modules.implicitModules(file)];
  return { ...own, owners, isOpen: isOpen || mayHide(subject, file, miss) };
}

/** The resolver takes any name for one that a library's base may have. The rules know some of those bases. */
export function receiverOf(subject: DeclaredSubject, { of }: Term & { op: "member" }): Value {
  const { resolver, file } = subject;
  const value = resolver.valueOf(of, file);
  if (value.is !== "union" || of.op !== "first") return value;
  for (const lookup of lookupsOf(of)) {
    const found = resolver.evaluate(lookup, file);
    if (found.is === "missing") continue;
    if (found.is !== "unknown") return resolver.read(found);
    if (lookup.op !== "member") break;
    if (placeOfLookup(subject, lookup, { sought: "name", name: lookup.name, path: file.path }).isOpen) break;
  }
  return value;
}

export function placeOfValue(subject: DeclaredSubject, value: Value, miss: Miss, key = miss.name): Place {
  const { resolver } = subject;
  if (value.is === "module") return placeOfModule(subject, value, miss, key);
  if (value.is === "symbols" && value.symbols[0]?.kind === "namespace") {
    const files = value.symbols.map(({ file }) => file);
    return { ...NOWHERE, owners: [value], files, isOpen: resolver.member(value, key).is !== "missing" };
  }
  const meant = value.is === "symbols" ? resolver.instance(value) : value;
  const place =
    meant.is === "instance"
      ? placeOfInstance(subject, meant, miss)
      : meant.is === "union" || meant.is === "intersection"
        ? joinPlaces(meant.items.map((item) => placeOfValue(subject, item, miss, key)))
        : meant.is === "foreign" && !mayInherit(subject, meant.name, { ...miss, isAbstract: true })
          ? NOWHERE
          : { ...UNREAD, owners: meant.is === "unknown" ? [] : [meant] };
  // A method may put more bounds on a parameter of its type. A function's own has only those that it states.
  return meant.variable === undefined || meant.variable.includes("()") ? place : { ...place, isOpen: true };
}

function placeOfModule(subject: DeclaredSubject, module: Module, miss: Miss, key = miss.name): Place {
  const { resolver } = subject;
  const visited = new Set<string>();
  const mayHave = (value: Value): boolean => {
    if (resolver.member(value, key).is === "missing") return false;
    // A wildcard takes an enum's constants, and none of what it inherits.
    if (value.is === "symbols") return value.symbols.some(({ kind }) => kind !== "enum");
    if (value.is !== "module") return true;
    if (visited.has(value.scope)) return false;
    visited.add(value.scope);
    const index = resolver.modules.ask(value.scope, WHOLE_SCOPE);
    return (
      (!index.isOpen && index.reexports.length === 0) ||
      index.exportsNamed(key).length > 0 ||
      index.files.some((file) => mayHide(subject, file, miss)) ||
      index.reexports.some(({ file, fact }) => mayHave(resolver.modules.imported(file, fact)))
    );
  };
  const { files } = resolver.modules.ask(module.scope, WHOLE_SCOPE);
  return { ...NOWHERE, owners: [module], files, isOpen: mayHave(module) };
}

/** Whether a file may declare the name without that showing in its outline. */
function mayHide({ state, rules }: DeclaredSubject, file: FileOutline, { name }: Miss): boolean {
  if (file.syntaxErrors.length > 0 && state.filesMentioning(name).includes(file.path)) return true;
  return file.module.isDynamic === true && (rules.mayGenerate?.(name, file.path, state) ?? true);
}

function placeOfInstance(subject: DeclaredSubject, instance: Instance, miss: Miss): Place {
  const { resolver } = subject;
  const isOwn = (value: Value): boolean =>
    value.is === "instance" && !value.types.some(({ file }) => isLibraryFile(file));
  const types = resolver.members
    .lineage(instance)
    .flatMap(({ value }) => alternativesOf(value))
    .flatMap((value) => (value.is === "instance" && isOwn(value) ? value.types : []));
  const isUnread = (term: Term, { file }: IndexedSymbol): boolean =>
    !isOwn(resolver.instance(resolver.evaluate(term, file))) &&
    mayInherit(subject, writtenName(term, file), {
      ...miss,
      isAbstract: instance.types[0]?.kind === "interface",
    });
  const isOpen = (type: IndexedSymbol): boolean => {
    if (!isTypeKind(type.kind) || hasFlag(type, "dynamic") || isCutShort(subject, type, miss)) return true;
    // A test is no member to the resolver, and can be called like one.
    if (type.file.named(miss.name).some(({ kind, parent }) => kind === "test" && parent === type.index))
      return true;
    if (type.kind !== "type" || isOwn(resolver.held(type)))
      return (type.bases ?? []).some((base) => isUnread(base, type));
    // Only an alias that stands in for a type of the project's is held to what that one is known to have.
    const hasTwin = types.some((other) => other.kind !== "type" && areTwins(other, type));
    return !hasTwin || !type.holds || isUnread(type.holds, type);
  };
  return { ...NOWHERE, owners: [instance], types, isOpen: !isOwn(instance) || types.some(isOpen) };
}

/** A syntax error may have cost a type a member that its file mentions, or its bases. */
function isCutShort(
  { state }: DeclaredSubject,
  { file, start, body }: IndexedSymbol,
  { name }: Miss,
): boolean {
  return (
    file.syntaxErrors.length > 0 &&
    (!body ||
      file.syntaxErrors.some((error) => error.start >= start && error.start < body.start) ||
      state.filesMentioning(name).includes(file.path))
  );
}

function mayInherit({ rules, state }: DeclaredSubject, base: string, miss: Miss): boolean {
  return rules.mayInherit?.(/\w*(?=(?:`\d+)?$)/.exec(base)?.[0] ?? "", miss, state) ?? true;
}

/** A library's type has no value to be known by, so the term that names it must tell. */
function writtenName(term: Term, file: FileOutline): string {
  if (term.op === "applied" || term.op === "instance") return writtenName(term.of, file);
  if (term.op === "import") return file.imports[term.index]?.name ?? "";
  if (term.op === "member" || term.op === "global") return term.name;
  const [first] = "items" in term ? term.items : [];
  return first ? writtenName(first, file) : "";
}
