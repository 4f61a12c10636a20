import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createProject, scratchFolder, writeFiles } from "../support/project.ts";
import { setEnvironment, snapshot, validate } from "./support.ts";

const SLOW = { timeout: 180_000 };

describe("TypeScript and JavaScript", SLOW, () => {
  function withCompiler(files: string) {
    const project = createProject(files);
    symlinkSync(resolve("node_modules"), join(project.root, "node_modules"), "junction");
    return project;
  }

  test("a new type error in a caller fails, and an old one that moved does not", async () => {
    const { root } = withCompiler(`
      //- tsconfig.json
      { "compilerOptions": { "strict": true, "types": [], "lib": ["es5"] }, "include": ["src"] }
      //- src/tax.ts
      export function tax(): number { return 1; }
      export const old: string = 1;
      //- src/cart.ts
      import { tax } from "./tax";
      export const total: number = tax();
      //- scripts/outside.ts
      export const a = 1;
    `);
    const moved = await validate(root, { "src/tax.ts": ["export function", "\n\nexport function"] });
    expect(moved.step("typecheck")).toMatchObject({ status: "passed", new_failures: 0, old_failures: 1 });
    expect(moved.passed).toBe(true);

    const broken = await validate(root, { "src/tax.ts": ["number { return 1", 'string { return ""'] });
    expect(broken.step("typecheck")).toMatchObject({ status: "failed", new_failures: 1, old_failures: 1 });
    expect(broken.step("typecheck")?.output).toMatch(/^src\/cart.ts\(2,14\): error TS2322[^\n]*$/);

    const outside = await validate(root, { "scripts/outside.ts": ["1", "2"] });
    expect(outside.verdict).toBe("inconclusive");
  });

  test("a config that only lists references is built", async () => {
    const { root } = withCompiler(`
      //- tsconfig.json
      { "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
      //- tsconfig.app.json
      { "compilerOptions": { "composite": true, "types": [], "lib": ["es5"] }, "include": ["a.ts"] }
      //- a.ts
      export const a: number = 1;
    `);
    expect((await validate(root, { "a.ts": ["1", "2"] })).step("typecheck")?.status).toBe("passed");
    expect((await validate(root, { "a.ts": ["1", "''"] })).step("typecheck")?.status).toBe("failed");
  });

  test.each([
    ["copied", undefined],
    ["linked", { files: 0, bytes: 0 }],
  ])("a workspace link reaches the change where node_modules is %s", async (_, allowance) => {
    const { root } = createProject(`
      //- package.json
      { "workspaces": ["packages/*"] }
      //- packages/tax/package.json
      { "name": "@shop/tax" }
      //- packages/tax/index.js
      exports.rate = 1;
      //- packages/cart/package.json
      { "dependencies": { "@shop/tax": "*" }, "scripts": { "test": "node --test" } }
      //- packages/cart/cart.test.js
      const { test } = require("node:test");
      const assert = require("node:assert");
      require("node:fs").writeFileSync("../../node_modules/cache", "x");
      test("old", () => assert.fail("always"));
      test("library", () => assert.equal(require("library"), 7));
      test("rate", () => assert.equal(require("@shop/tax").rate, 1));
      //- node_modules/library/index.js
      module.exports = 7;
    `);
    mkdirSync(join(root, "node_modules/@shop"));
    symlinkSync(join(root, "packages/tax"), join(root, "node_modules/@shop/tax"), "junction");
    const original = snapshot(root);
    const report = await validate(root, { "packages/tax/index.js": ["1", "2"] }, { allowance });
    expect(report.step("tests")).toMatchObject({
      status: "failed",
      directory: "packages/cart",
      new_failures: 1,
      old_failures: 1,
    });
    expect(report.text).toContain("FAIL rate");
    expect(report.text).not.toContain("always");
    expect(report.notes).toHaveLength(allowance ? 1 : 0);
    expect(snapshot(root)).toEqual(original);
  });
});

describe("Python", SLOW, () => {
  // npm puts this package's own pyright on the PATH, and it is slow.
  beforeEach(() => {
    const folders = (process.env.PATH ?? "")
      .split(delimiter)
      .filter((folder) => !folder.includes("node_modules"));
    setEnvironment({ PATH: folders.join(delimiter) });
  });

  const FILES = `
    //- pyproject.toml
    [project]
    name = "shop"
    //- lib/code/__init__.py
    RATE = 1
    //- tests/test_shop.py
    import unittest
    import shop

    class Shop(unittest.TestCase):
        def test_rate(self):
            self.assertEqual(shop.RATE, 1)

        def test_old(self):
            self.fail("always")

        def test_fine(self):
            pass
  `;

  function withEnvironment(files: string, installed: (root: string) => Record<string, string>) {
    const project = createProject(files);
    const environment = join(project.root, ".venv");
    execFileSync("python3", ["-m", "venv", "--without-pip", environment]);
    const python = join(environment, process.platform === "win32" ? "Scripts/python" : "bin/python");
    const packages = execFileSync(python, ["-c", "import site; print(site.getsitepackages()[-1])"], {
      encoding: "utf8",
    });
    writeFiles(packages.trim(), installed(project.root));
    return project;
  }

  test.each<[string, string, (root: string) => Record<string, string>]>([
    ["a path file", "lib/shop", (root) => ({ "shop.pth": join(root, "lib") })],
    ["an installed release of a src layout", "src/shop", () => ({ "shop/__init__.py": "RATE = 1" })],
    [
      "an import hook",
      "lib/code",
      (root) => ({
        "shop.pth": "import __editable___shop_finder",
        "__editable___shop_finder.py": `
import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, ${JSON.stringify(join(root, "lib/code/__init__.py"))})
sys.meta_path.append(Finder)`,
      }),
    ],
  ])("imports reach the copy past %s", async (_, folder, installed) => {
    const { root } = withEnvironment(FILES.replace("lib/code", folder), installed);
    const original = snapshot(root);
    const report = await validate(root, { [`${folder}/__init__.py`]: ["1", "2"] });
    expect(report.step("tests")).toMatchObject({ status: "failed", new_failures: 1, old_failures: 1 });
    expect(report.text).toContain("test_rate");
    expect(snapshot(root)).toEqual(original);
  });

  test("a project without tests does not pass that step", async () => {
    const { root } = createProject({ "a.py": "A = 1\n" });
    expect((await validate(root, { "a.py": ["1", "2"] })).step("tests")?.status).toBe("skipped");
  });
});

describe("Go", SLOW, () => {
  test("a workspace that names the original by its absolute path reaches the change", async () => {
    const { root, write } = createProject(`
      //- tax/go.mod
      module example.test/tax
      //- tax/tax.go
      package tax

      func Rate() int { return 1 }
      //- cart/go.mod
      module example.test/cart
      //- cart/cart_test.go
      package cart

      import ("testing"; "example.test/tax")

      func TestOld(t *testing.T) { t.Error("always") }
      func TestRate(t *testing.T) { if tax.Rate() != 1 { t.Error("wrong rate") } }
    `);
    write({ "go.work": `go 1.18\nuse (\n./cart\n${join(root, "tax")}\n)\n` });
    const report = await validate(root, { "tax/tax.go": ["1", "2"] });
    expect(report.steps.find(({ status }) => status === "failed")).toMatchObject({
      step: "tests",
      directory: "cart",
      new_failures: 1,
      old_failures: 1,
    });
    expect(report.text).toContain("wrong rate");
    expect(report.text).not.toContain("always");
  });

  test("a module beside the project is still found", async () => {
    const around = scratchFolder();
    writeFiles(around, {
      "tax/go.mod": "module example.test/tax\n",
      "tax/tax.go": "package tax\n\nconst Rate = 1\n",
    });
    const { root } = createProject(
      {
        "go.mod":
          "module example.test/cart\nrequire example.test/tax v0.0.0\nreplace example.test/tax => ../tax\n",
        "cart.go": 'package cart\n\nimport "example.test/tax"\n\nvar Total = tax.Rate\n',
      },
      join(around, "cart"),
    );
    const report = await validate(root, { "cart.go": ["tax.Rate", "tax.Rat"] });
    expect(report.step("typecheck")).toMatchObject({
      status: "failed",
      output: expect.stringContaining("undefined: tax.Rat"),
    });
    const good = await validate(root, { "cart.go": ["tax.Rate", "tax.Rate + 1"] });
    expect(good.steps.map(({ status }) => status)).toEqual(["passed", "passed", "passed", "skipped"]);
  });
});
