import { expect, test } from "vitest";
import { outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject, failureOf } from "../support/project.ts";
import { readFileSync, readdirSync } from "node:fs";
import { PAGE, TABLE, languageRows } from "../../scripts/language-table.ts";
import { builtFile } from "../../src/base/installation.ts";
import { LANGUAGES } from "../../src/languages/registry.ts";

test.each([
  ["Cart.CS", "class Cart {}"],
  ["OLD.TS", "class Cart { total: number = <number>1 }"],
])("an extension in capitals is known: %s", async (path, source) => {
  expect((await outlineOf(path, source))[0]).toContain("class Cart");
  expect(await syntaxErrorsIn(path, source)).toEqual([]);
});

test.each([
  "class A { unsafe void F() { *(p + 1) = 0; } }",
  "class A { void F(params List<int> a) {} }",
  "static class A { extension(string s) { public int L => 1; } }",
])("recent C# parses: %s", async (source) => {
  expect(await syntaxErrorsIn("a.cs", source)).toEqual([]);
});

test("a script without an extension is known by its #! line", async () => {
  const { pleat, read } = createProject({
    "bin/deploy": "#!/usr/bin/env -S bash -e\npush() { echo 1; }\n",
    "bin/release": "#!/bin/sh\nrelease() { push; }\n",
    "bin/tool": "#!/usr/bin/python3.11\nfrom lib import run\ndef main():\n    run()\n",
    "lib.py": "def run(): pass\n",
    "bin/other": "#!/usr/bin/awk -f\nfunction other() {}\n",
  });
  expect((await pleat.refs({ target: "push" })).possible).toMatchObject([{ name: "release" }]);
  const broken = pleat.patch({ patches: [{ target_node: "push", old: "echo 1", new: "(echo 1" }] });
  expect(await failureOf(broken)).toMatchObject({ code: "PARSE_ERROR" });
  await pleat.patch({ patches: [{ target_node: "run", action: "RENAME", value: "start" }] });
  expect(read("bin/tool")).toContain("    start()");
  expect(await failureOf(pleat.expand({ targets: ["bin/other#other"] }))).toMatchObject({
    code: "UNSUPPORTED",
  });
});

test("the table in the docs is the registry's; scripts/language-table.ts writes it", async () => {
  const lines = TABLE.exec(readFileSync(PAGE, "utf8").replaceAll("\r", ""))![0]
    .trim()
    .split("\n")
    .toSpliced(1, 1);
  expect(
    lines.map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    ),
  ).toEqual(await languageRows());
});

test("every grammar that ships is some language's", () => {
  const used = new Set(LANGUAGES.map(({ grammar, id }) => `${grammar ?? id}.wasm.br`));
  expect(readdirSync(builtFile("assets/grammars")).filter((file) => !used.has(file))).toEqual([]);
});
