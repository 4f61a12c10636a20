import { uniqueBy } from "../../base/collections.ts";
import { compareText } from "../../base/paths.ts";
import type { IndexedSymbol } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { languageOfText } from "../../languages/registry.ts";
import { hasFlag, isRoutineKind } from "../../model/facts.ts";
import type { Language } from "../../model/language.ts";
import type { Entry } from "../../packaging/ecosystem.ts";
import { ECOSYSTEMS } from "../../packaging/registry.ts";
import { alternativesOf } from "../../semantics/values.ts";
import { type Declared, declarationsOf } from "./manifests.ts";
import { roleOf } from "./roles.ts";

export interface EntryPoint extends Pick<Entry, "kind" | "alias"> {
  readonly path: string;
  /** Undefined where it is a whole file. */
  readonly symbol?: IndexedSymbol | undefined;
}

/** Most shell scripts are chores, and not the product. */
const SHEBANG = {
  word: "usr",
  isScript: (path: string, text: string): boolean =>
    text.startsWith("#!") && (/(?:^|\/)bin\/[^/]+$/.test(path) || runsFromTop(languageOfText(path, text))),
};

/** Where the product starts or is imported: first what manifests say, then what the code shows. */
export function entryPointsOf(
  view: IndexView,
  declarations: readonly Declared[] = declarationsOf(view),
): EntryPoint[] {
  const declared = declarations
    .filter(({ manifest }) => roleOf(view, manifest) === "source")
    .flatMap(({ entries = [] }) => entries)
    .flatMap(({ kind, alias, path, symbol }) =>
      path === undefined
        ? []
        : { kind, alias, path, symbol: symbol ? view.outline(path)?.named(symbol)[0] : undefined },
    );
  const mains = ["main", "Main"]
    .flatMap((name) => view.symbolsNamed(name))
    .filter(startsProgram)
    .map((symbol) => ({ kind: "program" as const, path: symbol.file.path, symbol }));
  const manifests = new Set(declarations.map(({ manifest }) => manifest));
  const scripts = [SHEBANG, ...ECOSYSTEMS.flatMap(({ scripts: rule }) => rule ?? [])].flatMap(
    ({ word, isScript }) =>
      view
        .filesThatMayHold(word)
        .filter(
          ({ status, path }) =>
            status === "parsed" && !manifests.has(path) && roleOf(view, path) === "source",
        )
        .filter((file) => isScript(file.path, view.textToScan(file).text))
        .map(({ path }) => ({ kind: "program" as const, path })),
  );
  const programs = new Set(mains.map(({ symbol }) => symbol.file.scope));
  const found = [...mains, ...scripts]
    .filter(({ path }) => roleOf(view, path) === "source")
    .sort((a, b) => a.path.split("/").length - b.path.split("/").length || compareText(a.path, b.path));
  // Where files share their names, a package with a `main` cannot be imported.
  const isProgram = ({ kind, path }: EntryPoint): boolean => {
    const outline = view.outline(path);
    return kind === "api" && outline?.language.modules.scopeOf !== undefined && programs.has(outline.scope);
  };
  return uniqueBy<EntryPoint>(
    [...declared.filter((entry) => !isProgram(entry)), ...found],
    ({ kind, path }) => `${kind} ${path}`,
  );
}

function startsProgram(symbol: IndexedSymbol): boolean {
  return (
    isRoutineKind(symbol.kind) &&
    !hasFlag(symbol, "declaration") &&
    ((symbol.parent < 0 && symbol.owner === undefined) || hasFlag(symbol, "static")) &&
    !runsFromTop(symbol.file.language)
  );
}

function runsFromTop(language: Language | undefined): boolean {
  return language !== undefined && ECOSYSTEMS.some(({ withoutMain }) => withoutMain === language.family);
}

/** What an importer of this module can name, wherever it is declared. */
export function publicSymbolsOf(view: IndexView, path: string): IndexedSymbol[] {
  const scope = view.outline(path)?.scope;
  return (scope === undefined ? [] : view.host.outlinesIn(scope)).flatMap((outline) =>
    outline.exports
      .flatMap(({ term }) => alternativesOf(view.resolver.evaluate(term, outline)))
      .flatMap((value) => (value.is === "symbols" ? value.symbols : []))
      .filter((symbol) => hasFlag(symbol, "exported")),
  );
}
