import { statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, failureOf, scratchFolder, startCli, writeFiles } from "../support/project.ts";

async function sourceOf(files: Parameters<typeof createProject>[0], target: string) {
  const { nodes } = await createProject(files).pleat.expand({ targets: [target] });
  return nodes[0].source;
}

async function namesIn({ pleat }: ReturnType<typeof createProject>) {
  return (await pleat.graph()).files.flatMap((file) => file.symbols.map(({ name }) => name));
}

test("a symbol after an astral character has its exact slice", async () => {
  const { nodes } = await createProject({ "a.py": "# 🌍\ndef go(): pass\n" }).pleat.expand({
    targets: ["go"],
  });
  expect(nodes).toMatchObject([
    { name: "go", source: "def go(): pass", start_line: 2, end_line: 2, doc: "# 🌍" },
  ]);
});

describe("one file, saved in different ways", () => {
  const text = "# café\ndef go():\n    return 'é'\n";
  const body = "def go():\n    return 'é'";
  test.each([
    ["CRLF", text.replaceAll("\n", "\r\n"), body.replace("\n", "\r\n")],
    ["a BOM", `\uFEFF${text}`, body],
    ["tabs", text.replace("    ", "\t"), body.replace("    ", "\t")],
    ["no final newline", text.trimEnd(), body],
    ["Latin-1 with a coding line", Buffer.from(`# coding: latin-1\n${text}`, "latin1"), body],
    ["UTF-16LE", Buffer.from(`\uFEFF${text}`, "utf16le"), body],
    ["UTF-16BE", Buffer.from(`\uFEFF${text}`, "utf16le").swap16(), body],
  ])("%s", async (_, content, expected) => {
    expect(await sourceOf({ "a.py": content }, "go")).toBe(expected);
  });

  test("lines that end in a lone carriage return are named, not taken for one comment", async () => {
    const { skipped } = await createProject({ "a.py": text.replaceAll("\n", "\r") }).pleat.index();
    expect(skipped).toEqual([{ path: "a.py", reason: expect.stringContaining("carriage return") }]);
  });

  test("a byte that cannot be decoded shows as U+FFFD", async () => {
    expect(await sourceOf({ "a.py": Buffer.from(text, "latin1") }, "go")).toBe(body.replace("é", "\uFFFD"));
  });
});

test("lines that were prepended after indexing move the symbol", async () => {
  const { pleat, write } = createProject({ "a.ts": "function f() {}\n" });
  await pleat.index();
  write({ "a.ts": "\n\n\nfunction f() { return 1; }\n" });
  expect((await pleat.expand({ targets: ["f"] })).nodes).toMatchObject([
    { start_line: 4, source: "function f() { return 1; }" },
  ]);
});

test("a rename that keeps size and mtime is seen", async () => {
  const { pleat, write, root } = createProject({ "a.ts": "function plainB() {}\n" });
  const path = join(root, "a.ts");
  utimesSync(path, 1000, 1000);
  await pleat.index();
  await pleat.index();
  write({ "a.ts": "function plainZ() {}\n" });
  utimesSync(path, 1000, 1000);
  expect(statSync(path).mtimeMs).toBe(1_000_000);
  expect(await failureOf(pleat.expand({ targets: ["plainB"] }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: ["plainZ"],
  });
});

test("a commit or a switch of branch between two calls is seen", async () => {
  const project = createProject({ "a.py": "def onMain(): pass\n" });
  project.commit();
  expect(await namesIn(project)).toEqual(["onMain"]);
  project.git("switch", "-qc", "other");
  project.remove("a.py");
  project.write({ "b.py": "def onOther(): pass\n" });
  project.commit();
  expect(await namesIn(project)).toEqual(["onOther"]);
  project.git("switch", "-q", "main");
  expect(await namesIn(project)).toEqual(["onMain"]);
});

test.each([
  [
    "a getter and a setter",
    "a.ts",
    "class Box {\n  get size() { return 1; }\n  set size(n) {}\n}\n",
    "Box.size",
    [2, 3],
  ],
  [
    "@overload",
    "a.py",
    "@overload\ndef f(x: int): ...\n@overload\ndef f(x: str): ...\ndef f(x): pass\n",
    "f",
    [1, 3, 5],
  ],
  ["twins under if and else", "a.py", "if X:\n    def f(): pass\nelse:\n    def f(): pass\n", "f", [2, 4]],
])("%s can each be addressed", async (_, path, text, name, lines) => {
  const { pleat } = createProject({ [path]: text });
  const failure = await failureOf(pleat.expand({ targets: [name] }));
  expect(failure.code).toBe("AMBIGUOUS_TARGET");
  for (const form of ["target", "id"]) {
    const targets = (failure.candidates as Record<string, string>[]).map((candidate) => candidate[form]);
    expect((await pleat.expand({ targets })).nodes.map((node) => node.start_line)).toEqual(lines);
  }
});

test("a TypeScript function shows with its overload signatures", async () => {
  const text =
    "export function f(a: string): void;\nexport function f(a: number): void;\nexport function f(a: unknown) {}";
  expect(await sourceOf({ "a.ts": `${text}\n` }, "f")).toBe(text);
});

test.each(["Pop", "Q.Pop"])("a Go method is found as %s", async (target) => {
  expect(await sourceOf({ "q.go": "package q\n\ntype Q struct{}\n\nfunc (q *Q) Pop() {}\n" }, target)).toBe(
    "func (q *Q) Pop() {}",
  );
});

test("a name is never taken for a longer one", async () => {
  const { pleat } = createProject({ "a.ts": "export function loadAll() {}\n" });
  expect(await failureOf(pleat.expand({ targets: ["load"] }))).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: ["loadAll"],
  });
});

test("exported objects and assigned functions are in the graph, under names that resolve", async () => {
  const project = createProject({
    "a.cjs": "module.exports = {port: 1};\n",
    "b.js": "export default { start() {} };\n",
    "c.js": "const arrow = () => 1;\n",
    "d.js": "exports.assigned = function () {};\n",
  });
  const names = await namesIn(project);
  expect(names).toEqual([
    "module.exports",
    "module.exports.port",
    "default",
    "default.start",
    "arrow",
    "assigned",
  ]);
  expect((await project.pleat.expand({ targets: names })).nodes.map(({ name }) => name)).toEqual(names);
});

test.each([
  ["a.ts", "interface Feed<in out V> {}\nconst marker = 1;\n"],
  ["a.ts", 'export type * from "./a";\nconst marker = 1;\n'],
  ["a.py", "class Bag[V = int]: ...\nmarker = 1\n"],
  ["a.go", 'package a\n\nvar p = new(len("ab"))\nvar marker = 1\n'],
])("new syntax is indexed: %s %j", async (path, text) => {
  const project = createProject({ [path]: text });
  expect((await project.pleat.index()).skipped).toEqual([]);
  expect(await namesIn(project)).toContain("marker");
});

test.each([
  ["a.py", "def before(): pass\n\ndef broken(:\n    pass\n\ndef after(): pass\n"],
  ["a.ts", "function before() {}\n\nfunction broken( {\n}\n\nfunction after() {}\n"],
  ["a.go", "package a; func before() {}\n\nfunc broken() { x := := 1\n}\n\nfunc after() {}\n"],
])("a syntax error halfway through %s leaves the other symbols, and is named", async (path, text) => {
  const project = createProject({ [path]: text });
  expect(await namesIn(project)).toEqual(expect.arrayContaining(["before", "after"]));
  expect(await project.pleat.text.graph()).toMatch(/syntax error at line [3-6]/);
  expect(await project.pleat.text.expand({ targets: ["after"] })).toContain("syntax error");
});

test.skipIf(process.platform === "win32").each([false, true])(
  "what cannot be indexed is listed with its reason (git: %s)",
  async (withGit) => {
    const outside = scratchFolder();
    writeFiles(outside, { "far.py": "def far(): pass\n" });
    const project = createProject({
      "image.png": Buffer.from([137, 80, 0, 0]),
      "bundle.js": "function a(b){return b};".repeat(1000),
      "Main.fs": "fun main() {}\n",
    });
    symlinkSync("loop", join(project.root, "loop"));
    symlinkSync(".", join(project.root, "self"));
    symlinkSync(outside, join(project.root, "out"));
    if (withGit) project.commit();
    const { skipped } = await project.pleat.index();
    expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
      "image.png": "binary",
      "bundle.js": "minified",
      "Main.fs": "unsupported language (.fs); read as text",
      loop: "a symlink loop",
      self: "a symlink to .",
      out: "a symlink that leads outside the project",
    });
    expect(await project.pleat.text.graph()).toContain("Main.fs [unsupported language");
  },
);

test.each([
  ["a.py", (n: number) => `def function_${n}(a): return a\n`, ""],
  ["a.ts", (n: number) => `function function_${n}(a) {}\n`, ""],
  ["a.go", (n: number) => `func function_${n}(a int) {}\n`, "package a\n"],
])("15,000 functions in %s are all indexed", async (path, define, head) => {
  const { pleat } = createProject({
    [path]: head + Array.from({ length: 15_000 }, (_, n) => define(n)).join(""),
  });
  expect((await pleat.index()).symbols).toBe(15_000);
  expect((await pleat.expand({ targets: ["function_14999"] })).nodes[0].source).toBe(define(14_999).trim());
});

test("10,000 nested brackets are skipped with a reason, and the process lives", () => {
  const nested = `${"[".repeat(10_000)}${"]".repeat(10_000)}`;
  const parenthesised = `${"(".repeat(10_000)}1${")".repeat(10_000)}`;
  const { cli } = createProject({
    "a.ts": `const x = ${nested};\n`,
    "b.py": `x = ${nested}\n`,
    "c.go": `package c\nvar x = ${parenthesised}\n`,
    "ok.py": "def ok(): pass\n",
  });
  const { status, stdout } = cli("index", "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    symbols: 1,
    skipped: ["a.ts", "b.py", "c.go"].map((path) => ({ path, reason: expect.stringContaining("nested") })),
  });
});

test("special tokens and Markdown fences are text", async () => {
  const source = `def f():\n    return """<|endoftext|>\n\`\`\`python\n${"x ".repeat(100)}\n\`\`\`"""`;
  const { pleat } = createProject({ "a.py": `${source}\n` });
  expect(await pleat.text.expand({ targets: ["f"], budget: 200 })).toContain(source);
});

test("eight processes on a cold project all succeed", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [`m${n}.py`, `def f${n}(): return ${n}\n`]),
  );
  const { root } = createProject(files);
  const runs = await Promise.all(
    Array.from({ length: 8 }, (_, n) => startCli(["expand", `f${n}`, "--json"], root)),
  );
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(runs.map(() => [0, ""]));
  expect(runs.map(({ stdout }) => JSON.parse(stdout).nodes[0].source)).toEqual(
    runs.map((_, n) => `def f${n}(): return ${n}`),
  );
});
