import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = `
  //- shop.ts
  export function round() {}
  export function tax() { return round(); }
  export function total() { return tax(); }
  export function bill(x) { x.tax(); return [total(), tax]; }
  export class Base { pay() {} }
  export class Card extends Base { pay() {} }
  export class Gold extends Card {}
  //- shop.test.ts
  import { total } from "./shop";
  it('sums "a"] --> b', () => { total(); });
`;

test("a reply has each kind of relation, with the lines of the uses", async () => {
  expect((await createProject(FILES).pleat.text.refs({ target: "tax", depth: 2 })).split("\n")).toEqual([
    "shop.ts:2 tax",
    "callers (1):",
    " shop.ts",
    "  3 total: export function total() { return tax(); }",
    "references (1):",
    " shop.ts",
    "  4 bill: export function bill(x) { x.tax(); return [total(), tax]; }",
    "possible (1):",
    " shop.ts",
    "  4 bill: export function bill(x) { x.tax(); return [total(), tax]; }",
    "callees (1):",
    " shop.ts: round 1",
    "tests (1):",
    ' shop.test.ts: sums "a"] --> b 2 (via total)',
    "impact (1):",
    ' shop.test.ts: sums "a"] --> b 2 (via total)',
  ]);
});

test("subtypes and overrides are found at any distance, and no test is 'none found'", async () => {
  const { pleat } = createProject(FILES);
  expect((await pleat.refs({ target: "Base" })).subtypes.map(({ name }) => name)).toEqual(["Card", "Gold"]);
  expect((await pleat.refs({ target: "Card.pay" })).supertypes.map(({ name }) => name)).toEqual(["Base.pay"]);
  expect(await pleat.text.refs({ target: "Base.pay" })).toMatch(
    /overridden by \(1\):\n shop.ts: Card.pay 6\ntests: none found$/,
  );
});

test("a Go type that has an interface's methods possibly implements it", async () => {
  const { pleat } = createProject({
    "a.go":
      "package a\ntype RW interface { Read(); Write() }\ntype File struct{}\nfunc (File) Read() {}\nfunc (File) Write() {}\ntype Half struct{}\nfunc (Half) Read() {}\n",
  });
  expect((await pleat.refs({ target: "RW" })).subtypes).toMatchObject([{ name: "File", certain: false }]);
});

test("names stay text in a Mermaid diagram", async () => {
  const diagram = await createProject(FILES).pleat.text.refs({ target: "total", format: "mermaid" });
  expect(diagram).toContain('n2["shop.test.ts#35;sums #34;a#34;#93; --#62; b"]');
  expect(
    diagram
      .split("\n")
      .filter((line) => !/^(flowchart LR| {2}n\d+\["[^"]*"\]| {2}n\d+ -\.?->(\|\w+\|)? n\d+)$/.test(line)),
  ).toEqual([]);
});

test("over budget, the totals are still given", async () => {
  const { pleat } = createProject({
    "a.py": `def hub(): pass\n${Array.from({ length: 300 }, (_, n) => `def f${n}(): hub()\n`).join("")}`,
  });
  expect(await pleat.text.refs({ target: "hub" })).toMatch(
    /callers \(\d+ of 300\):[^]*left out; raise the budget/,
  );
});

test("code that cannot be seen into is mentioned", async () => {
  const { pleat } = createProject({ "a.py": "def f(): pass\n# @ai:restrict\ndef g(): f()\n" });
  expect(await pleat.refs({ target: "f" })).toMatchObject({
    callers: [],
    notes: [expect.stringContaining("a.py (restricted)")],
  });
  expect(await failureOf(pleat.refs({ target: "a.py:1-2" }))).toMatchObject({ code: "INVALID_INPUT" });
});

test("a Go method that matches an interface by name alone only possibly implements it", async () => {
  const { pleat } = createProject({
    "a.go":
      "package a\ntype Closer interface{ Close(force bool) error }\ntype Door struct{}\nfunc (d Door) Close(name string) int { return 1 }\n",
  });
  expect((await pleat.refs({ target: "Door.Close" })).supertypes).toMatchObject([
    { name: "Closer.Close", certain: false },
  ]);
});
