// Answers for a dotted name such as `pandas.read_csv`, without a file that imports it.
import { uniqueBy } from "../base/collections.ts";
import { isWithin } from "../base/paths.ts";
import { suggest } from "../base/suggestions.ts";
import type { FileTable } from "../index/file-table.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { type Value, alternativesOf, symbolsValue } from "../semantics/values.ts";
import type { Language } from "../model/language.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { Environments } from "./environments.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { memberNames } from "./surface.ts";

export interface ApiLookup {
  readonly verdict: "exists" | "missing" | "unknown";
  readonly resolver: DeepResolver;
  /** Whether the language knows the name's first part, so that the question was likely meant for it. */
  readonly isRecognised: boolean;
  readonly value?: Value;
  readonly reason?: string | undefined;
  readonly suggestions: string[];
}

/** One language of each family that can be checked: the project's own by their number of files, then the rest. */
export function checkedFamilies(table: FileTable): { language: Language; files: number }[] {
  const languages = uniqueBy(LANGUAGES.filter(readsLibraries), ({ family }) => family);
  const count = ({ family }: Language): number =>
    table.all.filter(({ scope }) => scope?.startsWith(`${family}:`)).length;
  return languages
    .map((language) => ({ language, files: count(language) }))
    .sort((a, b) => b.files - a.files);
}

/** The project's own languages answer first. Others are asked only about a module that those do not know. */
export async function lookUpApi(
  environments: Environments,
  name: string,
  language?: Language,
): Promise<ApiLookup | undefined> {
  const families = language ? [{ language, files: 1 }] : checkedFamilies(environments.state.files);
  const answers: ApiLookup[] = [];
  for (const [index, family] of families.entries()) {
    const leavesProject = family.files === 0 && (families[index - 1]?.files ?? 0) > 0;
    if (leavesProject && answers.some(({ isRecognised }) => isRecognised)) break;
    for (const resolver of await environments.resolversOf(family.language)) {
      const answer = lookUpIn(resolver, name);
      if (answer.verdict === "exists") return answer;
      answers.push(answer);
    }
  }
  const recognised = answers.filter(({ isRecognised }) => isRecognised);
  const best =
    recognised.find(({ verdict }) => verdict === "unknown") ??
    recognised.find(({ suggestions }) => suggestions.length > 0);
  const answer =
    best ?? recognised[0] ?? answers.find(({ suggestions }) => suggestions.length > 0) ?? answers[0];
  const unchecked = language || answer?.isRecognised ? undefined : uncheckedLanguages(environments)[0];
  if (!answer || !unchecked) return answer;
  return {
    ...answer,
    verdict: "unknown",
    reason: `it may be a ${unchecked.id} name, which check cannot look up`,
  };
}

/** The project's languages whose libraries we cannot read. */
export function uncheckedLanguages({ state }: Environments): Language[] {
  const present = new Set(state.files.all.map((file) => file.language));
  return LANGUAGES.filter((each) => !readsLibraries(each) && present.has(each.id));
}

function lookUpIn(resolver: DeepResolver, name: string): ApiLookup {
  const { libraries, root } = resolver.around;
  const from = `${libraries.folder ?? root}/file`;
  const [first = "", ...rest] = name.split(".");
  const globals = resolver.modules.globalDeclarations(first);
  const answers = globals.length > 0 ? [followMembers(resolver, symbolsValue(globals), first, rest)] : [];
  const splits = libraries.splitApiName(name);
  let reason: string | undefined;
  for (const { specifier, members } of splits) {
    if (answers.some(({ verdict }) => verdict === "exists")) break;
    const lookup = libraries.find(specifier, from);
    if (lookup.found === "missing")
      reason ??= `there is no module ${specifier}${lookup.reason ? `: ${lookup.reason}` : ""}`;
    else if ("reason" in lookup) {
      const verdict = lookup.found === "opaque" && members.length === 0 ? "exists" : "unknown";
      const isRecognised =
        lookup.found === "opaque" || /declared|required|installed from/.test(lookup.reason);
      answers.push({
        verdict,
        resolver,
        isRecognised,
        reason: `${specifier}: ${lookup.reason}`,
        suggestions: [],
      });
    } else
      answers.push(
        followMembers(resolver, resolver.modules.moduleFrom(lookup, specifier), specifier, members),
      );
  }
  const answer = answers.find(({ verdict }) => verdict === "exists") ?? answers[0];
  if (answer) return answer;
  if (libraries.globals.isPredeclared(name))
    return { verdict: "exists", resolver, isRecognised: true, suggestions: [] };
  const specifier = splits[0]?.specifier ?? first;
  const suggestions = suggest(specifier, [
    ...libraries.similarModules(specifier, from),
    ...globalNames(resolver),
  ]);
  return { verdict: "missing", resolver, isRecognised: false, reason, suggestions };
}

export function globalNames(resolver: DeepResolver): string[] {
  const { libraries, outline } = resolver.around;
  const { globals } = libraries;
  if (globals.areMerged) return [...globals.names()];
  const symbols = globals.filesDeclaring("").flatMap((path) => outline(path)?.childrenOf() ?? []);
  return [
    ...globals.names(),
    ...symbols.filter((each) => globals.isGlobal(each, each.file)).map(({ name }) => name),
  ];
}

export function followMembers(
  resolver: DeepResolver,
  start: Value,
  startName: string,
  members: readonly string[],
): ApiLookup {
  const answer = { resolver, isRecognised: true, suggestions: [] };
  let [value, owner] = [start, startName];
  for (const name of members) {
    // `Array.prototype.at` and `Array.at` both mean the method.
    const typed = value.is === "symbols" ? resolver.instance(value) : value;
    let found = name === "prototype" && typed.is === "instance" ? typed : resolver.member(value, name);
    if (found.is === "missing" && typed.is === "instance") found = resolver.member(typed, name);
    const alternatives = alternativesOf(found);
    if (alternatives.every(({ is }) => is === "missing")) {
      const reason = doubtInLibrary(resolver, found, name);
      if (reason) return { ...answer, verdict: "unknown", reason };
      const names = [...memberNames(resolver, value), ...memberNames(resolver, typed)];
      return {
        ...answer,
        verdict: "missing",
        reason: `${owner} has no ${name}`,
        suggestions: suggestMember(name, names),
      };
    }
    if (alternatives.every(({ is }) => is === "unknown" || is === "missing")) {
      const names = memberNames(resolver, value);
      if (names.has(name) && name === members.at(-1)) return { ...answer, verdict: "exists" };
      const reason = `${owner} may have members that its source does not show`;
      return { ...answer, verdict: "unknown", reason, suggestions: suggestMember(name, names) };
    }
    [value, owner] = [found, `${owner}.${name}`];
  }
  return { ...answer, verdict: "exists", value };
}

/** Private names are suggested only for private names. */
export function suggestMember(name: string, names: Iterable<string>): string[] {
  return suggest(
    name,
    [...names].filter((each) => name.startsWith("_") || !each.startsWith("_")),
  );
}

/** The declarations of what a missing member was looked for in, its ancestors included. */
export function ownersOf(resolver: DeepResolver, owner: Value | undefined): IndexedSymbol[] {
  if (owner?.is === "symbols") return [...owner.symbols, ...ownersOf(resolver, resolver.instance(owner))];
  const instance = owner?.is === "instance" ? owner : owner && resolver.members.declaredTypeOf(owner);
  if (!instance) return [];
  const ancestors = resolver.members.lineage(instance).flatMap(({ value }) => alternativesOf(value));
  return ancestors.flatMap((each) => (each.is === "instance" ? each.types : []));
}

/** Why a library may have a member that its declarations lack. */
export function doubtInLibrary(resolver: DeepResolver, missing: Value, name: string): string | undefined {
  const { libraries, outline } = resolver.around;
  for (const each of alternativesOf(missing)) {
    const from = each.is === "missing" ? each.from : undefined;
    const owners = ownersOf(resolver, from);
    const files =
      from?.is === "module" ? resolver.modules.ask(from.scope, name).files : owners.map(({ file }) => file);
    const paths = [...new Set(files.map(({ path }) => path))];
    for (const path of paths) {
      const sourcePath = libraries.sourceOfStub?.(path, name);
      const source = sourcePath === undefined ? undefined : outline(sourcePath);
      const isDefined =
        from?.is === "module"
          ? source?.exports.some((exported) => exported.name === name)
          : source
              ?.named(name)
              .some(({ qualifiedName }) => owners.some((owner) => qualifiedName === `${owner.name}.${name}`));
      if (isDefined) return "its source has it, though its stubs do not";
    }
    const augmented = libraries.augmentation?.(
      name,
      owners.map((owner) => owner.name),
      paths,
    );
    if (augmented) return augmented;
  }
  return undefined;
}

/** A library's path as it is shown: inside the project or Pleat's own stubs, without this machine's part. */
export function shownPath(path: string, { root, assets }: { root: string; assets: string }): string {
  if (isWithin(assets, path)) return `<${path.slice(assets.length + 1).replace("/", ">/")}`;
  return isWithin(root, path) ? path.slice(root.length + 1) : path;
}

export function readsLibraries(language: Language | undefined): boolean {
  return language?.loadCheckRules !== undefined && !language.hasUnreadLibraries;
}
