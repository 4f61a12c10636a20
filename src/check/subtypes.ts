import type { IndexedSymbol } from "../index/outline.ts";
import { ownersOf } from "../libraries/api.ts";
import { isTypeKind } from "../model/facts.ts";
import { isLibraryFile } from "../model/outline.ts";
import type { Term } from "../model/terms.ts";
import { subtypesOf } from "../read/refs/hierarchy.ts";
import type { Subject } from "./subject.ts";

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
