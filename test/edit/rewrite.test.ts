import { expect, test } from "vitest";
import { tokenize } from "../../src/edit/sweep/code-tokens.ts";
import { Matcher, parsePattern } from "../../src/edit/sweep/pattern.ts";
import { loadGrammar } from "../../src/syntax/tree-sitter.ts";
import { createProject } from "../support/project.ts";
import { edited, refusal } from "./support.ts";

const rewrite = (target_node: string, old: string, replacement: string) => ({
  target_node,
  action: "REWRITE",
  old,
  new: replacement,
});

const FRAMES = {
  "a.py": "def f(a):\n    # CALL\n    s = 'CALL'\n    return HERE\n",
  "a.ts": "function f(a: number) {\n  // CALL\n  const s = `CALL`;\n  return HERE;\n}\n",
  "a.jsx": "const f = (a) => <b title='CALL'>CALL{HERE}</b>;\n",
  "a.go": 'package a\n\n// CALL\nfunc f(a int) int {\n\t_ = "CALL"\n\treturn HERE\n}\n',
  "A.java": 'class A {\n  /* CALL */\n  int old(int a, int b) { String s = "CALL"; return HERE; }\n}\n',
  "A.cs": 'class A {\n  // CALL\n  int old(int a, int b) { var s = @"CALL"; return HERE; }\n}\n',
  "a.rs": 'fn f(a: i32) {\n    // CALL\n    println!("CALL", HERE);\n}\n',
  "a.c": 'int old(int a, int b);\nint old(int a, int b) {\n  char *s = "CALL";\n  return HERE;\n}\n',
  "a.rb": 'def old(a, b)\n  # CALL\n  s = "CALL"\n  HERE\nend\n',
  "a.php": "CALL<?php\n// CALL\n$s = 'CALL';\necho HERE;\n",
};

test.each(Object.entries(FRAMES))(
  "in %s, calls match and strings, comments and definitions do not",
  (path, frame) => {
    const source = (code: string) => frame.replaceAll("CALL", "old(1, 2)").replace("HERE", code);
    const result = edited(
      path,
      source("old(g(1, 2),old( 3, 4 ))"),
      rewrite(path, "old($A, $B)", "fresh($B, $A)"),
    );
    return expect(result).resolves.toBe(source("fresh(fresh(4, 3), g(1, 2))"));
  },
);

test.each([
  ["a.js", "f(); f(1); f(1, 2); a.f(1)", "f($$$A)", "g($$$A, 0)", "g(0); g(1, 0); g(1, 2, 0); a.f(1)"],
  ["a.js", "f(1); f(1, 2, 3); f()", "f($A, $$$R)", "x[$A].f($$$R)", "x[1].f(); x[1].f(2, 3); f()"],
  ["a.js", "f(1); f(1, 2); new f(1)", "f($A)", "g($A)", "g(1); f(1, 2); new f(1)"],
  ["a.js", "x = a.b && a.b(); y = a && b();", "$F && $F()", "$F?.()", "x = a.b?.(); y = a && b();"],
  [
    "a.js",
    "x = a + b * c; y = a * b + c;",
    "$A * $B",
    "mul($A, $B)",
    "x = a + mul(b, c); y = mul(a, b) + c;",
  ],
  ["a.js", "x = twice(a + b); y = twice(a.b);", "twice($X)", "$X * 2", "x = (a + b) * 2; y = a.b * 2;"],
  [
    "a.js",
    "if (!none(a) || none(b)) f();",
    "none($X)",
    "$X.size === 0",
    "if (!(a.size === 0) || b.size === 0) f();",
  ],
  ["a.js", "x = `f(1) ${f(1)}`;", "f($A)", "g($A)", "x = `f(1) ${g(1)}`;"],
  ["a.js", 'f("a"); f(" a"); f("a ");', 'f("a")', "g()", 'g(); f(" a"); f("a ");'],
  [
    "a.js",
    'const a = require("a");\n',
    'const $N = require("$M")',
    'import $N from "$M";',
    'import a from "a";\n',
  ],
  ["a.js", "f(\n  1, // one\n  2,\n);\n", "f($$$A)", "g($$$A)", "g(\n  1, // one\n  2,\n);\n"],
  ["a.js", "f(\r\n  1,\r\n  2,\r\n);\r\n", "f($A, $B)", "g($A, $B)", "g(\r\n  1,\r\n  2,\r\n);\r\n"],
  ["a.js", "log(1);\nif (a)\n  log(2);\nb();\n", "log($$$)", "", "if (a)\n  ;\nb();\n"],
  [
    "a.js",
    "{\n  a(1);\n  b(1);\n  a(2);\n  b(3);\n}\n",
    "a($X);\nb($X);",
    "c($X);",
    "{\n  c(1);\n  a(2);\n  b(3);\n}\n",
  ],
  ["a.js", "x = old + a.old + { old: 1 }.b;", "old", "fresh", "x = fresh + a.old + { old: 1 }.b;"],
  ["a.ts", "let a: T[0] = b[0];", "$A[$B]", "$A.at($B)", "let a: T[0] = b.at(0);"],
  ["a.ts", "let a: Array<T>;", "Array<$T>", "$T[]", "let a: T[];"],
  ["a.js", "a.f().f();", "$X.f()", "f($X)", "f(f(a));"],
  [
    "a.py",
    "x = not d.has_key(k)\ny = d.has_key(k) + 1\n",
    "$D.has_key($K)",
    "$K in $D",
    "x = not k in d\ny = (k in d) + 1\n",
  ],
  [
    "a.py",
    "def f():\n\tif a:\n\t\tb('''\n\t\tx''')\n\t\tc()\n\tif a:\n\t\tb()\n\telse:\n\t\tc()\n",
    "if $C:\n    $$$B",
    "with lock:\n    if $C:\n        $$$B",
    "def f():\n\twith lock:\n\t\tif a:\n\t\t\tb('''\n\t\tx''')\n\t\t\tc()\n\tif a:\n\t\tb()\n\telse:\n\t\tc()\n",
  ],
  [
    "a.py",
    "if a:\n  b()\n  c()\nif a:\n  b()\nc()\n",
    "if a:\n  b()\nc()",
    "d()",
    "if a:\n  b()\n  c()\nd()\n",
  ],
  [
    "a.go",
    "package a\n\nfunc f() { fmt.Println(x) }\n",
    "fmt.Println($A)",
    "log.Print($A)",
    "package a\n\nfunc f() { log.Print(x) }\n",
  ],
  [
    "a.php",
    "<?php $a = $_GET['a'] . $b['c'] . $X;",
    "$_GET[$K]",
    "get(\\$X, $K)",
    "<?php $a = get($X, 'a') . $b['c'] . $X;",
  ],
])("%s: %j with %j to %j", async (path, before, old, replacement, after) => {
  expect(await edited(path, before, rewrite(path, old, replacement))).toBe(after);
});

test("over a glob, the reply says that it is complete, or what is left", async () => {
  const project = createProject({
    "src/a.js": "export const a = () => Math.pow(2, 3);\n",
    "src/b.js": "export const b = Math.pow(2 /* base */, 3) + [2, 3].reduce(Math.pow);\n",
    "src/c.txt": "Math.pow(2, 3)\n",
  });
  const send = (target: string) =>
    project.pleat.text.patch({ patches: [rewrite(target, "Math.pow($A, $B)", "$A ** $B")] as never });
  expect(await send("a")).toMatch(/\n1\|export const a = \(\) => 2 \*\* 3;\nComplete: 1 match in 1 file\.$/);
  const reply = await send("src/*");
  expect(reply).toContain(
    "Replaced 1 match in 1 file.\nNot matched, with pow in the code:\n src/b.js:1 export const b = 2 ** 3 +",
  );
  expect(reply).toContain("Dropped with the old code: src/b.js:1 /* base */");
  expect(project.read("src/c.txt")).toBe("Math.pow(2, 3)\n");
});

test("in a file that holds another language, its code is rewritten and its markup is named", async () => {
  const notebook = (code: string) =>
    JSON.stringify({ cells: [{ cell_type: "code", source: [code] }] }, null, 1);
  const component = (code: string) =>
    `<script setup>\n${code};\n</script>\n<template>{{ max(1) }}</template>\n`;
  const project = createProject({ "a.vue": component("max(1)"), "b.ipynb": notebook("max(1)") });
  const { report } = await project.pleat.patch({ patches: [rewrite(".", "max($A)", "min($A)")] as never });
  expect([project.read("a.vue"), project.read("b.ipynb")]).toEqual([component("min(1)"), notebook("min(1)")]);
  expect(report).toEqual([
    "Replaced 2 matches in 2 files.",
    "The markup is not rewritten, and may hold a match: a.vue",
  ]);
});

test("new code that would bind otherwise, and that brackets cannot mend, is named", async () => {
  const { pleat } = createProject({ "a.js": "if (globalThis.a) alert(1);\n" });
  const { report } = await pleat.patch({
    patches: [rewrite("a.js", "alert($X)", "focus(); print($X)")] as never,
  });
  expect(report.join("\n")).toContain("Check how this binds to the code around it:\n a.js:1");
});

test.each([
  ["a.js", "g($A)", "h($A)", "TEXT_NOT_FOUND"],
  ["a.js", "f($A", "h($A", "TEXT_NOT_FOUND"],
  ["a.js", "$A", "h($A)", "INVALID_INPUT"],
  ["a.js", "f($A)", "h($B)", "INVALID_INPUT"],
  ["a.js", "f($A)", "h($A", "PARSE_ERROR"],
  ["a.txt", "f($A)", "h($A)", "UNSUPPORTED"],
  ["*.py", "f($A)", "h($A)", "TARGET_NOT_FOUND"],
])("in %s, %j to %j is refused", async (target, old, replacement, code) => {
  const files = { "a.js": "f(1); // g(1)\n", "a.txt": "f(1)\n" };
  expect(await refusal(files, rewrite(target, old, replacement))).toMatchObject({ code });
});

test("a named comma of a grammar still parts two arguments", async () => {
  const text = "f(a, b)\nf(c)\n";
  const code = tokenize(text, (await loadGrammar("r"))(text));
  const matcher = new Matcher(
    code,
    parsePattern("f($A)", () => false),
    () => true,
  );
  const matches = matcher.matchesIn({ first: 0, end: code.tokens.length });
  expect(matches.map(({ first }) => code.tokens[first].start)).toEqual([8]);
});
