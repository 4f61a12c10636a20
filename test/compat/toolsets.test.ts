import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectMcp, connectUrl, startHttpServer } from "../support/mcp.ts";
import { createProject, runCli, scratchFolder } from "../support/project.ts";
import { schemaBreakers } from "../support/schemas.ts";

// Every restricted name and value has this word in it. No input below does, so no reply can echo it.
const CANARY = /zqxcanary/i;

const FILES = `
  //- .pleat/config.json
  {"restrictPatterns": ["private/keys/*.py"]}
  //- vault.py
  def visible(n):
      return locked(n) + Vault().open()

  # @ai:restrict
  def locked(n, salt="zqxcanary-default"):
      """zqxcanary doc"""
      import zqxcanary_module
      def zqxcanary_inner(): raise ZqxcanaryError("zqxcanary")
      return visible(zqxcanary_undefined())

  class Vault:
      def open(self): return self.key() + 1
      # @ai:secret
      def key(self):
          return "zqxcanary"
  //- frozen.py
  # @ai:freeze
  class Ledger:
      def post(self):
          return 1
  //- broken.py
  # @ai:restrict
  def zqxcanary_broken(:
  //- private/keys/prod.py
  ZQXCANARY = 1
  //- .claude/settings.json
  {}
  //- .env
  KEY=zqxcanary
`;

async function open() {
  const [project, home] = [createProject(FILES), scratchFolder()];
  const env = {
    HERMES_HOME: home,
    CODE_SHRINKER_ALLOWED_ROOTS: project.root,
    CODE_SHRINKER_ARTIFACT_ROOT: home,
  };
  const server = await connectMcp(project.root, { args: ["--toolset", "all"], env });
  await server.json("project.scan", { repository_id: "r", path: project.root });
  await server.json("index_project", { root_path: project.root });
  return { project, home, ...server };
}

test("each toolset lists its tools, with true annotations and schemas that every client takes", async () => {
  const folder = scratchFolder();
  const list = async (toolset: string) =>
    (await connectMcp(folder, { args: ["--toolset", toolset] })).tools();
  const [salc, shrinker, honest, two, all] = await Promise.all(
    ["salc", "shrinker", "honest", "core,salc", "all"].map(list),
  );
  expect([salc, shrinker, honest, two, all].map(({ length }) => length)).toEqual([5, 29, 14, 13, 56]);
  expect(new Set(all.map(({ name }) => name.replace(".", "_"))).size).toBe(56);
  expect(all.flatMap(({ name, inputSchema }) => schemaBreakers(inputSchema, name))).toEqual([]);
  const named = (hint: string) =>
    [...shrinker, ...honest].filter(({ annotations }) => annotations?.[hint]).map(({ name }) => name);
  expect(named("openWorldHint")).toEqual(["patch.validate", "patchset.validate", "execute_code"]);
  expect(named("readOnlyHint").filter((name) => /apply|rollback|put|delete|gc|index/.test(name))).toEqual([]);
  const mayValidate = (tools) =>
    "validate" in tools.find(({ name }) => name === "patch").inputSchema.properties;
  expect([mayValidate(two), mayValidate(all)]).toEqual([false, true]);
  expect(readdirSync(folder)).toEqual([]);

  expect(runCli(["serve", "--toolset", "core,salk"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("salc"),
  });
  expect(runCli(["serve", "--toolset", "salc", "--allow-root", folder]).status).toBe(2);
});

test("over HTTP it starts in no project, and a binding outlives the request that made it", async () => {
  const [home, project] = [scratchFolder(), createProject(FILES)];
  const args = ["--toolset", "shrinker,honest", "--allow-root", project.root];
  const { url } = await startHttpServer(home, "http", { args, env: { HOME: home, USERPROFILE: home } });
  const { json } = await connectUrl(url, { client: "2.x modern" });
  await json("project_scan", { repository_id: "r", path: project.root });
  await json("mcp_index_project", { root_path: project.root });
  expect((await json("project.watch_status", { repository_id: "r" })).indexes).toBe(1);
  expect((await json("check_symbol", { symbol_name: "vault.visible" })).defined).toBe(true);
});

test("restricted text is in no reply of any toolset, and in no event", async () => {
  const { project, home, call, tools } = await open();
  const succeeded = new Set<string>();
  const send = async (name: string, input: object = {}) => {
    const { text, isError } = await call(name, {
      ...(name.includes(".") && { repository_id: "r" }),
      ...input,
    });
    expect(text, `${name} ${JSON.stringify(input)}`).not.toMatch(/zqxcanary|INTERNAL_ERROR/i);
    if (!isError && !text.includes('"success":false')) succeeded.add(name);
    return !isError && text.startsWith("{") ? JSON.parse(text) : {};
  };
  const files = ["vault.py", "broken.py", ".env", "private/keys/prod.py"];
  const symbols = ["visible", "locked", "Vault", "Vault.key"];
  const evidence = { stackTrace: 'File "vault.py", line 9, in locked' };

  for (const level of [0, 1, 2, 3, 4])
    await send("salc_get_project_graph", { level, include_dependencies: true, include_fingerprints: true });
  for (const { id } of (await project.pleat.parse({ file: "vault.py" })).symbols)
    await send("salc_expand_node_hash", { node_hashes: [`#DOC:${id}`] });
  for (const target_node of [...files, ...symbols, "vault.py:4-9"]) {
    await send("salc_expand_node_hash", { node_hashes: [target_node] });
    await send("salc_apply_ast_patch", { target_node, action: "DELETE_NODE" });
    await send("salc_expand_and_patch", { target_node, action: "REPLACE_TEXT", old: "zqx", new: "" });
  }
  for (const filePath of files) {
    await send("file.contracts", { filePath });
    await send("scan_file", { file_path: filePath });
    await send("context.create", { targetFile: filePath, task: { keywords: ["salt", "key"] }, evidence });
  }
  for (const symbol of symbols) {
    for (const view of ["source", "contract", "reference"])
      await send("symbol.source", { filePath: "vault.py", symbol, view });
    await send("symbol.context", { filePath: "vault.py", symbol });
    await send("context.create", { targetFile: "vault.py", task: { target: symbol } });
    for (const name of ["check_symbol", "explore_call_graph"]) await send(name, { symbol_name: symbol });
    await send("check_api", { api_name: `vault.${symbol}s` });
  }
  await send("check_symbol", { symbol_name: "zqxcanar_inner" });
  await send("search_code", { pattern: ".", glob: "*" });
  await send("validate_types", { code: "from vault import locked\nlocked(1, 2, 3)" });
  await send("find_similar_code", { threshold: 0 });
  await send("find_dead_code");

  const { contextId } = await send("context.create", { targetFile: "vault.py", task: { target: "visible" } });
  await send("context.expand", {
    contextId,
    requests: symbols.map((symbol) => ({ symbol, view: "source" })),
  });
  await send("context.inspect", { contextId });
  for (const symbol of ["@locked", "@Vault", "@visible"]) {
    const edits = [{ operation: "replace_symbol", symbol, code: "def visible(n):\n    return 2" }];
    const { patchId } = await send("patch.propose", { contextId, edits });
    expect((await send("patch.validate", { patchId })).failure?.reason).toBe(
      symbol === "@visible" ? undefined : "ACCESS_RESTRICTED",
    );
    await send("patch.apply", { patchId });
  }
  for (const name of ["map", "snapshot", "watch_status", "changed_symbols"])
    await send(`project.${name}`, { path: project.root });

  // These read no file's text, or answer as a tool that was called above.
  const untried =
    /^artifact|^patchset|^salc_.*patch|^load_|^project.(?:scan|watch_st[ao][rp])|^(?:index_project|get_project_stats|choose_tool|execute_code)$/;
  const foreign = (await tools()).map(({ name }) => name).filter((name) => /[._]/.test(name));
  expect(foreign.filter((name) => !untried.test(name) && !succeeded.has(name))).toEqual([]);
  const inbox = join(home, "context-coordination/inbox/code-shrinker");
  expect(readdirSync(inbox).map((name) => CANARY.test(readFileSync(join(inbox, name), "utf8")))).toEqual([
    false,
  ]);
  expect(project.read("vault.py").match(/zqxcanary/gi)).toHaveLength(8);
});

test("a root below the project sheds neither its restrictPatterns nor a protected path", async () => {
  const { project, call, json } = await open();
  const cases = [
    ["private", "ACCESS_RESTRICTED"],
    ["private/keys", "ACCESS_RESTRICTED"],
    [".claude", "PROTECTED_PATH"],
    [".pleat", "PROTECTED_PATH"],
  ];
  for (const [folder, code] of cases) {
    const path = join(project.root, folder);
    expect((await call("project.scan", { repository_id: folder, path })).text).toMatch(
      new RegExp(`^${code}`),
    );
    expect(await json("index_project", { root_path: path })).toMatchObject({ success: false, code });
  }
  project.write({ "open/a.py": "A = 1\n" });
  expect((await json("index_project", { root_path: join(project.root, "open") })).symbols_indexed).toBe(1);
});

test("frozen code is changed through no toolset", async () => {
  const { project, call, json } = await open();
  const before = project.read("frozen.py");
  const patch = { target_node: "Ledger.post", action: "REPLACE_TEXT", old: "1", new: "2" };
  for (const name of ["patch", "salc_apply_ast_patch", "salc_apply_ast_patch_batch", "salc_expand_and_patch"])
    expect(await call(name, { patches: [patch] })).toMatchObject({
      isError: true,
      text: expect.stringContaining("FROZEN_NODE_REJECTED"),
    });

  const file = { repository_id: "r", filePath: "frozen.py" };
  const { contextId } = await json("context.create", {
    ...file,
    targetFile: "frozen.py",
    task: { target: "post" },
  });
  const { fileRevision: expectedHash } = await json("file.contracts", file);
  const edits = [
    { operation: "replace_symbol", symbol: "post", code: "def post(self):\n    return 2" },
    { operation: "insert_after", endLine: 3, code: "        print()" },
    { operation: "insert_after", endLine: 1, code: "DECOY = 1" },
  ];
  const proposeSet = (change: object) =>
    json("patchset.propose", { ...file, changes: [{ ...file, expectedHash, ...change }] });
  const proposals = [
    await proposeSet({ content: "" }),
    await proposeSet({ edits: [{ ...edits[0], symbol: null, startLine: 1, endLine: 1, code: "" }] }),
  ];
  for (const edit of edits)
    proposals.push(
      await json("patch.propose", { contextId, edits: [edit] }),
      await proposeSet({ edits: [edit] }),
    );
  for (const proposal of proposals) {
    const family = proposal.patchId ? "patch" : "patchset";
    expect((await json(`${family}.validate`, proposal)).failure?.reason).toBe("FROZEN_NODE_REJECTED");
    expect((await json(`${family}.apply`, proposal)).status).toBe("rejected");
  }
  expect(project.read("frozen.py")).toBe(before);
});
