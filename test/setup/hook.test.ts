import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pathWithPleat, runCli, scratchFolder, writeFiles } from "../support/project.ts";
import { createSetup } from "./support.ts";

const INVENTED = "from calc import add\nprint(addd(1, 2))\n";

const event = (cwd: string, file: string, more = {}) =>
  JSON.stringify({
    cwd,
    hook_event_name: "PostToolUse",
    tool_name: "Edit",
    tool_input: { file_path: file },
    ...more,
  });

test("the command that init installs reports an invented name, in a folder with an awkward name", async () => {
  const setup = createSetup({ "main.py": INVENTED }, {}, join(scratchFolder(), "my project (2)"));
  setup.cli("init", "--hook");
  const [{ matcher, hooks }] = JSON.parse(setup.read(".claude/settings.local.json")).hooks.PostToolUse;
  expect(matcher.split("|")).toEqual(expect.arrayContaining(["Edit", "Write"]));
  const input = event(setup.root, join(setup.root, "main.py"));
  expect(
    JSON.parse(
      execSync(hooks[0].command, { input, env: { ...process.env, PATH: pathWithPleat() }, encoding: "utf8" }),
    ),
  ).toEqual({
    hookSpecificOutput: {
      hookEventName: "PostToolUse",
      additionalContext: expect.stringMatching(/main\.py:2.*addd/),
    },
  });
  expect((await setup.pleat.stats()).all_time.calls).toBe(0);
});

test("it is silent about all that is not a faulty source file of the project", () => {
  const { root } = createSetup({
    "main.py": INVENTED,
    "notes.md": "",
    ".gitignore": "out/\n",
    "out/a.py": INVENTED,
  });
  const outside = scratchFolder();
  writeFiles(outside, { "a.py": INVENTED });
  const events = [
    ...["calc.py", "notes.md", "gone.py", "out/a.py", join(outside, "a.py")].map((file) => event(root, file)),
    event(root, "main.py", { hook_event_name: "PreToolUse" }),
    event(root, "main.py", { tool_name: "Read" }),
  ];
  for (const input of events)
    expect(runCli(["hook"], { input }), input).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(existsSync(join(outside, ".pleat"))).toBe(false);
});

test("a work tree inside the project is checked as its own, and many findings are cut", () => {
  const many = Array.from({ length: 40 }, (_, n) => `missing${n}()\n`).join("");
  const { root, git } = createSetup({ "trees/a/main.py": many });
  git("init", "-q", "trees/a");
  const { stdout } = runCli(["hook"], { input: event(root, "trees/a/main.py") });
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toMatch(
    /40 findings[^]*\nmain\.py:1\b[^]*25 more/,
  );
});

test("a failure is named on stderr, and never blocks", () => {
  const { root } = createSetup({ ".pleat/config.json": "{" });
  for (const [input, cause] of [
    ["", "PostToolUse"],
    ["[]", "PostToolUse"],
    [event(root, "calc.py"), "config.json"],
  ]) {
    expect(runCli(["hook"], { input, cwd: root })).toEqual({
      status: 0,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});
