import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { apply, change, edited, field, refusal, reply, snapshot, text } from "./support.ts";

test("replacing any symbol with its own text changes no byte", async () => {
  const project = createProject({
    "a.py":
      '\uFEFF@d\r\nclass A:\r\n\tx = """a\n b"""\r\n\tdef m(self):\r\n# odd\r\n\t\tself.y = 1  \r\na, b = 1, 2',
    "a.ts": "export const k = 1, l = `\n`;\nfunction f(a: 1): void;\n  function f(a) {}\nenum E { A }\n",
    "a.go": "package p\n\nconst (\n\tA = iota\n\tB\n)\n\nfunc (q *Q) Pop() {\nL:\n\tfor {\n\t}\n}\n",
  });
  const before = snapshot(project.root);
  const targets = [
    "a.py#A",
    "A.x",
    "m",
    "y",
    "a.py#b",
    "k",
    "l",
    "f",
    "E",
    "E.A",
    "a.go#A",
    "B",
    "Pop",
    "a.py",
    "a.py:2-4",
  ];
  for (const { id, source } of (await project.pleat.expand({ targets })).nodes)
    expect((await apply(project, change("REPLACE_NODE", id, source))).status).toBe("unchanged");
  expect(snapshot(project.root)).toEqual(before);
});

test("an exported constant keeps one prefix and one semicolon", async () => {
  const patch = change("REPLACE_NODE", "k", "export const k = 2;\n");
  expect(await edited("a.ts", "export const k = 1;\n", patch)).toBe("export const k = 2;\n");
});

test("of two functions on one line, the other is untouched", async () => {
  const before = "function a() {} function b() {}\n";
  expect(await edited("a.js", before, change("REPLACE_NODE", "a", "function a(x) {}"))).toBe(
    "function a(x) {} function b() {}\n",
  );
  expect(await edited("a.js", before, change("DELETE_NODE", "a"))).toBe("function b() {}\n");
  expect(await edited("a.js", before, change("INSERT_AFTER", "a", "let c;"))).toBe(
    "function a() {}\nlet c;\nfunction b() {}\n",
  );
  const swallowing = change("REPLACE_NODE", "a", "function a() {} // done");
  expect((await refusal({ "a.js": before }, swallowing)).code).toBe("PARSE_ERROR");
});

test("an insertion goes after the bracket, on a line of its own", async () => {
  const patch = change("INSERT_AFTER", "XS", "Y = 2");
  expect(await edited("a.py", "XS = [\n1,\n]\n", patch)).toBe("XS = [\n1,\n]\nY = 2\n");
  expect(await edited("a.py", "XS = 1", patch)).toBe("XS = 1\nY = 2");
});

test("a method gives the same file at column 0 and at column 4, and its string is unchanged", async () => {
  const before = "class A:\n    def m(self):\n        pass\n";
  const after = 'class A:\n    def m(self):\n        s = """a\nb\n      c"""\n        return s\n';
  for (const value of [
    'def m(self):\n    s = """a\nb\n      c"""\n    return s',
    after.slice("class A:\n".length),
  ])
    expect(await edited("a.py", before, change("REPLACE_NODE", "m", value))).toBe(after);
});

test("the reply says which decorators went", async () => {
  const project = createProject({ "a.py": '@app.route("/")\n@cache\ndef f():\n    pass\n' });
  expect(await reply(project, change("REPLACE_NODE", "f", "@cache\ndef f():\n    return 1"))).toContain(
    "f lost @app.route.",
  );
});

test("an LF patch takes the file's line endings and tabs", async () => {
  const patch = change("REPLACE_NODE", "m", "def m(self):\n    if self:\n        return 1");
  expect(await edited("a.py", "class A:\r\n\tdef m(self):\r\n\t\tpass\r\n", patch)).toBe(
    "class A:\r\n\tdef m(self):\r\n\t\tif self:\r\n\t\t\treturn 1\r\n",
  );
  expect(await edited("a.txt", "a\r\nb\r\nc\n", text("a.txt", "a\nb", "x\ny\nz"))).toBe("x\r\ny\r\nz\r\nc\n");
});

test("a file keeps its encoding, and a character that it lacks is refused", async () => {
  const latin = Buffer.from('# coding: latin-1\nX = "é"\n', "latin1");
  const project = createProject({ "a.py": latin, "b.ts": Buffer.from("\uFEFFlet a = 1;\n", "utf16le") });
  expect((await refusal(project, text("X", "é", "€"))).message).toContain("U+20AC");
  expect((await refusal(project, text("a.py", "latin-1", "utf-8"))).message).toContain("coding line");
  await apply(project, text("X", "é", "ü"), text("b.ts", "1", "2"));
  expect(readFileSync(join(project.root, "a.py"))).toEqual(
    Buffer.from('# coding: latin-1\nX = "ü"\n', "latin1"),
  );
  expect(readFileSync(join(project.root, "b.ts"))).toEqual(Buffer.from("\uFEFFlet a = 2;\n", "utf16le"));
});

test.each([
  ["a.py", "def f():\n    pass\n", change("REPLACE_NODE", "f", "def f():\nreturn 1")],
  ["a.ts", "export const x = 1;\n", change("REPLACE_NODE", "x", "export const export const x = 1")],
  ["a.go", "package p\n\nfunc F() {}\n", field("F", "parameters", "a int,, b")],
  ["a.ts", "", change("CREATE_FILE", "b.ts", "let = = 1")],
  ["a.js", "const a = b\n", change("INSERT_AFTER", "a", "(c)()")],
])("a syntax error is refused in %s", async (path, before, patch) => {
  expect((await refusal({ [path]: before }, patch)).code).toBe("PARSE_ERROR");
});

test.each([
  ["a.py", "def bad(:\n    pass\n\ndef f():\n    return 1\n"],
  ["a.ts", "function bad( {\n}\n\nfunction f() {\n  return 1;\n}\n"],
  ["a.ts", "class A {\n  bad( {\n  }\n\n  f() {\n    return 1;\n  }\n}\n"],
  ["a.ts", "function f() {\n  return 1;\n}\n\nfunction bad() {\n"],
  ["a.go", "package p\n\nfunc bad( {\n}\n\nfunc f() int {\n\treturn 1\n}\n"],
])("beside an old syntax error in %s, only a new one is refused", async (path, before) => {
  expect(await edited(path, before, text("f", "1", "2"))).toBe(before.replace("1", "2"));
  expect((await refusal({ [path]: before }, text("f", "1", "1 = = 2"))).code).toBe("PARSE_ERROR");
});

test("one of two syntax errors can be fixed", async () => {
  const before = "let a = ;\nlet b = ;\n";
  expect(await edited("a.ts", before, text("a.ts", "a = ;", "a = 1;"))).toBe("let a = 1;\nlet b = ;\n");
});

test("a set is judged as a whole", async () => {
  const patches = [text("a.js", "a();", "if (x) {\na();"), text("a.js", "b();", "b();\n}")];
  expect(await edited("a.js", "a();\nb();\n", ...patches)).toBe("if (x) {\na();\nb();\n}\n");
});
