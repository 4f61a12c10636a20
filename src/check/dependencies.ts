// Finds the imports that a change to a manifest, or the loss of a file, can break.
import { uniqueBy } from "../base/collections.ts";
import { identifiersIn } from "../base/words.ts";
import type { FileTable } from "../index/file-table.ts";
import type { Language } from "../model/language.ts";
import { checkedFamilies } from "../libraries/api.ts";
import type { Environments } from "../libraries/environments.ts";
import { Resolver } from "../semantics/resolver.ts";
import type { Finding } from "./findings.ts";

/** Gives the language whose dependencies or module paths a file declares, among those that the project is written in. */
export async function dependencyListsOf(files: FileTable): Promise<(path: string) => Language | undefined> {
  const used = checkedFamilies(files).filter((family) => family.files > 0);
  const rules = await Promise.all(used.map(async ({ language }) => language.loadCheckRules?.()));
  return (path) =>
    used.find(
      ({ language }, index) => rules[index]?.declaresDependencies(path) || language.modules.isManifest(path),
    )?.language;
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

/**
 * The files with an import that led to one of the project's modules, and leads elsewhere after the change.
 * One that leads to nothing we can see is `lost`: on its own it would pass for an alias or a compiled module.
 */
export async function redirectedImports(
  { state: before }: Environments,
  after: Environments,
  changed: readonly string[],
  dependents: readonly string[],
): Promise<{ paths: string[]; lost: Finding[] }> {
  const { state } = after;
  const isRemapped = checkedFamilies(state.files).some(({ language }) =>
    changed.some((path) => language.modules.isManifest(path)),
  );
  const suspects = isRemapped ? state.paths : changed.some((path) => !state.hasFile(path)) ? dependents : [];
  const [old, fresh] = [new Resolver(before.host), new Resolver(state.host)];
  const paths = new Set<string>();
  const lost: Finding[] = [];
  for (const path of suspects) {
    const file = state.outline(path);
    if (!file?.language.loadCheckRules || !before.hasFile(path)) continue;
    for (const { specifier, start, guarded } of uniqueBy(file.imports, (fact) => fact.specifier)) {
      const [was, is] = [old.modules.moduleOf(file, specifier), fresh.modules.moduleOf(file, specifier)];
      if (was.is !== "module" || (is.is === "module" && is.scope === was.scope)) continue;
      paths.add(path);
      const home = before.files.inScope(was.scope)[0]?.path;
      if (is.is !== "unknown" || guarded || home === undefined || state.isIgnored(home)) continue;
      const line = state.source(path)?.lines.lineOf(start) ?? 1;
      const message = `${specifier} was ${home}, and no longer leads to a module of the project.`;
      lost.push({ code: "MISSING_MODULE", name: specifier, path, line, message, suggestions: [] });
    }
  }
  return { paths: [...paths], lost };
}
