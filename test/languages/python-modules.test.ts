import { expect, test } from "vitest";
import { directoryOf, fileNameOf } from "../../src/base/paths.ts";
import type { ProjectFiles } from "../../src/model/language.ts";
import { python } from "../../src/languages/python/index.ts";
import { extract } from "./python-support.ts";

function project(list: string): ProjectFiles {
  const paths = list.split(" ").toSorted();
  return {
    rootName: "root",
    hasFile: (path) => paths.includes(path),
    hasDirectory: (directory) => paths.some((path) => path.startsWith(`${directory}/`)),
    filesIn: (directory) => paths.filter((path) => directoryOf(path) === directory),
    filesNamed: (name) => paths.filter((path) => fileNameOf(path) === name),
    manifest: () => "",
    remember: (_key, compute) => compute(),
  };
}

// The first file imports.
test.each([
  ["p/q/a.py p/__init__.py p/b.py", "..b", "p/b.py"],
  ["p/a.py p/__init__.py", ".", "p/__init__.py"],
  ["p/a.py p/__init__.py", ".gone", "missing"],
  ["p/a.py p/__init__.py p/fast.pyx", ".fast", "opaque"],
  ["a.py", "..b", "opaque"],
  ["a.py b.py", ".b", "b.py"],
  ["tests/t.py src/p/__init__.py src/p/b.py", "p.b", "src/p/b.py"],
  ["a.py p/__init__.py", "p.gone", "missing"],
  ["a.py p.py p/__init__.py", "p", "p/__init__.py"],
  ["a.py b.py b.pyi", "b", "b.py"],
  ["a.py b.pyi", "b", "b.pyi"],
  ["a.py ns/inner/b.py", "ns.inner.b", "ns/inner/b.py"],
  ["a.py ns/b.py", "ns", "ns/"],
  ["a.py google/mine.py", "google.protobuf", "external"],
  ["a.py redis/redis.conf", "redis", "external"],
  ["tools/a.py tools/b.py b.py", "b", "tools/b.py"],
  ["deep/p/a.py deep/p/__init__.py deep/p/b.py", "p.b", "deep/p/b.py"],
  ["p/a.py p/__init__.py p/celery.py", "celery", "external"],
  ["apps/x/a.py libs/y/pyproject.toml libs/y/src/y/__init__.py", "y", "libs/y/src/y/__init__.py"],
  ["x/ns/a.py x/setup.py y/setup.py y/ns/b.py", "ns.b", "y/ns/b.py"],
  ["a.py __init__.py b.py", "root.b", "b.py"],
  ["p/a.py p/__init__.py p/json.py", "json", "external"],
  ["src/p/a.py src/p/__init__.py src/logging.py", "logging", "external"],
  ["a.py __init__.py types.py", "types", "external"],
  ["a.py html/page.py", "html", "external"],
  ["a.py time.py", "time", "external"],
  ["a.py random.py", "random", "random.py"],
])("in %s, %s is %s", (list, specifier, expected) => {
  const resolution = python.modules.resolve(specifier, list.split(" ")[0]!, project(list));
  expect(resolution.found === "project" ? resolution.scope : resolution.found).toBe(expected);
});

test("only packages have submodules", () => {
  const files = project("p/__init__.py p/a.py p/b.py p/ns/c.py");
  const submodule = (scope: string, name: string) => python.modules.submodule!(scope, name, files);
  expect([submodule("p/__init__.py", "a"), submodule("p/ns/", "c"), submodule("p/a.py", "b")]).toEqual([
    "p/a.py",
    "p/ns/c.py",
    undefined,
  ]);
});

test("a wildcard takes what __all__ lists, or else the public names", () => {
  const taken = (code: string) =>
    ["a", "_b"].filter((name) => python.modules.wildcardTakes!(name, extract(code)));
  expect([taken(""), taken("__all__ = ['_b']")]).toEqual([["a"], ["_b"]]);
});

test("module names", () => {
  const paths = ["src/pkg/core.py", "pkg/__init__.py", "libs/y/src/y/a.pyi"];
  expect(paths.map((path) => python.modules.moduleName(path))).toEqual(["pkg.core", "pkg", "y.a"]);
});
