import { expect, test } from "vitest";
import { change, edited, field, refusal } from "./support.ts";

const GUARDED = "const a = 1\nconst b = 2 // two\n;[a, b].forEach(use)\n";

test.each([
  [change("REPLACE_NODE", "b", "const b = 5"), GUARDED.replace("2", "5")],
  [change("REPLACE_NODE", "b", "const b = 5 // two\n;"), GUARDED.replace("2", "5")],
  [field("b", "value", "5"), GUARDED.replace("2", "5")],
  [change("INSERT_AFTER", "b", "const c = 3"), GUARDED.replace(";", "const c = 3\n;")],
  [change("DELETE_NODE", "b"), "const a = 1\n;[a, b].forEach(use)\n"],
])("a semicolon that guards the next line stays with it (%#)", async (patch, expected) => {
  expect(await edited("a.js", GUARDED, patch)).toBe(expected);
});

test.each([
  ["const a = 1;\n[a].map(use);\n", change("REPLACE_NODE", "a", "const a = 2")],
  ["const a = 1;\n(use)(a);\n", change("INSERT_AFTER", "a", "const b = a")],
  ["function a() {}\n`x`.trim();\n", change("REPLACE_NODE", "a", "const a = () => tag")],
  ["const a = 1; use(a);\n", change("REPLACE_NODE", "a", "const a = 2; // two")],
])("new code may not swallow the statement after it (%#)", async (before, patch) => {
  expect(await refusal({ "a.js": before }, patch)).toMatchObject({
    code: "PARSE_ERROR",
    message: expect.stringContaining("would run into the code at a.js:"),
  });
});

test("a comment may run into one that was there", async () => {
  const patch = change("REPLACE_NODE", "a", "a = 2  # two");
  expect(await edited("a.py", "a = 1  # one\nprint(a)\n", patch)).toBe("a = 2  # two  # one\nprint(a)\n");
});
