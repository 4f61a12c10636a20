// Finds the code that a change to other files can break.
import { getOrCreate } from "../base/collections.ts";
import { directoryOf, fileNameOf } from "../base/paths.ts";
import { identifiersIn } from "../base/words.ts";
import { WHOLE_SCOPE, lookupKey } from "../semantics/keys.ts";
import { type FileOutline, type IndexedSymbol, isLocal } from "../index/outline.ts";
import { changedLookups } from "../index/invalidation.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import { type Term, operandsOf } from "../model/terms.ts";
import type { Environments } from "../libraries/environments.ts";
import { memberNames } from "../libraries/surface.ts";
import { unreadMentions } from "../read/unread.ts";
import type { ReferenceFilter } from "./files.ts";
import type { Unknown } from "./findings.ts";

export interface Dependents {
  readonly paths: readonly string[];
  /** Passes the references whose meaning may have changed. */
  readonly filter: ReferenceFilter;
  /** Where a changed name stands in code that cannot be checked. */
  readonly unread: readonly Unknown[];
}

export async function dependentsOf(
  before: Environments,
  after: Environments,
  changed: readonly string[],
  newNames?: ReadonlySet<string>,
): Promise<Dependents> {
  const names = new Set<string>();
  const moduleWords = new Set<string>();
  const families = new Set<string>();
  const unread: Unknown[] = [];
  for (const path of changed) {
    const [old, fresh] = [before.state.outline(path), after.state.outline(path)];
    if (!old?.language.loadCheckRules) continue;
    families.add(old.language.family);
    const own = await changedNames(before, old, fresh, newNames);
    for (const name of own) {
      names.add(name);
      for (const { path: user, line } of unreadMentions(after.state.view, name, old.language))
        unread.push({ name, path: user, line, reason: `it changed in ${path}, and this file is not parsed` });
    }
    // Importers need not spell a default export's name, and may take nothing at all from a module.
    if (!fresh || own.has("default") || old.module.value)
      for (const part of [fileNameOf(path), fileNameOf(directoryOf(path))])
        moduleWords.add(identifiersIn(part)[0] ?? "");
  }
  const words = [...names, ...moduleWords].filter((word) => word !== "" && word !== "default");
  const paths = new Set(words.flatMap((word) => after.state.filesMentioning(word)));
  const verdicts = new Map<Term, boolean>();
  const isAffected = (term: Term, file: FileOutline): boolean =>
    getOrCreate(verdicts, term, () => {
      if (term.op === "import")
        return moduleWords.size > 0 || names.has(file.imports[term.index]?.name ?? "");
      // A variable of this file may hold what a changed function returns. A rename changes no such value.
      if (term.op === "symbol") return !newNames && file.symbols[term.index]?.holds !== undefined;
      return (
        ("name" in term && names.has(term.name ?? "")) ||
        operandsOf(term).some((each) => isAffected(each, file))
      );
    });
  return {
    paths: [...paths].filter(
      (path) => !changed.includes(path) && families.has(after.state.outline(path)?.language.family ?? ""),
    ),
    unread,
    // A renamed parameter breaks a keyword, through whatever variable the function is called.
    filter: ({ term, arguments: passed }, file) =>
      (newNames !== undefined && passed?.keywords !== undefined) || isAffected(term, file),
  };
}

/** The names that the old file offered, and that are gone or mean something else now. */
async function changedNames(
  before: Environments,
  old: FileOutline,
  fresh: FileOutline | undefined,
  newNames: ReadonlySet<string> | undefined,
): Promise<Set<string>> {
  const keys = new Set(changedLookups(old, fresh, newNames));
  const hasChanged = (name: string): boolean => keys.has(lookupKey(old.scope, name));
  const names = new Set(old.exports.map(({ name }) => name).filter(hasChanged));
  const resolver = await before.resolverFor(old.language, old.path);
  const addOwner = (member: IndexedSymbol): void =>
    void names.add(member.file.symbols[member.parent]?.name ?? member.name);
  for (const symbol of old.symbols) {
    const twin = fresh?.withKey(symbol.key);
    if (
      symbol.kind === "test" ||
      (isLocal(symbol) && symbol.kind !== "field" && symbol.kind !== "method") ||
      (twin && !hasChanged(symbol.name))
    )
      continue;
    names.add(symbol.name);
    if (hasFlag(symbol, "constructor") || symbol.kind === "field") addOwner(symbol);
    if (
      old.exports.some(
        ({ name, term }) => name === "default" && term.op === "symbol" && term.index === symbol.index,
      )
    )
      names.add("default");
    const losesBases = isTypeKind(symbol.kind) && symbol.bases && symbol.signature !== twin?.signature;
    if (resolver && losesBases)
      for (const name of memberNames(resolver, { is: "instance", types: [symbol] })) names.add(name);
  }
  // A new constructor or field changes how its class is called.
  for (const symbol of fresh?.symbols ?? [])
    if (!old.withKey(symbol.key) && (hasFlag(symbol, "constructor") || symbol.kind === "field"))
      addOwner(symbol);
  if (resolver && hasChanged(WHOLE_SCOPE)) {
    const kept = new Set(fresh?.imports.filter(({ wildcard }) => wildcard).map(({ specifier }) => specifier));
    const lost = old.imports.filter(({ wildcard, specifier }) => wildcard && !kept.has(specifier));
    for (const fact of lost)
      for (const name of memberNames(resolver, resolver.modules.imported(old, fact))) names.add(name);
    for (const name of old.module.wildcardNames ?? [])
      if (!fresh?.module.wildcardNames?.includes(name)) names.add(name);
  }
  return names;
}
