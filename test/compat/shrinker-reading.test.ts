import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { connectMcp } from "../support/mcp.ts";
import { createProject, scratchFolder } from "../support/project.ts";
import { SHRINKER_PROJECT, openShrinker } from "./support.ts";

const ADD = "export function add(a, b) {\n  return a + b;\n}";
const ID = expect.stringMatching(/^sym_[\da-f]{12}$/);

test("scan, map, contracts, source and neighbours", async () => {
  const { project, json, failure, scan, repository_id, at } = await openShrinker();
  const { root } = project;
  expect(scan).toEqual({ status: "scanned", files: 3, symbols: 6, diagnostics: [], repository_id, root });
  const filePath = at("src/calc.js");
  const source = (symbol: string, view?: string) =>
    json("symbol.source", { repository_id, filePath, symbol, view });
  const add = await source("add");
  const contract = {
    signature: expect.stringContaining("add(a, b)"),
    effects: [],
    throws: [],
    calls: [],
    properties: { async: false, transactional: false, usesLocking: false },
    confidence: { effects: expect.any(Number), idempotent: expect.any(Number), async: 1 },
  };
  const fileRevision = sha256(project.read("src/calc.js")).slice(0, 12);
  const revision = sha256(`(a, b)::${ADD}`).slice(0, 12);
  const common = { id: ID, revision, handle: "@add", kind: "function", range: [3, 5] };
  expect(add).toEqual({ ...common, fileRevision, language: "javascript", source: ADD, contract });
  for (const spelling of ["@add", add.id]) expect(await source(spelling)).toEqual(add);
  expect(await source("add", "contract")).toEqual({ ...add, source: undefined });
  const method = await source("Calculator.add", "reference");
  expect(method).toMatchObject({ signature: "add(a, b)", range: [8, 10] });
  expect(await failure("symbol.source", { repository_id, filePath, symbol: "ad" })).toMatch(
    /^Symbol not found/,
  );

  const file = await json("file_contracts", { repository_id, filePath });
  expect(file).toMatchObject({ file: filePath, fileRevision, language: "javascript" });
  expect(file.imports).toEqual([{ specifier: "node:fs", raw: 'import { writeFileSync } from "node:fs";' }]);
  expect(file.contracts[0]).toEqual({ ...common, visibility: "public", ...contract });
  expect(file.contracts[3]).toMatchObject({
    effects: ["filesystem-write"],
    throws: ["TypeError"],
    calls: ["Calculator.add"],
  });

  const map = await json("project.map", { repository_id, path: root });
  expect(map).toMatchObject({ project: root, repository_id });
  expect(map.symbols[add.id]).toEqual({
    name: "add",
    file: "src/calc.js",
    kind: "function",
    signature: contract.signature,
  });
  expect(map.edges).toContainEqual([method.id, "calls", add.id]);
  expect(map.entrypoints.map((id) => map.symbols[id].name)).toEqual(["main"]);

  const around = await json("symbol.context", {
    repository_id,
    filePath,
    symbol: "add",
    what: ["callers", "tests"],
  });
  expect(Object.keys(around)).toEqual(["callers", "tests"]);
  expect(around.callers).toContainEqual({
    id: method.id,
    name: "Calculator.add",
    file: filePath,
    kind: "method",
  });
  expect(around.tests).toEqual([{ file: at("test/calc.test.js"), symbol: "adds" }]);
  expect((await json("project.scan", { repository_id, path: root, exclude: ["test"] })).files).toBe(2);

  project.write({ "src/calc.js": `function first() {}\n${project.read("src/calc.js")}` });
  expect(await source("add")).toMatchObject({ id: add.id, revision, range: [4, 6] });
  project.write({ "src/calc.js": `${ADD}\nfunction broken( {\n` });
  expect((await json("file.contracts", { repository_id, filePath })).warning).toContain("syntax error");
});

test("repositories are bound to their roots, and isolated", async () => {
  const { project, workspace, json, failure, create, repository_id, at } = await openShrinker();
  const twin = createProject(SHRINKER_PROJECT, join(workspace, "twin"));
  const outside = createProject(SHRINKER_PROJECT);
  await json("project.snapshot", { repository_id: "twin", path: twin.root });
  const foreign = join(twin.root, "src/calc.js");
  const own = await json("symbol.source", { repository_id, filePath: at("src/calc.js"), symbol: "add" });
  const other = await json("symbol.source", { repository_id: "twin", filePath: foreign, symbol: "add" });
  expect([other.revision === own.revision, other.id === own.id]).toEqual([true, false]);

  symlinkSync(twin.root, at("link"), "junction");
  const { contextId } = await create({ target: "add" });
  const symbol = "add";
  const cases: [string, object, string][] = [
    ["file.contracts", { filePath: foreign }, "PATH_OUTSIDE_REPOSITORY"],
    ["file.contracts", { filePath: at("link/src/calc.js") }, "PATH_OUTSIDE_REPOSITORY"],
    ["symbol.source", { filePath: `${project.root}/../twin/src/calc.js`, symbol }, "PATH_OUTSIDE_REPOSITORY"],
    ["symbol.context", { filePath: foreign, symbol }, "FILE_OUTSIDE_REPOSITORY"],
    ["context.create", { targetFile: foreign, task: {} }, "TARGET_OUTSIDE_REPOSITORY"],
    [
      "context.create",
      { targetFile: at("src/calc.js"), task: { repositoryId: "twin" } },
      "REPOSITORY_ID_MISMATCH",
    ],
    ["context.expand", { contextId, requests: [{ symbol, filePath: foreign }] }, "CROSS_REPOSITORY_EXPAND"],
    ["file.contracts", { filePath: join(outside.root, "src/calc.js") }, "PATH_OUTSIDE_ROOT"],
    ["project.scan", { repository_id: "new", path: outside.root }, "PATH_OUTSIDE_ROOT"],
    ["file.contracts", { filePath: at("none.js") }, "PATH_RESOLVE"],
    ["project.scan", { path: twin.root }, "REPOSITORY_ROOT_MISMATCH"],
    ["project.map", { path: twin.root }, "REPOSITORY_ROOT_MISMATCH"],
    ["project.watch_status", { repository_id: "new" }, "Unknown repository new"],
    ["file.contracts", { repository_id: null, filePath: foreign }, "INVALID_INPUT"],
  ];
  for (const [name, input, code] of cases)
    expect(await failure(name, { repository_id, ...input })).toMatch(new RegExp(`^${code}\\b`));
});

test("with no allowed root, every path is refused", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "src"));
  const { call } = await connectMcp(folder, { args: ["--toolset", "shrinker"] });
  expect(await call("project.scan", { repository_id: "a", path: folder })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^NO_ALLOWED_ROOT_CONFIGURED/),
  });
});

test("a watcher logs changes, and stopping it keeps the binding", async () => {
  const { project, json, repository_id, at } = await openShrinker();
  const identity = { repository_id, root: project.root };
  expect(await json("project.watch_start", { repository_id, interval: 60_000 })).toEqual({
    files: 3,
    symbols: 6,
    entrypoints: 1,
    diagnostics: [],
    watching: true,
    interval: 60_000,
    ...identity,
  });
  expect(await json("project.snapshot", { repository_id })).toEqual({
    files: 3,
    symbols: 6,
    entrypoints: [at("src/main.js")],
    timestamp: expect.stringMatching(/^\d{4}-/),
    ...identity,
  });
  expect(await json("project.changed_symbols", { repository_id })).toEqual([]);
  project.write({ "src/main.js": "export function start() {}\nexport function stop() {}\n" });
  project.remove("test/calc.test.js");
  const change = {
    timestamp: expect.any(String),
    removed: [at("test/calc.test.js")],
    updated: [
      { file: at("src/main.js"), added: 2, deleted: 1, changed: 0, symbols: ["start", "stop", "main"] },
    ],
  };
  expect(await json("project.changed_symbols", { repository_id })).toEqual([change]);
  expect(await json("project.watch_stop", { repository_id })).toEqual({
    status: "stopped",
    watching: false,
    ...identity,
  });
  expect(await json("project.watch_status", { repository_id })).toEqual({
    watching: false,
    files: 2,
    symbols: 6,
    changeLog: [change],
    changeCount: 1,
    indexes: 1,
    ...identity,
  });
});

test("a watcher brings the index up to date with no call", async () => {
  const { project, json, repository_id } = await openShrinker();
  await json("project.watch_start", { repository_id, interval: 50 });
  for (const [count, name] of ["a", "b"].entries()) {
    project.write({ [`${name}.js`]: "export function more() {}\n" });
    await expect
      .poll(() => JSON.parse(project.cli("status", "--json").stdout).symbols, { timeout: 60_000 })
      .toBe(7 + count);
  }
});

test("a packet has its layers, the largest symbols first, and a manifest in hash protocol v2", async () => {
  const { project, create, repository_id, at } = await openShrinker();
  const stackTrace = "TypeError: no path\n    at Calculator.save (src/calc.js:13:22)";
  const reply = await create({ target: "@add", commitSha: "abcdef1" }, { evidence: { stackTrace } });
  expect(reply).toMatchObject({
    revision: 1,
    task: { target: "@add" },
    layers: { project: true, contracts: 4, sources: 2, evidence: 1 },
    risk: "low",
    qualitySatisfied: true,
    estimatedQuality: 1,
    loss: {
      removed: { symbols: 0, bodies: 1 },
      preserved: { targetSource: true, errorPaths: true, tests: false },
    },
    aliases: { "@add": `${at("src/calc.js")}#add` },
    omitted: [],
    qualityRecovery: null,
  });
  const { project: overview, contracts, sources, evidence, callers, relatedTests } = reply.packet;
  expect(overview).toEqual({ project: project.root, language: "javascript", modules: ["node:fs"] });
  expect(contracts.map(({ handle }) => handle)).toEqual([
    "@Calculator",
    "@Calculator.save",
    "@add",
    "@Calculator.add",
  ]);
  expect(contracts[1]).toMatchObject({
    name: "save",
    qualifiedName: "Calculator.save",
    calls: ["@Calculator.add"],
    needsSource: false,
  });
  expect(sources.map(({ handle }) => handle)).toEqual(["@Calculator.save", "@add"]);
  expect(sources[1]).toMatchObject({
    id: ID,
    file: at("src/calc.js"),
    file_path: "src/calc.js",
    source: ADD,
    related: [],
  });
  expect([evidence, callers.length, relatedTests.length]).toEqual([
    [{ type: "stackTrace", data: stackTrace }],
    3,
    1,
  ]);

  const manifest = reply.coverage_manifest;
  expect(manifest).toMatchObject({
    protocol_version: 2,
    repository_id,
    packet_id: reply.contextId,
    commit_sha: "abcdef1",
    phase_sep_version: "2",
  });
  expect(manifest.covered).toContainEqual({
    kind: "exact_source",
    file_path: "src/calc.js",
    symbol_id: sources[1].id,
    revision: sources[1].expectedRevision,
    content_hash: `sha256:${sha256(ADD)}`,
    token_count: sources[1].tokens,
    hash_algorithm: "sha256",
    canonicalization: "utf8-raw",
    content_kind: "source",
  });
  expect(new Set(manifest.covered.map(({ kind }) => kind))).toEqual(
    new Set(["exact_source", "contract", "diagnostic"]),
  );

  const byWords = await create(
    { description: "saving with no path throws a TypeError" },
    { mode: "aggressive" },
  );
  expect(byWords.packet.sources.map(({ handle }) => handle)).toContain("@Calculator.save");
  expect(await create({ target: "subtract" })).toMatchObject({
    qualitySatisfied: false,
    warning: expect.stringContaining("subtract"),
  });
});

test("a small budget omits, recovery retries once, and expanding returns the source", async () => {
  const { json, failure, create, at } = await openShrinker();
  const whole = await create({ target: "add" });
  const tokenBudget = Math.round(whole.tokens * 0.8);
  const recovered = await create({ target: "add" }, { tokenBudget, qualityFloor: 1 });
  expect(recovered.qualityRecovery).toMatchObject({ attempted: true, succeeded: true, qualityAfter: 1 });
  const cut = await create({ target: "add" }, { tokenBudget, qualityFloor: 1, allowRecovery: false });
  expect(cut.tokens).toBeLessThanOrEqual(tokenBudget);
  expect(cut).toMatchObject({ qualitySatisfied: false, risk: "high", qualityRecovery: null });
  // What is cut first is no concern of the task.
  expect(await create({ target: "add" }, { tokenBudget })).toMatchObject({
    qualitySatisfied: true,
    risk: "medium",
  });

  const { contextId, packet, omitted } = await create({ target: "add" }, { tokenBudget: 1 });
  expect([packet.sources[0].source, packet.contracts]).toEqual([ADD, []]);
  expect(omitted[0]).toEqual({
    id: ID,
    handle: "@add",
    reason: "token_budget",
    availableViews: ["source", "contract"],
    estimatedTokens: expect.any(Number),
  });
  const before = await json("context.inspect", { contextId });
  expect(before).toMatchObject({ contextId, revision: 1, qualitySatisfied: false, omitted, risk: "high" });
  expect(before.loss.removedSymbolIds).toEqual(omitted.map(({ id }) => id));

  const requests = [
    { symbol: "save", view: "source" },
    { symbol: "main", filePath: at("src/main.js") },
    { symbol: "nothing" },
  ];
  const expanded = await json("context.expand", { contextId, requests });
  expect(expanded).toMatchObject({
    contextId,
    fromRevision: 1,
    revision: 2,
    coverage_manifest: { packet_id: contextId },
  });
  expect(expanded.added).toMatchObject({
    sources: [
      {
        id: ID,
        handle: "@Calculator.save",
        symbol: "save",
        status: "loaded",
        source: expect.stringContaining("writeFileSync"),
      },
      { symbol: "nothing", status: "not_found" },
    ],
    contracts: [{ symbol: "save" }, { handle: "@main", status: "loaded" }],
  });
  expect(expanded.tokensAdded).toBeGreaterThan(0);
  expect(expanded.estimatedQuality).toBeGreaterThan(before.estimatedQuality);
  expect(await failure("context.inspect", { contextId: "none" })).toMatch(/^Context not found/);
});
