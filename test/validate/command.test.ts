import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readArtifact } from "../../src/artifacts/index.ts";
import { openStateDirectory } from "../../src/workspace/state-directory.ts";
import { createProject, failureOf, scratchFolder, writeFiles } from "../support/project.ts";
import { node, setEnvironment, snapshot, validate } from "./support.ts";

const IS_CHANGED = 'require("fs").readFileSync("a.txt", "utf8") === "new"';
const CHANGE = { "a.txt": "new" };

describe("validation", { timeout: 60_000 }, () => {
  test("where nothing ran it does not pass, and a required step fails", async () => {
    const { root } = createProject({ "a.js": "" });
    const report = await validate(root, { "a.js": "1" });
    expect(report).toMatchObject({ passed: false, verdict: "inconclusive" });
    expect(report.steps.map(({ status }) => status)).toEqual(["passed", "skipped", "skipped", "skipped"]);
    const required = await validate(root, { "a.js": "1" }, { requiredChecks: ["tests"] });
    expect(required.step("tests")).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("required"),
    });
  });

  test("the command comes from the environment or the user's config, and not from the repository", async () => {
    const { root, write } = createProject({ "a.txt": "old" });
    const home = scratchFolder();
    const config = JSON.stringify({ validateCommand: node(`process.exit(${IS_CHANGED} ? 3 : 0)`).command });
    writeFiles(home, { "pleat/config.json": config });
    setEnvironment({ XDG_CONFIG_HOME: home });
    expect((await validate(root, CHANGE)).step("command")).toMatchObject({ status: "failed", exit_code: 3 });
    setEnvironment({ PLEAT_VALIDATE_COMMAND: JSON.stringify(node("").command) });
    expect((await validate(root, CHANGE)).passed).toBe(true);
    setEnvironment({ PLEAT_VALIDATE_COMMAND: "make test" });
    expect((await failureOf(validate(root, CHANGE))).message).toContain("JSON array");
    setEnvironment({ PLEAT_VALIDATE_COMMAND: "" });
    write({ ".pleat/config.json": config });
    expect((await failureOf(validate(root, CHANGE))).code).toBe("INVALID_CONFIG");
  });

  test("a command that fails either way vouches for nothing, unless it fails in a new way", async () => {
    const { root } = createProject({ "a.txt": "old" });
    const same = await validate(
      root,
      CHANGE,
      node('console.log("error: no database", Date.now()); process.exit(1)'),
    );
    expect(same).toMatchObject({ verdict: "inconclusive", text: expect.stringContaining("no database") });
    const worse = await validate(
      root,
      CHANGE,
      node(`if (${IS_CHANGED}) console.log("error: more"); process.exit(1)`),
    );
    expect(worse.verdict).toBe("failed");
    expect((await validate(root, CHANGE, { command: ["pleat-no-such-program"] })).verdict).toBe("failed");
  });

  test("an old failure that is recognised does not hide a new one that is not", async () => {
    const { root } = createProject({ "a.txt": "old" });
    const old = 'console.log("x.ts(1,1): error TS2322: old."); process.exitCode = 1;';
    expect((await validate(root, CHANGE, node(old))).step("command")).toMatchObject({
      status: "passed",
      old_failures: 1,
    });
    const report = await validate(
      root,
      CHANGE,
      node(`${old} if (${IS_CHANGED}) console.log("build failed")`),
    );
    expect(report.verdict).toBe("failed");
  });

  test("nothing writes through to the original, and the copy is removed", async () => {
    const { root } = createProject({
      "a.txt": "old",
      "gone.txt": "",
      ".gitignore": "dist\n",
      "dist/built": "1",
      "data/x": "1",
    });
    symlinkSync(join(root, "data"), join(root, "absolute"), "junction");
    const temporary = scratchFolder();
    setEnvironment({ SHOP_DATA: join(root, "data"), XDG_CONFIG_HOME: scratchFolder(), TMPDIR: temporary });
    const original = snapshot(root);
    const code = `const fs = require("fs");
      for (const path of ["a.txt", "dist/built", "absolute/x", process.env.SHOP_DATA + "/x", "sub/added.txt"]) fs.writeFileSync(path, "2", { flag: "r+" });
      process.exit(Number(fs.existsSync("gone.txt") || fs.existsSync(".pleat")));`;
    expect(
      (await validate(root, { ...CHANGE, "gone.txt": null, "sub/added.txt": "" }, node(code))).passed,
    ).toBe(true);
    expect(snapshot(root)).toEqual(original);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("a step that hangs fails, and an abort ends it", async () => {
    const { root } = createProject({ "a.txt": "old" });
    const hang = node("setInterval(() => {}, 1000)");
    await expect(validate(root, CHANGE, { ...hang, signal: AbortSignal.timeout(300) })).rejects.toThrow();
    setEnvironment({ PLEAT_VALIDATE_TIMEOUT: "0.3" });
    expect((await validate(root, CHANGE, hang)).step("command")).toMatchObject({
      status: "failed",
      timed_out: true,
    });
  });

  test("restricted lines and values are masked, in the reply and in the artifact", async () => {
    const { root } = createProject({
      "a.txt": "old",
      ".gitignore": ".env\n",
      ".env": 'API_KEY="zq-live-0123456789abcdef"\nDB=pg://me:pa55w@host/db # main\n',
      "keys.py": "# @ai:restrict\ndef key():\n    return 'hunter2' + hidden_name\n",
    });
    const code = `if (${IS_CHANGED}) { for (let i = 0; i < 500; i++) console.log("filler", i);
      console.log(require("fs").readFileSync("keys.py", "utf8"));
      console.log("got hunter2, pa55w and zq-live-01...89abcdef\\nkeys.py:3:5: F821 undefined hidden_name\\nvisible end"); process.exitCode = 1 }`;
    const report = await validate(root, CHANGE, node(code));
    const whole = readArtifact(openStateDirectory(root), report.step("command")?.artifact ?? "");
    expect(report.text.length).toBeLessThan(1000);
    expect(whole).toMatch(/^filler 0[^]*visible end/);
    for (const text of [JSON.stringify(report), whole]) {
      expect(text).toContain("keys.py:3:5: [restricted]");
      expect(text).not.toMatch(/hunter2|pa55w|zq-live|abcdef|hidden_name/);
    }
  });
});
