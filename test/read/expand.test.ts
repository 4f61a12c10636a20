import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const LONG = `def long(a):\n${Array.from({ length: 200 }, (_, n) => `    step_${n + 2}_done = a\n`).join("")}\ndef short(): pass\n`;

test("a reply gives the place, the hash, the doc comment and the source as it stands", async () => {
  const { pleat } = createProject({
    "a.ts": "class A {\n  /** Doc. */\n  @logged\n  m() {\n    return 1;\n  }\n}\n",
  });
  const [node] = (await pleat.expand({ targets: ["m"] })).nodes;
  expect(node).toMatchObject({ source: "@logged\n  m() {\n    return 1;\n  }", doc: "/** Doc. */" });
  expect(await pleat.text.expand({ targets: ["m"] })).toBe(
    `a.ts:3-6 A.m ${node.content_hash}\n  /** Doc. */\n  @logged\n  m() {\n    return 1;\n  }`,
  );
});

test("around keeps the header and the lines near the text, and marks each fold", async () => {
  const { pleat } = createProject({ "a.py": LONG });
  const [node] = (await pleat.expand({ targets: ["long"], around: "step_100_done" })).nodes;
  expect(node.folded).toEqual([
    [2, 95],
    [105, 201],
  ]);
  expect(node.source).toMatch(/^def long\(a\):\n… folded 2-95\n {4}step_96_done = a\n/);
  expect(await failureOf(pleat.expand({ targets: ["long"], around: "step_.*" }))).toMatchObject({
    code: "TEXT_NOT_FOUND",
  });
});

test("over budget, a long node is cut and a short one stays whole", async () => {
  const { pleat } = createProject({ "a.py": LONG });
  const text = await pleat.text.expand({ targets: ["long", "short"], budget: 200 });
  expect(text).toMatch(/… folded \d+-201\n/);
  expect(text).toContain("def short(): pass");
  expect(text).toContain("Cut to the budget");
});

test("JSON is cut only by an explicit budget", async () => {
  const { pleat } = createProject({ "big.txt": "several plain words on a line\n".repeat(3000) });
  expect((await pleat.expand({ targets: ["big.txt"] })).nodes[0].folded).toBeUndefined();
  expect(await pleat.text.expand({ targets: ["big.txt"] })).toContain("… folded");
  expect((await pleat.expand({ targets: ["big.txt"], budget: 500 })).nodes[0].folded).toHaveLength(1);
});

test("more targets than maxBatchSize are refused", async () => {
  const { pleat } = createProject({ "a.py": LONG, ".pleat/config.json": '{"maxBatchSize": 1}' });
  expect(await failureOf(pleat.expand({ targets: ["long", "short"] }))).toMatchObject({
    code: "BATCH_TOO_LARGE",
  });
});

test("an empty file is shown as empty", async () => {
  const { nodes } = await createProject({ "a.py": "" }).pleat.expand({ targets: ["a.py"] });
  expect(nodes).toMatchObject([{ path: "a.py", source: "" }]);
});
