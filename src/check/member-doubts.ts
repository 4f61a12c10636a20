// Why a member that a lookup did not find may be there all the same.
import { getOrCreate } from "../base/collections.ts";
import { directoryOf } from "../base/paths.ts";
import type { IndexedSymbol, LocatedReference } from "../index/outline.ts";
import { ownersOf } from "../libraries/api.ts";
import { memberNames } from "../libraries/surface.ts";
import type { Miss } from "../model/checks.ts";
import { type FileOutline, isLibraryFile } from "../model/outline.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { type Value, builtinNameOf } from "../semantics/values.ts";
import { isEvidentSlip } from "./slips.ts";
import type { Subject } from "./subject.ts";
import { subtypesAround } from "./subtypes.ts";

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

export function doubtAbout(subject: Subject, memberMiss: MemberMiss, owner: Value): string | undefined {
  const { file, state, resolver, isTyped } = subject;
  const { sought, name, reference } = memberMiss;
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
  const whole = owner.is === "module" ? ownersOf(resolver, resolver.modules.wholeValue(owner)) : types;
  if (whole.some((type) => isDeclaredApart(subject, type))) return "a declaration file describes its type";
  if (types[0]?.kind === "function" && isTyped) return "a constructor function may be given any member";
  return isTyped ? undefined : doubtInUntyped(subject, memberMiss, owner, { ...miss, isSlip });
}

/** No compiler holds such code to the types that we have worked out for it. */
function doubtInUntyped(
  subject: Subject,
  { name, reference, isExact, isSealed }: MemberMiss,
  owner: Value,
  { isSlip, owner: described }: Miss,
): string | undefined {
  const { file, state, resolver } = subject;
  const types = ownersOf(resolver, owner);
  const isBuiltin = described?.is === "builtin";
  if (types.length === 1 && memberNames(resolver, owner).size === 0)
    return "its class is empty, and may be given any member";
  // A type in a comment may mean the global one that the project's own hides.
  const hidden = owner.is === "instance" ? resolver.members.globalType(types[0]?.name) : undefined;
  if (hidden && resolver.member(hidden, name).is === "symbols") return "the global type of that name has it";
  if (owner.is === "callable") return "a function may be given any property";
  const namesakes = state.symbolsNamed(name);
  const isShape = types.length > 0 && types.every(({ kind }) => kind === "interface" || kind === "type");
  if (isShape && !isSlip && !described?.isLibrary && namesakes.length > 0)
    return "an object may have more than its type says";
  const { term } = reference;
  const maker = term.op === "member" && term.of.op === "call" ? term.of.of : undefined;
  if (
    isBuiltin &&
    namesakes.length > 0 &&
    maker?.op === "member" &&
    state.symbolsNamed(maker.name).length > 1
  )
    return `another ${maker.name} may give something else`;
  const isTest = ({ path }: FileOutline): boolean => file.language.isTestFile(path);
  const mayBeStandIn = described?.isLibrary && !isBuiltin && owner.is === "instance" && isTest(file);
  if (mayBeStandIn && namesakes.some((each) => each.parent >= 0 && isTest(each.file)))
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
