import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, scratchFolder, writeFiles } from "../support/project.ts";
import { setEnvironment, validate } from "./support.ts";

const SLOW = { timeout: 180_000 };

describe("beside an old failure", SLOW, () => {
  function shop(tests: string, more = {}) {
    // npm puts this package's own pyright on the PATH, and it is slow.
    const folders = (process.env.PATH ?? "")
      .split(delimiter)
      .filter((each) => !each.includes("node_modules"));
    setEnvironment({ PATH: folders.join(delimiter), PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" });
    const head =
      "import unittest, shop\nclass T(unittest.TestCase):\n def test_ok(self): pass\n def test_old(self): self.fail()\n";
    return createProject({ "shop.py": "RATE = 1\n", "test_shop.py": head + tests, ...more }).root;
  }

  test("a failed subtest fails the change", async () => {
    const root = shop(" def test_rate(self):\n  with self.subTest(i=1): self.assertEqual(shop.RATE, 1)\n");
    const { step } = await validate(root, { "shop.py": ["1", "2"] });
    expect(step("tests")).toMatchObject({
      tool: "pytest",
      status: "failed",
      new_failures: 1,
      old_failures: 1,
    });
    expect(step("tests")?.output).toMatch(/test_rate \(i=1\)[^]*2 != 1/);
    expect((await validate(root, { "shop.py": ["1", "+1"] })).step("tests")?.status).toBe("passed");
  });

  test("so does a failure that only the runner's count shows", async () => {
    const plugin = `def pytest_report_teststatus(report):
    if report.failed and "rate" in report.nodeid: return "failed", "?", "BROKE"\n`;
    const root = shop(" def test_rate(self): self.assertTrue(shop.RATE == 1)\n", { "conftest.py": plugin });
    expect((await validate(root, { "shop.py": ["1", "2"] })).step("tests")?.status).toBe("failed");
  });
});

test("Go files are built for their own platform or tag, or named as not built", SLOW, async () => {
  const { root } = createProject({
    "go.mod": "module shop\n\ngo 1.21\n",
    "a.go": "package shop\n\nfunc Rate() int { return 1 }\n",
    "b_plan9.go": "package shop\n\nvar B int = Rate()\n",
    "c.go": "//go:build slow && !plan9\n\npackage shop\n\nvar C int = 3\n",
    "gen.go": "//go:build ignore\n\npackage main\n\nfunc main() {}\n",
  });
  const own = await validate(root, {
    "b_plan9.go": ["Rate()", '"x"'],
    "c.go": ["3", '"y"'],
    "gen.go": ["{}", "{ }"],
  });
  expect(own.text).toMatch(/go build for plan9\/amd64\): failed[^]*b_plan9.go:3/);
  expect(own.text).toMatch(/-tags slow\): failed[^]*c.go:5/);
  expect(own.text).toContain("not built, for their build constraints: gen.go");
  expect((await validate(root, { "a.go": ["Rate", "Tax"] })).text).toContain("undefined: Rate");
});

test.skipIf(process.platform === "win32")("pnpm is told not to install before it runs a script", async () => {
  const bin = scratchFolder();
  writeFiles(bin, { pnpm: '#!/bin/sh\ntest "$pnpm_config_verify_deps_before_run" = false\n' });
  chmodSync(join(bin, "pnpm"), 0o755);
  setEnvironment({ PATH: bin + delimiter + process.env.PATH });
  const { root } = createProject({
    "package.json": '{"scripts": {"test": "x"}}',
    "pnpm-lock.yaml": "",
    "a.js": "1;\n",
  });
  expect((await validate(root, { "a.js": ["1", "2"] })).step("tests")).toMatchObject({
    tool: "pnpm test",
    status: "passed",
  });
});
