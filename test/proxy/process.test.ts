import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  SDK_SERVER,
  inlineServer,
  lineOf,
  outcomeOf,
  reply,
  request,
  runProxy,
  startProxy,
} from "./support.ts";

const MIRROR = inlineServer("process.stdin.pipe(process.stdout)");
const LIST = lineOf(request(1, "tools/list"));
const PAGED = inlineServer(`
  require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, params } = JSON.parse(line);
    const tool = { name: params?.cursor ?? "the first", title: "Read the title", description: "Read the file" };
    console.log(JSON.stringify({ id, result: { tools: [tool], nextCursor: params?.cursor ? undefined : "second" } }));
  });`);

describe("streams", () => {
  test("a 50 MB result, invalid UTF-8 and a last line without an end pass both ways", async () => {
    const large = lineOf(reply(2, { text: "é🙂 the ".repeat(5_000_000) }));
    const input = Buffer.concat([Buffer.from(LIST + large), Buffer.from([0xff, 0x0d, 0x0a, 0xc3])]);
    expect(input.length).toBeGreaterThan(50_000_000);
    const { status, bytes } = await runProxy(MIRROR, input);
    expect(status).toBe(0);
    expect(bytes.equals(input)).toBe(true);
  });

  test("a client that does not read holds the server back, and then gets everything", async () => {
    const proxy = startProxy(MIRROR);
    proxy.stdin.write("ready\n");
    await once(proxy.stdout, "readable");
    const line = `${"x".repeat(9999)}\n`;
    let isTaken = false;
    proxy.stdin.end(line.repeat(1000), () => (isTaken = true));
    await sleep(700);
    expect(isTaken).toBe(false);
    expect((await outcomeOf(proxy)).bytes.length).toBe(6 + 10_000_000);
  });

  test("--lazy reads every page before it passes on the client's EOF", async () => {
    const { status, stdout } = await runProxy(["--lazy", ...PAGED], LIST);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).result.tools[0].description).toContain("second: Read file");
  });
});

describe("the server's process", () => {
  test("exit 7 comes after its output has drained, though the client stays", async () => {
    const source = `console.error("bye"); process.stdout.write("x".repeat(3e6) + "\\n", () => process.exit(7))`;
    const { status, bytes, stderr } = await outcomeOf(startProxy(inlineServer(source)));
    expect([status, bytes.length, stderr]).toEqual([7, 3_000_001, "bye\n"]);
  });

  test.skipIf(process.platform === "win32").each([
    ["SIGTERM", "", 143],
    ["SIGINT", "process.on('SIGINT', () => process.exit(5));", 5],
    ["SIGTERM", "process.on('SIGTERM', () => {});", 137],
  ])("%s ends a server with the handler %j", async (signal, handler, expected) => {
    const proxy = startProxy(
      inlineServer(`${handler} console.log(process.pid); setTimeout(() => {}, 60000)`),
    );
    const [pid] = await once(proxy.stdout, "data");
    proxy.kill(signal);
    expect((await once(proxy, "exit"))[0]).toBe(expected);
    expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
  });

  test("a process that the server left behind does not keep the proxy", async () => {
    const { status, stdout } = await runProxy(
      inlineServer(`
        const left = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 100000)"], {
          stdio: ["ignore", "inherit", "ignore"], detached: true });
        left.unref();
        console.log(left.pid);`),
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(/^[1-9]\d*\n$/);
    expect(process.kill(Number(stdout))).toBe(true);
  });

  test("a client that hangs up ends the server", async () => {
    const proxy = startProxy(
      inlineServer(
        `setInterval(() => console.log("x"), 5); process.stdout.on("error", () => process.exit(3))`,
      ),
    );
    await once(proxy.stdout, "data");
    proxy.stdout.destroy();
    expect((await once(proxy, "exit"))[0]).toBe(3);
  });

  test.each([[[]], [["--"]]])("after %j, its arguments reach it as they are", async (separator) => {
    const args = ["--lazy", "--help", "--", "a b", "$HOME;&", ""];
    const server = [...inlineServer("console.log(JSON.stringify(process.argv.slice(1)))"), "--", ...args];
    expect(JSON.parse((await runProxy(["--debug", ...separator, ...server])).stdout)).toEqual(args);
  });

  test.runIf(process.platform === "win32")("a .cmd shim starts", async () => {
    const folder = mkdtempSync(join(tmpdir(), "pleat proxy "));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "server.cmd"), "@echo started\r\n");
    expect((await runProxy([join(folder, "server")])).stdout).toBe("started\r\n");
  });
});

describe("options", () => {
  test.each([
    [[], 2, "missing required argument"],
    [["--lazzy", "node"], 2, "unknown option"],
    [["--include", "", "node"], 2, "cannot be empty"],
    [["--exclude", "!read", "node"], 2, "cannot be negated"],
    [["pleat-no-such-server"], 1, 'Cannot start "pleat-no-such-server": no such command'],
    [["--report", "pleat-no-such-server"], 1, "Cannot start"],
    [["--report", ...inlineServer("process.exit(4)")], 1, "exited with status 4"],
  ])("%j exits with %i", async (args, status, reason) => {
    expect(await runProxy(args)).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringContaining(reason),
    });
  });

  test("--help", async () => {
    expect(await runProxy(["--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--lazy"),
    });
  });

  test("caveman-shrink's variables replace the fields and log; flags win", async () => {
    const env = { CAVEMAN_SHRINK_FIELDS: "title, name", CAVEMAN_SHRINK_DEBUG: "1" };
    const toolIn = ({ stdout }) => JSON.parse(stdout).result.tools[0];
    const byVariable = await runProxy(PAGED, LIST, env);
    expect(toolIn(byVariable)).toEqual({
      name: "the first",
      title: "Read title",
      description: "Read the file",
    });
    expect(byVariable.stderr).toMatch(/"name" holds data.*\n.*the first\.title: 14 -> 10 characters/);
    const byFlag = await runProxy(["--fields", "description", ...PAGED], LIST, env);
    expect(toolIn(byFlag)).toMatchObject({ title: "Read the title", description: "Read file" });
  });

  test.each(["older", "modern"])("--report counts each tool of a server in the %s era", async (era) => {
    const { status, stdout } = await runProxy([
      "--report",
      "--exclude",
      "{erase,x},fail",
      ...SDK_SERVER,
      era,
    ]);
    const counts = (label) => new RegExp(`^${label} +(\\d+) +(\\d+)`, "m").exec(stdout).slice(1).map(Number);
    expect(status).toBe(0);
    expect(counts("erase \\(hidden\\)")[1]).toBe(0);
    expect(counts("fail \\(hidden\\)")[1]).toBe(0);
    expect(counts("echo")[1]).toBeLessThan(counts("echo")[0]);
    const rows = ["echo", "wait", "cancellations", "grow"];
    expect(counts("total")[1]).toBe(rows.reduce((sum, name) => sum + counts(name)[1], 0));
  });
});
