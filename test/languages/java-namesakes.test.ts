import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

test("a change to an overload's parameters moves its callers", async () => {
  const cart = (list: string) => ({ "Cart.java": `class Cart { void add(int a) {} void add(${list}) {} }` });
  const { pleat, write } = createProject({
    ...cart("int a, int b"),
    "Main.java": "class Main { void run(Cart cart) { cart.add(1); } }",
  });
  const target = "Cart.java#Cart.add~1";
  expect(await pleat.refs({ target })).toMatchObject({ callers: [{ name: "Main.run" }], possible: [] });
  write(cart("Unread a"));
  expect((await pleat.refs({ target })).callers).toMatchObject([{ name: "Main.run" }]);
  write({ "Cart.java": "class Cart { void add(String a) {} void add(int a) {} }" });
  expect(await pleat.refs({ target })).toMatchObject({ callers: [], possible: [] });
});

test.each([
  ["A.java", "import java.nio.file.Files;\nclass A { void run() { Files.delete(null); } }"],
  ["A.cs", 'class A { void run() { File.Delete("a"); } }'],
  ["lib.rs", 'use std::fs::File;\nfn run() { File::create("a"); }'],
])("a library's type names the effect in %s", async (path, source) => {
  expect(await createProject({ [path]: source }).pleat.text.graph({ level: 4 })).toContain(
    "filesystem-write",
  );
});
