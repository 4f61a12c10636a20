import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { enginesNaming } from "../support/engines.ts";
import { scratchFolder } from "../support/project.ts";
import { USED, eventually, residentProject } from "./support.ts";

const CODE = { "a.py": "def a(): pass\n" };
const hasEnded = (root: string) => eventually(() => expect(enginesNaming(root)).toEqual([]));

describe.skipIf(process.platform === "win32")("a resident engine", () => {
  test("starts by itself only for a large project, outside CI", () => {
    const { call, write } = residentProject(CODE, { PLEAT_DAEMON: undefined, CI: undefined });
    call(["index"]);
    expect(call(["expand", "a"]).stderr).toContain("none is running");
    write({
      "b.py": Array.from({ length: 12_000 }, (_, n) => `def f${n}(x${n}): return a${n}.b${n}\n`).join(""),
    });
    call(["index"]);
    expect(call(["status"]).stderr).toContain("none is running");
    expect(call(["expand", "a"], { env: { CI: "true" } }).stderr).toBe("");
    expect(call(["expand", "a"], { env: { PLEAT_DAEMON: "0" } }).stderr).toBe("");
    expect(call(["expand", "a"]).stderr).toContain(USED);
    expect(call(["expand", "a"], { env: { PLEAT_DAEMON: "yes" } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("PLEAT_DAEMON must be 0, 1 or unset"),
    });
  });

  test("is shown by status and doctor, and ended by stop", async () => {
    const { call, record, root, recordPath } = residentProject(CODE);
    call(["expand", "a"]);
    const { pid, address } = record();
    expect(enginesNaming(root)).toHaveLength(1);
    expect(JSON.parse(call(["status", "--json"]).stdout).resident_engine.pid).toBe(pid);
    expect(call(["doctor"], { env: { HOME: scratchFolder() } }).stdout).toContain(`process ${pid}`);
    expect(JSON.parse(call(["stop", "--json"]).stdout)).toEqual({ stopped: true, pid });
    await hasEnded(root);
    for (const path of [recordPath, address])
      expect(statSync(path, { throwIfNoEntry: false })).toBeUndefined();
    expect(readdirSync(join(root, ".pleat")).filter((name) => name.endsWith("-wal"))).toEqual([]);
    expect(call(["stop"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("No resident engine"),
    });
  });

  test("ends when idle", async () => {
    const { call, root } = residentProject(CODE, { PLEAT_IDLE_SECONDS: "3" });
    expect(call(["expand", "a"]).stderr).toContain(USED);
    await hasEnded(root);
  });

  test("ends when its root is gone", async () => {
    const { call, root } = residentProject(CODE);
    expect(call(["expand", "a"]).stderr).toContain(USED);
    rmSync(root, { recursive: true });
    await hasEnded(root);
  });

  test("gives way to another build", async () => {
    const { call, root, record, recordPath } = residentProject(CODE);
    call(["expand", "a"]);
    const old = record();
    writeFileSync(recordPath, JSON.stringify({ ...old, build: "older" }));
    expect(call(["expand", "a"]).stderr).toContain(USED);
    expect(record().pid).not.toBe(old.pid);
    await eventually(() => expect(enginesNaming(root)).toHaveLength(1));
  });

  test("serves only its owner, and only callers with its own rights", async () => {
    const { call, record, recordPath } = residentProject(CODE);
    call(["expand", "a"]);
    expect([dirname(record().address), recordPath].map((path) => statSync(path).mode & 0o077)).toEqual([
      0, 0,
    ]);
    const socket = connect(record().address);
    socket.write(`${JSON.stringify({ token: "wrong", pid: process.pid })}\n`);
    expect(await socket.toArray()).toEqual([]);
    expect(call(["expand", "a"], { env: { NODE_OPTIONS: "--no-deprecation" } })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("other rights"),
    });
  });

  test("keeps out of a folder that others can enter", () => {
    const [open, other] = [scratchFolder(), scratchFolder()];
    const folder = join(open, `pleat-engines-${process.geteuid?.()}`);
    mkdirSync(folder);
    chmodSync(folder, 0o755);
    const { call } = residentProject(CODE, { XDG_RUNTIME_DIR: open, TMPDIR: other });
    expect(call(["expand", "a"]).status).toBe(0);
    expect(readdirSync(folder)).toEqual([]);
    call(["stop"]);
  });

  test("that cannot start leaves the call to its own process", () => {
    const preload = join(scratchFolder(), "refuse.cjs");
    writeFileSync(preload, 'if (process.argv.includes("--resident")) process.exit(1);');
    const { call } = residentProject(CODE, { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` });
    expect(call(["expand", "a"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("def a()"),
      stderr: expect.stringContaining("did not start"),
    });
  });
});
