import { expect, test } from "vitest";
import { edgesOf } from "../conformance/facts.ts";
import { compareText, directoryOf, fileNameOf, isWithin } from "../../src/base/paths.ts";
import { go } from "../../src/languages/go/index.ts";

const extractor = await go.loadExtractor();

function scopeOf(path, text = "package a") {
  return go.modules.scopeOf(path, extractor.extract(text, path));
}

/** Gives a file of the package that the import means, or else why there is none. */
function resolver(manifests, sources, rootName = "root") {
  const paths = [...Object.keys(manifests), ...sources].toSorted(compareText);
  const files = {
    rootName,
    hasFile: (path) => paths.includes(path),
    hasDirectory: (directory) => paths.some((path) => isWithin(directory, path)),
    filesIn: (directory) => paths.filter((path) => directoryOf(path) === directory),
    filesNamed: (name) => paths.filter((path) => fileNameOf(path) === name),
    manifest: (path) => manifests[path],
    remember: (_, compute) => compute(),
  };
  return (specifier, from = "main.go") => {
    const result = go.modules.resolve(specifier, from, files);
    return result.found === "project" ? sources.find((path) => scopeOf(path) === result.scope) : result.found;
  };
}

test.each([
  ["d/b.go", "package a", true],
  ["d/a_test.go", "package a", true],
  ["d/a_windows.go", "//go:build windows && !ignore\n\npackage a", true],
  ["d/b.go", "//go:build ignore || linux\n\npackage a", true],
  ["d/b.go", "package a\n//go:build ignore", true],
  ["e/a.go", "package a", false],
  ["d/a_test.go", "package a_test", false],
  ["d/gen.go", "//go:build ignore && (a || b)\r\n\r\npackage main", false],
  ["d/gen.go", "// +build ignore\n\npackage main", false],
  ["d/gen.go", "//go:build generate\n\npackage main", false],
  ["d/_old.go", "package a", false],
])("%s with %j shares the scope of d/a.go: %s", (path, text, expected) => {
  expect(scopeOf(path, text) === scopeOf("d/a.go")).toBe(expected);
});

test("a module's packages, requirements, replacements and vendored copies", () => {
  const resolve = resolver(
    {
      "go.mod": `module "x.io/m" // The root.\r\nrequire (\n\tx.io/m/published v1.0.0\n\tx.io/lib v1.0.0\n)
replace x.io/lib v1.0.0 => ./third/lib\nreplace x.io/away => ../away`,
      "published/go.mod": "module x.io/m/published",
      "nested/go.mod": "module x.io/other",
    },
    ["main.go", "util/a.go", "published/a.go", "nested/p/a.go", "third/lib/p/a.go", "vendor/y.io/v/a.go"],
  );
  const expected = {
    "x.io/m": "main.go",
    "x.io/m/util": "util/a.go",
    "x.io/m/utils": "missing",
    "x.io/module": "external",
    "x.io/m/published": "external",
    "x.io/lib/p": "third/lib/p/a.go",
    "x.io/away": "external",
    "y.io/v": "vendor/y.io/v/a.go",
    util: "external",
    C: "opaque",
  };
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, resolve(path)]))).toEqual(expected);
  expect(resolve("x.io/other/p", "nested/a.go")).toBe("nested/p/a.go");
});

test("a workspace's modules win over their published versions", () => {
  const modules = { "a/go.mod": "module x.io/a\nrequire x.io/b v1.0.0", "b/go.mod": "module x.io/b" };
  const resolveWith = (manifests) => resolver(manifests, ["b/p/b.go"])("x.io/b/p", "a/a.go");
  expect(resolveWith({ ...modules, "go.work": "go 1.22\nuse (\n\t./a\n\t./b\n)" })).toBe("b/p/b.go");
  expect(resolveWith(modules)).toBe("external");
});

test("the standard library imports itself without a prefix", () => {
  const resolve = resolver({ "go.mod": "module std" }, ["net/http/a.go", "unsafe/a.go"]);
  expect(resolve("unsafe")).toBe("external");
  expect([resolve("net/http"), resolve("syscall")]).toEqual(["net/http/a.go", "external"]);
});

test("without a go.mod, only likely paths are the project's", () => {
  const resolve = resolver({}, ["errors/a.go", "util/a.go"], "shop");
  expect(["x.io/me/shop/util", "app/util", "./util"].map((path) => resolve(path))).toEqual(
    Array(3).fill("util/a.go"),
  );
  expect(["errors", "x.io/pkg/errors", "x.io/lib"].map((path) => resolve(path))).toEqual([
    "external",
    "opaque",
    "external",
  ]);
});

test("a generic's argument and a field that an anonymous struct embeds are certain", async () => {
  const source = `package a
type base struct{ n int }
type Box[T any] struct{ item T }
func (b *Box[T]) Get() T { return b.item }
func Must[T any](value T) T { return value }
func run(box Box[base]) {
	var cfg struct{ base }
	_ = cfg.base.n
	_ = box.Get().n
	_ = Must(box.item).n
}`;
  expect(await edgesOf({ "a.go": source }, "a.go")).toMatchObject({
    "_ = cfg.base.n": "base base.n",
    "_ = box.Get().n": "Box.Get base.n",
    "_ = Must(box.item).n": "Must Box.item base.n",
  });
});
