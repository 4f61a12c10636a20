import { expect, test } from "vitest";
import { edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject } from "../support/project.ts";

test("symbols have their kinds, flags and signatures", async () => {
  const source = `
    namespace Shop {
      /// <summary>A cart.</summary>
      [Serializable]
      public partial class Cart<T>(int size) : Base(size), IOpen where T : Item {
        const int Low = 1, High = 2;
        public event Action Changed;
        public int Count { get; set; } = 1;
        internal int Twice => Count * 2;
        public T this[int at] => default;
        static Cart() {}
        Cart(params int[] ids) : this(1) {}
        ~Cart() {}
        public static Cart<T> operator +(Cart<T> a, T b) => a;
        public static implicit operator int(Cart<T> a) => 1;
        [Fact] public async Task Opens() { int Local() => 1; }
      }
      enum Size : byte { Small = 1, Large }
      public record struct Item(string Name, int Price = 3);
      delegate void Handler(int code);
    }
    namespace Other { interface IOpen { void Run(); } }`;
  expect(await outlineOf("Cart.cs", source)).toMatchInlineSnapshot(`
    [
      "exported class Cart | public partial class Cart<T>(int size) : Base(size), IOpen where T : Item | A cart.",
      "private static sharesStatement constant Cart.Low | const int Low",
      "private static sharesStatement constant Cart.High | const int High",
      "exported field Cart.Changed | public event Action Changed",
      "exported field Cart.Count | public int Count",
      "field Cart.Twice | internal int Twice",
      "exported method Cart.this[] | public T this[int at]",
      "private static method Cart.static constructor | static Cart()",
      "private constructor method Cart.constructor | Cart(params int[] ids) : this(1)",
      "private method Cart.finalizer | ~Cart()",
      "exported static method Cart.operator + | public static Cart<T> operator +(Cart<T> a, T b)",
      "exported static method Cart.operator int | public static implicit operator int(Cart<T> a)",
      "exported async test Cart.Opens | public async Task Opens()",
      "function Cart.Opens.Local | int Local()",
      "enum Size | enum Size : byte",
      "exported static constant Size.Small | Small",
      "exported static constant Size.Large | Large",
      "exported struct Item | public record struct Item(string Name, int Price = 3)",
      "exported sharesStatement field Item.Name | string Name",
      "exported sharesStatement field Item.Price | int Price",
      "type Handler | delegate void Handler(int code)",
      "exported namespace Other | namespace Other",
      "interface Other.IOpen | interface IOpen",
      "exported declaration method Other.IOpen.Run | void Run()",
    ]
  `);
});

const LIBRARY = `
  //- Core/Cart.cs
  namespace Shop.Core;
  public partial class Cart {
    public Item First { get; set; }
    public void Add(int id) {}
    public void Add(string name) {}
    public void Add(int id, int count, bool quiet = false) {}
    public Task<Item> Load() => null;
  }
  //- Core/Item.cs
  namespace Shop.Core;
  public class Item { public int Price() => 0; }
  public class Item<T> {}
  public class AuditAttribute : Attribute { public int Level { get; set; } }
  public static class Extensions { public static int Total(this List<Item> items) => 0; }
  //- Other/Item.cs
  namespace Other { public class Item { public int Price() => 0; } public class Far {} }`;

test("namespaces, usings and declared types decide references", async () => {
  const files = `${LIBRARY}
  //- App/Main.cs
  using Shop.Core;
  using Alias = Other.Item;
  namespace Shop.App;
  class Main {
    [Audit(Level = 1)]
    async Task Run(Cart cart, List<Item> items, int Price) {
      cart.First?.Price();
      (await cart.Load()).Price();
      foreach (var item in items) item.Price();
      items.Total();
      new Alias().Price();
      Core.Item<int> generic = null;
      var made = new Cart { First = null };
      Far fromGlobalUsing = null;
      cart.Add(1);
      cart.Add(1, count: Price);
    }
  }`;
  expect(await edgesOf(files, "App/Main.cs")).toMatchInlineSnapshot(`
    {
      "(await cart.Load()).Price();": "Cart.cs#Cart.Load Item.cs#Item.Price",
      "Core.Item<int> generic = null;": "*Core Item.cs#Item~2",
      "Far fromGlobalUsing = null;": "*Far",
      "[Audit(Level = 1)]": "Item.cs#AuditAttribute Item.cs#AuditAttribute.Level",
      "async Task Run(Cart cart, List<Item> items, int Price) {": "*Task Cart.cs#Cart Item.cs#Item~1",
      "cart.Add(1);": "Cart.cs#Cart.Add~1? Cart.cs#Cart.Add~2?",
      "cart.Add(1, count: Price);": "Cart.cs#Cart.Add~3",
      "cart.First?.Price();": "Cart.cs#Cart.First Item.cs#Item.Price",
      "foreach (var item in items) item.Price();": "Item.cs#Item.Price",
      "items.Total();": "Item.cs#Extensions.Total",
      "new Alias().Price();": "Item.cs#Item Item.cs#Item.Price",
      "using Alias = Other.Item;": "*Other Item.cs#Item",
      "var made = new Cart { First = null };": "Cart.cs#Cart Cart.cs#Cart.First",
    }
  `);
});

test("the parts of a partial class see each other", async () => {
  const files = `${LIBRARY}
  //- Core/Cart.More.cs
  namespace Shop.Core {
    partial class Cart {
      void Add(double weight) {}
      void Run() {
        First.Price();
        Add(1);
      }
    }
  }`;
  expect(await edgesOf(files, "Core/Cart.More.cs")).toMatchInlineSnapshot(`
    {
      "Add(1);": "Cart.Add? Cart.cs#Cart.Add~1? Cart.cs#Cart.Add~2?",
      "First.Price();": "Cart.cs#Cart.First Item.cs#Item.Price",
    }
  `);
});

const SPLIT_HEADER = `class A {
#if NET
  public async Task Run(Span<int> items)
#else
  public void Run(int[] items) // REMARK
#endif
  {
    if (a) { }
#if DEBUG
    else if (b) { Trace(); }
#endif
    else { }
  }
  void Trace() {}
}`;

test.each([
  SPLIT_HEADER,
  "class A { int?[] a = []; int[] F() => G([], b ? [] : []); }",
  "class A { int[] a = {\n#if X\n1,\n#elif Y\n2,\n#endif\n}; }",
  "class A {\n#if false\n not code (\n#endif\n}",
  "class A : B\n#if X\n, C\n#endif\n{ }",
  "static class A { extension(string text) { public bool IsBlank => text == null; } }",
  "class A { void F<T>(T a) where T : allows ref struct { a?.B = [1, ..c]; } }",
])("valid: %s", async (source) => {
  expect(await syntaxErrorsIn("A.cs", source)).toEqual([]);
  expect(await syntaxErrorsIn("A.cs", source.slice(0, -1))).not.toEqual([]);
});

test("an error in any branch, or a conditional that never ends, is an error", async () => {
  expect(await syntaxErrorsIn("A.cs", SPLIT_HEADER.replace("int[] items)", "int[] items"))).not.toEqual([]);
  expect(await syntaxErrorsIn("A.cs", SPLIT_HEADER.replace("#endif\n", ""))).not.toEqual([]);
});

test("a directive in a branch that the tree does not hold still counts", async () => {
  const { pleat } = createProject({ "A.cs": SPLIT_HEADER.replace("REMARK", "@ai:restrict") });
  expect(await pleat.text.expand({ targets: ["A.cs"] })).not.toContain("else if");
});

test("a restricted signature shows no default value", async () => {
  const source = "class A : B {\n  // @ai:restrict\n  A(int pin = 4242) : base(4243) {}\n}";
  const graph = await createProject({ "A.cs": source }).pleat.text.graph({ level: 3 });
  expect(graph).toContain("A(int pin = …)");
  expect(graph).not.toContain("424");
});
