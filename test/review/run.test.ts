import { beforeEach, describe, expect, test } from "vitest";
import { SAMPLES } from "../../bench/review/runners.ts";
import { connectMcp } from "../support/mcp.ts";
import { setEnvironment } from "../validate/support.ts";
import { SHOP, changed } from "./support.ts";

describe("diff --run", { timeout: 120_000 }, () => {
  beforeEach(() => setEnvironment({ PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" }));

  test.each(["pytest", "unittest", "node", "go"])(
    "%s: each failure has its name, assertion and frame",
    async (runner) => {
      const { source, files } = SAMPLES[runner];
      const { pleat } = changed(files(["first", "second"]), { [source]: ["1", "2"] });
      const { run } = await pleat.diff({ run: true });
      const failure = (name: string) => ({
        name: expect.stringContaining(name),
        assertion: expect.stringContaining("2"),
        frames: [{ path: expect.stringContaining("test"), source: expect.stringMatching(/rate\(\)/i) }],
      });
      expect(run).toMatchObject({
        verdict: "failed",
        commands: [{ failed: 2, failures: [failure("first"), failure("second")] }],
      });
    },
  );

  test("passes only where tests ran and passed", () => {
    const outcome = (edits, files = SHOP) => changed(files, edits).cli("diff", "--run");
    const harmless = { "shop/tax.py": ["return 1", "return +1"] };
    expect(outcome(harmless)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Tests pass (1 passed)"),
    });
    const none = { status: 1, stdout: expect.stringContaining("No tests ran") };
    expect(outcome({ "shop/tax.py": ["return 0", "return 3"] })).toMatchObject(none);
    expect(
      outcome(
        harmless,
        SHOP.replace("  def test_total", "  import pytest\n  @pytest.mark.skip\n  def test_total"),
      ),
    ).toMatchObject(none);
  });

  test("a build error and a timeout are errors", async () => {
    const go = changed(SAMPLES.go.files(["first"]), { "shop.go": ["return 1", 'return "1"'] });
    expect((await go.pleat.diff({ run: true })).run).toMatchObject({
      verdict: "error",
      commands: [{ output: expect.stringContaining("shop.go:3") }],
    });
    setEnvironment({ PLEAT_VALIDATE_TIMEOUT: "0.5" });
    const endless = changed(SHOP, { "shop/tax.py": ["return 1", "while True: pass"] });
    expect(await endless.pleat.text.diff({ run: true })).toContain("ERROR, it ran out of time");
  });

  test("restricted text is in neither the reply nor the log", async () => {
    const { pleat, cli } = changed(SHOP, {
      "shop/tax.py": '# @ai:restrict\ndef rate(country):\n    raise ValueError("zqxcanary")\n',
    });
    const { run } = await pleat.diff({ run: true });
    const log = cli("artifact", "get", run?.commands[0].artifact ?? "").stdout;
    expect(log).toContain("1 failed");
    expect(JSON.stringify(run) + log).not.toContain("zqx");
  });

  test("a server runs nothing without --allow-run", async () => {
    const { root } = changed(SHOP, { "shop/tax.py": ["return 1", "return 2"] });
    expect((await (await connectMcp(root)).call("diff", { run: true })).text).toContain("--allow-run");
    expect(await (await connectMcp(root, { args: ["--allow-run"] })).text("diff", { run: true })).toContain(
      "FAIL tests/test_cart.py::test_total",
    );
  });
});

describe("context --evidence", () => {
  test("keeps every failure in the middle of a long log", async () => {
    const noise = (from: number) =>
      Array.from({ length: 600 }, (_, n) => `WARNING retry ${from + n}: ConnectionError, expected a reply`);
    const failures = ["a", "b", "c", "d"].flatMap((name, n) => [
      `--- FAIL: Test_${name} (0.00s)`,
      `    shop_test.go:3: got ${n}7`,
      ...noise(n * 1000),
    ]);
    const log = [...noise(9000), ...failures, "FAIL", "FAIL\tshop\t0.01s"].join("\n");
    const reply = await changed(SAMPLES.go.files([])).pleat.text.context({
      task: "fix",
      evidence: [log],
      budget: 600,
    });
    expect(reply).toMatch(
      /4 failures:\nFAILED Test_a\n.*got 07[^]*Test_b\n.*got 17[^]*Test_c[^]*Test_d\n.*got 37/,
    );
  });

  test("suspects what has not been committed", async () => {
    const { pleat } = changed(SHOP, { "shop/tax.py": ["return 1", "return 7"] });
    const evidence = ["tests/test_cart.py:4: in test_total\nE   assert 14 == 2"];
    expect(await pleat.text.context({ task: "", evidence })).toMatch(/return 7/);
  });
});
