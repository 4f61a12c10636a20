import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { createProject, scratchFolder } from "../support/project.ts";
import { SHRINKER_PROJECT, openShrinker } from "./support.ts";

const replaceAdd = (body: string) => ({
  operation: "replace_symbol",
  symbol: "@add",
  code: `export function add(a, b) {\n  ${body}\n}`,
});
const RUN_TESTS = JSON.stringify([process.execPath, "--test", "test/calc.test.js"]);

async function open(env = {}, files = SHRINKER_PROJECT) {
  const server = await openShrinker(files, env);
  const propose = async (...edits: object[]) => {
    const { contextId } = await server.create({ target: "add" });
    const { patchId } = await server.json("patch.propose", { contextId, edits });
    return { patchId, contextId };
  };
  const validate = async (...edits: object[]) => server.json("patch.validate", await propose(...edits));
  return { ...server, propose, validate };
}

test("propose, validate and apply, with a private backup and an event for Memory Wiki", async () => {
  const hermes = scratchFolder();
  const { project, json, failure, create, repository_id } = await open({ HERMES_HOME: hermes });
  project.commit();
  const before = project.read("src/calc.js");
  const { contextId } = await create({ target: "add" });
  const edits = [
    replaceAdd("return b + a;"),
    { operation: "insert_before", startLine: 1, code: "// First." },
    { operation: "insert_after", endLine: 16, code: "// Last." },
  ];
  const proposed = await json("patch.propose", { contextId, edits });
  expect(proposed).toMatchObject({
    contextId,
    edits: edits.map((edit) => ({ ...edit, status: "proposed" })),
  });
  const { patchId } = proposed;
  expect(await failure("patch.apply", { patchId })).toContain("patch.validate first");

  const after = `// First.\n${before.replace("a + b", "b + a")}// Last.\n`;
  const [oldHash, newHash] = [before, after].map((text) => sha256(text).slice(0, 12));
  const validation = await json("patch.validate", { patchId });
  expect(validation).toMatchObject({
    patchId,
    status: "valid",
    patchReady: true,
    originalHash: oldHash,
    validatedPatchedHash: newHash,
    summary: { steps: 8 },
  });
  expect(validation.steps.map(({ step }) => step).join(" ")).toBe(
    "path_check hash_check sandbox_create apply_edits parse typecheck lint tests",
  );
  expect(validation.steps[6]).toMatchObject({ status: "skipped", reason: expect.any(String) });
  expect(project.read("src/calc.js")).toBe(before);

  const applied = await json("patch_apply", { patchId });
  expect(applied).toMatchObject({
    status: "applied",
    file: "src/calc.js",
    oldHash,
    newHash,
    validation: validation.summary,
  });
  expect([project.read("src/calc.js"), readFileSync(applied.backupPath, "utf8")]).toEqual([after, before]);
  expect(readdirSync(join(project.root, "src"))).toEqual(["calc.js", "main.js"]);
  expect(await json("patch.apply", { patchId })).toMatchObject({ status: "rejected" });

  const inbox = join(hermes, "context-coordination/inbox/code-shrinker");
  const [name, ...others] = readdirSync(inbox);
  expect([name.endsWith(".json"), others]).toEqual([true, []]);
  const event = JSON.parse(readFileSync(join(inbox, name), "utf8"));
  expect(event).toMatchObject({
    event_version: 1,
    type: "patch_applied",
    producer: "mcp-code-shrinker",
    event_id: expect.any(String),
    repository_id,
    patch_id: patchId,
    commit_sha: project.git("rev-parse", "HEAD").trim(),
    changed_files: ["src/calc.js"],
    changed_symbols: ["add"],
    per_file: [
      { file_path: "src/calc.js", old_content_hash: sha256(before), new_content_hash: sha256(after) },
    ],
  });
  project.cli("undo", event.rollback_steps.split(" ").at(-1));
  expect(project.read("src/calc.js")).toBe(before);
});

test("a wrong or stale request is an error; a wrong edit is a result", async () => {
  const { project, json, failure, propose, validate, at } = await open();
  const { contextId, patchId } = await propose(replaceAdd("return 1;"));
  const edit = (symbol: string) => ({ contextId, edits: [{ ...replaceAdd(""), symbol }] });
  expect(await failure("patch.propose", edit("@main"))).toMatch(/^UNKNOWN_SYMBOL/);
  await json("context.expand", { contextId, requests: [{ symbol: "main", filePath: at("src/main.js") }] });
  expect(await failure("patch.propose", edit("@main"))).toMatch(/^CROSS_FILE_EDIT/);
  expect(await failure("patch.validate", { patchId })).toMatch(/^STALE_CONTEXT/);
  expect(await failure("patch.validate", { patchId: "none" })).toMatch(/^UNKNOWN_PATCH_ID/);

  const cases: [object[], string][] = [
    [[replaceAdd("return (;")], "PARSE_ERROR"],
    [[replaceAdd("return 1;"), replaceAdd("return 2;")], "OVERLAPPING_EDITS"],
    [[{ operation: "insert_after", code: "" }], "EDIT_FAILED"],
    [[{ operation: "rewrite", code: "x" }], "EDIT_FAILED"],
  ];
  for (const [edits, reason] of cases) {
    const result = await validate(...edits);
    expect(result).toMatchObject({ status: "invalid", patchReady: false, failure: { reason } });
    expect((await json("patch.apply", result)).status).toBe("rejected");
  }

  const [unchecked, checked] = [
    await propose(replaceAdd("return 1;")),
    await validate(replaceAdd("return b + a;")),
  ];
  const changed = `${project.read("src/calc.js")}// Changed.\n`;
  project.write({ "src/calc.js": changed });
  expect(await failure("patch.validate", unchecked)).toMatch(/^STALE_FILE_SINCE_CONTEXT/);
  expect(await json("patch.apply", checked)).toMatchObject({
    status: "rejected",
    reason: "STALE_FILE_AT_APPLY",
    expectedHash: checked.originalHash,
    currentHash: sha256(changed).slice(0, 12),
  });
  expect(project.read("src/calc.js")).toBe(changed);
});

test("the environment's command judges a patch", async () => {
  const { json, validate, home } = await open({
    CODE_SHRINKER_VALIDATE_CMD_JSON: RUN_TESTS,
    CODE_SHRINKER_REQUIRED_CHECKS_JSON: '["parse","tests"]',
  });
  expect(await validate(replaceAdd("return a - b;"))).toMatchObject({
    status: "invalid",
    failure: { reason: "TEST_FAILURE" },
  });
  const valid = await validate(replaceAdd("return b + a;"));
  expect(valid.steps.at(-1)).toMatchObject({ step: "tests", status: "passed" });
  expect(await json("patch.apply", valid)).toMatchObject({ status: "applied", event: { status: "skipped" } });
  expect(existsSync(join(home, ".hermes"))).toBe(false);
});

test("a required check that is skipped blocks the patch, and a misspelt one is refused", async () => {
  const strict = await open({ CODE_SHRINKER_REQUIRED_CHECKS_JSON: '["parse","lint"]' });
  const result = await strict.validate(replaceAdd("return b + a;"));
  expect(result).toMatchObject({ status: "inconclusive", patchReady: false });
  expect((await strict.json("patch.apply", result)).status).toBe("rejected");
  const misspelt = await open({ CODE_SHRINKER_REQUIRED_CHECKS_JSON: '["test"]' });
  await expect(misspelt.validate(replaceAdd("return b + a;"))).rejects.toThrow("INVALID_CONFIG");
});

test("a patch set is applied whole, and rolled back", async () => {
  const hermes = scratchFolder();
  const { project, json, failure, repository_id, at } = await open({ HERMES_HOME: hermes });
  const [calc, main] = [project.read("src/calc.js"), project.read("src/main.js")];
  const changes = [
    {
      filePath: at("src/calc.js"),
      expectedHash: sha256(calc).slice(0, 12),
      edits: [replaceAdd("return b + a;")],
    },
    { path: "src/main.js", expected_hash: `sha256:${sha256(main)}`, content: "export const main = 1;\n" },
    { filePath: at("src/new.js"), content: "export const fresh = 1;\n" },
  ];
  const refusal = (change: object) => failure("patchset.propose", { repository_id, changes: [change] });
  expect(await refusal({ ...changes[0], expectedHash: "0".repeat(12) })).toMatch(/^STALE_FILE/);
  expect(await refusal({ ...changes[0], expectedHash: null })).toMatch(/^INVALID_INPUT.*expectedHash/);
  expect(await failure("patchset.apply", { patchsetId: "none" })).toMatch(/^UNKNOWN_PATCHSET_ID/);

  const { patchsetId, ...proposed } = await json("patchset.propose", { repository_id, changes });
  const files = ["src/calc.js", "src/main.js", "src/new.js"];
  expect(proposed).toEqual({ status: "proposed", repository_id, files });
  const step = (name: string) => json(`patchset.${name}`, { patchsetId });
  expect([(await step("apply")).status, (await step("rollback")).status]).toEqual(["rejected", "rejected"]);
  expect(await step("validate")).toMatchObject({ patchsetId, status: "valid", patchReady: true });
  project.write({ "src/main.js": "// Changed.\n" });
  expect(await step("apply")).toMatchObject({ reason: "STALE_FILE_AT_APPLY", file: "src/main.js" });
  expect(project.read("src/calc.js")).toBe(calc);

  project.write({ "src/main.js": main });
  const applied = await step("apply");
  expect(applied).toMatchObject({ status: "applied", files: files.map((file) => ({ file })) });
  expect(JSON.parse(readFileSync(applied.event.path, "utf8")).changed_files).toEqual(files);
  expect(files.map(project.read)).toEqual([
    calc.replace("a + b", "b + a"),
    changes[1].content,
    changes[2].content,
  ]);
  expect(await step("rollback")).toEqual({ patchsetId, status: "rolled_back", files });
  expect([project.read(files[0]), project.read(files[1]), existsSync(at(files[2]))]).toEqual([
    calc,
    main,
    false,
  ]);
});

test("binding a further id does not renew the session's patch limit", async () => {
  const { project, workspace, json, validate } = await open();
  const limited = createProject(
    { ".pleat/config.json": '{"maxPatchesPerSession": 1}', "a.js": "" },
    join(workspace, "other"),
  );
  await json("patch.apply", await validate(replaceAdd("return b + a;")));
  expect(project.read("src/calc.js")).toContain("b + a");
  await json("project.scan", { repository_id: "other", path: limited.root });
  const set = await json("patchset.propose", {
    repository_id: "other",
    changes: [{ filePath: "b.js", content: "1;\n" }],
  });
  await json("patchset.validate", set);
  expect(await json("patchset.apply", set)).toMatchObject({
    status: "rejected",
    reason: "SESSION_PATCH_LIMIT_EXCEEDED",
  });
});
