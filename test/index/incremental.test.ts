import fc from "fast-check";
import { expect, test } from "vitest";
import { expectUpdatedToEqualRebuilt } from "../support/incremental.ts";
import { createProject } from "../support/project.ts";

/** Each project is a few paths, and the lines from which their versions are drawn. The first three belong to its manifests. */
const PROJECTS = {
  typescript: {
    paths: ["a.ts", "b.ts", "b.js", "b/index.ts", "lib/c.ts", "main.ts"],
    head: "",
    lines: [
      "export function f() { return new Box(); }",
      "export class Box extends Base { open() { return this.shut(); } }",
      "export class Base { shut() { return f(); } open() {} }",
      "export const value = f();",
      "export default function made() { return value; }",
      'export * from "./a";',
      'export * from "./b";',
      'export * from "./lib/c";',
      'export { f as g, Box as Crate } from "./b";',
      'import { f, Base, value } from "./a";',
      'import { Box } from "./b";',
      'import made, * as all from "@lib/c";',
      "function use() { f().open().open(); value.shut(); all.f(); all.g().shut(); made().open(); }",
      "// @ai:restrict\nfunction secret() { f(); }",
      "function broken( {",
    ],
    manifests: {
      "tsconfig.json": [
        '{"compilerOptions":{"paths":{"@lib/*":["./lib/*"]}}}',
        '{"compilerOptions":{"paths":{"@lib/c":["./a"]}}}',
      ],
    },
  },
  python: {
    paths: ["pkg/__init__.py", "pkg/a.py", "pkg/b.py", "pkg/b/__init__.py", "src/pkg/a.py", "main.py"],
    head: "",
    lines: [
      "def f(): return Box()",
      "class Box(Base):\n    def open(self): return self.shut()",
      "class Base:\n    def shut(self): return f()\n    def open(self): pass",
      "value = f()",
      "value = b.value",
      "__all__ = ['f']",
      "from pkg.a import *",
      "from .b import *",
      "from pkg import b, a",
      "from pkg.b import Base, f",
      "from pkg import Box, value",
      "def use(x):\n    f().open().open(); value.shut(); a.f(); b.Box().open(); x.shut()",
      "def broken(:",
    ],
    manifests: { "src/pyproject.toml": [""] },
  },
  go: {
    paths: ["a/one.go", "a/two.go", "a/two_linux.go", "b/one.go", "b/one_test.go"],
    head: 'package p\nimport (a "shop/a"; b "shop/b")\n',
    lines: [
      "func F() *Box { return nil }",
      "type Box struct{ Base }",
      "type Box struct{ a.Base }",
      "type Base struct{}",
      "func (Base) Shut() b.Box { panic(0) }",
      "func (x *Box) Shut() {}",
      "var Value = a.F()",
      "func use() { F().Shut(); a.F().Shut().Shut(); b.Value.Shut(); Value.Shut() }",
    ],
    manifests: { "go.mod": ["module shop\n", "module other\n"] },
  },
};

test.each(Object.entries(PROJECTS))(
  "random edits, renames and deletions leave a %s index equal to a rebuilt one",
  async (_, { paths, head, lines, manifests }) => {
    const text = fc
      .shuffledSubarray(lines, { maxLength: 6 })
      .map((chosen) => `${head}${chosen.join("\n")}\n`);
    const start = fc.tuple(...paths.map(() => text));
    const edgesBetweenFiles = await expectUpdatedToEqualRebuilt({ paths, start, text, manifests, runs: 40 });
    expect(edgesBetweenFiles).toBeGreaterThan(20);
  },
);

test("an edit resolves again only the files that asked for what changed", async () => {
  const { pleat, write } = createProject({
    "lib.ts": "export function f() {}\nexport function g() {}\n",
    "usesF.ts": 'import { f } from "./lib";\nf();\n',
    "usesG.ts": 'import { g } from "./lib";\ng();\n',
    "wantsH.ts": 'import { h } from "./lib";\nh();\n',
  });
  await pleat.index();
  const resolvedAfter = async (text: string) => {
    write({ "lib.ts": text });
    let resolved = 0;
    await pleat.index({}, { onProgress: ({ phase, total }) => phase === "resolving" && (resolved = total) });
    return resolved;
  };
  expect(await resolvedAfter("\n\nexport function g() { let x; }\nexport function f() {}\n")).toBe(1);
  expect(await resolvedAfter("export function f() {}\n")).toBe(2);
  expect(await resolvedAfter("export function f() {}\nexport function h() {}\n")).toBe(2);
  expect((await pleat.refs({ target: "h" })).callers).toMatchObject([{ path: "wantsH.ts", line: 2 }]);
});
