import { expect, test } from "vitest";
import { afterPatch, edgesOf } from "../conformance/facts.ts";
import { createProject } from "../support/project.ts";

const FILES = `
  //- shop/Cart.kt
  package shop

  data class Item(val price: Int, val name: String = "") { fun label() = "$name: \${price}" }

  open class Base(val owner: String)

  class Cart(owner: String, val items: List<Item>) : Base(owner) {
      fun add(item: Item) {}
      fun add(item: Item, count: Int) {}
      fun who() = owner
      companion object {
          fun empty(): Cart = Cart("", listOf())
      }
  }

  fun Cart.total(): Int = items.sumOf { it.price }
  //- app/Main.kt
  package app

  import shop.Cart
  import shop.*
  import shop.total as sum

  fun run(name: String) {
      val cart = Cart.empty()
      cart.add(Item(price = 1), 2)
      for (item in cart.items) println(item.copy(price = 2))
      cart.apply { who() }
      cart.sum()
      println("$name")
  }
`;

test("packages, receivers, companions, extensions and overloads decide references", async () => {
  expect(await edgesOf(FILES, "app/Main.kt")).toMatchInlineSnapshot(`
    {
      "cart.add(Item(price = 1), 2)": "Cart.kt#Cart.add~2 Cart.kt#Item Cart.kt#Item.price",
      "cart.apply { who() }": "*apply Cart.kt#Cart.who",
      "cart.sum()": "Cart.kt#total",
      "for (item in cart.items) println(item.copy(price = 2))": "Cart.kt#Cart.items *copy Cart.kt#Item.price",
      "import shop.Cart": "Cart.kt#Cart",
      "import shop.total as sum": "Cart.kt#total",
      "val cart = Cart.empty()": "Cart.kt#Cart Cart.kt#Cart.empty",
    }
  `);
  expect(await edgesOf(FILES, "shop/Cart.kt")).toMatchInlineSnapshot(`
    {
      "class Cart(owner: String, val items: List<Item>) : Base(owner) {": "Item Base",
      "data class Item(val price: Int, val name: String = "") { fun label() = "$name: \${price}" }": "Item.name Item.price",
      "fun Cart.total(): Int = items.sumOf { it.price }": "Cart Cart.items Item.price",
      "fun add(item: Item) {}": "Item",
      "fun add(item: Item, count: Int) {}": "Item",
      "fun empty(): Cart = Cart("", listOf())": "Cart Cart",
      "fun who() = owner": "Base.owner?",
    }
  `);
});

test.each([
  [{ target_node: "Item.price" }, /\bprice\b/g, undefined],
  [{ target_node: "Item.name" }, /\bname\b/g, "shop/Cart.kt"],
  [{ target_node: "run", old: "name" }, /\bname\b/g, "app/Main.kt"],
])("rename %j", async (patch, word, only) => {
  const { pleat, read } = createProject(FILES);
  const paths = ["shop/Cart.kt", "app/Main.kt"];
  const expected = paths.map((path) =>
    only && only !== path ? read(path) : read(path).replace(word, "other"),
  );
  await pleat.patch({ patches: [{ ...patch, action: "RENAME", value: "other" }] });
  expect(paths.map(read)).toEqual(expected);
});

test.each([
  [
    "package a\n\nimport a.A\nimport c.C\n\nclass D\n",
    "package a\n\nimport a.A\nimport b.B\nimport c.C\n\nclass D\n",
  ],
  ["package a\n\nclass D\n", "package a\n\nimport b.B\n\nclass D\n"],
])("an import goes in its place: %#", async (before, after) => {
  expect(await afterPatch("a.kt", before, "", { action: "ADD_IMPORT", value: "import b.B" })).toBe(after);
});

test.each([
  ["cart.sum()", "cart.sum()", []],
  ["Cart.empty()", "Cart.emtpy()", ["MISSING_MEMBER"]],
  ["Item(price = 1), 2", "Item(1), 2, 3", ["ARGUMENT_COUNT"]],
  ["Item(price = 1)", "Item()", ["ARGUMENT_COUNT"]],
  ["Item(price = 1)", "Itme(1)", ["UNDEFINED_NAME"]],
  ['"$name"', '"$nmae"', ["UNDEFINED_NAME"]],
  ["import shop.*", "import shop.*\nimport shop.Till\nimport okio.Sink", ["MISSING_EXPORT"]],
])("check of %s as %s", async (right, wrong, codes) => {
  const { pleat, read, write } = createProject(FILES);
  write({ "app/Main.kt": read("app/Main.kt").replace(right, () => wrong) });
  expect((await pleat.check({ files: ["."] })).findings.map(({ code }) => code)).toEqual(codes);
});

test("dead code is what no entry point reaches", async () => {
  const { pleat } = createProject({
    "a.kt": "private fun used() {}\nprivate fun unused() {}\nfun main() = used()\n",
  });
  expect(JSON.stringify(await pleat.deadCode({})).match(/"name":"[^"]*"/g)).toEqual(['"name":"unused"']);
});
