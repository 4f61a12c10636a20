import { expect, test } from "vitest";
import { java } from "../../src/languages/java/index.ts";
import { edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";

test("symbols have their kinds, flags and signatures", async () => {
  const source = `
    /** A shop. */
    @Entity(name = "shop") // why
    public sealed class Shop<T> extends Base implements Open permits Kiosk {
      private static final int LOW = 1, HIGH = 2;
      Shop(int size) {}
      protected abstract <U> List<U> all(String... names) throws Closed;
      @org.junit.Test void opens() { new Open() { public void run() {} }; }
      enum Size { SMALL(1) { int rank() { return 0; } }, LARGE }
      record Item(String name, int... tags) { Item {} }
      interface Open { int DOORS = 2; void run(); }
      @interface Entity { String name() default "x"; }
    }`;
  expect(await outlineOf("Shop.java", source)).toMatchInlineSnapshot(`
    [
      "exported class Shop | public sealed class Shop<T> extends Base implements Open permits Kiosk | A shop.",
      "private static sharesStatement constant Shop.LOW | private static final int LOW",
      "private static sharesStatement constant Shop.HIGH | private static final int HIGH",
      "constructor method Shop.constructor | Shop(int size)",
      "exported declaration method Shop.all | protected abstract <U> List<U> all(String... names) throws Closed",
      "test Shop.opens | void opens()",
      "class Shop.opens.new Open | new Open()",
      "exported method Shop.opens.new Open.run | public void run()",
      "enum Shop.Size | enum Size",
      "exported static constant Shop.Size.SMALL | SMALL(1)",
      "class Shop.Size.SMALL.new Size | new Size ",
      "method Shop.Size.SMALL.new Size.rank | int rank()",
      "exported static constant Shop.Size.LARGE | LARGE",
      "class Shop.Item | record Item(String name, int... tags)",
      "exported sharesStatement field Shop.Item.name | String name",
      "exported sharesStatement field Shop.Item.tags | int... tags",
      "constructor method Shop.Item.constructor | Item",
      "interface Shop.Open | interface Open",
      "exported constant Shop.Open.DOORS | int DOORS",
      "exported declaration method Shop.Open.run | void run()",
      "interface Shop.Entity | @interface Entity",
      "exported declaration method Shop.Entity.name | String name() default "x"",
    ]
  `);
});

const LIBRARY = `
  //- core/shop/Cart.java
  package shop;
  public class Cart extends Base {
    public int size;
    public Cart() {}
    public Cart(int size) {}
    public int size() { return size; }
    public Item first() { return null; }
    public void add(int id) {}
    public void add(String name) {}
    public void add(int id, int count) {}
    public void log(int code) {}
    @Override public void close() {}
    public static class Builder { public Cart build() { return null; } }
  }
  //- core/shop/Base.java
  package shop;
  class Base { public void log(String text) {} public void close() {} protected void reset() {} }
  //- core/shop/Item.java
  package shop;
  public record Item(int price) { public static Item free() { return null; } }
  //- core/other/Item.java
  package other;
  public class Item { public int price() { return 0; } }
  //- core/other/List.java
  package other;
  public class List {}`;

test("imports, packages and declared types decide references", async () => {
  const files = `${LIBRARY}
  //- app/Main.java
  package app;
  import static shop.Item.free;
  import java.util.List;
  import shop.Cart.Builder;
  import shop.*;
  class Main extends Cart {
    void run(Cart cart, List<Item> items, Unknown other, int free) {
      new Builder().build().first().price();
      free();
      for (var item : items) item.price();
      items.get(free).price();
      other.price();
      new other.Item().price();
      shop.Item.free();
      reset();
      Math.max(free, 1);
      items.forEach(each -> each.price());
    }
  }`;
  expect(await edgesOf(files, "app/Main.java")).toMatchInlineSnapshot(`
    {
      "class Main extends Cart {": "Cart.java#Cart",
      "for (var item : items) item.price();": "Item.java#Item.price",
      "free();": "Item.java#Item.free",
      "import shop.Cart.Builder;": "Cart.java#Cart Cart.java#Cart.Builder",
      "import static shop.Item.free;": "Item.java#Item Item.java#Item.free",
      "items.forEach(each -> each.price());": "Item.java#Item.price",
      "items.get(free).price();": "Item.java#Item.price",
      "new Builder().build().first().price();": "Cart.java#Cart.Builder Cart.java#Cart.Builder.build Cart.java#Cart.first Item.java#Item.price",
      "new other.Item().price();": "Item.java#Item Item.java#Item.price",
      "other.price();": "*price",
      "reset();": "Base.java#Base.reset",
      "shop.Item.free();": "Item.java#Item Item.java#Item.free",
      "void run(Cart cart, List<Item> items, Unknown other, int free) {": "Cart.java#Cart Item.java#Item",
    }
  `);
});

test("no overload, and no field of a method's name, is wrongly certain", async () => {
  const files = `${LIBRARY}
  //- test/shop/Main.java
  package shop;
  class Main {
    void run(Cart cart) {
      cart.add(1);
      cart.add(1, 2);
      cart.log("inherited");
      cart.close();
      cart.size();
      cart.size = 1;
      new Cart(1);
      help(cart::add);
    }
    void help(Object task) {}
  }`;
  expect(await edgesOf(files, "test/shop/Main.java")).toMatchInlineSnapshot(`
    {
      "cart.add(1);": "Cart.java#Cart.add~1",
      "cart.add(1, 2);": "Cart.java#Cart.add~3",
      "cart.close();": "Cart.java#Cart.close",
      "cart.log("inherited");": "Base.java#Base.log",
      "cart.size = 1;": "Cart.java#Cart.size~1",
      "cart.size();": "Cart.java#Cart.size~2",
      "help(cart::add);": "Main.help Cart.java#Cart.add~1? Cart.java#Cart.add~2? Cart.java#Cart.add~3?",
      "new Cart(1);": "Cart.java#Cart.constructor~2 Cart.java#Cart",
      "void run(Cart cart) {": "Cart.java#Cart",
    }
  `);
});

test("in an inner class, inherited members and outer names are both possible", async () => {
  const source = `
  //- Outer.java
  class Outer {
    int size;
    static class Base { String name; int size() { return 0; } }
    void run(String name) {
      new Base() {
        void show() {
          name.trim();
          size++;
        }
      };
    }
  }`;
  const edges = await edgesOf(source, "Outer.java");
  expect(edges["name.trim();"]).toContain("Outer.Base.name?");
  expect(edges["size++;"]).toBe("Outer.Base.size? *size");
});

test.each([
  "class A { A(int a) { check(a); super(a); } }",
  "import module java.base;\nclass A {}",
  "class A { void f(String @Nullable ... rest) {} }",
  "class A { int f(Object o) { return switch (o) { case Shape.Circle(int r) -> r; case B _, C _ -> 0; }; } }",
  'void main() { var text = """\n  a "b"\n  """; }',
  "module a.b { requires c; exports a.b to d; }",
])("valid: %s", async (source) => {
  expect(await syntaxErrorsIn("A.java", source)).toEqual([]);
  expect(await syntaxErrorsIn("A.java", source.slice(0, -1))).not.toEqual([]);
});

test("test files are known by folder or name", () => {
  const paths = [
    "a/src/test/java/Util.java",
    "CartTest.java",
    "src/main/Contest.java",
    "src/latest/Cart.java",
  ];
  expect(paths.map((path) => java.isTestFile(path))).toEqual([true, true, false, false]);
});
