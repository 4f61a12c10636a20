import { getOrCreate } from "../base/collections.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { childPath, directoryOf } from "../base/paths.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { IndexedSymbol, LocatedReference } from "../index/outline.ts";
import { type Value, alternativesOf } from "../semantics/values.ts";
import type { Miss } from "../model/checks.ts";
import { isTypeKind } from "../model/facts.ts";
import { doubtInLibrary, ownersOf, suggestMember } from "../libraries/api.ts";
import { type FileOutline, isLibraryFile } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { builtinNameOf } from "../semantics/values.ts";
import { memberNames } from "../libraries/surface.ts";
import { subtypesOf } from "../read/refs/hierarchy.ts";
import { isEvidentSlip } from "./slips.ts";
import { type Judgement, SOUND, type Subject, UNTYPED, fault, unknown } from "./subject.ts";

export interface MemberMiss {
  readonly sought: "member" | "export";
  readonly name: string;
  readonly reference: LocatedReference;
  readonly receiver: Value;
  /** What the lookup gave: `missing`, once for each thing that the receiver may be. */
  readonly missing: Value;
  /** How the code spells the receiver, where its type has no name. */
  readonly written: string;
  /** The receiver was made right here, so it is of no subtype. */
  readonly isExact: boolean;
  /** No assignment can give it the member. */
  readonly isSealed?: boolean;
}

export function judgeMissingMember(subject: Subject, miss: MemberMiss): Judgement {
  const { resolver } = subject;
  const { sought, name, receiver, missing, written } = miss;
  const owners = alternativesOf(missing).flatMap((each) => (each.is === "missing" && each.from) || []);
  const doubt =
    owners.map((owner) => doubtAbout(subject, miss, owner)).find(Boolean) ??
    doubtInLibrary(resolver, missing, name);
  if (doubt) return unknown(name, doubt);
  const suggestions = suggestMember(name, [
    ...memberNames(resolver, receiver),
    ...submoduleNames(subject, receiver),
  ]);
  if (sought === "export")
    return fault("MISSING_EXPORT", name, `${written} does not export ${name}.`, suggestions);
  const [owner] = owners;
  const { textType } = resolver.around.rules;
  const typeName = owner && builtinNameOf(owner);
  if (
    typeName &&
    typeName !== textType &&
    resolver.member({ is: "builtin", name: textType }, name).is === "symbols"
  )
    return fault(
      "TYPE_MISMATCH",
      name,
      `${name} is a member of ${textType}, not of ${typeName}.`,
      suggestions,
    );
  const label = owner?.is === "instance" ? owner.types[0]?.name : typeName;
  return fault("MISSING_MEMBER", name, `${label ?? written} has no member ${name}.`, suggestions);
}

/** A key of a literal, which the type that its place expects must have. */
export function judgeKey(subject: Subject, reference: LocatedReference, found: Value): Judgement {
  const { resolver, file, state } = subject;
  const { name, guarded, tentative } = reference;
  const owners = alternativesOf(found).map((each) => (each.is === "missing" ? each.from : undefined));
  if (owners.includes(undefined)) return found.is === "unknown" ? UNTYPED : SOUND;
  const names = owners.map((owner) => memberNames(resolver, owner as Value));
  const [owner] = owners;
  const label = owner?.is === "instance" ? owner.types[0]?.name : undefined;
  // A type without members takes any literal.
  if (
    guarded ||
    tentative ||
    label === resolver.around.rules.rootTypes.instance ||
    names.some(({ size }) => size === 0)
  )
    return UNTYPED;
  const doubt =
    resolver.around.rules.excuse({ sought: "member", name, path: file.path, reference }, state) ??
    doubtInLibrary(resolver, found, name);
  if (doubt) return unknown(name, doubt);
  const suggestions = suggestMember(
    name,
    names.flatMap((each) => [...each]),
  );
  return fault(
    "UNKNOWN_KEYWORD",
    name,
    `${label ?? "The type that is expected here"} has no key ${name}.`,
    suggestions,
  );
}

/** What lies beside the file of one of the project's packages, and is a member of it. */
function submoduleNames({ state, resolver }: Subject, module: Value): string[] {
  const [file] = module.is === "module" ? resolver.modules.ask(module.scope, WHOLE_SCOPE).files : [];
  if (!file?.language.modules.submodule || isLibraryFile(file)) return [];
  const folder = childPath(directoryOf(file.path), "");
  const below = state.paths.filter((path) => path.startsWith(folder));
  const names = new Set(below.map((path) => path.slice(folder.length).replace(/[./].*/, "")));
  return [...names].filter((name) => resolver.member(module, name).is === "module");
}

export function doubtAbout(
  subject: Subject,
  { sought, name, reference, isExact, isSealed }: MemberMiss,
  owner: Value,
): string | undefined {
  const { file, state, resolver, isTyped } = subject;
  const types = ownersOf(resolver, owner);
  const files =
    owner.is === "module"
      ? resolver.modules.ask(owner.scope, WHOLE_SCOPE).files
      : types.map((type) => type.file);
  const isBuiltin = owner.is === "builtin" || builtinNameOf(owner) !== undefined;
  const miss: Miss = {
    sought,
    name,
    path: file.path,
    reference,
    owner: {
      is: owner.is === "module" ? "module" : isBuiltin ? "builtin" : "type",
      isLibrary: files[0] !== undefined && isLibraryFile(files[0]),
      folders: files.filter((each) => !isLibraryFile(each)).map(({ path }) => directoryOf(path)),
    },
    lineage: types.map((type) => type.name),
  };
  const isSlip = !isTyped && isEvidentSlip(subject, reference, owner);
  const excuse = resolver.around.rules.excuse({ ...miss, isSlip }, state);
  if (excuse) return excuse;
  if (types.some((type) => type.file.syntaxErrors.length > 0))
    return "the file that declares its type has a syntax error";
  if ((owner.is === "module" && miss.owner?.isLibrary && !isTyped) || isRequired(subject, reference)) {
    const ofDefault = resolver.member(resolver.member(owner, "default"), name);
    if (ofDefault.is === "symbols" || ofDefault.is === "property")
      return "the module's default export has it";
  }
  const isUntyped = ({ path }: FileOutline): boolean => !resolver.around.rules.isStaticallyTyped(path);
  const specifier =
    reference.term.op === "import" ? file.imports[reference.term.index]?.specifier : undefined;
  if (isTyped && /^[^.]/.test(specifier ?? "") && !miss.owner?.isLibrary && files.every(isUntyped))
    return "its package may have declarations that are not built";
  if (types.some((type) => isDeclaredApart(subject, type))) return "a declaration file describes its type";
  if (types[0]?.kind === "function" && isTyped) return "a constructor function may be given any member";
  if (isTyped) return undefined;
  if (types.length === 1 && memberNames(resolver, owner).size === 0)
    return "its class is empty, and may be given any member";
  // A type in a comment may mean the global one that the project's own hides.
  const hidden = owner.is === "instance" ? resolver.members.globalType(types[0]?.name) : undefined;
  if (hidden && resolver.member(hidden, name).is === "symbols") return "the global type of that name has it";
  if (owner.is === "callable") return "a function may be given any property";
  const isShape = types.length > 0 && types.every(({ kind }) => kind === "interface" || kind === "type");
  if (isShape && !isSlip && !miss.owner?.isLibrary && state.symbolsNamed(name).length > 0)
    return "an object may have more than its type says";
  const maker =
    reference.term.op === "member" && reference.term.of.op === "call" ? reference.term.of.of : undefined;
  if (
    maker?.op === "member" &&
    isBuiltin &&
    state.symbolsNamed(maker.name).length > 1 &&
    state.symbolsNamed(name).length > 0
  )
    return `another ${maker.name} may give something else`;
  const isInTests = (each: { path: string }): boolean => file.language.isTestFile(each.path);
  if (
    miss.owner?.isLibrary &&
    !isBuiltin &&
    owner.is === "instance" &&
    isInTests(file) &&
    state.symbolsNamed(name).some((each) => each.parent >= 0 && isInTests(each.file))
  )
    return "a stand-in of the tests has it";
  const writer = isSealed ? undefined : writerOf(subject, name);
  if (writer && !(isBuiltin && resolver.around.rules.rootTypes.function === undefined))
    return `${writer} assigns it`;
  if (isSlip || isExact || isBuiltin || owner.is === "module") return undefined;
  const subtype = subtypesAround(subject, types, name).find(
    (each) => resolver.member({ is: "instance", types: [each] }, name).is !== "missing",
  );
  return subtype && `the subtype ${subtype.name} may have it`;
}

/** Typed code sees the declarations that are written for untyped code, which may say more. */
export function isDeclaredApart({ state, resolver, isTyped }: Subject, symbol: IndexedSymbol): boolean {
  const isInTyped = ({ file }: IndexedSymbol): boolean => resolver.around.rules.isStaticallyTyped(file.path);
  const isTwin = (other: IndexedSymbol): boolean =>
    isInTyped(other) && other.qualifiedName === symbol.qualifiedName;
  return isTyped && !isInTyped(symbol) && state.symbolsNamed(symbol.name).some(isTwin);
}

/** A package may give `require` its default export in place of the module. */
function isRequired({ file, source }: Subject, { term }: LocatedReference): boolean {
  const fact = term.op === "member" && term.of.op === "import" ? file.imports[term.of.index] : undefined;
  return fact !== undefined && /=\s*require\(["'][^.]/.test(source.text.slice(fact.start, fact.end));
}

const writers = new WeakMap<DeepResolver, Map<string, string>>();

/** Remembered, as a member that a fixture assigns may be read thousands of times. */
function writerOf(subject: Subject, name: string): string {
  const { state, resolver } = subject;
  const known = getOrCreate(writers, resolver, () => new Map<string, string>());
  return getOrCreate(
    known,
    name,
    () => state.filesMentioning(name).find((path) => writesMember(subject, path, name)) ?? "",
  );
}

function writesMember({ state, file, resolver }: Subject, path: string, name: string): boolean {
  const outline = state.outline(path);
  if (outline?.language.family !== file.language.family) return false;
  if (resolver.around.rules.assignsByName?.(name, state.text(path) ?? "")) return true;
  const isAttached = outline.named(name).some(({ owner }) => owner !== undefined);
  return (
    isAttached ||
    state
      .references(path)
      .some(
        (each) =>
          each.kind === "write" &&
          each.name === name &&
          each.term.op === "member" &&
          !each.tentative &&
          resolver.evaluate(each.term, outline).is !== "symbols",
      )
  );
}

/** The subtypes of `types[0]` that the project has, and those beside it in its library that declare `name`. */
export function subtypesAround(
  subject: Subject,
  types: readonly IndexedSymbol[],
  name: string,
): IndexedSymbol[] {
  const { state, resolver, file } = subject;
  const [type] = types;
  if (!type) return [];
  const indexed = isLibraryFile(type.file)
    ? undefined
    : state.view.outline(type.file.path)?.withKey(type.key);
  const linked = (indexed ? subtypesOf(state.view, indexed) : []).flatMap(
    ({ symbol }) => state.outline(symbol.file.path)?.withKey(symbol.key) ?? [],
  );
  const declaring = [...state.symbolsNamed(name), ...type.file.named(name)]
    .flatMap((member) => member.file.symbols[member.parent] ?? [])
    .concat(indexed ? [] : file.symbols.filter(({ bases }) => bases))
    .filter((parent) => isTypeKind(parent.kind) && parent.file.language.family === type.file.language.family)
    .filter(
      (parent) => parent !== type && ownersOf(resolver, { is: "instance", types: [parent] }).includes(type),
    );
  return [
    ...declaring,
    ...linked,
    ...(isLibraryFile(type.file) ? librarySubtypesMade(subject, type, name) : []),
  ];
}

/** The library's subtypes of `type` that are made in a file which uses `name`. */
function librarySubtypesMade(
  { state, resolver }: Subject,
  type: IndexedSymbol,
  name: string,
): IndexedSymbol[] {
  const isNamed = (term: Term): boolean =>
    term.op === "member" ? isNamed(term.of) : term.op === "import" || term.op === "global";
  const made = state.filesMentioning(name).flatMap((path) => {
    const outline = state.outline(path);
    if (outline?.language.family !== type.file.language.family) return [];
    const called = state.references(path).flatMap(({ kind, term }) => (kind === "call" ? term : []));
    return [...new Set(called)]
      .filter(isNamed)
      .map((term) => resolver.evaluate(term, outline))
      .flatMap((callee) => (callee.is === "symbols" ? callee.symbols : []));
  });
  return [...new Set(made)].filter(
    (each) =>
      each.kind === "class" &&
      each !== type &&
      ownersOf(resolver, { is: "instance", types: [each] }).includes(type),
  );
}
