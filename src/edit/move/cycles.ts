// Which cycles of imports a move makes, and whether they do harm.
import { getOrCreate, groupBy } from "../../base/collections.ts";
import type { PleatError } from "../../base/errors.ts";
import { directoryOf, isWithin } from "../../base/paths.ts";
import { listed } from "../../base/text.ts";
import { wordPattern } from "../../base/words.ts";
import { type FileOutline, addressOf } from "../../index/outline.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import type { FileChange } from "../file-change.ts";
import { type EarlyUse, Loading, type Module } from "./loading.ts";
import { refusal } from "./needs.ts";
import { type Relocation, ownScope, stemOf } from "./relocation.ts";

const MAX_NAMED = 6;

/** An early use that the move brings about, where `entry` is loaded first. */
export interface Failure extends EarlyUse {
  readonly entry: string;
  /** Whether a program is known to start that way. */
  readonly isReached: boolean;
}

/** Refuses a cycle that fails, and returns those that may. */
export function requireNoHarmfulCycle(move: Relocation, changes: readonly FileChange[]): Doubt[] {
  const results = changes.flatMap(({ path, result }) =>
    result?.outline?.language.family === move.family ? { ...result, outline: result.outline, path } : [],
  );
  if (move.rules.cycles === "all")
    requireNoPackageCycle(move, new Map(results.map((each) => [each.path, each.outline])));
  if (!move.rules.cycles || move.rules.cycles === "all" || move.pieces.length === 0) return [];
  const modules = new Map(
    results.map(({ path, outline, references, visible }) => [
      path,
      { facts: outline, references, text: visible },
    ]),
  );
  const failures = loadFailures(move, modules);
  const fatal = failures.filter(({ isCertain, isReached }) => isCertain && isReached);
  if (fatal[0]) {
    const left = leftBehind(move);
    const needs = left.length > 0 ? left : entangled(move, fatal);
    throw cycleRefusal(" that fails on loading", fatal[0].cycle, needs);
  }
  return failures.slice(0, 1).map(({ path, name, entry, cycle, isCertain }) => ({
    path,
    kind: "code",
    isChanged: true,
    reason: `${name} ${isCertain ? "is" : "may be"} used too early if ${entry} is loaded first, through the cycle ${drawn(cycle)}`,
  }));
}

/** The project as it is now. */
export function presentLoading(move: Relocation): Loading {
  return new Loading(move, move.before, (path) => presentModule(move, path));
}

export function loadFailures(move: Relocation, changed: ReadonlyMap<string, Module>): Failure[] {
  const before = presentLoading(move);
  const after = new Loading(move, move.after, (path) => changed.get(path) ?? presentModule(move, path));
  const homes = move.pieces.map(({ file }) => file.path);
  return cyclesAmong(after, [...changed.keys()]).flatMap((members) => {
    const watched = new Set([...members, ...homes]);
    const failuresFrom = (entry: string, isReached: boolean): Failure[] => {
      const uses = after.earlyUses(entry, members);
      // A new file takes the place of the one that its code came from.
      const former = before.has(entry) ? entry : (move.origins.get(entry)?.path ?? entry);
      const old = uses.length > 0 ? before.earlyUses(former, watched) : [];
      if (!isReached && old.some(({ isCertain }) => isCertain)) return [];
      return uses
        .filter((use) => !old.some(({ name, isCertain }) => name === use.name && isCertain >= use.isCertain))
        .map((use) => ({ ...use, entry, isReached }));
    };
    const failing = new Set([...members].filter((each) => after.earlyUses(each, members).length > 0));
    if (failing.size === 0) return [];
    const starts = startsOf(move, members, changed);
    return [
      ...starts.flatMap((start) => failuresFrom(start, true)),
      ...[...failing].flatMap((member) => failuresFrom(member, false)),
    ].sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
  });
}

function presentModule({ view, family }: Relocation, path: string): Module | undefined {
  const facts = view.outline(path);
  if (facts?.language.family !== family) return undefined;
  return { facts, references: view.references(path), text: view.source(path).text };
}

/** Each set of files that import one another, directly or not, and that has one of `paths`. */
function cyclesAmong(loading: Loading, paths: readonly string[]): Set<string>[] {
  const reached = reachedFrom(paths, (path) => loading.importsOf(path));
  const edges = [...reached].flatMap((from) => loading.importsOf(from).map((to) => ({ from, to })));
  const importers = groupBy(edges, ({ to }) => to);
  const cycles: Set<string>[] = [];
  for (const path of paths) {
    if (cycles.some((members) => members.has(path))) continue;
    const above = reachedFrom([path], (each) => importers.get(each)?.map(({ from }) => from) ?? []);
    const members = reachedFrom([path], (each) => loading.importsOf(each).filter((to) => above.has(to)));
    if (members.size > 1) cycles.push(members);
  }
  return cycles;
}

function reachedFrom(starts: readonly string[], next: (path: string) => string[]): Set<string> {
  const reached = new Set(starts);
  for (const path of reached) for (const each of next(path)) reached.add(each);
  return reached;
}

/** The files through which a program comes to a cycle. Where modules are public by their names, that is any of them. */
function startsOf(
  move: Relocation,
  members: ReadonlySet<string>,
  changed: ReadonlyMap<string, Module>,
): string[] {
  const { view, rules } = move;
  const all = [...members];
  if (rules.cycles === "import") return all;
  const isFront = (path: string): boolean =>
    rules.isEntry?.(path, move.after) === true ||
    (/^(?:index|main)$/.test(stemOf(path)) && all.every((each) => isWithin(directoryOf(path), each)));
  const importers = [...view.outlines()].flatMap(({ path }) =>
    view.importsOf(path).some((each) => members.has(each)) ? path : [],
  );
  const outside = new Set([...importers, ...changed.keys()].filter((path) => !members.has(path)));
  const starts = [...all.filter(isFront), ...outside];
  return starts.length > 0 ? starts : all;
}

function requireNoPackageCycle(move: Relocation, changed: ReadonlyMap<string, FileOutline>): void {
  const known = new Map<string, string[]>();
  const importsOf = (scope: string): string[] =>
    getOrCreate(known, scope, () =>
      move
        .pathsInScope(scope)
        .flatMap((path) => changed.get(path) ?? move.view.outline(path) ?? [])
        .flatMap((outline) =>
          outline.imports.flatMap(
            (fact) => move.locate(fact.specifier, outline.path, move.after, outline) ?? [],
          ),
        )
        .filter((each) => each !== scope),
    );
  for (const scope of new Set([...changed.values()].map(ownScope))) {
    // The shortest way to each package.
    const ways = new Map([[scope, [scope]]]);
    for (const [last, way] of ways) {
      if (importsOf(last).includes(scope)) {
        const folders = way.map((each) => directoryOf(move.pathsInScope(each)[0] ?? "") || ".");
        throw cycleRefusal("", folders, leftBehind(move));
      }
      for (const next of importsOf(last)) if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
}

function drawn(cycle: readonly string[]): string {
  return [...cycle, cycle[0]].join(" -> ");
}

function cycleRefusal(harm: string, cycle: readonly string[], needs: string[]): PleatError {
  const advice =
    needs.length > 0 ? `MOVE ${listed(needs, MAX_NAMED, ", ")} in the same call, or choose` : "Choose";
  return refusal(`it would make a cycle of imports${harm}: ${drawn(cycle)}. ${advice} another place.`, {
    needs,
  });
}

/** What needs the moved code while it loads, and is itself used in the new place. */
function entangled({ view, pieces }: Relocation, failures: readonly Failure[]): string[] {
  const addresses = failures.flatMap(({ path, name, user = "" }) => {
    const to = pieces.find(({ symbols }) => symbols.some((each) => each.name === name))?.to;
    const symbol = view.outline(path)?.named(user)[0];
    const isUsedThere = to && to !== path && view.outline(to) && wordPattern(user).test(view.source(to).text);
    return symbol && isUsedThere ? addressOf(symbol) : [];
  });
  return [...new Set(addresses)];
}

/** All that the moved code needs of its old scope, directly or not. */
export function leftBehind(move: Relocation): string[] {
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
