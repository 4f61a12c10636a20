import { expect, test } from "vitest";
import { outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";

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
