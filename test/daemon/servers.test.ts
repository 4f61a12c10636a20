import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { USED, eventually, residentProject } from "./support.ts";

const running = (): number[][] =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
    .split("\n")
    .flatMap((line) => (line.includes("Z") ? [] : [line.trim().split(/\s+/).map(Number)]));
const childrenOf = (parent: number): number[] =>
  running().flatMap(([pid, ppid]) => (ppid === parent ? pid : []));

/** Only a compiler can tell whose `total` is called. That depends on `maker`, and then on `library`. */
const LANGUAGES = {
  TypeScript: {
    files: {
      "cart.ts": "export class Cart { total() {} }\nexport class Order { total() {} }\n",
      "use.ts": 'import { made } from "./made";\nmade.A.total();\n',
    },
    maker: (type: string) => ({
      "made.ts": `import type { ${type} } from "./cart";\nimport type { Upper } from "lib";\nexport declare const made: Upper<{ a: ${type} }>;\n`,
    }),
    library: (isTyped: boolean) => ({
      "node_modules/lib/index.d.ts": `export type Upper<O> = ${isTyped ? "{ [K in keyof O as Uppercase<K & string>]: O[K] }" : "any"};\n`,
    }),
  },
  Python: {
    files: {
      ".venv/pyvenv.cfg": "version = 3.12.0\n",
      "cart.py": "class Cart:\n    def total(self): pass\nclass Order:\n    def total(self): pass\n",
      "use.py": "from made import made\nmade.total()\n",
    },
    maker: (type: string) => ({ "made.py": `import cart, lib\nmade = lib.same(cart.${type}())\n` }),
    library: (isTyped: boolean) => ({
      ".venv/lib/python3.12/site-packages/lib.py": `def same(x):\n    return ${isTyped ? "x" : "eval(x)"}\n`,
    }),
  },
};

async function asking(language: keyof typeof LANGUAGES, env = {}) {
  const { files, maker, library } = LANGUAGES[language];
  const project = residentProject({ ...files, ...maker("Cart"), ...library(true) }, env);
  // A library that is younger than a tick of the clock cannot be vouched for.
  await sleep(60);
  const ask = () => {
    const { stdout, stderr } = project.call(["refs", "Cart.total", "--exact", "--json"]);
    expect(stderr).toContain(USED);
    const { callers, possible, notes } = JSON.parse(stdout);
    expect(notes).toEqual([]);
    return { certain: callers.length, possible: possible.length, servers: childrenOf(project.record().pid) };
  };
  return { ...project, ask, maker, library };
}

describe.skipIf(process.platform === "win32")("a resident engine's language server", () => {
  test.each(["TypeScript", "Python"] as const)(
    "for %s is kept, is never stale, and dies with it",
    async (language) => {
      const { ask, write, maker, library, record } = await asking(language, { PLEAT_IDLE_SECONDS: "600" });
      const { servers, ...first } = ask();
      expect([first, servers.length]).toEqual([{ certain: 1, possible: 0 }, 1]);
      write(maker("Order"));
      expect(ask()).toEqual({ certain: 0, possible: 0, servers });
      write(maker("Cart"));
      expect(ask()).toEqual({ certain: 1, possible: 0, servers });
      write(library(false));
      await sleep(60);
      const last = ask();
      expect(last).toEqual({ certain: 0, possible: 1, servers: [expect.not.toBeOneOf(servers)] });
      process.kill(record().pid, "SIGKILL");
      await eventually(() => expect(running().map(([pid]) => pid)).not.toContain(last.servers[0]));
    },
  );

  test("is stopped when idle, before the engine is", async () => {
    const { ask, record } = await asking("TypeScript", { PLEAT_IDLE_SECONDS: "20" });
    expect(ask().servers).toHaveLength(1);
    const { pid } = record();
    await eventually(() => expect(childrenOf(pid)).toEqual([]));
    expect(running().map(([each]) => each)).toContain(pid);
  });
});
