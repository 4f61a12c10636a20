import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { guessedPackageNames } from "./names.ts";
import type { Walk } from "./walk.ts";

/** Call this once the file's own names are bound: the first binding of a name wins, and a guess must lose. */
export function declareImports(walk: Walk, declarations: readonly SyntaxNode[]): void {
  const guesses: { name: string; term: Draft; rank: number }[] = [];
  for (const declaration of declarations) {
    const group = declaration.childOfType("import_spec_list");
    for (const spec of (group ?? declaration).children) {
      const path = spec.field("path");
      if (spec.type !== "import_spec" || !path) continue;
      const specifier = walk.textOf(path).slice(1, -1);
      const alias = spec.field("name");
      const { start, end } = group ? spec : declaration;
      const term = walk.facts.addImport({
        start,
        end,
        specifier,
        wildcard: alias?.type === "dot" ? "use" : undefined,
        namedByTarget: alias || specifier === "C" ? undefined : true,
      });
      if (alias?.type === "package_identifier") walk.scope.bind(walk.textOf(alias), { term });
      if (!alias) guesses.push(...guessedPackageNames(specifier).map((name, rank) => ({ name, term, rank })));
    }
  }
  for (const { name, term } of guesses.toSorted((a, b) => a.rank - b.rank)) walk.scope.bind(name, { term });
}
