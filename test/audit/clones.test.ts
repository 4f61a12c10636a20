import fc from "fast-check";
import { expect, test } from "vitest";
import { similarSets } from "../../src/check/clones/similar-sets.ts";
import { createProject } from "../support/project.ts";

const SUM = `def NAME(items, rate):
    total = 0
    for item in items:
        if item.price > 0:
            total += item.price * rate
    return round(total, 2)
`;

test("renamed locals, other literals and comments do not hide a copy", async () => {
  const copy = SUM.replace("NAME", "second")
    .replaceAll("total", "sum_")
    .replace(", 2", ", 3")
    .replace(":\n", ':\n    """It\'s a sum."""\n    # so\n');
  const other =
    "def third(path, mode):\n    with open(path, mode) as file:\n        return [line.strip() for line in file]\n";
  const { pleat } = createProject({ "a.py": SUM.replace("NAME", "first"), "b.py": copy + other });
  expect((await pleat.clones()).pairs).toMatchObject([
    {
      a: { name: "first", path: "a.py", start_line: 1, end_line: 6 },
      b: { name: "second", path: "b.py" },
      similarity: 1,
    },
  ]);
  expect((await pleat.clones({ ignore: ["b.py"] })).pairs).toEqual([]);
});

test.each([
  [
    "ts",
    (name: string, more: string) =>
      `export function ${name}(xs: number[]) { let n = 0; for (const x of xs) { if (x > 1) n += x; } ${more} return n; }\n`,
  ],
  [
    "go",
    (name: string, more: string) =>
      `package p\nfunc ${name}(xs []int) int { n := 0; for _, x := range xs { if x > 1 { n += x } }; ${more} return n }\n`,
  ],
])("the threshold decides on a changed copy in .%s", async (extension, write) => {
  const { pleat } = createProject({
    [`a.${extension}`]: write("one", ""),
    [`b.${extension}`]: write("two", "log(n);"),
  });
  expect((await pleat.clones({ threshold: 0.99 })).count).toBe(0);
  expect((await pleat.clones({ threshold: 0.7 })).count).toBe(1);
});

test("a restricted function cannot be guessed by writing its twin", async () => {
  const [open, copy, secret] = ["open_", "copy", "secret"].map((name) => SUM.replace("NAME", name));
  const { pleat } = createProject({ "a.py": `${open}\n# @ai:restrict\n${secret}`, "b.py": `${copy}` });
  const { pairs, skipped } = await pleat.clones({ threshold: 0.1 });
  expect(pairs.map(({ a, b }) => [a.name, b.name])).toEqual([["open_", "copy"]]);
  expect(skipped).toMatchObject([{ path: "a.py" }]);
});

test("many identical functions give a pair each, not their square", async () => {
  const { pleat } = createProject({
    "a.py": Array.from({ length: 300 }, (_, at) => SUM.replace("NAME", `f${at}`)).join(""),
  });
  expect((await pleat.clones()).count).toBe(299);
  expect(await pleat.text.clones({ budget: 100 })).toMatch(/… \d+ more/);
});

test("the index finds exactly the pairs that comparing all of them finds", () => {
  const sets = fc.array(fc.uniqueArray(fc.nat(14), { minLength: 1, maxLength: 12 }), { maxLength: 25 });
  fc.assert(
    fc.property(sets, fc.integer({ min: 1, max: 20 }), (lists, twentieths) => {
      const expected = lists.flatMap((a, i) =>
        lists.flatMap((b, j) =>
          i < j && 40 * a.filter((item) => b.includes(item)).length >= twentieths * (a.length + b.length)
            ? `${i} ${j}`
            : [],
        ),
      );
      const found = [
        ...similarSets(
          lists.map((list) => Uint32Array.from(list).sort()),
          twentieths / 20,
        ),
      ];
      expect(
        found.map(({ first, second }) => `${Math.min(first, second)} ${Math.max(first, second)}`).sort(),
      ).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 300 },
  );
});
