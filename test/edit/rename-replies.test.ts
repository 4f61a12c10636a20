import { expect, test } from "vitest";
import { countTokens } from "gpt-tokenizer";
import { createProject, runCli } from "../support/project.ts";
import { checkRename, renamed } from "./rename-support.ts";
import { change, refusal } from "./support.ts";

test("200 uses in 80 files are told in a few lines", async () => {
  const users = Array.from({ length: 80 }, (_, n) => [
    `packages/feature-${n}/src/checkout.ts`,
    `import { total } from "../../../cart";\n${"total();\n".repeat(1 + (n % 2))}`,
  ]);
  const project = createProject({ "cart.ts": "export function total() {}\n", ...Object.fromEntries(users) });
  const reply = runCli(["patch", "-"], {
    cwd: project.root,
    input: JSON.stringify(change("RENAME", "total", "sum")),
  }).stdout;
  expect(reply).toContain("modified 80 files\nComplete: 200 uses in 80 files, none in doubt.");
  expect(countTokens(reply)).toBeLessThan(400);
});

const LEFT = (mark: (line: number) => string) => `
  //- cart.py
  class Cart:
      def «total»(self): pass
  //- a.py
  def far(x): return x.${mark(1)}()
  //- z.py
  from cart import Cart
  # The total is free.
  def near(x): return x.${mark(2)}(), Cart().«total»()
  name = "${mark(3)}"
  //- README.md
  Call \`${mark(4)}()\`.
  //- poetry.lock
  total = 1
`;
const marking = (...numbers: number[]) => LEFT((n) => (numbers.includes(n) ? "«total»" : "total"));

test("what is left is shown with its line, the likeliest first, code before prose, and no lock file", async () => {
  const { report, leftovers } = await renamed("Cart.total", marking());
  expect(report).toEqual([
    "Changed 1 use in 1 file. Left in doubt: 3.",
    "Not changed (possible uses):",
    " z.py:3 def near(x): return x.total(), Cart().fresh()",
    " a.py:1 def far(x): return x.total()",
    "Not changed (in strings):",
    ' z.py:4 name = "total"',
    "Comments and documents that still name it:",
    " README.md:1 Call `total()`.",
  ]);
  expect(leftovers.map(({ path }) => path)).not.toContain("poetry.lock");
});

test("also takes the possible uses, or the lines that it names", async () => {
  expect(await checkRename("Cart.total", marking(1, 2), { also: ["possible"] })).toContain("z.py:4 code");
  const left = await checkRename("Cart.total", marking(2, 3, 4), {
    also: ["z.py:3", "z.py:4", "README.md:1"],
  });
  expect(left).toEqual(["a.py:1 code", "z.py:2 prose"]);
});

test.each([
  ["a.py:2", /names a.py:2, where nothing may mean this old/],
  ["all", /takes "possible" or places/],
])("also refuses %s", async (place, message) => {
  const files = { "a.py": "def old(): pass\ndef f(old): return old\n" };
  expect((await refusal(files, { ...change("RENAME", "old", "fresh"), also: [place] })).message).toMatch(
    message,
  );
});

test("what only a compiler knows is renamed too", async () => {
  const { report } = await renamed(
    "Ctx.remove",
    `
    //- a.ts
    export interface Ctx {
      /** Unlike {@link Other.remove}, {@link «remove»} is quick. */
      «remove»(): void;
    }
    export class Other { remove() {} }
    export class Twin { «remove»() {} }
    type Same<T> = { [K in "a" as Uppercase<K>]: T }["A"];
    export declare const all: Same<Ctx>, other: Same<Other>, either: Ctx | Twin;
    export type Part = Pick<Ctx, "«remove»">;
    //- b.ts
    import { type Ctx, all, either, other } from "./a";
    const c: Ctx = { «remove»() {} };
    function make(remove: () => void): Ctx { return { «remove»=fresh: remove» }; }
    all.«remove»(); all["«remove»"](); other.remove(); either.«remove»();
    function f() { const { «remove»=fresh: remove» } = all; remove(); }
  `,
  );
  expect(report.at(-1)).toBe("Renamed with it, as they share uses: a.ts#Twin.remove.");
});

test("a dataclass's field follows into keywords, and a stub goes with its source", async () => {
  const fixture = `
    //- a.py
    from dataclasses import dataclass
    @dataclass
    class P:
        «left»: int
    def f(left): pass
    f(left=P(«left»=1).«left»)
  `;
  expect(await checkRename("P.left", fixture)).toEqual([]);
  expect(
    await checkRename("a.py#old", "//- a.py\ndef «old»(): pass\n//- a.pyi\ndef «old»() -> None: ...\n"),
  ).toEqual([]);
});

test.each(["Ctx", "Same<Ctx>"])("a literal's member takes along the member of its type, %s", async (type) => {
  const fixture = `
    //- a.ts
    interface Ctx { «remove»(): void }
    type Same<T> = { [K in "a" as Uppercase<K>]: T }["A"];
    export const one: ${type} = { «remove»() {} };
    export const two: ${type} = { «remove»() {} };
    two.«remove»();
  `;
  expect(await checkRename("one.remove", fixture)).toEqual([]);
});

test("a public method beside a private field of its name is not said to be gone", async () => {
  const fixture = `
    //- A.java
    class A { private int options; public void options() {} void «old»() {} }
    //- build.gradle
    options.encoding = "UTF-8"
  `;
  expect((await renamed("A.old", fixture)).notes).toEqual([]);
});

test("a name that stays only in a module's path is said to", async () => {
  const fixture = `//- old.ts\nexport function «old»() {}\n//- a.ts\nexport { «old» } from "./old";\n`;
  expect((await renamed("old.ts#old", fixture)).report.at(-1)).toBe(
    "old stays in 1 place, for the paths of modules.",
  );
});

test("a comment in code is quoted before any document", async () => {
  const { report } = await renamed(
    "total",
    `
    //- CHANGES.md
    Added \`total()\`.
    //- cart.py
    def «total»(): pass
    //- tax.py
    # As cart's total() does.
    `,
  );
  expect(report.slice(-2)).toEqual([" tax.py:1 # As cart's total() does.", " CHANGES.md:1 Added `total()`."]);
});
