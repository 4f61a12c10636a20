import { uniqueBy } from "../base/collections.ts";
import { plural } from "../base/text.ts";
import { alternativesOf } from "../semantics/values.ts";
import type { Dependency } from "../model/checks.ts";
import { hasFlag } from "../model/facts.ts";
import type { Language } from "../model/language.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import { checkedFamilies, uncheckedLanguages, readsLibraries } from "../libraries/api.ts";
import type { Environments } from "../libraries/environments.ts";
import type { DeepResolver } from "../semantics/resolver.ts";
import { memberNames } from "../libraries/surface.ts";

export interface Library {
  name: string;
  language: string;
  /** The file that declares it; absent for a package that was asked for by name and is not declared. */
  manifest?: string;
  installed: boolean;
  version?: string;
  /** The number of public names at its top level, where they were counted. */
  apis?: number;
}

export interface Inventory {
  libraries: Library[];
  omitted?: number;
  /** The languages whose dependencies were not looked for. */
  skipped_languages?: string[];
}

export interface InventoryRequest {
  readonly name?: string | undefined;
  readonly language?: Language | undefined;
  readonly countsApis: boolean;
}

export async function listLibraries(
  environments: Environments,
  { name, language, countsApis }: InventoryRequest,
): Promise<Ladder<Inventory>> {
  const found: Library[] = [];
  const undeclared: Library[] = [];
  const isWanted = ({ name: declared, specifiers }: Dependency): boolean =>
    name === undefined || declared.toLowerCase() === name.toLowerCase() || specifiers.includes(name);
  for (const family of language ? [{ language }] : checkedFamilies(environments.state.files)) {
    for (const resolver of await environments.resolversOf(family.language)) {
      const id = family.language.family;
      for (const dependency of resolver.around.libraries.dependencies().filter(isWanted)) {
        const { manifest, isInstalled, version, specifiers } = dependency;
        const apis = countsApis && { apis: isInstalled ? (countApis(resolver, specifiers) ?? 0) : 0 };
        found.push({
          name: dependency.name,
          language: id,
          manifest,
          installed: isInstalled,
          ...(version && { version }),
          ...apis,
        });
      }
      const apis =
        name !== undefined && found.length + undeclared.length === 0
          ? countApis(resolver, [name])
          : undefined;
      if (name !== undefined && apis !== undefined)
        undeclared.push({ name, language: id, installed: true, apis });
    }
  }
  const libraries = uniqueBy(
    found.length > 0 ? found : undeclared,
    (each) => `${each.manifest} ${each.name}`,
  );
  const unread = language
    ? [language].filter((each) => !readsLibraries(each))
    : uncheckedLanguages(environments);
  const skipped = unread.map(({ id }) => id);
  return {
    steps: libraries.length,
    at(count): Answer<Inventory> {
      const omitted = libraries.length - count;
      const kept = libraries.slice(0, count);
      const none =
        name === undefined
          ? "The project declares no dependencies."
          : `${name} is neither declared nor installed.`;
      const lines = [
        ...kept.map(describe),
        ...(omitted > 0 ? [`… and ${omitted} more. Raise the budget.`] : []),
        ...(skipped.length > 0 ? [`Pleat cannot read the dependencies of ${skipped.join(", ")}.`] : []),
      ];
      return {
        data: {
          libraries: kept,
          ...(omitted > 0 && { omitted }),
          ...(skipped.length > 0 && { skipped_languages: skipped }),
        },
        text: lines.join("\n") || none,
        isNegative: name !== undefined && libraries.length === 0,
      };
    },
  };
}

function describe({ name, version, installed, apis, manifest, language }: Library): string {
  const state = !installed ? "not installed" : apis === undefined ? "installed" : plural(apis, "API");
  return `${[name, version].filter(Boolean).join(" ")}: ${state} (${manifest ?? language})`;
}

/** Undefined where none of the modules is there. */
function countApis(resolver: DeepResolver, specifiers: readonly string[]): number | undefined {
  const { libraries, root, language } = resolver.around;
  const counts = specifiers.flatMap((specifier) => {
    const lookup = libraries.find(specifier, `${libraries.folder ?? root}/file`);
    if (lookup.found === "missing" || lookup.found === "unknown") return [];
    const module = resolver.modules.moduleFrom(lookup, specifier);
    // Where files share a scope, it holds the package's private names too.
    const isPublic = (name: string): boolean =>
      language.modules.scopeOf
        ? alternativesOf(resolver.member(module, name)).some(
            (each) => each.is === "symbols" && each.symbols.some((symbol) => hasFlag(symbol, "exported")),
          )
        : !name.startsWith("_");
    return [...memberNames(resolver, module)].filter(isPublic).length;
  });
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
}
