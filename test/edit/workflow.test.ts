import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/base/hashes.ts";
import { createProject, failureOf, runCli, scratchFolder, writeFiles } from "../support/project.ts";
import { apply, change, field, refusal, reply, snapshot, text } from "./support.ts";

const FILES = {
  "a.py": "def f():\n    return 1\n\n\ndef g():\n    return 2\n",
  "b.py": "from a import g\n\ng()\n",
};
const EDIT = [text("f", "1", "5")] as never[];

test("a small edit gets a two-line reply, and programs get hashes and symbols", async () => {
  const project = createProject(FILES);
  expect(await reply(project, text("f", "1", "3"))).toMatch(/^applied \w{8}\na\.py:1-2 f 0x\w{10}$/);
  const before = project.read("a.py");
  const result = await apply(project, text("f", "3", "4"));
  expect(result.files).toMatchObject([
    {
      path: "a.py",
      change: "modified",
      sha256_before: sha256(before),
      sha256_after: sha256(project.read("a.py")),
    },
  ]);
  expect(result.changed_symbols).toEqual([{ name: "f", path: "a.py", change: "changed" }]);
  expect((await project.pleat.expand({ targets: ["f"] })).nodes).toMatchObject(result.nodes);
});

test("every hash that a patch returns is that of expand, and grounds the next patch", async () => {
  const project = createProject(FILES);
  for (const patch of [
    change("INSERT_AFTER", "f", "def h():\n    pass"),
    field("h", "name", "k"),
    change("RENAME", "k", "l"),
    change("REPLACE_NODE", "b.py:3-3", "g()\ng()"),
    change("INSERT_AFTER", "b.py:4-4", "x = 1\ny = 2"),
    change("CREATE_FILE", "c.py", "z = 1\n"),
  ]) {
    const [node] = (await apply(project, patch)).nodes;
    const again = { ...change("REPLACE_NODE", node!.id, "q = 1"), based_on_content_hash: node!.content_hash };
    expect((await project.pleat.patch({ patches: [again as never], dry_run: true })).status).toBe("proposed");
  }
});

test("the reply names what still uses a symbol that is gone, unless it only moved", async () => {
  const project = createProject(FILES);
  const { broken } = await apply(project, change("DELETE_NODE", "g"));
  expect(broken).toEqual([1, 3].map((line) => ({ name: "g", path: "b.py", line })));
  await project.pleat.undo();
  const moved = await apply(
    project,
    change("DELETE_NODE", "g"),
    change("CREATE_FILE", "c.py", "def g(): pass\n"),
    text("b.py", "from a", "from c"),
  );
  expect([moved.broken, moved.warnings]).toEqual([[], []]);
});

test("an invented name is a warning, or under rejectFindings a refusal", async () => {
  expect(await reply(createProject(FILES), text("f", "1", "gg()"))).toMatch(
    /\nwarning: a\.py:2 UNDEFINED_NAME/,
  );
  const strict = { ...FILES, ".pleat/config.json": '{"rejectFindings": true}' };
  expect((await refusal(strict, text("f", "1", "gg()"))).code).toBe("VALIDATION_FAILED");
});

test("the reply names code that could not be checked", async () => {
  const project = createProject({ "a.py": "def f():\n    return 1\n\n\ndef g(:\n    pass\n" });
  expect(await reply(project, text("f", "1", "gg()"))).toContain("Not checked for invented names: a.py");
});

test("a patch with no action replaces text, and one with only a value is refused", async () => {
  const project = createProject(FILES);
  await project.pleat.patch({ patches: [{ target_node: "f", old: "1", new: "3" }] });
  expect(project.read("a.py")).toBe(FILES["a.py"].replace("1", "3"));
  const patches = [{ target_node: "f", value: "def f(): pass" }];
  expect(await failureOf(project.pleat.patch({ patches }))).toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining("another action"),
  });
});

test("a dry run writes nothing, and its diff and its proposal give the same file", async () => {
  const project = createProject(FILES);
  const { id, diff = "" } = await project.pleat.patch({ patches: EDIT, dry_run: true });
  expect(snapshot(project.root)).toEqual(FILES);
  expect(await project.pleat.patch({ proposal: id })).toMatchObject({ status: "applied", id });
  expect(project.read("a.py")).toBe(applyPatch(FILES["a.py"], diff));
  expect((await failureOf(project.pleat.patch({ proposal: id }))).message).toContain("applied already");
  await project.pleat.undo({ id });
  project.write({ "a.py": `${FILES["a.py"]}# more\n` });
  expect((await failureOf(project.pleat.patch({ proposal: id }))).code).toBe("FILE_CHANGED");
});

test("a verdict stays with its proposal, and a file that changes during validation is not written", async () => {
  const project = createProject(FILES);
  const tools = scratchFolder();
  writeFiles(tools, {
    "check.cjs": `const fs = require("fs"), text = fs.readFileSync("a.py", "utf8");
      if (text.includes("7")) fs.appendFileSync(${JSON.stringify(join(project.root, "a.py"))}, "# mine\\n");
      process.exit(text.includes("6") ? 1 : 0);`,
  });
  vi.stubEnv("PLEAT_VALIDATE_COMMAND", JSON.stringify([process.execPath, join(tools, "check.cjs")]));
  onTestFinished(() => void vi.unstubAllEnvs());
  const propose = async (value: string) =>
    (await project.pleat.patch({ patches: [text("f", "1", value) as never], dry_run: true })).id;

  const bad = await propose("6");
  expect((await failureOf(project.pleat.patch({ proposal: bad, validate: true }))).code).toBe(
    "VALIDATION_FAILED",
  );
  expect((await failureOf(project.pleat.patch({ proposal: bad }))).code).toBe("VALIDATION_FAILED");
  expect(await project.pleat.text.patch({ proposal: bad, dry_run: true })).toMatch(/Fix the patch\.$/);
  const good = await propose("5");
  expect((await project.pleat.patch({ proposal: good, validate: true })).status).toBe("validated");
  expect(snapshot(project.root)).toEqual(FILES);
  expect(await project.pleat.patch({ proposal: good })).toMatchObject({
    status: "applied",
    validation: { passed: true },
    notes: [],
  });

  const raced = await failureOf(
    project.pleat.patch({ patches: [text("f", "5", "7") as never], validate: true }),
  );
  expect([raced.code, project.read("a.py")]).toEqual([
    "FILE_CHANGED",
    `${FILES["a.py"].replace("1", "5")}# mine\n`,
  ]);
}, 60_000);

test("undo goes back one set at a time, can be undone, and spares a file that changed since", async () => {
  const project = createProject(FILES);
  const first = await apply(
    project,
    change("CREATE_FILE", "deep/er/c.py", ""),
    change("DELETE_FILE", "b.py"),
  );
  await apply(project, text("f", "1", "5"));
  const { id } = await project.pleat.undo();
  await project.pleat.undo();
  expect([snapshot(project.root), existsSync(join(project.root, "deep"))]).toEqual([FILES, false]);
  expect((await failureOf(project.pleat.undo({ id: first.id }))).message).toContain("undone already");
  await project.pleat.undo({ id });
  expect(project.read("a.py")).toContain("return 5");
  project.write({ "a.py": "mine = 1\n" });
  expect((await failureOf(project.pleat.undo())).code).toBe("FILE_CHANGED");
  expect(project.read("a.py")).toBe("mine = 1\n");
});

test("the CLI takes an object, an array or standard input", () => {
  const project = createProject(FILES);
  const typed = JSON.stringify(field("f", "return_type", "int"));
  expect(project.cli("patch", typed)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("def f():"),
  });
  expect(project.cli("expand-and-patch", typed)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/def f\(\):[^]*applied/),
  });
  expect(
    runCli(["patch-batch", "-"], { cwd: project.root, input: JSON.stringify([...EDIT, text("g", "2", "6")]) })
      .status,
  ).toBe(0);
  expect(project.read("a.py")).toBe("def f() -> int:\n    return 5\n\n\ndef g():\n    return 6\n");
  expect(project.cli("patch", "{oops")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not valid JSON"),
  });
}, 60_000);

test("a rewrite that brings its own doc comment says which comments for tools it dropped", async () => {
  const project = createProject({
    "a.go": "package p\n\n// X is old: see below.\n//\n//go:embed x.txt\nvar X string\n",
    "a.py": "# pylint: disable=x\ndef f():\n    return 1\n",
  });
  const { notes } = await apply(
    project,
    change("REPLACE_NODE", "X", "// X is new.\nvar X []byte"),
    change("REPLACE_NODE", "f", 'def f():\n    """Doc."""'),
  );
  expect(notes).toEqual(["X lost //go:embed x.txt."]);
});

test("undo says why the history of a copied checkout is of no use, and works on new changes", async () => {
  const original = createProject(FILES);
  const { id } = await apply(original, text("f", "1", "5"));
  const root = scratchFolder();
  cpSync(original.root, root, { recursive: true });
  const copy = createProject({}, root);
  const why = /1 change set from before this checkout was copied.*not trusted.*journal/;
  expect(await copy.pleat.undo({ list: true })).toMatchObject({
    change_sets: [],
    notes: [expect.stringMatching(why)],
  });
  expect(await copy.pleat.text.undo({ list: true })).toMatch(why);
  await apply(copy, text("f", "5", "6"));
  await copy.pleat.undo();
  for (const input of [{}, { id }]) expect((await failureOf(copy.pleat.undo(input))).message).toMatch(why);
  expect(copy.read("a.py")).toContain("return 5");
  expect((await original.pleat.undo({ list: true })).notes).toBeUndefined();
});

test("a new file's ./ is the root for a caller outside it, even in a folder of like name", () => {
  const workspace = scratchFolder();
  const project = createProject(FILES, join(workspace, "app"));
  writeFiles(workspace, { "app-old/x.txt": "" });
  const patch = JSON.stringify(change("CREATE_FILE", "./c.txt", "new\n"));
  runCli(["patch", patch, "--project", project.root], { cwd: join(workspace, "app-old") });
  expect(project.read("c.txt")).toBe("new\n");
});
