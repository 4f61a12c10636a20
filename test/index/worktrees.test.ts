import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withView } from "../../bench/support/view.ts";
import { contentsOf } from "../support/incremental.ts";
import { type Files, createProject, scratchFolder } from "../support/project.ts";

const CODE = {
  "tax.py": "def rate(): pass\n",
  "cart.py": "from tax import rate\ndef total(): return rate()\n",
  "vault.py": "def launch_codes(): pass\n",
  "old.ts": "export function gone() {}\n",
  "main.ts": 'import { gone } from "./old";\ngone();\n',
};
const config = (settings: object) => ({ ".pleat/config.json": JSON.stringify(settings) });

/** An indexed repository named `shop`, and a new worktree of it. */
async function checkouts(files: Files = CODE, untracked: Files = {}) {
  const main = createProject(files, join(scratchFolder(), "shop"));
  main.commit();
  main.write(untracked);
  await main.pleat.index();
  const root = join(scratchFolder(), "feature");
  main.git("worktree", "add", "-q", root);
  return { main, tree: createProject({}, root) };
}

/** Indexes a project, holds the result against a rebuilt index, and counts the files that were parsed and resolved. */
async function workOf({ pleat, root }: ReturnType<typeof createProject>, force = false) {
  const work = { parsing: 0, resolving: 0 };
  await pleat.index({ force }, { onProgress: ({ phase, total }) => (work[phase] = total) });
  const adopted = await withView(root, contentsOf);
  await pleat.index({ force: true });
  expect(adopted).toEqual(await withView(root, contentsOf));
  return work;
}

test("a new worktree parses nothing, unless it is told to", async () => {
  const { tree } = await checkouts();
  expect(await workOf(tree)).toEqual({ parsing: 0, resolving: 0 });
  expect(await workOf(tree, true)).toEqual({ parsing: 5, resolving: 5 });
});

test("it parses the files that differ, and resolves those that they affect", async () => {
  const { tree } = await checkouts(CODE, { "draft.py": "def draft(): pass\n" });
  tree.write({ "tax.py": "def rata(): pass\n" });
  tree.remove("old.ts");
  expect(await workOf(tree)).toEqual({ parsing: 1, resolving: 3 });
});

test("a package that is the root has another name there", async () => {
  const { main, tree } = await checkouts({
    ...CODE,
    "__init__.py": "",
    "app.py": "from shop.tax import rate\n",
  });
  const imported = ({ root }: typeof tree) => withView(root, (view) => view.importsOf("app.py"));
  expect((await workOf(tree)).parsing).toBe(0);
  expect([await imported(main), await imported(tree)]).toEqual([["tax.py"], []]);
});

test("the main checkout's restrictions are no obstacle", async () => {
  const { tree } = await checkouts(CODE, config({ restrictPatterns: ["vault.py"] }));
  expect(await workOf(tree)).toEqual({ parsing: 0, resolving: 0 });
});

test.each([
  ["a pattern", config({ restrictPatterns: ["vault.py"] })],
  ["a directive", { "vault.py": "# @ai:restrict\nclass Vault:\n    x = 1\n" }],
])("what only the worktree restricts, by %s, leaves no trace in it", async (_, files) => {
  const { tree } = await checkouts();
  tree.write(files);
  await tree.pleat.index();
  await tree.pleat.close();
  const state = join(tree.root, ".pleat");
  const stored = readdirSync(state).map((name) => readFileSync(join(state, name), "latin1"));
  expect(stored.join()).toContain("total");
  expect(stored.join()).not.toContain("launch_codes");
});

test.each([
  ["other languages", { languages: ["python"] }],
  ["a restriction lifted", { restrictPatterns: ["!vault.py"] }],
])("an index that was made with %s is not used", async (_, settings) => {
  const { tree } = await checkouts(CODE, config(settings));
  expect((await workOf(tree)).parsing).toBe(5);
});

test("nor is one that came with a checkout, or is damaged", async () => {
  const { main, tree } = await checkouts();
  await main.pleat.close();
  const [state, archive] = [join(main.root, ".pleat"), scratchFolder()];
  cpSync(state, archive, { recursive: true });
  main.remove(".pleat");
  cpSync(archive, state, { recursive: true });
  expect((await workOf(tree)).parsing).toBe(5);

  await tree.pleat.close();
  tree.remove(".pleat");
  writeFileSync(join(state, "index.db"), "nonsense".repeat(1000));
  expect((await workOf(createProject({}, tree.root))).parsing).toBe(5);
});
