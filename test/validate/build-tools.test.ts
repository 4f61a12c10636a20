import { expect, test } from "vitest";
import { languageById } from "../../src/languages/registry.ts";
import { createProject } from "../support/project.ts";
import { validate } from "./support.ts";

test(
  "cargo finds a broken user in another crate, and a test that now fails",
  { timeout: 180_000 },
  async () => {
    const { root } = createProject(`
    //- Cargo.toml
    [workspace]
    members = ["tax", "cart"]
    resolver = "2"
    //- tax/Cargo.toml
    [package]
    name = "tax"
    edition = "2021"
    //- tax/src/lib.rs
    pub fn rate() -> u32 { 1 }
    //- cart/Cargo.toml
    [package]
    name = "cart"
    edition = "2021"
    [dependencies]
    tax = { path = "../tax" }
    //- cart/src/lib.rs
    pub fn total() -> u32 { tax::rate() }
    #[test]
    fn adds() { assert_eq!(total(), 1); }
  `);
    const renamed = await validate(root, { "tax/src/lib.rs": ["rate", "share"] });
    expect(renamed.step("typecheck")).toMatchObject({ status: "failed", new_failures: 1 });
    expect(renamed.step("typecheck")?.output).toContain("cart/src/lib.rs:1:");
    const changed = await validate(root, { "tax/src/lib.rs": ["1", "2"] });
    expect(changed.step("typecheck")?.status).toBe("passed");
    expect(changed.step("tests")).toMatchObject({ status: "failed", new_failures: 1 });
  },
);

test.each([
  [
    "java",
    "[ERROR] src/A.java:[3,9] cannot find symbol\n[ERROR] src/A.java:[3,9] cannot find symbol\n",
    "src/A.java cannot find symbol",
  ],
  [
    "java",
    "[ERROR] ATest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError\n",
    "ATest.adds",
  ],
  ["java", "src/A.java:3: error: cannot find symbol\n", "src/A.java cannot find symbol"],
  ["java", "ATest > adds FAILED\n    java.lang.AssertionError at ATest.java:3\n", "ATest > adds"],
  [
    "csharp",
    "A.cs(1,22): error CS0103: The name 'x' does not exist [a.csproj]\n",
    "A.cs CS0103: The name 'x' does not exist",
  ],
  ["csharp", "  Failed Shop.CartTests.Adds [12 ms]\n  Error Message:\n", "Shop.CartTests.Adds"],
])("a failure of %s's tools has one key, without its place: %j", async (id, output, key) => {
  const toolchain = await languageById(id)!.loadToolchain!();
  expect(toolchain.failuresIn(output).map((failure) => failure.key)).toEqual([key]);
});
