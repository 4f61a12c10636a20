import { expect, test } from "vitest";
import { compareText, directoryOf, fileNameOf } from "../../src/base/paths.ts";
import { typescript } from "../../src/languages/javascript/index.ts";

const { modules } = typescript;

/** `manifests` maps a path to its JSON. Each case is an importer, a specifier and what that means. */
function checkResolution(sources, manifests, cases) {
  const paths = [...sources, ...Object.keys(manifests)].toSorted(compareText);
  const files = {
    rootName: "root",
    hasFile: (path) => paths.includes(path),
    hasDirectory: (directory) => paths.some((path) => path.startsWith(`${directory}/`)),
    filesIn: (directory) => paths.filter((path) => directoryOf(path) === directory),
    filesNamed: (name) => paths.filter((path) => fileNameOf(path) === name),
    manifest: (path) => (modules.isManifest(path) ? JSON.stringify(manifests[path]) : undefined),
    remember: (_, compute) => compute(),
  };
  const resolved = cases.map(([from, specifier]) => {
    const resolution = modules.resolve(specifier, from, files);
    return [from, specifier, resolution.scope ?? resolution.found];
  });
  expect(resolved).toEqual(cases);
}

test("relative specifiers", () =>
  checkResolution(["a.ts", "a.js", "b.service.ts", "c/index.tsx", "c.ts", "d.mts", "t.d.ts", "s.css"], {}, [
    ["x.ts", "./a", "a.ts"],
    ["x.ts", "./a.js", "a.ts"],
    ["x.js", "./a.js", "a.js"],
    ["x.ts", "./b.service", "b.service.ts"],
    ["c/x.ts", ".", "c/index.tsx"],
    ["x.ts", "./d.mjs", "d.mts"],
    ["x.ts", "./t", "t.d.ts"],
    ["x.ts", "./s.css", "opaque"],
    ["x.ts", "./a?raw", "opaque"],
    ["x.ts", "./dist/built.js", "opaque"],
    ["x.ts", "../outside", "opaque"],
    ["x.ts", "./nowhere", "missing"],
    ["x.ts", "node:fs", "external"],
    ["x.ts", "react", "external"],
    ["x.ts", "@/alias", "opaque"],
  ]));

test("paths, baseUrl and extends", () =>
  checkResolution(
    ["app/src/a.ts", "app/src/ui/b.ts", "app/special/b.ts", "old/src/util.js"],
    {
      "tsconfig.base.json": {
        extends: "./app/tsconfig",
        compilerOptions: {
          paths: { "@/*": ["app/src/*"], "@/ui/*": ["none/*", "app/special/*"], "*": ["types/*"] },
        },
      },
      "app/tsconfig.json": { extends: ["../tsconfig.base"] },
      "old/jsconfig.json": { compilerOptions: { baseUrl: "src", paths: 7 } },
    },
    [
      ["app/x.ts", "@/a", "app/src/a.ts"],
      ["app/x.ts", "@/ui/b", "app/special/b.ts"],
      ["app/x.ts", "@/nowhere", "missing"],
      ["app/x.ts", "react", "external"],
      ["old/x.js", "util", "old/src/util.js"],
    ],
  ));

test("exports, imports, self-reference and workspaces", () =>
  checkResolution(
    [
      "packages/core/src/index.ts",
      "packages/core/src/tools/cut.ts",
      "packages/old/lib/main.js",
      "src/db.ts",
      "src/index.ts",
    ],
    {
      "package.json": {
        name: "app",
        workspaces: ["packages/*"],
        exports: "./src/index.ts",
        imports: { "#db": "./src/db.js", "#fs": "node:fs" },
      },
      "packages/core/package.json": {
        name: "@x/core",
        exports: { ".": { types: "./dist/index.d.ts" }, "./tools/*": { import: "./dist/esm/tools/*.js" } },
      },
      "packages/old/package.json": { name: "old", main: "lib/main" },
    },
    [
      ["src/x.ts", "@x/core", "packages/core/src/index.ts"],
      ["src/x.ts", "@x/core/tools/cut", "packages/core/src/tools/cut.ts"],
      ["src/x.ts", "@x/core/private", "opaque"],
      ["src/x.ts", "old", "packages/old/lib/main.js"],
      ["src/x.ts", "app", "src/index.ts"],
      ["src/x.ts", "#db", "src/db.ts"],
      ["src/x.ts", "#fs", "external"],
    ],
  ));

test("outside a workspace, a folder's package name hides no library", () =>
  checkResolution(["examples/react/index.js"], { "examples/react/package.json": { name: "react" } }, [
    ["x.ts", "react", "external"],
  ]));

test("a wildcard leaves the default export behind, and a module is named by its path", () => {
  expect(["default", "a"].map((name) => modules.wildcardTakes(name))).toEqual([false, true]);
  expect(["src/a/index.ts", "src/b.d.ts"].map((path) => modules.moduleName(path))).toEqual([
    "src.a",
    "src.b",
  ]);
});
