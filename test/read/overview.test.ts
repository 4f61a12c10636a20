import { expect, test } from "vitest";
import { createProject, failureOf, parseFiles } from "../support/project.ts";

const MONOREPO = `
  //- package.json
  { "name": "shop", "private": true, "workspaces": ["packages/*"], "scripts": { "build": "tsc -b", "test": "vitest", "release": "x" } }
  //- pnpm-lock.yaml
  lockfileVersion: 9
  //- packages/core/package.json
  { "name": "@shop/core", "exports": { ".": "./dist/index.js" } }
  //- packages/core/src/index.ts
  export { price } from "./price";
  //- packages/core/src/price.ts
  export function price() { return 1; }
  //- packages/cli/package.json
  { "name": "@shop/cli", "bin": { "shop": "dist/run.js" } }
  //- packages/cli/src/run.ts
  import { price } from "@shop/core";
  export function main() { return price(); }
  //- api/pyproject.toml
  [project]
  name = "shop-api"
  [project.scripts]
  serve = "shop_api.server:run"
  [tool.pytest.ini_options]
  //- api/shop_api/__init__.py
  VERSION = 1
  //- api/shop_api/server.py
  def run(): pass
  //- api/broken.py
  def f(:
  //- my worker/go.mod
  module example.com/worker
  //- my worker/main.go
  package main

  func main() {}
  //- bench/run.py
  if __name__ == "__main__": pass
  //- legacy.cob
  DISPLAY "HI".
`;

test.each([
  ["clean", (text: string) => text],
  ["with CRLF and a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("the overview of a monorepo whose files are %s", async (_, saved) => {
  const files = Object.entries(parseFiles(MONOREPO)).map(([path, text]) => [path, saved(text as string)]);
  const { pleat } = createProject(Object.fromEntries(files));
  const { languages, packages, entry_points, commands, not_parsed } = await pleat.graph({ overview: true });
  expect(Object.fromEntries(languages!.map(({ name, files }) => [name, files]))).toMatchObject({
    typescript: 3,
    python: 4,
    go: 1,
  });
  expect(Object.fromEntries(packages!.map(({ name, dependencies }) => [name, dependencies]))).toEqual({
    shop: [],
    "@shop/core": [],
    "@shop/cli": ["@shop/core"],
    "shop-api": [],
    "example.com/worker": [],
  });
  expect(entry_points!.map(({ kind, alias, name }) => `${kind} ${alias} ${name}`).sort()).toEqual([
    "api @shop/core packages/core/src/index.ts",
    "api shop_api api/shop_api/__init__.py",
    "program serve run",
    "program shop packages/cli/src/run.ts",
    "program undefined main",
  ]);
  expect(commands).toEqual(
    expect.arrayContaining([
      "pnpm run build",
      "pnpm test",
      "(cd api && pytest)",
      "(cd 'my worker' && go test ./...)",
    ]),
  );
  expect(commands!.join()).not.toContain("release");
  expect(not_parsed!.map(({ path }) => path)).toEqual(["api/broken.py", "legacy.cob"]);
});

test("a single package is shown by its folders, and its tests add no dependency", async () => {
  const { pleat } = createProject(`
    //- Makefile
    test: all
    //- src/web/page.ts
    import { load } from "../db/load";
    export const page = () => load();
    //- src/db/load.ts
    export const load = () => 1;
    //- src/db/load.test.ts
    import { page } from "../web/page";
  `);
  const text = await pleat.text.graph({ overview: true });
  expect(text).toContain("  src/web/ (1 file) -> src/db/\n");
  expect(text).toContain("  src/db/ (2 files)\n");
  expect(text).toContain("entry points: none found\ncommands:\n make test\nnot parsed: no source file");
});

test("Cargo, Maven and .NET declare dependencies that no import shows", async () => {
  const { pleat } = createProject(`
    //- a/Cargo.toml
    package = { name = "a" }
    dependencies = { b = { path = "../b" }, d = "1" }
    //- a/src/main.rs
    fn main() {}
    //- b/Cargo.toml
    package = { name = "b" }
    //- b/src/lib.rs
    pub fn f() {}
    //- c/pom.xml
    <project><parent><artifactId>p</artifactId></parent><artifactId>c</artifactId>
    <dependencies><dependency><artifactId>d</artifactId></dependency></dependencies></project>
    //- c/src/main/java/com/example/App.java
    class App { public static void main(String[] args) {} }
    //- d/pom.xml
    <project><artifactId>d</artifactId></project>
    //- d/D.java
    class D { void main() {} }
    //- E/E.csproj
    <Project><ProjectReference Include="..\\F\\F.csproj" /></Project>
    //- E/Program.cs
    System.Console.WriteLine(1);
    //- F/F.csproj
    <Project />
    //- F/F.cs
    class F {}
  `);
  const { packages, entry_points } = await pleat.graph({ overview: true });
  expect(
    packages!.flatMap(({ name, dependencies }) => dependencies.map((to) => `${name}>${to}`)).sort(),
  ).toEqual(["E>F", "a>b", "c>d"]);
  expect(entry_points!.map(({ name }) => name).sort()).toEqual([
    "App.main",
    "E/Program.cs",
    "b/src/lib.rs",
    "main",
  ]);
});

test("a small budget or a scope cuts the overview, and a broken manifest does not stop it", async () => {
  const { pleat, write } = createProject(MONOREPO);
  expect(await pleat.text.graph({ overview: true, budget: 130 })).toMatch(
    /packages \(\d of 5\)[^]*raise the budget/,
  );
  write({ "api/pyproject.toml": "[project", "packages/cli/package.json": "{ nope" });
  const { packages } = await pleat.graph({ overview: true, scope: "api" });
  expect(packages!.map(({ name }) => name)).toEqual(["api"]);
  expect((await failureOf(pleat.graph({ overview: true, since: 1 }))).code).toBe("INVALID_INPUT");
});

test("the map of a whole project starts from its entry points, and ends with what is not its own", async () => {
  const many = (name: string) =>
    Array.from({ length: 30 }, (_, n) => `export function ${name}${n}() { return ${name}0(); }\n`).join("");
  const { pleat } = createProject({
    "package.json": '{ "name": "p", "main": "src/index.ts", "bin": "src/zcli.ts" }',
    "api/client.ts": `// Code generated by a tool. DO NOT EDIT.\n${many("made")}`,
    "bench/a.ts": many("timed"),
    "src/helpers.ts": `${many("helper")}export function offered() {}\n`,
    "src/index.ts": 'export { offered } from "./helpers";\n',
    "src/zcli.ts": "export function start() {}\n",
  });
  const { files } = await pleat.graph({});
  expect(files.map(({ path }) => path).filter((path) => path.endsWith(".ts"))).toEqual([
    "src/index.ts",
    "src/zcli.ts",
    "src/helpers.ts",
    "bench/a.ts",
    "api/client.ts",
  ]);
  const text = await pleat.text.graph({ budget: 150 });
  expect(text).toMatch(/function start[^]*function offered/);
  expect(text).not.toMatch(/timed|made/);
});
