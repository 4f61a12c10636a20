// What a newcomer asks first.
import { groupBy } from "../base/collections.ts";
import { compareText, isWithin } from "../base/paths.ts";
import { listed, plural } from "../base/text.ts";
import type { IndexView } from "../index/view.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import { entryPointsOf } from "../read/graph/entry-points.ts";
import { type Declared, declarationsOf } from "../read/graph/manifests.ts";
import { type Package, packagesOf } from "../read/graph/packages.ts";
import { roleOf } from "../read/graph/roles.ts";
import type { Route } from "../read/routes/route.ts";
import { type UnreadFile, countUnparsed, listUnread, unindexedCode } from "../read/unread.ts";
import { commandLine } from "../review/suite.ts";

export interface Overview {
  languages: { name: string; files: number; lines: number }[];
  packages: Package[];
  entry_points: { name: string; path: string; line: number; kind: string; alias?: string }[];
  /** For a POSIX shell in the root. They are read from manifests, and were not tried. */
  commands: string[];
  /** Code whose symbols are unknown, in whole or in part. */
  not_parsed: UnreadFile[];
  /** How many of each list the budget cut. */
  left_out?: Partial<Record<List, number>>;
}

const LISTS = ["packages", "entry_points", "commands", "not_parsed"] as const;
type List = (typeof LISTS)[number];

const ROLE_NOTES = {
  source: "",
  test: " [tests]",
  side: " [examples, benchmarks or tooling]",
  derived: " [generated or vendored]",
};
const MAX_DEPENDENCIES = 10;
const MAX_ROUTES = 2;

export function overviewOf(view: IndexView, scope = ""): Overview {
  const declarations = declarationsOf(view);
  const isInScope = ({ path }: { path: string }): boolean => isWithin(scope, path);
  const files = view.files.all.filter(isInScope);
  const unread = [
    ...files.flatMap(({ path, status, reason, language }) =>
      reason !== null && status !== "skipped" && (status !== "withheld" || language) ? { path, reason } : [],
    ),
    ...unindexedCode(view)
      .filter(isInScope)
      .map(({ path, reason }) => ({ path, reason })),
  ];
  return {
    languages: [...groupBy(files, ({ language }) => language)]
      .flatMap(([name, own]) =>
        name ? { name, files: own.length, lines: own.reduce((sum, { lines }) => sum + lines, 0) } : [],
      )
      .sort((a, b) => b.lines - a.lines || compareText(a.name, b.name)),
    packages: packagesOf(view, declarations).filter((each) => isInScope(each) || isWithin(each.path, scope)),
    entry_points: entryPointsOf(view, declarations)
      .filter(isInScope)
      .map(({ kind, alias, path, symbol }) => ({
        name: symbol?.qualifiedName ?? path,
        path,
        line: symbol?.startLine ?? 1,
        kind,
        ...(alias && { alias }),
      })),
    commands: commandsOf(
      declarations.filter(
        ({ manifest, folder }) =>
          roleOf(view, manifest) === "source" && (isWithin(scope, folder) || isWithin(folder, scope)),
      ),
    ),
    not_parsed: unread,
  };
}

/** The outermost first, since they mostly run the others. */
function commandsOf(declarations: readonly Declared[]): string[] {
  const depthOf = ({ manifest }: Declared): number => manifest.split("/").length;
  const lines = declarations
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .flatMap(({ folder, commands = [] }) => commands.map((argv) => commandLine({ directory: folder, argv })));
  return [...new Set(lines)];
}

export function overview(view: IndexView, scope: string, routes: readonly Route[]): Ladder<Overview> {
  const all = overviewOf(view, scope);
  // Each file of handlers stands for its routes, which may be hundreds.
  const served = groupBy(
    routes.filter(({ path }) => isWithin(scope, path)),
    ({ path }) => path,
  );
  for (const [path, own] of served) {
    const named = own.map(({ method, route }) => `${method} ${route}`);
    all.entry_points.push({
      name: path,
      path,
      line: own[0]?.line ?? 1,
      kind: "routes",
      alias: listed(named, MAX_ROUTES, ", "),
    });
  }
  const order = LISTS.flatMap((list) =>
    all[list].map((_, index) => ({ list, turn: list === "packages" ? index / 3 : index })),
  ).sort((a, b) => a.turn - b.turn);
  const unknown = all.not_parsed
    .flatMap(({ path }) => view.files.get(path) ?? [])
    .filter(({ status }) => status === "text");
  const unknownPaths = new Set(unknown.map(({ path }) => path));
  const broken = all.not_parsed.filter(({ path }) => !unknownPaths.has(path));
  const gaps = [countUnparsed(unknown) ?? [], broken.length > 0 ? listUnread(broken) : []].flat();

  return {
    steps: order.length,
    at(step): Answer<Overview> {
      const kept = groupBy(order.slice(0, step), ({ list }) => list);
      const countOf = (list: List): number => kept.get(list)?.length ?? 0;
      const cut = LISTS.filter((list) => countOf(list) < all[list].length);
      const data: Overview = {
        languages: all.languages,
        packages: all.packages.slice(0, countOf("packages")),
        entry_points: all.entry_points.slice(0, countOf("entry_points")),
        commands: all.commands.slice(0, countOf("commands")),
        not_parsed: all.not_parsed.slice(0, countOf("not_parsed")),
        ...(cut.length > 0 && {
          left_out: Object.fromEntries(cut.map((list) => [list, all[list].length - countOf(list)])),
        }),
      };
      const section = (list: List, rows: readonly string[]): string[] => {
        const title = list.replace("_", " ");
        if (all[list].length === 0) return [`${title}: none found`];
        return [
          `${title}${cut.includes(list) ? ` (${rows.length} of ${all[list].length})` : ""}:`,
          ...rows.map((row) => ` ${row}`),
        ];
      };
      const languages = all.languages.map(
        ({ name, files, lines }) => `${name} ${plural(files, "file")}, ${plural(lines, "line")}`,
      );
      const lines = [
        `languages: ${languages.join("; ") || "none that Pleat parses"}`,
        ...section("packages", data.packages.map(packageRow)),
        ...section("entry_points", data.entry_points.map(entryRow)),
        ...section("commands", data.commands),
        `not parsed: ${gaps.join("; ") || "no source file"}`,
        ...(cut.some((list) => list !== "not_parsed")
          ? ["For the rest, narrow the scope or raise the budget."]
          : []),
      ];
      return { data, text: lines.join("\n") };
    },
  };
}

function packageRow({ name, manifest, part_of, role, files, dependencies }: Package): string {
  const uses =
    dependencies.length > 0 && role === "source" ? ` -> ${listed(dependencies, MAX_DEPENDENCIES, " ")}` : "";
  return `${part_of ? " " : ""}${name} (${manifest ? `${manifest}, ` : ""}${plural(files, "file")})${ROLE_NOTES[role]}${uses}`;
}

function entryRow({ name, path, line, kind, alias }: Overview["entry_points"][number]): string {
  return `${kind}${alias ? ` ${alias}` : ""}: ${path}${name === path ? "" : `:${line} ${name}`}`;
}
