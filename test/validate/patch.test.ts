import { expect, test } from "vitest";
import { createProject, runCli, scratchFolder } from "../support/project.ts";
import { node } from "./support.ts";

test("patch --validate writes only a change that passes", { timeout: 120_000 }, () => {
  const { root, read } = createProject({ "rate.js": "exports.rate = 1;\n" });
  const { command } = node('require("assert").ok(require("./rate").rate < 5)');
  const env = { PLEAT_VALIDATE_COMMAND: JSON.stringify(command), XDG_CONFIG_HOME: scratchFolder() };
  const setRate = (rate: string) => {
    const patch = JSON.stringify({ target_node: "rate.js", action: "REPLACE_TEXT", old: "1", new: rate });
    return runCli(["patch", patch, "--validate", "--json"], { cwd: root, env });
  };
  expect(JSON.parse(setRate("9").stdout).error.code).toBe("VALIDATION_FAILED");
  expect(read("rate.js")).toBe("exports.rate = 1;\n");
  expect(setRate("2").status).toBe(0);
  expect(read("rate.js")).toBe("exports.rate = 2;\n");
});

test("a patch that nothing could validate is written, and never reads as validated", () => {
  const { root, read, write } = createProject({ "notes.txt": "a b c\n" });
  const env = { PLEAT_VALIDATE_COMMAND: "", XDG_CONFIG_HOME: scratchFolder() };
  const capitalise = (old: string, ...flags: string[]) => {
    const patch = { target_node: "notes.txt", action: "REPLACE_TEXT", old, new: old.toUpperCase() };
    return runCli(["patch", JSON.stringify(patch), "--validate", ...flags], { cwd: root, env }).stdout;
  };
  const reply = capitalise("a");
  expect(reply).toMatch(/^applied \w{8} \(not validated\)\n[^]*Validation is inconclusive/);
  expect(reply).not.toContain("passed");
  expect(JSON.parse(capitalise("b", "--json"))).toMatchObject({
    status: "applied",
    notes: [expect.stringContaining("nothing validated it")],
    validation: { passed: false, verdict: "inconclusive" },
  });
  write({ ".pleat/config.json": '{"requiredChecks": ["tests"]}' });
  expect(JSON.parse(capitalise("c", "--json")).error.code).toBe("VALIDATION_FAILED");
  expect(read("notes.txt")).toBe("A B c\n");
}, 60_000);
