import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { SHOP, longFunction } from "./shop.ts";

test("each kind of clue leads to its code", async () => {
  const { pleat } = createProject(SHOP);
  const first = async (task: string, evidence?: string[]) =>
    (await pleat.context({ task, evidence })).sources[0]?.name;

  expect(await first("parsing of HTTP headers drops values")).toBe("parseHttpHeaders");
  expect(await first("`Queue.Pop` panics when it is empty")).toBe("Queue.Pop");
  expect(await first("It should wait less after a failure")).toBe("backoffDelay");
  expect(await first('I get "quantity must be a positive whole number" for 0.5')).toBe("Cart.add");
  // These traces come from another machine, and the first from another version too.
  expect(
    await first("crash", ['  File "C:\\env\\site-packages\\shop\\shipping.py", line 40, in delivery_days']),
  ).toBe("delivery_days");
  expect(await first("crash", ["    at /srv/app/web/retry.ts:3:10"])).toBe("backoffDelay");
  expect(await first("crash", ["\t/home/ci/src/queue/queue.go:8 +0x1d"])).toBe("Queue.Pop");
});

test("a test leads to code that shares no word with the task", async () => {
  const { pleat } = createProject(SHOP);
  const { sources } = await pleat.context({ task: "half a penny goes the other way" });
  expect(sources.map(({ name }) => name)).toContain("round_cents");
});

test("history decides between files that read the same", async () => {
  const code = "def load(path):\n    return parse(path)\n";
  const { pleat, write, commit } = createProject({ "a.py": code, "b.py": code, "c.py": code });
  commit();
  write({ "b.py": `${code}\n` });
  commit("Load faster");
  expect((await pleat.context({ task: "load is slow" })).map[0]?.path).toBe("b.py");
});

test("a long function is folded around the task's words", async () => {
  const { pleat } = createProject({ "long.py": longFunction("process", "discount") });
  const text = await pleat.text.context({ task: "the discount is tripled", budget: 400 });
  expect(text).toContain("def process(value):");
  expect(text).toContain("    discount = value * 3");
  expect(text).toMatch(/… folded \d+-\d+/);
  expect(text).toContain("Left out: 1 candidate");
});

test("a clear answer is not padded", async () => {
  const { pleat } = createProject(SHOP);
  const { sources, quality } = await pleat.context({ task: "backoffDelay overflows", budget: 20_000 });
  expect(sources.map(({ name }) => name)).toEqual(["backoffDelay"]);
  expect(quality.satisfied).toBe(true);
});

test("files that are not code can be the answer", async () => {
  const { pleat, write } = createProject(SHOP);
  write({ "deploy.yaml": "replicas: 3\nregion: north\n" });
  const { sources } = await pleat.context({ task: "raise the replicas" });
  expect(sources.map(({ source }) => source)).toContain("replicas: 3\nregion: north");
});

test("a task that matches nothing says so", () => {
  const { status, stdout } = createProject(SHOP).cli("context", "xylophone zebra");
  expect(status).toBe(1);
  expect(stdout).toContain("Nothing in the project has the task's words");
});
