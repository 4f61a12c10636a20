import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, runCli } from "../support/project.ts";

/** A process that is dead but not yet reaped runs no more. */
function isRunning(id: number) {
  try {
    process.kill(id, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${id}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("run", { timeout: 60_000 }, () => {
  test("Python gets the prelude's names and the project's modules, and keeps its line numbers", async () => {
    const { pleat, root } = createProject({ "shop.py": "RATE = 2\n" });
    const result = await pleat.run({
      prelude: "import shop\n\n",
      code: "x = shop.RATE\nprint('é', x)\n{}['k']",
    });
    expect(result).toMatchObject({
      success: false,
      exit_code: 1,
      error_type: "KeyError",
      names: ["shop", "x"],
    });
    expect(result.stdout.trim()).toBe("é 2");
    expect(result.stderr).toContain('"snippet.py", line 3');
    expect(existsSync(join(root, "__pycache__"))).toBe(false);
  });

  test.each([
    ["python", "def (", "SyntaxError"],
    ["python", "raise SystemExit(3)", "SystemExit"],
    ["js", "null.x", "TypeError"],
    ["js", "let = = 1", "SyntaxError"],
    ["js", "class Mine extends Error {}; await Promise.reject(new Mine())", "Mine"],
    ["js", "import os from 'node:os'; await 1; require('node:path')", null],
  ] as const)("%s: %s gives %s", async (lang, code, type) => {
    expect(await createProject({}).pleat.run({ lang, code })).toMatchObject({
      error_type: type,
      success: type === null,
    });
  });

  test("it has a folder of its own, and none of the caller's variables", () => {
    const { root } = createProject({});
    const input = "console.log(JSON.stringify([process.cwd(), process.env.SHOP_TOKEN]))";
    const { stdout, status } = runCli(["run", "-", "--lang", "js", "--json"], {
      cwd: root,
      input,
      env: { SHOP_TOKEN: "x" },
    });
    const [folder, token] = JSON.parse(JSON.parse(stdout).stdout);
    expect([status, token, existsSync(folder)]).toEqual([0, null, false]);
  });

  test.skipIf(process.platform === "win32").each([
    ["a timeout, even in a session of its own", true, "time.sleep(60)"],
    ["the snippet's end", false, ""],
  ])("a child ends with %s", async (_, isTimeout, rest) => {
    const code = `import subprocess, time\nprint(subprocess.Popen(["sleep", "60"], start_new_session=${isTimeout ? "True" : "False"}).pid)\n${rest}`;
    const result = await createProject({}).pleat.run({ code, timeout: isTimeout ? 4 : 30 });
    expect(result).toMatchObject({ timed_out: isTimeout, stdout: expect.stringMatching(/^\d+/) });
    await expect.poll(() => isRunning(Number(result.stdout))).toBe(false);
  });

  test.skipIf(process.platform === "win32").each([
    ["python", "import time\nkept = b'x' * 300_000_000\ntime.sleep(20)"],
    ["js", "globalThis.kept = Buffer.alloc(300_000_000, 1); setTimeout(() => {}, 20_000)"],
  ] as const)("%s is held to its memory", async (lang, code) => {
    expect((await createProject({}).pleat.run({ lang, code, memory: 128, timeout: 30 })).error_type).toMatch(
      /^Memory/,
    );
  });

  test("long output keeps its start and its end", async () => {
    const { pleat } = createProject({});
    const code = "for (let i = 0; i < 50000; i++) console.log(i); process.exit(0)";
    const { stdout, truncated } = await pleat.run({ lang: "js", code });
    expect(truncated).toBe(true);
    expect(stdout.length).toBeLessThanOrEqual(50_000);
    expect(stdout).toMatch(/^0\n[^]*bytes left out[^]*\n49999\n$/);
    expect(await pleat.text.run({ lang: "js", code, budget: 100 })).toMatch(
      /^0\n[^]*cut to the budget[^]*49999\nexit 0$/,
    );
  });
});
