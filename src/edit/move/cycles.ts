import { getOrCreate } from "../../base/collections.ts";
import { directoryOf } from "../../base/paths.ts";
import { contains } from "../../base/positions.ts";
import { listed } from "../../base/text.ts";
import { type FileOutline, addressOf } from "../../index/outline.ts";
import { type ReferenceFact, isRoutineKind } from "../../model/facts.ts";
import type { Term } from "../../model/terms.ts";
import type { FileChange } from "../file-change.ts";
import { refusal } from "./needs.ts";
import { runsOnLoad } from "./pieces.ts";
import { type Relocation, ownScope } from "./relocation.ts";

const MAX_NAMED = 6;

/** By the scope that is imported: whether the importer needs a name of it while it loads. */
type Edges = Map<string, boolean>;

export function requireNoCycle(move: Relocation, changes: readonly FileChange[]): void {
  const { view, rules, family } = move;
  if (!rules.cycles || (move.pieces.length === 0 && !rules.packages)) return;
  const results = new Map(changes.map(({ path, result }) => [path, result]));
  const edgesIn = (
    outline: FileOutline,
    references: () => readonly ReferenceFact[],
    isAfter: boolean,
  ): [string, boolean][] =>
    outline.imports.flatMap((fact, index): [string, boolean][] => {
      const isDeferred = outline.symbols.some((each) => isRoutineKind(each.kind) && contains(each, fact));
      const files = isAfter ? move.after : move.before;
      const scope =
        fact.typeOnly || isDeferred ? undefined : move.locate(fact.specifier, outline.path, files, outline);
      if (scope === undefined) return [];
      const submodule = fact.name && outline.language.modules.submodule?.(scope, fact.name, files);
      const uses =
        rules.cycles === "all"
          ? []
          : references().filter((each) => each.kind !== "import" && importIn(each.term) === index);
      const isNamed = rules.cycles === "import" && !submodule && (fact.name ?? fact.wildcard) !== undefined;
      if (rules.cycles === "use" && uses.length > 0 && uses.every(({ kind }) => kind === "type")) return [];
      const isEager = uses.some((each) => each.kind !== "type" && runsOnLoad(outline, each));
      return [[submodule || scope, rules.cycles === "all" || isNamed || isEager]];
    });
  const graph = (isAfter: boolean): ((scope: string) => Edges) => {
    const known = new Map<string, Edges>();
    return (scope) =>
      getOrCreate(known, scope, () => {
        const paths = isAfter
          ? move.pathsInScope(scope)
          : view.files.inScope(`${family}:${scope}`).map(({ path }) => path);
        const edges = paths.flatMap((path) => {
          const result = isAfter ? results.get(path) : undefined;
          const outline = result?.outline ?? view.outline(path);
          return outline ? edgesIn(outline, () => result?.references ?? view.references(path), isAfter) : [];
        });
        return new Map(edges.filter(([to]) => to !== scope).sort((a, b) => Number(a[1]) - Number(b[1])));
      });
  };
  const [before, after] = [graph(false), graph(true)];
  const homes = new Map(
    move.pieces.flatMap(({ to, file }) =>
      file.outline ? [[move.scopeAt(to), ownScope(file.outline)] as const] : [],
    ),
  );
  const home = (scope: string): string => homes.get(scope) ?? scope;
  const touched = changes.flatMap(({ result }) =>
    result?.outline && result.outline.language.family === family ? ownScope(result.outline) : [],
  );
  for (const scope of new Set(touched)) {
    for (const next of [...after(scope).keys()].filter((each) => !before(scope).has(each))) {
      const cycle = pathBetween(after, next, scope);
      const steps = cycle?.map((to, index) => [cycle[index - 1] ?? scope, to] as const) ?? [];
      // The same cycle may have been there already, through the file that the code came from.
      const outer = steps.filter(([from, to]) => home(from) !== home(to));
      const isOld =
        rules.cycles !== "all" &&
        outer.length > 0 &&
        outer.every(([from, to]) => before(home(from)).has(home(to)));
      if (!cycle || isOld || !steps.some(([from, to]) => after(from).get(to))) continue;
      const nameOf = (each: string): string =>
        rules.packages ? directoryOf(move.pathsInScope(each)[0] ?? "") || "." : each;
      const left = leftBehind(move);
      throw refusal(
        `it would make a cycle of imports${rules.cycles === "all" ? "" : " that fails on loading"}: ${[scope, ...cycle].map(nameOf).join(" -> ")}. ${
          left.length > 0 ? `MOVE ${listed(left, MAX_NAMED, ", ")} in the same call, or choose` : "Choose"
        } another place.`,
        { needs: left },
      );
    }
  }
}

function importIn(term: Term): number | undefined {
  return term.op === "import" ? term.index : term.op === "member" ? importIn(term.of) : undefined;
}

/** The shortest, with both of its ends. */
function pathBetween(edgesOf: (scope: string) => Edges, from: string, to: string): string[] | undefined {
  const paths = new Map([[from, [from]]]);
  for (const [scope, path] of paths) {
    if (scope === to) return path;
    for (const next of edgesOf(scope).keys()) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return undefined;
}

/** All that the moved code needs of its old scope, directly or not. */
function leftBehind(move: Relocation): string[] {
  const { view } = move;
  const moved = move.pieces.flatMap(({ symbols }) => symbols);
  const found = new Set(moved);
  for (const user of found) {
    for (const link of view
      .linksFrom(user.file.path)
      .filter(({ start }) => user.start <= start && start < user.end)) {
      const target = view.targetOf(link);
      if (
        target?.file.scope === user.file.scope &&
        target.parent < 0 &&
        (!move.isTypeOnly(target) || move.rules.cycles !== "import")
      )
        found.add(target);
    }
  }
  return [...new Set([...found].filter((each) => !moved.includes(each) && !each.owner).map(addressOf))];
}
