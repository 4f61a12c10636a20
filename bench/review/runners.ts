// For each runner, a project whose source file, once "1" in it becomes "2", fails the given tests and no other.
export interface Sample {
  readonly source: string;
  readonly files: (failing: readonly string[]) => Record<string, string>;
  /** npm packages that it needs. */
  readonly packages?: readonly string[];
}

const each = (names: readonly string[], write: (name: string) => string): string =>
  names.map(write).join("\n");

const PYTHON = { "shop.py": "def rate():\n    return 1\n" };

function javascript(script: string, head: string, check: string, packages?: string[]): Sample {
  return {
    source: "shop.js",
    packages,
    files: (failing) => ({
      "package.json": JSON.stringify({ scripts: { test: script } }),
      "shop.js": "exports.rate = function () {\n  return 1;\n};\n",
      [`shop.test.${head.startsWith("import") ? "mjs" : "js"}`]: `${head}\ndescribe("shop", () => {\nit("fine", () => {});\n${each(failing, (name) => `it("${name}", () => { ${check}; });`)}\n});\n`,
    }),
  };
}

function java(build: Record<string, string>): Sample {
  return {
    source: "src/main/java/shop/Shop.java",
    files: (failing) => ({
      ...build,
      ".gitignore": "target\nbuild\n.gradle\n",
      "src/main/java/shop/Shop.java":
        "package shop;\npublic class Shop {\n  public static int rate() { return 1; }\n}\n",
      "src/test/java/shop/ShopTest.java": `package shop;\nimport org.junit.*;\npublic class ShopTest {\n@Test public void fine() {}\n${each(failing, (name) => `@Test public void ${name}() { Assert.assertEquals(1, Shop.rate()); }`)}\n}\n`,
    }),
  };
}

/** Debian's packages of Maven, its plugins and JUnit keep a repository here. */
const DEBIAN_REPOSITORY = "/usr/share/maven-repo";
const plugin = (name: string, version: string): string =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const REQUIRES = 'const assert = require("node:assert");\nconst { rate } = require("./shop.js");';

export const SAMPLES: Readonly<Record<string, Sample>> = {
  pytest: {
    source: "shop.py",
    files: (failing) => ({
      ...PYTHON,
      "test_shop.py": `from shop import rate\ndef test_fine(): pass\n${each(failing, (name) => `def test_${name}():\n    assert rate() == 1`)}\n`,
    }),
  },
  unittest: {
    source: "shop.py",
    files: (failing) => ({
      ...PYTHON,
      "test_shop.py": `import unittest\nfrom shop import rate\nclass T(unittest.TestCase):\n  def test_fine(self): pass\n${each(failing, (name) => `  def test_${name}(self):\n    self.assertEqual(rate(), 1)`)}\n`,
    }),
  },
  node: javascript(
    "node --test",
    `${REQUIRES}\nconst { describe, it } = require("node:test");`,
    "assert.equal(rate(), 1)",
  ),
  vitest: javascript(
    "vitest",
    'import { describe, it, expect } from "vitest";\nimport { rate } from "./shop.js";',
    "expect(rate()).toBe(1)",
    ["vitest@4"],
  ),
  jest: javascript("jest", REQUIRES, "expect(rate()).toBe(1)", ["jest"]),
  mocha: javascript("mocha", REQUIRES, "assert.equal(rate(), 1)", ["mocha"]),
  go: {
    source: "shop.go",
    files: (failing) => ({
      "go.mod": "module shop\n\ngo 1.21\n",
      "shop.go": "package shop\n\nfunc Rate() int { return 1 }\n",
      "shop_test.go": `package shop\nimport "testing"\nfunc TestFine(t *testing.T) {}\n${each(failing, (name) => `func Test_${name}(t *testing.T) { if Rate() != 1 { t.Errorf("got %d", Rate()) } }`)}\n`,
    }),
  },
  cargo: {
    source: "src/lib.rs",
    files: (failing) => ({
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.0.0"\nedition = "2021"\n',
      "src/lib.rs": "pub fn rate() -> u8 { 1 }\n",
      "tests/rates.rs": `use shop::rate;\n#[test]\nfn fine() {}\n${each(failing, (name) => `#[test]\nfn ${name}() { assert_eq!(rate(), 1); }`)}\n`,
    }),
  },
  maven: java({
    ".mvn/maven.config": `--offline -Dmaven.repo.local=${DEBIAN_REPOSITORY}\n`,
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>0</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin("resources", "3.3.0")}${plugin("compiler", "3.10.1")}${plugin("surefire", "2.22.3")}</plugins></build></project>\n`,
  }),
  gradle: java({
    "gradle.properties": "org.gradle.daemon=false\n",
    "build.gradle": `apply plugin: "java"\nrepositories { maven { url "file://${DEBIAN_REPOSITORY}" } }\ndependencies { testImplementation "junit:junit:4.x" }\n`,
  }),
};
