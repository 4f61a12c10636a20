import { describe, expect, test } from "vitest";
import { parseFiles } from "../support/project.ts";
import { SHOP, changed } from "./support.ts";

const OTHER = { "tests/test_other.py": "def test_other(): pass\n" };
const selected = ({ tests }) =>
  [...new Set(tests.map(({ path }) => path.replace(/^.*test_|\..*/g, "")))].sort((a, b) => (a < b ? -1 : 1));

describe("a change to 1 in core.py selects the test that reaches it", () => {
  test.each<[string, Record<string, string>, RegExp?]>([
    [
      "through a base class",
      {
        "core.py":
          "class B:\n    def run(self): return self.step()\nclass C(B):\n    def step(self): return 1\n",
        "tests/test_it.py": "from core import C\ndef test_it(): C().run()\n",
      },
    ],
    [
      "through an operator",
      {
        "core.py": "class C:\n    def __len__(self): return 1\n",
        "tests/test_it.py": "from core import C\ndef test_it(): len(C())\n",
      },
    ],
    [
      "through a table",
      {
        "core.py": "def f(): return 1\nTABLE = {'a': f}\n",
        "tests/test_it.py": "from core import TABLE\ndef test_it(): TABLE['a']()\n",
      },
    ],
    [
      "at the top level",
      {
        "core.py": "import os\nos.environ['A'] = '1'\n",
        "tests/test_it.py": "import core\ndef test_it(): pass\n",
      },
    ],
    [
      "by dynamic dispatch",
      {
        "core.py": "def on_a(): return 1\n",
        "bus.py": "import core\ndef send(kind): return getattr(core, 'on_' + kind)()\n",
        "tests/test_it.py": "from bus import send\ndef test_it(): send('a')\n",
      },
      /dynamic dispatch/,
    ],
    [
      "by a module's name",
      {
        "core.py": "def run(): return 1\n",
        "tests/test_it.py": "import importlib\ndef test_it(): importlib.import_module('core')\n",
      },
      /load core.py/,
    ],
    [
      "through a registry",
      {
        "app.py": "app = App()\nclass App:\n    def get(self, path): pass\n",
        "core.py": "from app import app\n@app.get('/')\ndef home(): return 1\n",
        "tests/test_it.py": "import core\ndef test_it(): pass\n",
      },
      /without its name/,
    ],
    [
      "by an import that we cannot follow",
      { "core.py": "def f(): return 1\n", "tests/test_it.py": "from built import f\ndef test_it(): f()\n" },
      /imports a f/,
    ],
    [
      "through restricted code",
      {
        "core.py": "def f(): return 1\n",
        "vault.py": "import core\n# @ai:restrict\ndef g(): return core.f()\n",
        "tests/test_it.py": "from vault import g\ndef test_it(): g()\n",
      },
      /restricted/,
    ],
  ])("%s", async (_, files, why) => {
    const result = await changed({ ...OTHER, ...files }, { "core.py": ["1", "2"] }).pleat.diff();
    expect(selected(result)).toEqual(["it"]);
    if (why) expect(result.widened.join()).toMatch(why);
  });
});

test.each<[string, string, string[], RegExp]>([
  ["tests/conftest.py", "X = 1\n", ["cart", "other", "size"], /conftest/],
  ["pyproject.toml", "[project]\n", ["cart", "other", "size"], /configuration/],
  ["shop/rates.csv", "1\n", ["cart", "other", "size"], /cannot be followed/],
  ["tests/sample.json", "1\n", ["other"], /reads tests\/sample.json/],
  ["README.md", "Hello\n", [], /^$/],
])("a new %s widens the selection as far as it may matter", async (path, text, expected, why) => {
  const files = {
    ...parseFiles(SHOP),
    "tests/test_other.py": "def test_other(): open('tests/sample.json')\n",
  };
  const result = await changed(files, { [path]: text }).pleat.diff();
  expect(selected(result)).toEqual(expected);
  expect(result.widened.join()).toMatch(why);
});

test("a new import selects no more than the code that uses it, and a removed function its former tests", async () => {
  const imported = changed(SHOP, {
    "shop/tax.py": "import os\n\ndef rate(country):\n    return 1\n\ndef unused():\n    return os.sep\n",
  });
  expect(selected(await imported.pleat.diff())).toEqual([]);
  expect(
    selected(await changed(SHOP, { "shop/cart.py": [/ +def size[^]*/ as never, ""] }).pleat.diff()),
  ).toContain("size");
});

const JS_TEST = 'import { rate } from "./a";\ntest("rate", () => rate());\n';
const JS = "export function rate() { return 1; }\n";
const JAVA = {
  "core/src/main/java/p/A.java": "package p;\npublic class A { public static int rate() { return 1; } }\n",
  "core/src/test/java/p/ATest.java": "package p;\nclass ATest { @Test void rate() { A.rate(); } }\n",
};

test.each<[Record<string, string>, string]>([
  [
    {
      "web app/a.ts": JS,
      "web app/package.json": '{"scripts": {"test": "vitest --config v.ts"}}',
      "web app/it's $(x).test.ts": JS_TEST,
    },
    `(cd 'web app' && npx --no-install vitest run --config v.ts 'it'\\''s $(x).test.ts')`,
  ],
  [
    { "a.ts": JS, "package.json": '{"devDependencies": {"jest": "1"}}', "-a.test.ts": JS_TEST },
    "npx --no-install jest --runTestsByPath ./-a.test.ts",
  ],
  [
    { "a.ts": JS, "package.json": '{"scripts": {"test": "node --import tsx --test"}}', "a.test.ts": JS_TEST },
    "node --import tsx --test a.test.ts",
  ],
  [{ "a.ts": JS, "package.json": '{"scripts": {"test": "ava"}}', "a.test.ts": JS_TEST }, "npm test"],
  [
    {
      "src/a.py": "def rate(): return 1\n",
      "test_a.py": "import unittest, a\nclass T(unittest.TestCase):\n  def test_a(self): a.rate()\n",
    },
    "PYTHONPATH=src python3 -m unittest test_a.py",
  ],
  [
    {
      "m/a/a.go": "package a\nfunc Rate() int { return 1 }\n",
      "m/go.mod": "module m\n",
      "m/a/a_test.go": "package a\nfunc TestRate(t *T) { Rate() }\n",
    },
    "(cd m && go test ./a)",
  ],
  [
    {
      "src/lib.rs": "pub fn rate() -> u8 { 1 }\n#[test]\nfn it() { assert_eq!(rate(), 0); }\n",
      "Cargo.toml": '[package]\nname = "a"\n',
    },
    "cargo test --no-fail-fast",
  ],
  [
    { ...JAVA, "pom.xml": "<module>core</module>", "core/pom.xml": "" },
    "mvn -B test -pl core -am -Dtest=ATest -Dsurefire.failIfNoSpecifiedTests=false",
  ],
  [
    { ...JAVA, gradlew: "", "settings.gradle": "", "core/build.gradle": "" },
    "./gradlew -p core test --tests '*ATest'",
  ],
  [
    {
      "A/A.cs": "public class A { public static int Rate() => 1; }\n",
      "A.Tests/A.Tests.csproj": "",
      "A.Tests/T.cs": "public class RateTests { [Fact] public void It() { A.Rate(); } }\n",
    },
    "dotnet test A.Tests/A.Tests.csproj --filter 'FullyQualifiedName~RateTests'",
  ],
])("the command is right for its runner and package (%#)", async (files, command) => {
  const { pleat } = changed(files, { [Object.keys(files)[0]]: ["1", "2"] });
  expect((await pleat.diff()).commands).toEqual([command]);
});

test("a module that its package loads is loaded with each of the package's modules", async () => {
  const files = {
    ...OTHER,
    "shop/__init__.py": "from . import settings\n",
    "shop/settings.py": "import os\nos.environ['A'] = '1'\n",
    "shop/cart.py": "def total(): pass\n",
    "tests/test_it.py": "from shop.cart import total\ndef test_it(): total()\n",
  };
  expect(selected(await changed(files, { "shop/settings.py": ["1", "2"] }).pleat.diff())).toEqual(["it"]);
});
