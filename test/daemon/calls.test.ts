import { appendFileSync, linkSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { stress } from "../../bench/speed/stress.ts";
import { enginesNaming } from "../support/engines.ts";
import { connectMcp } from "../support/mcp.ts";
import { scratchFolder } from "../support/project.ts";
import { ON, USED, eventually, residentProject } from "./support.ts";

const CODE = { "lib/a.py": "def a(): pass\n", "b.py": "from lib.a import a\ndef b(): a()\n" };
const DIES = {
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL("die.cjs", import.meta.url)))}`,
};
const onUnix = test.skipIf(process.platform === "win32");

const prepending = (path: string) => ({
  target_node: path,
  action: "REPLACE_TEXT",
  old: "end",
  new: "one\nend",
});

test("output and status are the same with and without the engine", () => {
  const { call, root } = residentProject(CODE);
  const event = { tool_input: { file_path: join(root, "lib/a.py"), old_string: "a(x)", new_string: "a()" } };
  const calls: [string[], Parameters<typeof call>[1]?][] = [
    [["refs", "a", "--json"]],
    [["expand", "a.py", "--project", ".."], { cwd: join(root, "lib") }],
    [["expand", "nothing"]],
    [["graph", "--levle", "1"]],
    [["check", "--lang", "python", "--code", "-"], { input: "é = nope()" }],
    [["refs", "a", "--exact"], { env: { PLEAT_SERVER_SECONDS: "0" } }],
    [["hook"], { input: JSON.stringify(event) }],
    [["hook"], { input: "no event" }],
  ];
  for (const [args, options] of calls) {
    const { stderr, ...resident } = call(args, options);
    const own = call(args, { ...options, env: { ...options?.env, PLEAT_DAEMON: "0" } });
    expect(stderr).toContain(USED);
    expect({ ...resident, stderr: stderr.replace(/^pleat: resident.*\n/m, "") }).toEqual(own);
  }
});

onUnix("each call brings its own environment and umask, and leaves neither behind", () => {
  const { call, root } = residentProject({
    "a.py": "class A:\n    def run(self): pass\ndef f(x): x.run()\n",
  });
  const exact = (seconds: string) =>
    call(["refs", "A.run", "--exact"], { env: { PLEAT_SERVER_SECONDS: seconds } });
  expect(exact("soon")).toMatchObject({ status: 2, stderr: expect.stringContaining(USED) });
  expect(exact("0").stdout).toContain("switched off");
  const umask = process.umask(0o077);
  const created = call([
    "patch",
    JSON.stringify({ target_node: "new.py", action: "CREATE_FILE", value: "x = 1\n" }),
  ]);
  process.umask(umask);
  expect(created).toMatchObject({ status: 0, stderr: expect.stringContaining(USED) });
  expect(statSync(join(root, "new.py")).mode & 0o777).toBe(0o600);
  expect(call(["refs", "A.run", "--exact"]).stdout).not.toContain("switched off");
});

test("the project's code runs in the caller's own process", () => {
  const { call, commit } = residentProject(CODE);
  commit();
  expect(call(["diff", "--run"]).stderr).toContain("needs a process of its own");
});

test("a write that raises no event is seen", () => {
  const { call, root } = residentProject(CODE);
  const link = join(scratchFolder(), "link");
  linkSync(join(root, "b.py"), link);
  for (const name of ["first", "second", "third"]) {
    appendFileSync(link, `def ${name}(): a()\n`);
    expect(call(["refs", "a"])).toMatchObject({
      stdout: expect.stringContaining(name),
      stderr: expect.stringContaining(USED),
    });
  }
});

test("servers share the engine with the CLI, and each has its own limit and statistics", async () => {
  const { call, root, read, record } = residentProject({
    "a.txt": "end\n",
    ".pleat/config.json": '{"maxPatchesPerSession": 1}',
  });
  const servers = [await connectMcp(root, { env: ON }), await connectMcp(root, { env: ON })];
  const patches = [prepending("a.txt")];
  for (const server of servers) await server.text("patch", { patches });
  const { pid } = record();
  expect((await servers[0].call("patch", { patches })).text).toContain("SESSION_PATCH_LIMIT_EXCEEDED");
  expect(call(["patch", JSON.stringify(patches)]).stderr).toContain(`${USED}: process ${pid}`);
  call(["stop"]);
  expect((await servers[1].call("patch", { patches })).text).toContain("SESSION_PATCH_LIMIT_EXCEEDED");
  expect(read("a.txt")).toBe("one\none\none\nend\n");
  const stats = (...args: string[]) => JSON.parse(call(["stats", "--json", ...args]).stdout);
  const sessions = stats().recent_sessions.map(({ id }) => stats("--session", id).session);
  expect(sessions.map(({ surface, each_call }) => `${surface} ${each_call.length}`).toSorted()).toEqual([
    "cli 1",
    "mcp 2",
    "mcp 2",
  ]);
});

describe("a slow call", () => {
  onUnix("holds up no other, and Ctrl-C frees the engine", async () => {
    const { call, occupy, record } = residentProject(CODE);
    const { child, exited } = await occupy();
    const { pid } = record();
    expect(call(["expand", "a"])).toMatchObject({ status: 0, stderr: expect.stringContaining("it is busy") });
    child.kill("SIGINT");
    expect(await exited).toEqual([null, "SIGINT"]);
    await eventually(() => expect(call(["expand", "a"]).stderr).toContain(`${USED}: process ${pid}`));
  });

  onUnix.each(["SIGINT", "SIGKILL"] as const)(
    "that never yields is ended after its caller's %s",
    async (signal) => {
      const { call, occupy, record, root, recordPath } = residentProject(CODE);
      const { child, exited } = await occupy();
      process.kill(record().pid, "SIGSTOP");
      child.kill(signal);
      await exited;
      if (signal === "SIGKILL") {
        utimesSync(`${recordPath}.busy`, 1, 1);
        expect(call(["expand", "a"]).status).toBe(0);
      }
      await eventually(() => expect(enginesNaming(root)).toEqual([]));
    },
  );
});

describe("a patch whose engine dies is applied once", () => {
  const FILES = { "a.txt": "end\n", "b.txt": "end\n" };
  const patches = Object.keys(FILES).map(prepending);

  onUnix.each(["before pending.json", "before b.txt", "before change.json", "after change.json"])(
    "%s",
    (at) => {
      const { call, read } = residentProject(FILES, { ...DIES, DIE_AT: at });
      expect(call(["patch", "-"], { input: JSON.stringify(patches) })).toMatchObject({
        status: 0,
        stdout: expect.stringMatching(/^applied/m),
        stderr: expect.stringContaining("ended during the call"),
      });
      expect(Object.keys(FILES).map(read)).toEqual(["one\nend\n", "one\nend\n"]);
    },
  );

  onUnix("over MCP too", async () => {
    const { root, read } = residentProject(FILES);
    const server = await connectMcp(root, { env: { ...ON, ...DIES, DIE_AT: "after change.json" } });
    expect(await server.text("patch", { patches })).toContain("ended before its report");
    expect(read("b.txt")).toBe("one\nend\n");
  });

  onUnix.each([
    ["after change.json", 0, "one\nend\n"],
    ["before b.txt", 1, "one\none\nend\n"],
  ])("and an undo takes back no second change: %s", (at, status, text) => {
    const { call, read } = residentProject(FILES, DIES);
    for (const _ of [1, 2]) call(["patch", JSON.stringify(patches)]);
    expect(call(["undo"], { env: { DIE_AT: at } }).status).toBe(status);
    expect(Object.keys(FILES).map(read)).toEqual([text, text]);
  });
});

onUnix("eight callers lose nothing while the engine is killed", async () => {
  const { faults, kills } = await stress(16, 6);
  expect(faults).toEqual([]);
  expect(kills).toBeGreaterThan(0);
});

test("refs sees a library that was installed or changed since the last call", async () => {
  const { call, write } = residentProject({
    "a.ts": 'import { same } from "lib";\nclass Cart { total() {} }\nsame(new Cart()).total();\n',
  });
  const certain = async (result?: string) => {
    if (result)
      write({ "node_modules/lib/index.d.ts": `export declare function same<T>(x: T): ${result};\n` });
    // What is younger than a tick of the clock is never kept.
    await sleep(60);
    return JSON.parse(call(["refs", "Cart.total", "--json"]).stdout).callers.length;
  };
  expect([await certain(), await certain("T"), await certain(), await certain("any")]).toEqual([0, 1, 1, 0]);
});
