import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { createProject } from "../support/project.ts";
import { CHROMIUM, launchChromium } from "./support.ts";

let browser: ReturnType<typeof launchChromium> | undefined;
beforeEach(({ skip }) =>
  skip(!CHROMIUM && !process.env.CI, "Chromium is not on the PATH; install it or set PLEAT_CHROMIUM"),
);
afterAll(async () => (await browser)?.close());

/** The test fails if the page has an error, or asks for anything but itself. */
async function open({ path }: { path: string }, colorScheme: "light" | "dark" = "light") {
  const page = await (await (browser ??= launchChromium())).newPage({ colorScheme, offline: true });
  const url = pathToFileURL(path).href;
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.getByRole("group", { name: "Treemap" }).waitFor();
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const shows = (name: string) =>
    page.getByRole("heading", { level: 2 }).getByText(name, { exact: true }).waitFor();
  const find = async (query: string, name = query) => {
    await page.keyboard.press("/");
    await page.keyboard.type(query);
    await page.keyboard.press("Enter");
    await shows(name);
  };
  return { page, region, shows, find };
}

const SHOP = `
  //- web/cart.ts
  import { tax } from "../core/tax";
  export class Cart {
    total() {
      return 1 + tax(2);
    }
  }
  export function pay(anything: any) { return anything.total(); }
  //- core/tax.ts
  export function taxRate() { return 0.2; }
  export function tax(sum: number) { return sum * taxRate(); }
`;

test("by keyboard: search, open a symbol, follow a caller, go up and back", async () => {
  const { page, region, shows, find } = await open(await createProject(SHOP).pleat.map({}));
  await find("tax");
  expect(await region("Source").textContent()).toBe(
    "export function tax(sum: number) { return sum * taxRate(); }\n",
  );
  expect(await region("Callees").getByRole("link").allTextContents()).toEqual(["taxRate"]);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows("Cart.total");
  expect(await page.locator("mark").textContent()).toContain("return 1 + tax(2);");
  expect(await region("Callers").getByRole("link").count()).toBe(0);
  expect(await region("Possible callers").getByRole("link").allTextContents()).toEqual(["pay"]);
  await page.keyboard.press("Escape");
  await shows("Cart");
  await page.goBack();
  await shows("Cart.total");
});

test("the packages lead into the treemap, which zooms down to a symbol, in the dark too", async () => {
  const { page, region, shows } = await open(await createProject(SHOP).pleat.map({}), "dark");
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(20, 23, 28)");
  await page.getByRole("link", { name: "Packages" }).click();
  expect(await region("Packages").textContent()).toContain("depends on core/");
  expect(await page.locator("svg polyline").count()).toBe(1);
  await page.locator("svg a", { hasText: "core/" }).click();
  await shows("core");
  await page.locator(".tile", { hasText: "taxRate" }).click();
  await shows("taxRate");
});

test.skipIf(process.platform === "win32")("markup in a file's name and source stays text", async () => {
  const path = "a</script><img src=x onerror=console.log(1)>.js";
  const source =
    'function evil() { return "</script><script>console.log(2)</script><!--<script> $& \u2028"; }\n';
  const { page, region, find } = await open(await createProject({ [path]: source }).pleat.map({}));
  await find("onerror", path);
  expect(await region("Source").textContent()).toBe(source);
  expect(await page.locator("img").count()).toBe(0);
});

test("a large map is packed, and draws only what can be seen", async () => {
  const filler = `// ${"word ".repeat(30)}\n`.repeat(100);
  const files = Array.from({ length: 300 }, (_, n) => [
    `lib/f${n}.js`,
    `export function fn${n}() { return "é${n}"; }\n${filler}`,
  ]);
  const map = await createProject({
    ...Object.fromEntries(files),
    "lib/big.js": "\n".repeat(300_000),
  }).pleat.map({});
  expect(readFileSync(map.path, "utf8")).not.toContain("fn299");
  const { page, region, find } = await open(map);
  expect(await page.locator(".tile").allTextContents()).toEqual(["big.js", "300 smaller"]);
  await find("fn99");
  expect(await region("Source").textContent()).toContain('"é99"');
});

test("with a base, it shows what changed and what that reaches", async () => {
  const project = createProject(SHOP);
  project.commit();
  project.write({ "core/tax.ts": project.read("core/tax.ts").replace("sum * ", "2 * sum * ") });
  const { page, region } = await open(await project.pleat.map({ base: "main" }));
  expect(await page.locator(".tile.changed").allTextContents()).toEqual(["core/", "tax.ts", "tax"]);
  await page.getByRole("link", { name: "Changes" }).click();
  await region("Reached").waitFor();
  expect(await region("Reached").getByRole("link").allTextContents()).toEqual(["Cart.total"]);
});

test("a route opens its handler, which a request possibly calls", async () => {
  const project = createProject({
    "page.ts": 'export function load() { return fetch("/items"); }\n',
    "main.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/items")\ndef items(): pass\n',
  });
  const { page, region, shows } = await open(await project.pleat.map({}));
  await page.getByRole("link", { name: "Routes" }).click();
  await page.getByRole("link", { name: "GET /items" }).click();
  await shows("items");
  expect(await region("Possible callers").getByRole("link").allTextContents()).toEqual(["load"]);
});
