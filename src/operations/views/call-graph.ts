import * as z from "zod";
import { type IndexedSymbol, isLocal } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { hasFlag } from "../../model/facts.ts";
import { isTestPath } from "../../languages/registry.ts";
import { ownerOf } from "../../read/refs/edges.ts";
import { type Relation, relationsOf } from "../../read/refs/relations.ts";
import { moduleQualifiedName } from "../../read/symbol-lookup.ts";
import { findTargets } from "../../read/targets.ts";
import { readGit } from "../../workspace/git.ts";
import { defineView } from "./view-operation.ts";

export interface GraphNode {
  /** Absent for the top level of a file. */
  id?: string;
  name: string;
  /** `pkg.core.Cart.total`. */
  full_name: string;
  kind: string;
  path: string;
  line: number;
}

/** The definitions that a name can mean, with their neighbours. A caller's line is that of its call. */
export const callGraph = defineView(
  "call-graph",
  { target: z.string() },
  (view, { target }) => {
    const symbols = findTargets(view, target).flatMap((each) => (each.is === "symbol" ? each.symbol : []));
    const all = symbols.map((symbol) => relationsOf(view, symbol, 1));
    const nodes = (relations: readonly Relation[]): GraphNode[] =>
      relations.map(({ symbol, path, line }) => {
        if (symbol) return { ...nodeOf(view, symbol), line };
        const module = view.outline(path)?.language.modules.moduleName(path) || path;
        return { name: path, full_name: module, kind: "module", path, line };
      });
    return {
      definitions: symbols.map((symbol) => nodeOf(view, symbol)),
      callers: nodes(all.flatMap(({ callers }) => callers)),
      possible: nodes(all.flatMap(({ possible }) => possible.filter(({ link }) => link?.isCall))),
      callees: nodes(all.flatMap(({ callees }) => callees)),
      tests: nodes(all.flatMap(({ tests }) => tests.filter(({ isCertain }) => isCertain))),
    };
  },
  ({ definitions, callers }) => [...definitions, ...callers].map(({ path }) => path),
);

const exclude = z.array(z.string()).default([]);

/** Counts of the parsed files, leaving out those with a folder or file name in `exclude`. */
export const projectSummary = defineView("project-summary", { exclude }, (view, input) => {
  const files = view.files.all.filter(({ path, language }) => language && !isExcluded(path, input.exclude));
  const parsed = files.filter(({ status }) => status === "parsed");
  const imported = new Set(parsed.flatMap(({ path }) => (isTestPath(path) ? [] : view.importsOf(path))));
  return {
    version: view.version,
    files: parsed.length,
    symbols: parsed.reduce((sum, { symbols }) => sum + symbols, 0),
    /** The source files that no other imports, tests aside. */
    entry_files: parsed.map(({ path }) => path).filter((path) => !imported.has(path) && !isTestPath(path)),
    problems: files.flatMap(({ path, reason }) => (reason === null ? [] : { path, reason })),
  };
});

/** Every symbol outside a function, and every certain call between two of them. */
export const projectCalls = defineView("project-calls", { exclude }, (view, input) => {
  const outlines = [...view.outlines()].filter(({ path }) => !isExcluded(path, input.exclude));
  const symbols = outlines.flatMap((outline) =>
    outline.symbols.filter((symbol) => !isLocal(symbol) && !hasFlag(symbol, "implicit")),
  );
  const ids = new Map<IndexedSymbol | undefined, string>(symbols.map((each) => [each, view.idOf(each)]));
  const calls = new Map<string, [string, string]>();
  for (const link of outlines.flatMap(({ path }) => view.linksFrom(path))) {
    if (!link.isCall || !link.isCertain) continue;
    const [from, to] = [ids.get(ownerOf(view, link)), ids.get(view.targetOf(link))];
    if (from && to) calls.set(from + to, [from, to]);
  }
  return {
    symbols: symbols.map((symbol) => ({
      ...nodeOf(view, symbol),
      id: view.idOf(symbol),
      signature: symbol.signature,
      is_top_level: symbol.parent < 0,
    })),
    calls: [...calls.values()],
  };
});

/** The commit that is checked out, or "" where there is none. */
export const headCommit = defineView("head-commit", {}, ({ root }) => ({
  commit: readGit(root, ["rev-parse", "--verify", "HEAD"])?.toString().trim() ?? "",
}));

export function isExcluded(path: string, names: readonly string[]): boolean {
  return names.some((name) => `/${path}/`.includes(`/${name}/`));
}

function nodeOf(view: IndexView, symbol: IndexedSymbol): GraphNode {
  return {
    id: view.idOf(symbol),
    name: symbol.qualifiedName,
    full_name: moduleQualifiedName(symbol),
    kind: symbol.kind,
    path: symbol.file.path,
    line: symbol.startLine,
  };
}
