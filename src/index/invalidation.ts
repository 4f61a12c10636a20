import { getOrCreate } from "../base/collections.ts";
import { quickHash } from "../base/hashes.ts";
import { ancestorsOf, directoryOf, fileNameOf } from "../base/paths.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import { type Term, withOperands } from "../model/terms.ts";
import type { FileTable } from "./file-table.ts";
import { WHOLE_SCOPE, childrenKey, lookupKey, pathKey } from "../semantics/keys.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";

/** The lookups whose answer may differ between two versions of a file. */
export function changedLookups(before: FileOutline | undefined, after: FileOutline | undefined): number[] {
  const [old, fresh] = [surfaceOf(before), surfaceOf(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])].filter(
    (key) => old.get(key)?.join() !== fresh.get(key)?.join(),
  );
}

/** The questions about paths whose answer may differ now that a file has changed, appeared or gone. */
export function changedPathQuestions(
  path: string,
  change: "edited" | "added" | "removed",
  before: FileTable,
): number[] {
  const keys = LANGUAGES.some(({ modules }) => modules.isManifest(path)) ? [pathKey("manifest", path)] : [];
  if (change === "edited") return keys;
  // A removal may be one of several that empty a directory, so each counts as if it were the last.
  const directories = ancestorsOf(path).filter(
    (directory) => change === "removed" || !before.hasDirectory(directory),
  );
  return [
    ...keys,
    pathKey("hasFile", path),
    pathKey("filesIn", directoryOf(path)),
    pathKey("filesNamed", fileNameOf(path)),
    ...directories.map((directory) => pathKey("hasDirectory", directory)),
  ];
}

/** For each lookup that a file answers, a description of all that the resolver can learn from the answer. */
function surfaceOf(file: FileOutline | undefined): Map<number, string[]> {
  const surface = new Map<number, string[]>();
  if (!file) return surface;
  const describe = termDescriber(file);
  const add = (name: string, description: unknown): void => {
    getOrCreate(surface, lookupKey(file.scope, name), () => []).push(canonical(description));
  };
  const shapeOf = (symbol: IndexedSymbol): unknown => {
    const { key, flags, holds, returns, receiver, bases, typeParameters, signatures, parameterLists } =
      symbol;
    const terms = [[holds, returns, receiver], bases, typeParameters, signatures];
    return [key, flags, !signatures && canonical(parameterLists), terms.map((list) => list?.map(describe))];
  };
  for (const symbol of file.symbols) {
    const children = file.childrenOf(symbol);
    const childKinds = [...new Set(children.map((child) => child.kind))];
    add(symbol.name, [shapeOf(symbol), file.symbols[symbol.parent]?.key, childKinds]);
    // Constructors, and the one method of an interface, are found without their names.
    const listed = (child: IndexedSymbol): unknown =>
      hasFlag(child, "constructor") || !child.body ? shapeOf(child) : child.key;
    if (isTypeKind(symbol.kind))
      getOrCreate(surface, childrenKey(symbol), () => []).push(JSON.stringify(children.map(listed)));
  }
  for (const { name, term } of file.exports) add(name, describe(term));
  const unnamed = file.imports.filter((fact) => fact.wildcard || fact.namedByTarget).map(withoutPosition);
  add(WHOLE_SCOPE, [
    { ...file.module, summary: undefined, value: describe(file.module.value) },
    unnamed,
    file.syntaxErrors.length > 0,
  ]);
  return surface;
}

/** Digests a term in a way that does not depend on where things stand in the file. */
function termDescriber(file: FileOutline): (term: Term | undefined) => string {
  const digests = new Map<Term, string>();
  return function describe(term: Term | undefined): string {
    if (!term) return "";
    return getOrCreate(digests, term, () => {
      let meant: unknown = withOperands(term, (operand) => ({ op: "global", name: describe(operand) }));
      if (term.op === "symbol") meant = file.symbols[term.index]?.key;
      if (term.op === "import") meant = withoutPosition(file.imports[term.index]);
      const text = canonical(meant);
      return `${quickHash(text)}.${quickHash(text, 7)}`;
    });
  };
}

function withoutPosition(fact: object | undefined): object {
  return { ...fact, start: 0, end: 0 };
}

/** Facts that were stored and facts that are fresh differ in the order of their fields, and in which are left out. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "";
  const fields = Object.entries(value).filter(([, held]) => held !== undefined && held !== false);
  return `{${fields
    .map(([name, held]) => `${name}:${canonical(held)}`)
    .sort()
    .join()}}`;
}
