import { join } from "node:path";
import * as z from "zod";
import { groupBy, uniqueBy } from "../../base/collections.ts";
import { PleatError, messageOf } from "../../base/errors.ts";
import { clones, deadCode } from "../../operations/audit/survey.ts";
import { libraries } from "../../operations/check/libraries.ts";
import type { Engine } from "../../operations/engine.ts";
import { index, status } from "../../operations/read/indexing.ts";
import { type GraphNode, callGraph } from "../../operations/views/call-graph.ts";
import { matchingLines } from "../../operations/views/matching-lines.ts";
import { type ForeignTool, dataOf, defineTool } from "../tool.ts";
import type { Projects } from "./projects.ts";

const PYTHON_ESCAPES: Readonly<Record<string, string>> = { "\\A": "^", "\\Z": "$" };

/** The tools that load a project or survey it. */
export function projectTools(projects: Projects): ForeignTool[] {
  const apiCounts = new Map<string, number>();
  return [
    defineTool({
      name: "index_project",
      description: "Index a project, and make it the current one.",
      effect: "keep",
      input: { root_path: z.string().min(1), force_rebuild: z.boolean().default(false) },
      async run({ root_path: root, force_rebuild: force }, options) {
        const engine = projects.open(root);
        const before = await dataOf(engine, status, {}, options);
        const after = await dataOf(engine, index, { force }, options);
        projects.current = projects.withLibraries = engine;
        const cached = !force && before.indexed && before.version === after.version;
        return { success: true, symbols_indexed: after.symbols, root: engine.root, cached };
      },
    }),
    defineTool({
      name: "load_project_deps",
      description:
        "Read a project's declared Python dependencies, and count the APIs of those that are installed.",
      effect: "keep",
      input: { root_path: z.string().min(1) },
      async run({ root_path: root }, options) {
        const engine = projects.open(root);
        const found = await dataOf(engine, libraries, { apis: true, lang: "python" }, options);
        const all = uniqueBy(found.libraries, ({ name }) => name);
        const loaded = all.filter(({ installed }) => installed);
        projects.withLibraries = engine;
        for (const { name, apis = 0 } of loaded) apiCounts.set(name, apis);
        return {
          success: true,
          packages_loaded: loaded.map(({ name }) => name),
          total_apis: loaded.reduce((sum, { apis = 0 }) => sum + apis, 0),
          packages_missing: all.filter(({ installed }) => !installed).map(({ name }) => name),
        };
      },
    }),
    defineTool({
      name: "load_package_apis",
      description: "Count the public APIs of one Python package.",
      effect: "keep",
      input: { package_name: z.string().min(1) },
      async run({ package_name: name }, options) {
        const found = await dataOf(projects.any(), libraries, { name, lang: "python" }, options);
        const [{ apis = 0, name: declared } = { name }] = found.libraries;
        apiCounts.set(declared, apis);
        return { success: true, package: name, api_count: apis };
      },
    }),
    defineTool({
      name: "get_project_stats",
      description: "Count the current project's symbols, and the APIs that were loaded.",
      effect: "read",
      input: {},
      async run(_input, options) {
        const { symbols } = await dataOf(projects.requireCurrent(), index, {}, options);
        const apis = [...apiCounts.values()].reduce((sum, count) => sum + count, 0);
        return { success: true, symbols, dependency_apis: apis, indexed: true };
      },
    }),
    defineTool({
      name: "find_dead_code",
      description: "List the symbols that no entry point reaches.",
      effect: "read",
      input: {
        entrypoints: z.array(z.string()).default([]).describe("Symbols that count as used"),
        ignore_patterns: z.array(z.string()).default([]).describe("Regexes of paths to leave out"),
        include_tests: z.boolean().default(true).describe("Use by tests keeps a symbol alive (true)"),
      },
      async run({ entrypoints, ignore_patterns: patterns, include_tests: withTests }, options) {
        const engine = projects.requireCurrent();
        const ignored = patterns.map(pathPattern);
        const request = { entrypoints, without_tests: !withTests, closed: true };
        const { dead, skipped } = await dataOf(engine, deadCode, request, options);
        const kept = dead.filter(({ path }) =>
          ignored.every((pattern) => !pattern.test(path) && !pattern.test(`/${path}`)),
        );
        const named = groupBy(kept, ({ module, name }) => (module ? `${module}.${name}` : name));
        const symbols = [...named].map(([symbol, places]) => ({
          symbol,
          locations: places.map(({ path, line, kind }) => [join(engine.root, path), line, kind]),
          confidence: places[0]?.confidence,
        }));
        return { success: true, dead_symbols: symbols, count: symbols.length, ...listed("skipped", skipped) };
      },
    }),
    defineTool({
      name: "find_similar_code",
      description: "List pairs of functions that are alike.",
      effect: "read",
      input: { threshold: z.number().min(0).max(1).default(0.85).describe("The least similarity (0.85)") },
      async run({ threshold }, options) {
        const engine = projects.requireCurrent();
        const request = { threshold: Math.max(threshold, 0.01), min_tokens: 10 };
        const found = await dataOf(engine, clones, request, options);
        const pairs = found.pairs.map(({ a, b, similarity }) => {
          const [symbol_a, symbol_b] = [a, b].map(({ path, name, start_line, end_line }) => ({
            file: join(engine.root, path),
            name,
            lines: [start_line, end_line],
          }));
          return { symbol_a, symbol_b, similarity };
        });
        const cut = found.truncated && { truncated: true };
        return { success: true, pairs, count: pairs.length, ...cut, ...listed("skipped", found.skipped) };
      },
    }),
    defineTool({
      name: "explore_call_graph",
      description: "A symbol's definitions, callers and callees.",
      effect: "read",
      hasBaseline: true,
      input: { symbol_name: z.string().min(1) },
      async run({ symbol_name: symbol }, options) {
        const engine = projects.requireCurrent();
        try {
          const found = await dataOf(engine, callGraph, { target: symbol }, options);
          const callers = (nodes: GraphNode[]): object[] =>
            nodes.map((node) => ({ caller: node.full_name, ...placeOf(engine, node) }));
          const callees = groupBy(
            uniqueBy(found.callees, ({ id }) => id),
            ({ full_name }) => full_name,
          );
          return {
            success: true,
            symbol,
            definitions: found.definitions.map((node) => placeOf(engine, node)),
            callers: callers(found.callers),
            callees: [...callees].map(([callee, nodes]) => ({
              callee,
              defined: nodes.map((node) => placeOf(engine, node)),
            })),
            ...listed("possible_callers", callers(found.possible)),
          };
        } catch (error) {
          if (!(error instanceof PleatError) || error.code !== "TARGET_NOT_FOUND") throw error;
          return { success: true, symbol, definitions: [], callers: [], callees: [], ...error.details };
        }
      },
    }),
    defineTool({
      name: "search_code",
      description: "Search the current project's files with a regex.",
      effect: "read",
      hasBaseline: true,
      input: {
        pattern: z.string().min(1),
        glob: z.string().min(1).default("*.py").describe("At any depth (*.py)"),
      },
      async run({ pattern, glob }, options) {
        const engine = projects.requireCurrent();
        const found = await dataOf(
          engine,
          matchingLines,
          { pattern: fromPythonRegex(pattern), glob },
          options,
        );
        const matches = found.lines.map(({ path, line, text }) => ({
          file: join(engine.root, path),
          line,
          match: text,
        }));
        return {
          success: true,
          pattern,
          matches,
          count: matches.length,
          ...(found.is_cut && { truncated: true }),
          ...listed("not_searched", found.not_searched),
        };
      },
    }),
  ];
}

/** A field that the original lacks is there only when it has something to say. */
export function listed(name: string, items: readonly unknown[]): object {
  return items.length > 0 ? { [name]: items } : {};
}

function placeOf({ root }: Engine, { path, line, kind }: GraphNode): object {
  return { file: join(root, path), line, kind };
}

/** The original matches line by line, so the ends of the text are those of a line. */
function fromPythonRegex(pattern: string): string {
  return pattern.replace(/\\.|\(\?P=(\w+)\)/gs, (match, group?: string) =>
    group ? `\\k<${group}>` : (PYTHON_ESCAPES[match] ?? match),
  );
}

function pathPattern(pattern: string): RegExp {
  try {
    return new RegExp(fromPythonRegex(pattern));
  } catch (error) {
    throw new PleatError("INVALID_INPUT", `ignore_patterns: ${messageOf(error)}.`);
  }
}
