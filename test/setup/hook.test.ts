import { execFileSync, execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { valueAt } from "../../src/setup/formats/format.ts";
import { answerHook } from "../../src/setup/hook/answer.ts";
import { createProject, pathWithPleat, runCli, scratchFolder, writeFiles } from "../support/project.ts";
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
      execSync(hooks[0].command, {
        input,
        cwd: setup.root,
        env: { ...process.env, PATH: pathWithPleat() },
        encoding: "utf8",
      }),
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

const OLD_FAULT = "def older():\n    return never_defined\n";
const CALC = `${OLD_FAULT}\ndef add(a, b):\n    return a + b\n`;
const WIDER = CALC.replace("add(a, b)", "add(a, b, c)");
const FILES = { "calc.py": CALC, "main.py": "from calc import add\nadd(1, 2)\nalso_older()\n" };
const BROKEN_CALLER = /^Pleat checked your edit: 1 finding .*\nmain\.py:2 ARGUMENT_COUNT[^\n]*$/;
const [OLD, NEW] = ["def add(a, b):", "def add(a, b, c):"];
const PATCH = `*** Begin Patch\n*** Update File: calc.py\n@@\n     return never_defined\n\n-${OLD}\n+${NEW}\n     return a + b\n*** End Patch`;

const told = async (root: string, file: string, more = {}) =>
  valueAt(await answerHook(event(root, file, more), undefined), ["hookSpecificOutput", "additionalContext"]);

describe("only what the edit broke is reported, in a caller too, and without git's help", () => {
  const inContext = (hookEventName: string) => ({
    hookSpecificOutput: { hookEventName, additionalContext: expect.stringMatching(BROKEN_CALLER) },
  });
  const after = inContext("PostToolUse");
  const file_path = "calc.py";

  test.each([
    [
      "Claude Code",
      { tool_name: "Write", tool_input: { file_path }, tool_response: { originalFile: CALC } },
      after,
    ],
    [
      "a list of replacements",
      {
        tool_name: "MultiEdit",
        tool_input: {
          file_path,
          edits: [
            { old_string: OLD, new_string: "X" },
            { old_string: "X", new_string: NEW },
          ],
        },
      },
      after,
    ],
    ["Codex", { tool_name: "apply_patch", tool_input: { command: PATCH } }, after],
    [
      "Gemini CLI",
      {
        hook_event_name: "AfterTool",
        tool_name: "write_file",
        tool_input: { file_path },
        tool_response: { returnDisplay: { originalContent: CALC } },
      },
      inContext("AfterTool"),
    ],
    [
      "VS Code",
      {
        tool_name: "multi_replace_string_in_file",
        tool_input: { replacements: [{ filePath: file_path, oldString: OLD, newString: NEW }] },
      },
      after,
    ],
    [
      "Copilot CLI",
      {
        toolName: "edit",
        toolArgs: JSON.stringify({ path: file_path, old_str: OLD, new_str: NEW }),
        toolResult: {},
      },
      { additionalContext: expect.stringMatching(BROKEN_CALLER) },
    ],
    [
      "Cursor",
      {
        hook_event_name: "postToolUse",
        tool_name: "Write",
        tool_input: { file_path, old_string: OLD, new_string: NEW },
      },
      { additional_context: expect.stringMatching(BROKEN_CALLER) },
    ],
    [
      "Cline",
      { hookName: "PostToolUse", postToolUse: { toolName: "apply_patch", parameters: { input: PATCH } } },
      { cancel: false, contextModification: expect.stringMatching(BROKEN_CALLER) },
    ],
  ])("%s", async (client, fields, reply) => {
    const { root } = createProject({ ...FILES, "calc.py": WIDER.replaceAll("\n", "\r\n") });
    const place = client === "Cline" ? { workspaceRoots: [root] } : { cwd: root };
    expect(await answerHook(JSON.stringify({ ...place, ...fields }), undefined)).toEqual(reply);
  });
});

test("an event that only names the file is compared with the commit, and then with the last edit", async () => {
  const { root, write, commit } = createProject(FILES);
  commit();
  expect(await told(root, "calc.py")).toBeUndefined();
  write({ "calc.py": WIDER });
  expect(await told(root, "calc.py")).toMatch(BROKEN_CALLER);
  write({ "calc.py": `${WIDER}\ndef fresh(): ...\n`, "other.py": "from calc import fresh\n" });
  expect(await told(root, "calc.py")).toBeUndefined();
  write({ "calc.py": WIDER });
  expect(await told(root, "calc.py")).toMatch(/1 finding .*\nother\.py:1 MISSING_EXPORT/);
});

test("mending a syntax error does not bring up the file's old faults", async () => {
  const { root, write, commit } = createProject(FILES);
  commit();
  const broken = CALC.replace(OLD, "def add(a, b");
  write({ "calc.py": broken });
  expect(await told(root, "calc.py", { tool_response: { originalFile: CALC } })).toContain("SYNTAX_ERROR");
  write({ "calc.py": WIDER });
  expect(await told(root, "calc.py", { tool_response: { originalFile: broken } })).toMatch(BROKEN_CALLER);
});

test("a deleted file breaks its importers, and restricted text is not kept", async () => {
  const vault = "# @ai:restrict\ndef locked():\n    return 'hunter2'\n";
  const { root, remove, commit, read } = createProject({ ...FILES, "vault.py": vault });
  commit();
  remove("calc.py");
  const command = "*** Begin Patch\n*** Delete File: calc.py\n*** Update File: vault.py\n*** End Patch";
  const more = { tool_name: "apply_patch", tool_input: { command } };
  expect(await told(root, "", more)).toMatch(/1 finding .*\nmain\.py:1 MISSING_MODULE/);
  expect(read(".pleat/state.db")).not.toContain("hunter2");
});

test("the scripts for opencode, Amp and Cline pass the findings on", () => {
  const { cli, root } = createSetup({ ...FILES, "calc.py": WIDER, "package.json": '{"type": "module"}' });
  cli("init", "--hook", "--client", "opencode,amp,cline");
  const options = { cwd: root, env: { ...process.env, PATH: pathWithPleat() }, encoding: "utf8" } as const;
  const client = `
    import { readFileSync } from "node:fs";
    const { Pleat } = await import(${JSON.stringify(pathToFileURL(join(root, ".opencode/plugins/pleat.js")))});
    const result = { output: "Done." };
    const args = { filePath: "calc.py", oldString: "${OLD}", newString: "${NEW}" };
    const hooks = await Pleat({ directory: process.cwd() });
    for (const tool of ["read", "edit"]) await hooks["tool.execute.after"]({ tool, args }, result);
    const amp = await import("data:text/javascript;base64," + readFileSync(".amp/plugins/pleat.ts", "base64"));
    amp.default({ on: async (_, handle) => {
      const input = { path: "calc.py", old_str: args.oldString, new_str: args.newString };
      const { output } = await handle({ tool: "edit_file", status: "done", input, output: { diff: "" } });
      console.log(JSON.stringify([result.output.replace("Done.\\n\\n", ""), output.pleat]));
    } });`;
  const said = JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", client], options));
  expect(said).toEqual([expect.stringMatching(BROKEN_CALLER), expect.stringMatching(BROKEN_CALLER)]);
  if (process.platform === "win32") return;
  const input = JSON.stringify({
    hookName: "PostToolUse",
    postToolUse: { toolName: "apply_patch", parameters: { input: PATCH } },
  });
  const output = execFileSync(join(root, ".clinerules/hooks/PostToolUse"), { ...options, input });
  expect(JSON.parse(output).contextModification).toMatch(BROKEN_CALLER);
});

test("a hook script of the user's own is left alone", () => {
  const own = { ".clinerules/hooks/PostToolUse": "#!/bin/sh\npleat check\n" };
  const { cli, snapshot } = createSetup(own);
  expect(cli("init", "--hook", "--client", "cline")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("have it run pleat hook"),
  });
  cli("init", "--remove");
  expect(snapshot().project).toMatchObject(own);
});
