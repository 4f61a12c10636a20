import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = `
  //- src/cart.ts
  import { tax } from "./tax";
  /** A basket of goods. */
  export class Cart {
    total(rate = 1): number {
      const inner = () => 0;
      const sum = inner();
      return tax(sum);
    }
  }
  function hidden() {}
  //- src/tax.ts
  export function tax(sum: number) { return sum; }
  //- README.md
  Shop
`;

const withoutVersion = (text: string) => text.split("\n").slice(1);

test.each([
  [0, ["README.md", "src/: cart.ts, tax.ts"]],
  [1, ["src/cart.ts: Cart", "src/tax.ts: tax", "README.md"]],
  [
    2,
    [
      "src/cart.ts",
      " 3-9 export class Cart",
      "  4-8 total(rate = 1): number",
      " 10 function hidden()",
      "src/tax.ts",
      " 1 export function tax(sum: number)",
      "README.md",
    ],
  ],
  [
    3,
    [
      "src/cart.ts",
      " 3-9 export class Cart — A basket of goods.",
      "  4-8 total(rate = 1): number",
      " 10 function hidden() {}",
      "src/tax.ts",
      " 1 export function tax(sum: number) { return sum; }",
      "README.md",
    ],
  ],
])("level %i", async (level, expected) => {
  expect(withoutVersion(await createProject(FILES).pleat.text.graph({ level }))).toEqual(expected);
});

test("a scope is a folder or a file", async () => {
  const { pleat } = createProject(FILES);
  expect((await pleat.graph({ scope: "src/" })).files.map(({ path }) => path)).toEqual([
    "src/cart.ts",
    "src/tax.ts",
  ]);
  expect((await pleat.graph({ scope: "src/tax.ts" })).files.map(({ path }) => path)).toEqual(["src/tax.ts"]);
  expect(await failureOf(pleat.graph({ scope: "sr" }))).toMatchObject({ code: "TARGET_NOT_FOUND" });
});

test("fingerprints are the hashes that expand gives, and dependencies are targets", async () => {
  const { pleat } = createProject(FILES);
  const [cart] = (
    await pleat.graph({ scope: "src/cart.ts", include_fingerprints: true, include_dependencies: true })
  ).files;
  const { nodes } = await pleat.expand({ targets: ["src/cart.ts", "Cart.total"] });
  expect(cart).toMatchObject({ content_hash: nodes[0].content_hash, dependencies: ["src/tax.ts"] });
  expect(cart.symbols[1]).toMatchObject({
    content_hash: nodes[1].content_hash,
    dependencies: ["src/tax.ts#tax"],
  });
});

test("a target centres the map on a symbol and its neighbours", async () => {
  const { files } = await createProject(FILES).pleat.graph({ target_node_hash: "tax" });
  expect(files.flatMap(({ symbols }) => symbols.map(({ name }) => name))).toEqual([
    "Cart",
    "Cart.total",
    "tax",
  ]);
});

test("since gives only the net changes", async () => {
  const { pleat, write, remove, read } = createProject(FILES);
  const { version } = await pleat.graph();
  expect(await pleat.graph({ since: version })).toMatchObject({ version, files: [], removed: [] });
  write({ "passing.py": "def passing(): pass\n" });
  await pleat.index();
  remove("passing.py");
  remove("README.md");
  write({
    "src/cart.ts": `\n\n${read("src/cart.ts").replace("hidden", "shown")}`,
    "src/tax.ts": "export function tax(sum: number) { return 2 * sum; }\n",
  });
  expect(withoutVersion(await pleat.text.graph({ since: version }))).toEqual([
    "~ src/cart.ts",
    " + 12 function shown()",
    "~ src/tax.ts",
    " ~ 1 export function tax(sum: number)",
    "- README.md",
    "- in src/cart.ts: hidden",
  ]);
  expect((await pleat.graph()).version).toBeGreaterThan(version);
});

test("a version from before a rebuild gives the whole map, and says so", async () => {
  const { pleat } = createProject(FILES);
  const { version } = await pleat.graph();
  await pleat.index({ force: true });
  expect(await pleat.text.graph({ since: version })).toMatch(/not on record[^]*class Cart/);
});

test("over budget, the map keeps what is most used and names what it left out", async () => {
  const users = Array.from({ length: 40 }, (_, n) => [
    `app/user${n}.py`,
    `from zcore import hub\ndef use_${n}(): return hub()\n`,
  ]);
  const { pleat } = createProject({
    ...Object.fromEntries(users),
    "zcore.py": "def unused(): pass\ndef hub(): pass\n",
  });
  const text = await pleat.text.graph({ budget: 100 });
  expect(text).toContain("def hub()");
  expect(text).toMatch(/Left out: \d+ symbols in \d+ files \(app\//);
});

test("a contract does not vouch for what restricted code does", async () => {
  const { pleat } = createProject(`
    //- a.py
    # @ai:restrict
    def wipe(): pass
    def calls_it(): wipe()
    def holds_it():
        # @ai:restrict
        def inner(): pass
        return 1
    def plain(): return 1
  `);
  const { files } = await pleat.graph({ level: 4 });
  const doubted = files[0].symbols.filter(({ contract }) => contract?.needs_source === "low confidence");
  expect(doubted.map(({ name }) => name)).toEqual(["calls_it", "holds_it"]);
});

test("a map of a project without code keeps the shallowest files", async () => {
  const deep = Array.from({ length: 60 }, (_, index) => [`a/b/page-${index}.md`, "text\n"]);
  const { pleat } = createProject({ ...Object.fromEntries(deep), "readme.md": "text\n" });
  expect(await pleat.text.graph({ budget: 120 })).toMatch(/readme\.md[^]*Left out/);
});

test("a file with code and no symbol shows how its code begins", async () => {
  const { pleat } = createProject({
    "config.php": "<?php\n// Settings.\nreturn ['db' => 'x'];\n",
    "Program.cs": 'using System;\n\nConsole.WriteLine("hi");\n',
    "secret.py": "# @ai:restrict\n\nprint(4242)\n",
    "empty.py": "# Nothing yet.\n",
  });
  const { files } = await pleat.graph({});
  expect(Object.fromEntries(files.map(({ path, code }) => [path, code]))).toEqual({
    "config.php": "<?php return ['db' => 'x'];",
    "Program.cs": 'Console.WriteLine("hi");',
  });
});
