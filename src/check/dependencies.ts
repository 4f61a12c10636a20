// Finds the imports that a change to a manifest can break.
import { identifiersIn } from "../base/words.ts";
import type { FileTable } from "../index/file-table.ts";
import type { Language } from "../model/language.ts";
import { checkedFamilies } from "../libraries/api.ts";
import type { Environments } from "../libraries/environments.ts";

/** Gives the language whose dependencies a file declares, among those that the project is written in. */
export async function dependencyListsOf(files: FileTable): Promise<(path: string) => Language | undefined> {
  const used = checkedFamilies(files).filter((family) => family.files > 0);
  const rules = await Promise.all(used.map(async ({ language }) => language.loadCheckRules?.()));
  return (path) => used.find((_, index) => rules[index]?.declaresDependencies(path))?.language;
}

/** The files that may import a package which one of the changed files declared, and no longer does. */
export async function importersOfDropped(
  before: Environments,
  after: Environments,
  changed: readonly string[],
): Promise<string[]> {
  const languageOf = await dependencyListsOf(after.state.files);
  const importers = new Set<string>();
  for (const path of changed) {
    const language = languageOf(path);
    if (!language) continue;
    const declared = async (environments: Environments): Promise<string[]> => {
      const resolver = await environments.resolverFor(language, path);
      return resolver?.around.libraries.dependencies().flatMap(({ specifiers }) => specifiers) ?? [];
    };
    const kept = new Set(await declared(after));
    for (const specifier of (await declared(before)).filter((each) => !kept.has(each)))
      for (const other of after.state.filesMentioning(identifiersIn(specifier).at(-1) ?? specifier))
        if (after.state.outline(other)?.language.family === language.family) importers.add(other);
  }
  return [...importers];
}
