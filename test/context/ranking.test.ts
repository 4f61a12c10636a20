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

test("a title's scope decides between files that read the same", async () => {
  const code = "export function retry(send) {\n  return send() ?? send();\n}\n";
  const { pleat } = createProject({ "client/src/net/send.js": code, "server/src/net/send.js": code });
  for (const [task, folder] of [
    ["fix(server): retry once more", "server"],
    ["client: retry once more", "client"],
  ])
    expect((await pleat.context({ task })).map[0]?.path).toBe(`${folder}/src/net/send.js`);
});

test("types and re-exports come first only where the title speaks of them", async () => {
  const { pleat } = createProject({
    "link.ts":
      "export interface Link {\n  batch: number;\n}\nexport function link(batch) {\n  return batch;\n}\n",
    "index.ts": 'export { link } from "./link";\n',
  });
  const first = async (task: string) => (await pleat.context({ task })).sources[0]?.name;
  expect(await first("the batch of a link is lost")).toBe("link");
  expect(await first("wrong type for the batch of a link")).toBe("Link");
  const { sources } = await pleat.context({ task: "a link is not exported" });
  expect(sources.map(({ path }) => path)).toContain("index.ts");
});

test("a file's path heads only its first piece of source", async () => {
  const { pleat } = createProject(SHOP);
  const text = await pleat.text.context({ targets: ["vat_rate", "round_cents"] });
  expect(text.match(/^\S*:\d+-\d+ \w+/gm)).toEqual(["shop/tax.py:4-6 vat_rate", ":9-10 round_cents"]);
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

test("a copy of a function does not take the room of other code", async () => {
  const body = (name: string) =>
    `export function ${name}(price) {\n${`  price = discount(price, "${name}");\n`.repeat(12)}  return price;\n}\n`;
  const copy = body("discountCart");
  const { pleat } = createProject({ "a.js": body("discountItem"), "b.js": copy, "c.js": copy, "d.js": copy });
  const text = await pleat.text.context({ task: "the discount is wrong", budget: 400 });
  expect(text.match(/^export function \w+/gm)).toEqual([
    "export function discountCart",
    "export function discountItem",
  ]);
});
