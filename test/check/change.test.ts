import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withView } from "../../bench/support/view.ts";
import { dependentsOf } from "../../src/check/dependents.ts";
import { findingsIntroduced } from "../../src/check/introduced.ts";
import { Environments, withLibraryDisk } from "../../src/libraries/environments.ts";
import { ProjectState } from "../../src/libraries/project-state.ts";
import { createProject } from "../support/project.ts";
import { brief } from "./support.ts";

const SHOP = `
  //- tax.py
  def rate(country): return 0
  def old(): return long_gone
  //- cart.py
  from tax import rate
  def total(): return rate("de")
  //- price.ts
  export default function price(item: string) { return 1; }
  //- shop.ts
  import cost from "./price";
  cost("a");
`;

async function introducedBy(changes: Record<string, string | undefined>) {
  const { root } = createProject(SHOP);
  const list = Object.entries(changes).map(([path, text]) => ({ path, text }));
  return brief(await withView(root, (view) => findingsIntroduced(view, list)));
}

test("a change is blamed for its own findings, and not for old ones that moved", async () => {
  const text = "\n\ndef rate(country): return contry\ndef old(): return long_gone\n";
  expect(await introducedBy({ "tax.py": text })).toEqual(["tax.py:3 UNDEFINED_NAME contry -> country"]);
});

test("callers that a change breaks are found", async () => {
  expect(await introducedBy({ "tax.py": "def rate(country, year): return 0\n" })).toEqual([
    "cart.py:2 ARGUMENT_COUNT rate",
  ]);
  expect(await introducedBy({ "tax.py": "def rates(country): return 0\n" })).toEqual([
    "cart.py:1 MISSING_EXPORT rate -> rates",
  ]);
  expect(await introducedBy({ "price.ts": "export default function price() { return 1; }" })).toEqual([
    "shop.ts:2 ARGUMENT_COUNT cost",
  ]);
  expect(await introducedBy({ "price.ts": undefined })).toEqual(["shop.ts:1 MISSING_MODULE ./price"]);
});

test("files that change together are seen together", async () => {
  const changes = {
    "vat.py": "import left_pad\ndef vat(): pass\n",
    "cart.py": "from vat import vat\nvat()\n",
    "requirements.txt": "left-pad\n",
  };
  expect(await introducedBy(changes)).toEqual([]);
});

test("restricted code in a change is never quoted", async () => {
  const text = "# @ai:restrict\ndef rate(country):\n    return hidden_word\n";
  expect(await introducedBy({ "tax.py": text })).toEqual([]);
});

test("without arguments, check reports what differs from the last commit", async () => {
  const project = createProject(SHOP);
  expect(brief(await project.pleat.check())).toEqual(["tax.py:2 UNDEFINED_NAME long_gone"]);
  project.commit();
  expect(project.cli("check")).toMatchObject({ status: 0 });
  project.write({ "tax.py": "def rate(): return 0\ndef old(): return long_gone\n", "new.py": "def (:\n" });
  project.remove("price.ts");
  expect(brief(await project.pleat.check())).toEqual([
    "cart.py:2 ARGUMENT_COUNT rate",
    "new.py:1 SYNTAX_ERROR",
    "shop.ts:1 MISSING_MODULE ./price",
  ]);
  expect(project.cli("check")).toMatchObject({ status: 1 });
});

test("a moved file brings no new findings", async () => {
  const project = createProject({ "a.py": "print(long_gone)\n" });
  project.commit();
  project.git("mv", "a.py", "b.py");
  expect(await project.pleat.check()).toMatchObject({ findings: [], checked: { files: 1 } });
});

test("renaming a symbol does not make its old findings new", async () => {
  const { root } = createProject({ "a.py": "def rate(a): pass\nrate()\n" });
  const introduced = async (text: string) =>
    brief(await withView(root, (view) => findingsIntroduced(view, [{ path: "a.py", text }])));
  expect(await introduced("def levy(a): pass\nlevy()\n")).toEqual([]);
  expect(await introduced("def levy(a): pass\nlevy(1, 2)\n")).toEqual(["a.py:2 ARGUMENT_COUNT levy"]);
});

test("dropping a dependency breaks its importers", async () => {
  const project = createProject({
    "package.json": '{"dependencies": {"@acme/left-pad": "1", "kept": "1"}}',
    "a.ts": 'import "@acme/left-pad";\nimport "kept";\n',
    "requirements.txt": "right-pad\n",
    "b.py": "import right_pad\n",
  });
  project.commit();
  const patched = await withView(project.root, (view) =>
    findingsIntroduced(view, [{ path: "requirements.txt", text: "" }]),
  );
  expect(brief(patched)).toEqual(["b.py:1 MISSING_MODULE right_pad"]);
  project.write({ "package.json": '{"dependencies": {"kept": "1"}}' });
  expect(brief(await project.pleat.check())).toEqual(["a.ts:1 MISSING_MODULE @acme/left-pad"]);
});

test("named files that were all skipped have not passed", () => {
  const project = createProject({ "a.c": "int a;\n", "a.py": "print(1)\n" });
  expect(project.cli("check", "a.c")).toMatchObject({ status: 1 });
  expect(project.cli("check", "a.c", "a.py")).toMatchObject({ status: 0 });
});

test("a patch's own lines are checked with the types of callbacks", async () => {
  const head = "export function f(visit: (a: number) => void) {\n";
  const { root } = createProject({ "a.ts": `${head}visit();\n}\n` });
  const introduced = async (body: string) => {
    const changes = [{ path: "a.ts", text: `${head}${body}\n}\n` }];
    return brief(await withView(root, (view) => findingsIntroduced(view, changes)));
  };
  expect(await introduced("visit();\nvisit(1, 2);")).toEqual(["a.ts:3 ARGUMENT_COUNT visit"]);
  expect(await introduced("void visit();")).toEqual([]);
});

test.each([
  ["README.md", 0, "no source file was changed"],
  ["a.c", 1, "skipped a.c"],
  ["a.pas", 1, "skipped a.pas"],
])("a change to %s alone exits with %i", (path, status, said) => {
  const project = createProject({ [path]: "class A {}\n" });
  project.commit();
  project.write({ [path]: "class B {}\n" });
  expect(project.cli("check")).toMatchObject({ status, stdout: expect.stringContaining(said) });
});

test.skipIf(process.platform === "win32")("files that cannot be checked are no change by that", async () => {
  const model = "v 0 0 0\n";
  const project = createProject({
    "a.py": "x = 1\n",
    "huge.py": "x = 1\n".repeat(1_500_000),
    "vendor.min.js": "a();\n",
    "cube.obj": `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update(model).digest("hex")}\nsize 8\n`,
  });
  symlinkSync("a.py", join(project.root, "link.py"));
  project.commit();
  project.write({ "vendor.min.js": "a();\r\n", "cube.obj": model });
  expect(await project.pleat.check()).toMatchObject({ skipped: [], checked: { files: 0 } });
});

test("what a sparse checkout leaves out was not deleted", async () => {
  const project = createProject({ "a/x.ts": 'import "../b/y";\n', "b/y.ts": "export {};\n" });
  project.commit();
  project.git("sparse-checkout", "set", "--cone", "a");
  expect(brief(await project.pleat.check())).toEqual([]);
});

test("a caller that could not be checked is named", async () => {
  const project = createProject({
    "a.py": "def rate(country): pass\n",
    "broken.py": "from a import rate\nrate(1)\ndef (:\n",
    "sound.py": "from a import rate\n",
  });
  project.commit();
  project.write({ "a.py": "def rate(): pass\n" });
  expect(await project.pleat.check()).toMatchObject({ findings: [], skipped: [{ path: "broken.py" }] });
  project.remove("a.py");
  expect(await project.pleat.check()).toMatchObject({
    findings: [{ path: "sound.py" }],
    checked: { files: 1 },
  });
});

test("an import is lost with its file, even where it could pass for a compiled module", async () => {
  const { root } = createProject({ "p/__init__.py": "from ._a import f\n", "p/_a.py": "def f(): pass\n" });
  const report = await withView(root, (view) =>
    findingsIntroduced(view, [{ path: "p/_a.py", text: undefined }]),
  );
  expect(brief(report)).toEqual(["p/__init__.py:1 MISSING_MODULE ._a"]);
});

test.each([
  [{ "@/*": ["lib/*"] }, ["a.ts:1 MISSING_EXPORT tax"]],
  [{ "@/*": ["gone/*"] }, ["a.ts:1 MISSING_MODULE @/tax"]],
  [{}, ["a.ts:1 MISSING_MODULE @/tax"]],
  [{ "@/*": ["src/*"], "~/*": ["lib/*"] }, []],
])("a change to the paths of a tsconfig alone has its importers checked: %j", async (paths, expected) => {
  const config = (mapped: object) => JSON.stringify({ compilerOptions: { paths: mapped } });
  const { root } = createProject({
    "tsconfig.json": config({ "@/*": ["src/*"] }),
    "src/tax.ts": "export const tax = 1;",
    "lib/tax.ts": "export const other = 1;",
    "a.ts": 'import { tax } from "@/tax";',
  });
  const report = await withView(root, (view) =>
    findingsIntroduced(view, [{ path: "tsconfig.json", text: config(paths) }]),
  );
  expect(brief(report)).toEqual(expected);
});

test("a change inside one function leaves the callers of the others unchecked", async () => {
  const functions = (sign: string) => `def first(a, b): return a ${sign} b\ndef second(a, b=1): return a\n`;
  const { root } = createProject({ "m.py": functions("+"), "user.py": "from m import second\nsecond(1)\n" });
  const dependents = await withView(root, (view) =>
    withLibraryDisk(view, async (disk) => {
      const sides = [[], [{ path: "m.py", text: functions("-") }]].map(
        async (changes) => new Environments(await ProjectState.of(view, disk, changes)),
      );
      return dependentsOf(await sides[0], await sides[1], ["m.py"]);
    }),
  );
  expect(dependents.paths).toEqual([]);
});
