import { describe, expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const LIBRARY = {
  "package.json": '{"private": true}\n',
  "main.ts": 'import "./price";\n',
  "price.ts":
    "export function formatPrice(n: number) {\n  return `${n}`;\n}\n\nexport function unusedOne() {}\n",
};

const minified = `${"var a=1;function b(){return a};".repeat(300)}formatPrice(1);\n`;

/** Each holds the only use of `formatPrice`, on the line that is given. */
const CALLERS = [
  ["Page.razor", "<h1>Cart</h1>\n<p>@formatPrice(1)</p>\n", 2],
  ["show.html.erb", "<%= formatPrice(1) %>\n", 1],
  ["page.html", "<p>Total</p>\n<p>{{ formatPrice(1) }}</p>\n", 2],
  ["cart.html", '<button (click)="formatPrice(1)">Go</button>\n', 1],
  ["index.html", "<script>\nformatPrice(1);\n</script>\n", 2],
  ["post.mdx", '# Title\n\nimport { formatPrice } from "./price"\n', 3],
  ["bin/report", "#!/usr/bin/env unheard-of\nformatPrice 1\n", 2],
  ["bundle.js", minified, 1],
  ["huge.ts", `formatPrice(1);\n${"// filler\n".repeat(900_000)}`, 1],
] as const;

async function deletion({ pleat }, target: string) {
  const [{ content_hash }] = (await pleat.expand({ targets: [target] })).nodes;
  return { target_node: target, action: "DELETE_NODE", based_on_content_hash: content_hash };
}

async function expectDoubt(project, path: string, line: number) {
  const { pleat } = project;
  const refs = await pleat.refs({ target: "price.ts#formatPrice" });
  expect(refs.possible).toMatchObject([{ path, line, certain: false }]);
  expect(await pleat.text.refs({ target: "price.ts#formatPrice" })).not.toContain("callers: none found");

  const { dead } = await pleat.deadCode({});
  expect(dead.filter(({ confidence }) => confidence === "high").map(({ name }) => name)).not.toContain(
    "formatPrice",
  );

  const patch = await deletion(project, "price.ts#formatPrice");
  const rename = { ...patch, action: "RENAME", value: "showPrice" };
  const renamed = await pleat.patch({ patches: [rename], dry_run: true });
  expect(renamed.leftovers).toContainEqual(expect.objectContaining({ path, line }));

  expect(await pleat.text.patch({ patches: [patch] })).toContain(`${path}:${line}`);
  expect((await pleat.check({})).unknown).toMatchObject([{ name: "formatPrice", path, line }]);
}

describe("the only use is in code that was not parsed", () => {
  test.each(CALLERS)("%s", async (path, text, line) => {
    const project = createProject({ ...LIBRARY, [path]: text });
    project.commit();
    await expectDoubt(project, path, line);
  });

  test("a file that a sparse checkout leaves out", async () => {
    const project = createProject({ ...LIBRARY, "app/use.ts": "\nformatPrice(1);\n" });
    project.commit();
    project.git("sparse-checkout", "set", "other");
    await expectDoubt(project, "app/use.ts", 2);
  });
});

test("where no unparsed code holds the name, nothing is added", async () => {
  const project = createProject({
    ...LIBRARY,
    ...Object.fromEntries(CALLERS.slice(0, -1).map(([path, text]) => [path, text])),
    "README.md": "Call unusedOne.\n",
    "about.html": '<p class="unusedOne">unusedOne</p>\n',
    "broken.py": "def (unusedOne\n",
  });
  const { pleat } = project;
  expect(await pleat.text.refs({ target: "unusedOne" })).toBe(
    "price.ts:5 unusedOne\ncallers: none found\ntests: none found",
  );
  expect((await pleat.patch({ patches: [await deletion(project, "unusedOne")] })).notes).toEqual([]);
});

test("a skipped file with a directive is named whether or not it holds the name", async () => {
  const { pleat } = createProject({ ...LIBRARY, "bundle.min.js": "// @ai:restrict\nformatPrice(1)\n" });
  for (const target of ["formatPrice", "unusedOne"]) {
    const { possible, notes } = await pleat.refs({ target });
    expect(possible).toEqual([]);
    expect(notes).toEqual([expect.stringContaining("bundle.min.js")]);
  }
});

describe("a project mostly in a language that is not parsed", () => {
  const files = {
    "tool.py": Array.from({ length: 30 }, (_, at) => `def step_${at}(): ...\n`).join(""),
    ...Object.fromEntries(
      Array.from({ length: 30 }, (_, at) => [`src/unit${at}.pas`, `unit U;\nprocedure Settle${at};\n`]),
    ),
  };

  test("graph counts what it has no symbols for", async () => {
    expect(await createProject(files).pleat.text.graph({ budget: 150 })).toMatch(/Not parsed.*: \d+ \.pas/);
  });

  test("a name that is not found is looked for in it", async () => {
    const { pleat } = createProject(files);
    expect((await failureOf(pleat.expand({ targets: ["Settle7"] }))).message).toContain("src/unit7.pas:2");
    expect((await failureOf(pleat.refs({ target: "Nowhere" }))).message).toMatch(/^Nothing is named/);
  });

  test("check calls nothing missing that may be in it, or in its libraries", async () => {
    const { pleat } = createProject(files);
    for (const question of [{ api: "Settle7" }, { symbol: "Settle7" }, { api: "SysUtils.Format" }])
      expect(await pleat.check(question)).toMatchObject({ verdict: "unknown" });
    expect(await pleat.check({ api: "os.path.joinn" })).toMatchObject({ verdict: "missing" });
  });
});
