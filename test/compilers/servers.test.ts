import { spawn } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BINARY, createProject, runCli, scratchFolder, writeFiles } from "../support/project.ts";

const GO = {
  "go.mod": "module m\n",
  "a.go":
    'package p\n\nimport "lib"\n\ntype S struct{}\n\nfunc (S) run()  {}\nfunc (S) stop() {}\nfunc f(s S)     { lib.Get().run(); s.stop() }\n',
};

/** A folder with a program that writes its own and its child's ids to `started`, and then does `rest`. */
function standIn(name: string, rest: string, folder = scratchFolder()) {
  const started = join(scratchFolder(), "started");
  writeFiles(folder, {
    [name]: `#!${process.execPath}
      const child = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 30000)"], { stdio: "ignore" });
      require("fs").writeFileSync(${JSON.stringify(started)}, process.pid + " " + child.pid);
      ${rest}`,
  });
  chmodSync(join(folder, name), 0o755);
  const isRunning = (id: string) =>
    existsSync(`/proc/${id}`) && !/\) Z/.test(readFileSync(`/proc/${id}/stat`, "utf8"));
  return {
    env: { PATH: [folder, dirname(process.execPath)].join(delimiter) },
    wasStarted: () => existsSync(started),
    running: () => readFileSync(started, "utf8").split(" ").filter(isRunning),
  };
}

function exactRefs(root: string, target: string, env = {}) {
  return JSON.parse(runCli(["refs", target, "--exact", "--json"], { cwd: root, env }).stdout);
}

/** Only a compiler sees through this. */
const UPPER = "type Upper<O> = { [K in keyof O as Uppercase<K & string>]: O[K] };";

const linesOf = (entries: { line: number }[]) => entries.map(({ line }) => line);
const onLinux = test.runIf(process.platform === "linux");

test("TypeScript settles possible uses either way, and leaves what it cannot tell", async () => {
  const { pleat } = createProject({
    "a.ts": [
      "\uFEFFclass Cart { total() {} } class Order { total() {} }",
      UPPER,
      "declare const cart: Upper<{ a: Cart }>, order: Upper<{ a: Order }>, anything: any;",
      'order.A.total(); "😀", cart.A.total();',
      "order.A.total();",
      "anything.total();",
    ].join("\r\n"),
  });
  expect(linesOf((await pleat.refs({ target: "Cart.total" })).possible)).toEqual([4, 5, 6]);
  const { callers, possible, notes } = await pleat.refs({ target: "Cart.total", exact: true });
  expect([linesOf(callers), linesOf(possible), notes]).toEqual([[4], [6], []]);
});

onLinux("pyright reads installed packages, and runs no interpreter", () => {
  const { root } = createProject({
    ".gitignore": ".venv\n",
    ".venv/pyvenv.cfg": "version = 3.12.0\n",
    ".venv/lib/python3.12/site-packages/lib.py":
      "def same(x):\n    return x\nclass Bill:\n    def total(self): pass\n",
    "pyrightconfig.json": '{ "pythonPath": ".venv/bin/python" }',
    "a.py":
      "import lib\nclass Cart:\n    def total(self): pass\nlib.same(Cart()).total()\nlib.same(lib.Bill()).total()\n",
  });
  const pythons = [
    standIn("python3", "process.exit()"),
    standIn("python", "process.exit()", join(root, ".venv/bin")),
  ];
  const { callers, possible } = exactRefs(root, "Cart.total", {
    PATH: pythons.map(({ env }) => env.PATH).join(delimiter),
  });
  expect([linesOf(callers), linesOf(possible)]).toEqual([[4], []]);
  expect(pythons.map((python) => python.wasStarted())).toEqual([false, false]);
});

test("a server learns nothing from restricted code", async () => {
  const files = (directive: string) => ({
    "cart.ts": "export class Cart { total() {} }\n",
    "make.ts": `import { Cart } from "./cart";\n${directive}\nexport function make() { return new Cart() as unknown as Upper<{ a: Cart }>; }\n${UPPER}\n`,
    "use.ts": 'import { make } from "./make";\nmake().A.total();\n',
  });
  const callers = async (directive: string) =>
    linesOf((await createProject(files(directive)).pleat.refs({ target: "total", exact: true })).callers);
  expect([await callers("// open"), await callers("// @ai:secret")]).toEqual([[2], []]);
});

onLinux.each([
  ["stopped unexpectedly", "process.exit(1)", "30"],
  ["did not finish in 3 s", "setTimeout(() => {}, 30000)", "3"],
  [
    "does not keep to the protocol",
    'console.log("Content-Length: 3\\r\\n\\r\\nSECRET"); setTimeout(() => {}, 30000)',
    "30",
  ],
])("a server that %s leaves places possible, and no process", async (note, behaviour, seconds) => {
  const gopls = standIn("gopls", behaviour);
  const { possible, notes } = exactRefs(createProject(GO).root, "S.run", {
    ...gopls.env,
    PLEAT_SERVER_SECONDS: seconds,
  });
  expect(linesOf(possible)).toEqual([9]);
  expect(notes).toEqual([expect.stringMatching(`^gopls ${note}.*stays possible`)]);
  await expect.poll(gopls.running).toEqual([]);
});

onLinux("a server is not started when nothing is in doubt, nor taken from the project", () => {
  const { root } = createProject(GO);
  const [outside, inside] = [
    standIn("gopls", "process.exit()"),
    standIn("gopls", "process.exit()", join(root, "bin")),
  ];
  expect(exactRefs(root, "S.stop", outside.env).notes).toEqual([]);
  expect(exactRefs(root, "S.run", inside.env).notes).toEqual([
    expect.stringContaining("gopls is not on the PATH"),
  ]);
  expect([outside.wasStarted(), inside.wasStarted()]).toEqual([false, false]);
});

onLinux("a server ends when Pleat is told to", async () => {
  const gopls = standIn("gopls", "setTimeout(() => {}, 30000)");
  const child = spawn(process.execPath, [BINARY, "refs", "S.run", "--exact"], {
    cwd: createProject(GO).root,
    env: { ...process.env, ...gopls.env },
  });
  await expect.poll(() => gopls.wasStarted() && gopls.running(), { timeout: 20_000 }).toHaveLength(2);
  child.kill("SIGTERM");
  await expect.poll(gopls.running, { timeout: 10_000 }).toEqual([]);
});
