import { getOrCreate } from "../base/collections.ts";
import { quickHash } from "../base/hashes.ts";
import { ancestorsOf, directoryOf, fileNameOf } from "../base/paths.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { type Term, operandsOf } from "../model/terms.ts";
import type { FileTable } from "./file-table.ts";
import { WHOLE_SCOPE, lookupKey, pathKey } from "../semantics/keys.ts";
import type { FileOutline } from "../model/outline.ts";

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
    getOrCreate(surface, lookupKey(file.scope, name), () => []).push(JSON.stringify(description));
  };
  for (const symbol of file.symbols) {
    const { key, flags, holds, returns, bases = [] } = symbol;
    const childKinds = [...new Set(file.childrenOf(symbol).map((child) => child.kind))];
    add(symbol.name, [
      key,
      flags,
      file.symbols[symbol.parent]?.key,
      childKinds,
      file.language.modules.namesakes && symbol.parameterLists,
      [holds, returns, ...bases].map(describe),
    ]);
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
      let detail: unknown = "name" in term ? term.name : "index" in term ? term.index : undefined;
      if (term.op === "symbol") detail = file.symbols[term.index]?.key;
      if (term.op === "import") detail = withoutPosition(file.imports[term.index]);
      const text = JSON.stringify([term.op, detail, operandsOf(term).map(describe)]);
      return `${quickHash(text)}.${quickHash(text, 7)}`;
    });
  };
}

function withoutPosition(fact: object | undefined): object {
  return { ...fact, start: 0, end: 0 };
}
