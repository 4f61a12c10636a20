import { getOrCreate } from "../base/collections.ts";
import { ancestorsOf, directoryOf, fileNameOf } from "../base/paths.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { hasFlag, isTypeKind } from "../model/facts.ts";
import type { Term } from "../model/terms.ts";
import type { FileTable } from "./file-table.ts";
import { WHOLE_SCOPE, childrenKey, lookupKey, pathKey } from "../semantics/keys.ts";
import type { FileOutline, IndexedSymbol } from "../model/outline.ts";

/**
 * The lookups whose answer may differ between two versions of a file. After a rename whose uses are known to mean
 * what they meant, `newNames` makes those uses count as unchanged.
 */
export function changedLookups(
  before: FileOutline | undefined,
  after: FileOutline | undefined,
  newNames?: ReadonlySet<string>,
): number[] {
  const [old, fresh] = [surfaceOf(before), surfaceOf(after)];
  const isSame = comparison(before, after, newNames);
  return [...new Set([...old.keys(), ...fresh.keys()])].filter(
    (key) => !isSame(old.get(key), fresh.get(key)),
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

/** For each lookup that a file answers, all that the resolver can learn from the answer. */
function surfaceOf(file: FileOutline | undefined): Map<number, unknown[]> {
  const surface = new Map<number, unknown[]>();
  if (!file) return surface;
  const add = (name: string, description: unknown): void => {
    getOrCreate(surface, lookupKey(file.scope, name), () => []).push(description);
  };
  const shapeOf = (symbol: IndexedSymbol): unknown => {
    const { key, flags, holds, returns, receiver, bases, typeParameters, signatures, parameterLists } =
      symbol;
    return [key, flags, holds, returns, receiver, bases, typeParameters, signatures ?? [parameterLists]];
  };
  for (const symbol of file.symbols) {
    const children = file.childrenOf(symbol);
    const childKinds = [...new Set(children.map((child) => child.kind))];
    add(symbol.name, [shapeOf(symbol), file.symbols[symbol.parent]?.key, childKinds]);
    // Constructors, and the one method of an interface, are found without their names.
    const listed = (child: IndexedSymbol): unknown =>
      hasFlag(child, "constructor") || !child.body ? shapeOf(child) : child.key;
    if (isTypeKind(symbol.kind))
      getOrCreate(surface, childrenKey(symbol), () => []).push(children.map(listed));
  }
  for (const { name, term } of file.exports) add(name, term);
  const unnamed = file.imports.filter((fact) => fact.wildcard || fact.namedByTarget).map(withoutPosition);
  add(WHOLE_SCOPE, [{ ...file.module, summary: undefined }, unnamed, file.syntaxErrors.length > 0]);
  return surface;
}

type Fields = Readonly<Record<string, unknown>>;

/** Compares facts of two versions of a file, in a way that does not depend on where things stand in it. */
function comparison(
  before: FileOutline | undefined,
  after: FileOutline | undefined,
  newNames: ReadonlySet<string> | undefined,
): (old: unknown, fresh: unknown) => boolean {
  // Terms share their operands, so a walk that did not remember them could take exponential time.
  const equals = new Map<object, object[]>();
  const meaningOf = (fact: object, file: FileOutline | undefined): Fields => {
    const term = fact as Term;
    if (term.op === "symbol") return { op: term.op, key: file?.symbols[term.index]?.key };
    if (term.op !== "import") return fact as Fields;
    return { ...withoutPosition(file?.imports[term.index]), typeName: term.typeName };
  };
  // Facts that were stored and facts that are fresh differ in the order of their fields, and in which are left out.
  const hasSameFields = (old: Fields, fresh: Fields): boolean => {
    for (const name in old) if (!isSame(old[name], fresh[name])) return false;
    for (const name in fresh) if (!(name in old) && !isSame(undefined, fresh[name])) return false;
    return true;
  };
  function isSame(old: unknown, fresh: unknown): boolean {
    if (typeof old !== "object" || typeof fresh !== "object" || !old || !fresh)
      return (old ?? false) === (fresh ?? false);
    if (Array.isArray(old) || Array.isArray(fresh)) {
      if (!Array.isArray(old) || !Array.isArray(fresh)) return false;
      return old.length === fresh.length && old.every((item, at) => isSame(item, fresh[at]));
    }
    if (equals.get(fresh)?.includes(old)) return true;
    const [was, is] = [meaningOf(old, before), meaningOf(fresh, after)];
    const isRenamed =
      newNames?.has(is.name as string) && /^(?:import|global|member)$/.test((fresh as Term).op);
    if (!hasSameFields(was, isRenamed ? { ...is, name: was.name } : is)) return false;
    if ("of" in fresh || "items" in fresh) getOrCreate(equals, fresh, () => []).push(old);
    return true;
  }
  return isSame;
}

function withoutPosition(fact: object | undefined): Fields {
  return { ...fact, start: 0, end: 0 };
}
