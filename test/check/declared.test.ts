import { test } from "vitest";
import { expectFindings } from "./support.ts";

test("Java: only a generator in the module's own build excuses a type", () =>
  expectFindings(
    `
    //- core/pom.xml
    <project><description>A templating engine, with no protobuf.</description></project>
    //- core/shop/Cart.java
    package shop;
    class Cart { Basket basket; DaggerShop shop; Till till; }
    //- core/shop/Till.kt
    package shop
    class Till
    //- parser/pom.xml
    <project><artifactId>antlr4-maven-plugin</artifactId></project>
    //- parser/query/Query.java
    package query;
    class Query { QueryLexer lexer; Qeury next; Plan kept; }`,
    [
      "core/shop/Cart.java:2 UNDEFINED_NAME Basket -> basket",
      "parser/query/Query.java:2 UNDEFINED_NAME Qeury -> Query",
      "parser/query/Query.java:2 UNDEFINED_NAME Plan",
    ],
  ));

test("Java: a known base gives only its own members, and under any other only a slip is a finding", () =>
  expectFindings(
    `
    //- Failure.java
    class Failure extends RuntimeException { String show() { return getMessage() + this.describe(); } }
    //- Page.java
    import org.library.View;
    class Page extends View {
      int formData; void getItem() {} void setup() {} void readInt() {} void render() {}
      void run() {
        this.anything(); getItems(); setItem(); setUp(); readUInt(); fromData = 1;
        this.redner();
      }
    }`,
    ["Failure.java:1 MISSING_MEMBER describe", "Page.java:6 MISSING_MEMBER redner -> render"],
  ));

test("C#: what libraries and generators can add to a type, and what they cannot", () =>
  expectFindings(
    `
    //- lib/Lib.csproj
    <Project />
    //- lib/Rows.cs
    namespace Shop;
    class Rows : System.Collections.Generic.IEnumerable<int> { public static Rows Empty() => null; }
    class Node { public int Depth; }
    class Node<T> : Node { int Twice() => Depth * 2; }
    partial class Page { void Open(Rows rows) { rows.Where(null); Close(); } }
    static class Text { public static bool IsBlank(this string text) => true; }
    //- lib/Page.cs
    namespace Shop;
    partial class Page {
      void Close(Rows rows = null, string text = "") {
        rows.Tally();
        this.Reopen();
        text.IsBalnk(); text.Trim();
      }
    }
    //- tests/Tests.csproj
    <Project><Using Include="Other.Library" /></Project>
    //- tests/Tests.cs
    using NUnit.Framework;
    namespace Shop;
    class Tests {
      [SetUp] [return: NotNullIfNotNull(nameof(rows))]
      object Setup(Rows rows, object any) {
        rows.Dump();
        Rows.Full();
        foreach (var property in rows) Setup(property, any is Page { Node.Parent: null });
        return new Rwos();
      }
    }`,
    [
      "lib/Page.cs:4 MISSING_MEMBER Tally",
      "lib/Page.cs:5 MISSING_MEMBER Reopen -> Open",
      "lib/Page.cs:6 MISSING_MEMBER IsBalnk -> IsBlank",
      "tests/Tests.cs:7 MISSING_MEMBER Full",
    ],
  ));

test("Rust: a trait gives no field, and the project's macros make up no name", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/ids.rs
    macro_rules! id { ($name:ident) => { pub struct $name; impl $name { pub fn zero() {} } }; }
    id!(CartId);
    pub mod inner { pub use std::rc::Rc; }
    //- src/made.rs
    pub struct Made;
    library::make!(Made);
    //- src/rows.rs
    pub struct Rows { pub count: u32 }
    impl core::fmt::Debug for Rows {}
    impl library::Table for Rows {}
    pub struct Walk;
    impl Iterator for Walk {}
    pub struct File;
    //- src/main.rs
    mod ids; mod made; mod rows;
    use {ids::{CartId, inner::Rc}, library::Table};
    use ids::TillId;
    use made::{Made, MadeBuilder};
    impl std::io::Read for rows::File {}
    fn run(rows: rows::Rows, walk: rows::Walk, file: rows::File, made: Made) {
        rows.columns(); walk.peekable(); file.read_exact(); made.anything(); CartId::zero();
        let _ = rows.width;
        walk.restart();
    }`,
    [
      "src/main.rs:3 MISSING_EXPORT TillId",
      "src/main.rs:8 MISSING_MEMBER width",
      "src/main.rs:9 MISSING_MEMBER restart",
    ],
  ));

test("Kotlin: a call goes on to any namesake that suits it", () =>
  expectFindings(
    `
    //- shop/Cart.kt
    package shop
    import org.library.check
    import org.library.write
    class Cart(val size: Int) : java.io.Closeable {
      constructor() : this(0)
      fun add(item: Int): Cart = this
      fun write() {}
      fun fill(other: Cart) {
        add(1); add(1, 2).trim(); Cart(); Cart("a", "b"); other.write(1); other.use { close() }
        scope { fill(1, 2, 3); anything() }
        other.add(1, 2, 3)
        other.add(itme = 1)
        Cart(1, 2, 3)
        other.empty()
        scope { ohter.size }
      }
    }
    fun Cart.add(a: Int, b: Int): String = ""
    fun Cart(a: String, b: String) = Cart()
    fun scope(block: StringBuilder.() -> Unit) {}`,
    [
      "shop/Cart.kt:11 ARGUMENT_COUNT add",
      "shop/Cart.kt:12 UNKNOWN_KEYWORD itme -> item",
      "shop/Cart.kt:13 ARGUMENT_COUNT Cart",
      "shop/Cart.kt:14 MISSING_MEMBER empty",
      "shop/Cart.kt:15 UNDEFINED_NAME ohter -> other",
    ],
  ));

test("Kotlin: headers, annotated declarations and soft keywords are read", () =>
  expectFindings(
    `
    //- shop/Till.kt
    package shop
    @Target(AnnotationTarget.CLASS)
    annotation class Marked
    @Marked
    internal class Drawer { fun open() {} }
    open class Base { companion object { val LIMIT = 1 } }
    class Till
    private constructor(mode: Mode = DEFAULT, limit: Int = LIMIT) : Base() {
      enum class Mode { FAST }
      companion object { val DEFAULT = Mode.FAST }
      fun run(final: Boolean) {
        while (1 > 0 && !final) { shop.Drawer().open() }
        Drawer().shut()
      }
    }`,
    ["shop/Till.kt:13 MISSING_MEMBER shut"],
  ));

test("a library's member is never a finding, however like the project's it is spelt", () =>
  expectFindings(
    `
    //- Shop.java
    class Shop { void render() {} void trial() {} void getLenght() {} }
    //- Page.java
    import org.junit.Test;
    class Page { void run(Shop shop) { shop.render(); shop.trial(); } }
    class Base { @Test void opens() {} }
    class Derived extends Base { @Test void opens() { super.opens(); } }
    enum Size { BIG; String show() { return name(); } }
    //- Use.java
    import org.library.View;
    class Use {
      void run(View view) {
        view.trail(); view.getLength(); java.net.URI.create("");
        // A full stop ends this.
        veiwer.show();
        view.redner();
      }
    }`,
    ["Use.java:6 UNDEFINED_NAME veiwer"],
  ));

test("C#: global usings hold for their own project, and valid oddities are no findings", () =>
  expectFindings(
    `
    //- lib/Lib.csproj
    <Project />
    //- lib/Cart.cs
    namespace Shop.Carts;
    public class Cart { public void Fill(int count, params string[] names) {} }
    //- lib/Till.cs
    namespace Shop.Tills;
    public class Till {}
    //- lib/Unsafe.cs
    namespace System.Runtime.CompilerServices;
    static class Unsafe {}
    //- lib/Other.cs
    using System.Runtime.CompilerServices;
    class Other { void Run(Cart cart) { cart.OfALibrary(); Unsafe.Add(); } }
    //- app/App.csproj
    <Project>
      <Using Include="Shop.Tills" />
    </Project>
    //- app/GlobalUsings.cs
    global using Shop.Carts;
    //- app/Main.cs
    class Main {
      void Run(Cart cart, Till till, int page, int size) {
        cart.Fill(page * size, names: "a");
        var pages = from a in b() group a by page into same select same;
        cart.Empty();
        till.Open();
      }
      int[] b() => null;
      void Old(Cart cart) {
        Unsafe.AsRef(in cart) = null;
        var with = cart; var async = with;
        Old(async);
    #if OLD
        cart.Gone();
    #endif
      }
    }`,
    ["app/Main.cs:5 MISSING_MEMBER Empty", "app/Main.cs:6 MISSING_MEMBER Open"],
  ));

test("Rust: modules inside a file pass names on, and macros and attributes are allowed for", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/cart.rs
    pub struct Cart(pub fn());
    trait Kept {}
    impl Cart {
        pub fn new(size: u32, #[cfg(test)] label: u32) -> Cart { todo!() }
        pub fn parse(text: &str) {}
        fn read<T: Kept>(&self) -> T { self.read::<String>().len(); todo!() }
        fn run(&self) { self.0(); self.parse(); Cart::new(1); Cart::new(1, #[cfg(test)] 2); }
    }
    //- src/placed.rs
    use super::OfItsRealParent;
    //- src/lib.rs
    mod cart;
    mod other { pub struct OfItsRealParent; #[path = "../placed.rs"] mod placed; }
    pub mod prelude { pub use crate::cart::Cart; }
    pub use crate::prelude::*;
    mod tests {
        use super::*;
        mod inner {
            use super::*;
            fn run(cart: Cart) {
                library::pin! { let first = 1; let second = 2; }
                let _ = (second, str![[""]]);
                cart.empty();
            }
        }
    }`,
    ["src/lib.rs:12 MISSING_MEMBER empty"],
  ));

test("Kotlin: what the grammar misreads, and calls that only look like a member's", () =>
  expectFindings(
    `
    //- shop/Api/Till.kt
    package shop.Api
    class Till
    //- shop/Cart.kt
    package shop
    import kotlin.test.*
    import shop.Api.Till
    class Cart(val rows: Any) {
      fun get(a: Int, b: Int): Cart = this
      fun <T> get(a: Int, b: Int, read: () -> T): T = read()
      fun fill(other: Cart, block: Cart.() -> Unit) {
        other.block(); Cart(build<Int, Int> { 1 }); Cart(::listOf); get(1, 2) { 1.0 }.isFinite()
        outer@ do { val next = 1; break@outer } while (next < 2)
        // A full stop ends this.
        minOf(1, 2)
        other.empty()
      }
    }
    //- shop/Build.kt
    package shop
    fun <K, V> build(make: () -> V) = 1 == 1 && !isFull(1, 2)
    private fun isFull(count: Int) = true`,
    ["shop/Build.kt:2 ARGUMENT_COUNT isFull", "shop/Cart.kt:12 MISSING_MEMBER empty"],
  ));

test("bounds on an associated type, a primitive's function behind a module, and a guard", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/lib.rs
    pub mod str {} struct Step; mod simd { use super::Step; mod tests { use super::Step; fn f(_: Step) {} } }
    pub fn own<I: Iterator<Item: Send>>(_: I, _: Basket) { str::to_owned("a"); }
    //- Level.kt
    enum class Level { HIGH, LOW }
    fun show(level: Level, isOn: Boolean) = when (level) {
        Level.HIGH if isOn -> 1
        else -> 0
    }`,
    ["src/lib.rs:2 UNDEFINED_NAME Basket"],
  ));

test("Rust: a file beside lib.rs may be another target's", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    [[bench]]
    path = "src/bench.rs"
    //- src/lib.rs
    mod cart;
    //- src/bench.rs
    mod dates;
    fn measure() {}
    //- src/dates.rs
    use crate::measure;
    //- src/cart.rs
    use crate::measure;
    `,
    ["src/cart.rs:1 MISSING_EXPORT measure"],
  ));

test("C#: an extension method may be handed on without a call", () =>
  expectFindings(
    `
    //- Shop.cs
    class Cart {}
    static class Carts { public static void Empty(this Cart cart) {} }
    class Till { void Run(Cart cart) { System.Action a = cart.Empty, b = cart.Refill; } }
    `,
    ["Shop.cs:3 MISSING_MEMBER Refill"],
  ));
