import { join } from "node:path";
import { expect, test } from "vitest";
import { chooseTool } from "../../src/compat/honest/choose-tool.ts";
import { connectMcp } from "../support/mcp.ts";
import { createProject, scratchFolder } from "../support/project.ts";

const FILES = `
  //- requirements.txt
  tables==1.0
  absent-package
  //- .venv/pyvenv.cfg
  version = 3.11.2
  //- .venv/.gitignore
  *
  //- .venv/lib/python3.11/site-packages/tables/__init__.py
  def read_csv(path): ...
  def read_excel(path): ...
  //- .venv/lib/python3.11/site-packages/tables-1.0.dist-info/METADATA
  Name: tables
  Version: 1.0
  //- src/pkg/__init__.py
  //- src/pkg/cli.py
  from pkg.core import main as run

  def main():
      return run()
  //- src/pkg/core.py
  def helper(items):
      return len(items)

  def main():
      return helper([])

  def orphan_helper(rows):
      total = 0
      for row in rows:
          total += row.price * row.count
      return total

  def only_tested(lines):
      result = 0
      for line in lines:
          result += line.price * line.count
      return result
  //- tests/test_core.py
  from pkg.core import only_tested

  def test_sum():
      assert only_tested([]) == 0
  //- bad.py
  def go():
      return undefined_function(1)
`;

async function open() {
  const project = createProject(FILES);
  const server = await connectMcp(project.root, { args: ["--toolset", "honest"] });
  const indexed = await server.json("index_project", { root_path: project.root });
  return { project, ...server, indexed, core: join(project.root, "src/pkg/core.py") };
}

test("index, load dependencies, then check names and APIs", async () => {
  const { project, json, indexed } = await open();
  const root_path = project.root;
  expect(indexed).toEqual({ success: true, symbols_indexed: 7, root: root_path, cached: false });
  expect((await json("mcp_index_project", { root_path })).cached).toBe(true);
  expect((await json("index_project", { root_path, force_rebuild: true })).cached).toBe(false);
  expect(await json("load_project_deps", { root_path })).toEqual({
    success: true,
    packages_loaded: ["tables"],
    total_apis: 2,
    packages_missing: ["absent-package"],
  });
  expect(await json("get_project_stats")).toEqual({
    success: true,
    symbols: 7,
    dependency_apis: 2,
    indexed: true,
  });
  expect(await json("load_package_apis", { package_name: "tables" })).toEqual({
    success: true,
    package: "tables",
    api_count: 2,
  });
  expect((await json("load_package_apis", { package_name: "nowhere" })).api_count).toBe(0);

  expect(await json("check_symbol", { symbol_name: "pkg.core.main", file_path: null })).toEqual({
    success: true,
    symbol: "pkg.core.main",
    defined: true,
    location: { file: "src/pkg/core.py", line: 4 },
  });
  for (const symbol_name of ["pkg.core.my_helper", "math.sqrt"])
    expect(await json("check_symbol", { symbol_name })).toMatchObject({
      success: true,
      defined: false,
      location: null,
    });
  expect(await json("check_api", { api_name: "math.sqrt" })).toEqual({
    success: true,
    api: "math.sqrt",
    valid: true,
  });
  for (const [api_name, meant] of [
    ["math.sqrtt", "math.sqrt"],
    ["tables.read_exel", "tables.read_excel"],
  ]) {
    const { valid, reason, suggestion } = await json("check_api", { api_name });
    expect([valid, typeof reason, suggestion[0]]).toEqual([false, "string", meant]);
  }
  expect((await json("check_api", { api_name: "absent_package.call" })).valid).toBeNull();
});

test("files and snippets are scanned, checked and run", async () => {
  const { project, json } = await open();
  const file_path = join(project.root, "bad.py");
  expect(await json("scan_file", { file_path })).toMatchObject({
    success: true,
    file: file_path,
    issues: [{ type: "undefined_call", name: "undefined_function", line: 2 }],
    defined_symbols: 1,
  });
  const code = "for x in None:\n    pass\nlen(1, 2)\n5()\n(5).upper()\nunknown_name()";
  const { issues, note } = await json("validate_types", { code });
  expect(issues.map(({ type, line }) => `${line} ${type}`)).toEqual([
    "1 none_iteration",
    "3 arg_count",
    "4 non_callable",
    "5 type_mismatch",
  ]);
  expect(note).toBeTypeOf("string");
  expect(await json("validate_types", { code: "def f(:" })).toMatchObject({
    success: false,
    code: "PARSE_ERROR",
  });

  expect(
    await json("execute_code", { code: "print(one + 1)", prelude: "one = 1", known_names: ["x"] }),
  ).toEqual({
    success: true,
    stdout: expect.stringMatching(/^2\r?\n$/),
    stderr: "",
    output: "2",
    error: null,
    error_type: null,
    runtime_seconds: expect.any(Number),
    returncode: 0,
    known_names: ["x", "one"],
  });
  expect(await json("execute_code", { code: "nope", known_names: null })).toMatchObject({
    success: false,
    error: expect.stringContaining("nope"),
    error_type: "NameError",
    returncode: 1,
  });
});

test("dead code, clones, the call graph and search give absolute paths", async () => {
  const { json, core } = await open();
  const entrypoints = ["pkg.cli.main"];
  const dead = async (more: object) =>
    (await json("find_dead_code", { entrypoints, ...more })).dead_symbols.map(({ symbol }) => symbol);
  expect(await json("find_dead_code", { entrypoints, ignore_patterns: ["^bad\\.py"] })).toMatchObject({
    success: true,
    dead_symbols: [{ symbol: "pkg.core.orphan_helper", locations: [[core, 7, "function"]] }],
    count: 1,
  });
  expect(await dead({ include_tests: false })).toContain("pkg.core.only_tested");
  expect(await dead({ entrypoints: null })).toContain("bad.go");
  expect(await dead({ entrypoints: ["bad.go"] })).not.toContain("bad.go");

  expect(await json("find_similar_code")).toEqual({
    success: true,
    pairs: [
      {
        symbol_a: { file: core, name: "orphan_helper", lines: [7, 11] },
        symbol_b: { file: core, name: "only_tested", lines: [13, 17] },
        similarity: 1,
      },
    ],
    count: 1,
  });
  expect(await json("explore_call_graph", { symbol_name: "pkg.core.helper" })).toEqual({
    success: true,
    symbol: "pkg.core.helper",
    definitions: [{ file: core, line: 1, kind: "function" }],
    callers: [{ caller: "pkg.core.main", file: core, line: 5, kind: "function" }],
    callees: [],
  });
  const mains = await json("explore_call_graph", { symbol_name: "main" });
  expect(mains.definitions).toHaveLength(2);
  expect(mains.callees).toContainEqual({
    callee: "pkg.core.helper",
    defined: [{ file: core, line: 1, kind: "function" }],
  });
  expect(await json("explore_call_graph", { symbol_name: "nothing" })).toMatchObject({
    success: true,
    definitions: [],
  });

  const pattern = "def \\w+_helper";
  expect(await json("search_code", { pattern })).toEqual({
    success: true,
    pattern,
    matches: [{ file: core, line: 7, match: "def orphan_helper(rows):" }],
    count: 1,
  });
  expect((await json("search_code", { pattern: "\\Atables(?P<e>=)(?P=e)", glob: "*.txt" })).count).toBe(1);
  expect((await json("search_code", { pattern: "(" })).success).toBe(false);
});

test("in no project it starts, checks APIs, and opens only the roots that a flag allows", async () => {
  const [home, allowed, other] = [scratchFolder(), createProject(FILES), createProject(FILES)];
  const { json } = await connectMcp(home, {
    args: ["--toolset", "honest", "--allow-root", allowed.root],
    env: { HOME: home, USERPROFILE: home },
  });
  expect(await json("check_symbol", { symbol_name: "main" })).toMatchObject({
    success: false,
    error: expect.stringContaining("index_project"),
  });
  expect(await json("check_symbol", {})).toMatchObject({ success: false, code: "INVALID_INPUT" });
  expect((await json("check_api", { api_name: "os.path.join" })).valid).toBe(true);
  expect(await json("choose_tool", { query: "find unused functions" })).toMatchObject({
    success: true,
    tool: "find_dead_code",
    confidence: 0.9,
  });
  const refused = { success: false, error: expect.stringContaining("--allow-root") };
  expect(await json("index_project", { root_path: other.root })).toMatchObject(refused);
  expect(await json("scan_file", { file_path: join(other.root, "bad.py") })).toMatchObject(refused);
  expect((await json("scan_file", { file_path: join(allowed.root, "bad.py") })).issues).toHaveLength(1);
  expect((await json("index_project", { root_path: join(allowed.root, "none") })).success).toBe(false);
  expect((await json("index_project", { root_path: allowed.root })).success).toBe(true);
});

test.each([
  ["index my project", "index"],
  ["is my_helper defined?", "check_symbol"],
  ["is pandas.read_csv a real API?", "check_api"],
  ["run this snippet", "execute_code"],
  ["scan this file for undefined calls", "scan_file"],
  ["who calls helper?", "explore_call_graph"],
  ["find duplicated code", "find_similar_code"],
  ["load the dependencies", "load_project_deps"],
  ["check types in this code", "validate_types"],
  ["search for TODO", "search_code"],
  ["good morning", "unknown"],
])("%s goes to %s", (query, tool) => expect(chooseTool(query).tool).toBe(tool));
