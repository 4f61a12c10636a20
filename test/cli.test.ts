import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BINARY, createProject, runCli } from "./support/project.ts";

const CODE = { "a.py": "def a(): pass\n" };

test.each([
  [["graph", "--level", "1"], 0, ""],
  [["expand", "nothing"], 1, "TARGET_NOT_FOUND"],
  [["expand"], 2, '"targets" is required'],
  [["graph", "--level", "9"], 2, '"level"'],
  [["graph", "--budget", "lots"], 2, '"budget"'],
  [["graph", "--levle", "1"], 2, "--level"],
  [["grpah"], 2, "graph"],
  [["graph", "--project", "nowhere"], 2, "not a directory"],
  [[], 2, "Usage"],
  [["--help"], 0, ""],
])("pleat %j exits with %i", (args, status, complaint) => {
  const result = createProject(CODE).cli(...args);
  expect(result).toMatchObject({
    status,
    stderr: complaint === "" ? "" : expect.stringContaining(complaint),
  });
});

test("under --json, a failure is one object on stdout", () => {
  const { cli } = createProject(CODE);
  expect(JSON.parse(cli("expand", "nothing", "--json").stdout).error).toMatchObject({
    code: "TARGET_NOT_FOUND",
    message: expect.any(String),
  });
  expect(JSON.parse(cli("graph", "--json", "--nonsense").stdout).error.code).toBe("INVALID_INPUT");
});

test("--project may come before the verb", () => {
  const { root } = createProject(CODE);
  expect(JSON.parse(runCli(["--project", root, "--json", "index"]).stdout)).toMatchObject({
    root,
    symbols: 1,
  });
});

test("one item stands for a list, even where it looks like JSON", async () => {
  const { pleat } = createProject(CODE);
  expect((await pleat.expand({ targets: "a" as never })).nodes).toHaveLength(1);
  const evidence = '{"error": "a failed"}' as never;
  expect(await pleat.text.context({ task: "fix a", evidence })).toContain("a failed");
});

test("a long reply reaches a pipe whole", () => {
  const source = Array.from({ length: 9000 }, (_, index) => `value_${index} = "${"x".repeat(40)}"\n`).join(
    "",
  );
  const { stdout } = createProject({ "a.py": source }).cli("expand", "a.py", "--json");
  expect(JSON.parse(stdout).nodes[0].source).toBe(source);
});

test("parse lists exports by their names", () => {
  const { cli } = createProject({
    "a.php": "<?php\nclass Cart {}\n",
    "a.c": "struct box { int size; };\nint open(void) { return 1; }\n",
  });
  const exportsOf = (path: string) => JSON.parse(cli("parse", path, "--json").stdout).exports;
  expect(exportsOf("a.php")).toEqual(["Cart"]);
  expect(exportsOf("a.c").toSorted()).toEqual(["box", "open"]);
});

test("a call leaves its databases whole, with no log beside them", () => {
  const { root, cli } = createProject(CODE);
  cli("expand", "a");
  cli("stop");
  expect(readdirSync(join(root, ".pleat")).filter((name) => name.includes(".db"))).toEqual([
    "index.db",
    "state.db",
  ]);
});

test("a large first index keeps the command's input, output and status", () => {
  const files = Array.from({ length: 200 }, (_, n) => [`m${n}.py`, `def f${n}(): ...\n`]);
  const { root } = createProject(Object.fromEntries(files));
  const { status, stdout } = runCli(["check", "--lang", "python", "--code", "-"], {
    cwd: root,
    input: "f7(); nope()",
  });
  expect([status, stdout]).toEqual([1, expect.stringContaining("nope")]);
});

test("no V8 flag is set in a running process, where it can abort a compile", () => {
  expect(readFileSync(join(dirname(BINARY), "engine.cjs"), "utf8")).not.toContain("setFlagsFromString");
});
