import { test } from "vitest";
import { expectFindings } from "./support.ts";

test("Java: the JDK's commonest types have their own members only, also beside a static wildcard", () =>
  expectFindings(
    `
    //- pom.xml
    <annotationProcessorPaths><artifactId>error_prone_core</artifactId></annotationProcessorPaths>
    //- Names.java
    import static org.junit.Assert.*;
    import java.util.List; import java.util.TreeMap;
    class Names {
      void run(List<String> names, TreeMap<String, Object> all, io.vavr.collection.List<String> other) {
        names.getFirst().strip(); all.navigableKeySet(); other.head(); assertTrue(names.stream().mapToInt(null).sum());
        names.length();
        names.get(0).size();
        all.get("a").show();
        new StringBuilder().append(1).apend(2);
        names.get(0).trim(1);
        nmaes.clear();
      }
    }`,
    [
      "Names.java:6 MISSING_MEMBER length",
      "Names.java:7 MISSING_MEMBER size",
      "Names.java:8 MISSING_MEMBER show",
      "Names.java:9 MISSING_MEMBER apend -> append",
      "Names.java:10 ARGUMENT_COUNT trim",
      "Names.java:11 UNDEFINED_NAME nmaes -> names",
    ],
  ));

test("C#: only an unfamiliar package excuses a member of a string or of a partial type", () =>
  expectFindings(
    `
    //- plain/Plain.csproj
    <Project Sdk="Microsoft.NET.Sdk"><PackageReference Include="xunit" /><DefineConstants>SPANS</DefineConstants></Project>
    //- plain/Page.cs
    partial class Page {
      void Run(string text, string[] rows) {
        text.Where(null); rows[1..].Slice(1); "a"u8.Slice(1); text.Shout();
        foreach (List<T> row in rows) Run(row, rows);
        text.Capitalize();
        text.ToUpper(1, 2);
    #if SPANS
        this.Close();
    #else
        this.Close();
    #endif
      }
    }
    static class Texts { public static void Shout(this string text) {} }
    //- other/Other.csproj
    <Project Sdk="Microsoft.NET.Sdk"><PackageReference Include="Some.Framework" /></Project>
    //- other/Form.cs
    partial class Form { void Run(string text) { text.Capitalize(); this.Close(); } }
    //- plain/Rules.cs
    class Rules { void With(Action<Page> set) {} void Run(Rules rules) { rules.With(form => form.Open()); } }
    static class MoreRules { public static void With(this Rules rules, Func<Door, bool> test) {} }
    //- plain/Blocks.cs
    static class Blocks {
      extension(Rules rules) {
        public void Run() { rules.Run(); }
      }
    }
    //- build.cs
    #:sdk Some.Sdk
    RunTarget("all");
    //- plain/Parts.cs
    namespace First { partial class Node { int Up(Node node) => node.Depth; } }
    namespace Second { partial class Leaf { int Up() => this.Size; } }
    //- plain/Node.cs
    namespace First; class Base { public int Depth; } partial class Node : Base {}
    //- plain/Leaf.cs
    namespace Second; partial class Leaf { int Size; }`,
    [
      "plain/Page.cs:5 MISSING_MEMBER Capitalize",
      "plain/Page.cs:6 ARGUMENT_COUNT ToUpper",
      "plain/Page.cs:8 MISSING_MEMBER Close",
    ],
  ));

test("Rust: values are followed through macros, bounds, branches and tuple structs", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/lib.rs
    use std as other;
    macro_rules! ok { ($value:expr) => { $value }; }
    macro_rules! tokens { ($($all:tt)*) => {}; }
    trait Priced { fn price(&self) -> u32; }
    #[derive(Default)] struct Cart { rows: Vec<u32> }
    impl Cart { fn total(&self) -> u32 { 0 } }
    struct Kept(Cart);
    struct Boxed<T> { inner: T }
    impl<T: Priced> Boxed<T> { fn run(&self) { self.inner.price(1); } }
    impl Kept {
        fn run(&self, cart: Cart, found: Option<Cart>) {
            assert!(other::iter::empty().all(|cart| cart.is_any()), "{a}", a = vec![#[cfg(unix)] 1]);
            tokens!(cart.empty()); assert!(matches!(found, Some(_unused)));
            assert_eq!(cart.total(1), 0);
            ok!(cart.empty());
            self.0.empty();
            Box::new(Cart::default()).empty();
            let chosen = match found { None => return, Some(each) => { each } };
            chosen.rows.is_emtpy();
        }
    }`,
    [
      "src/lib.rs:9 ARGUMENT_COUNT price",
      "src/lib.rs:14 ARGUMENT_COUNT total",
      "src/lib.rs:15 MISSING_MEMBER empty",
      "src/lib.rs:16 MISSING_MEMBER empty",
      "src/lib.rs:17 MISSING_MEMBER empty",
      "src/lib.rs:19 MISSING_MEMBER is_emtpy -> is_empty",
    ],
  ));

test("Rust: a library's trait gives methods only where it may be imported", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    autotests = false
    [[test]]
    path = "tests/all.rs"
    //- src/lib.rs
    pub mod more; pub mod plain; pub mod wide; mod inner { mod deep; }
    pub struct Cart; pub struct Row<const N: usize>(Option<Row<SIZE>>); const SIZE: usize = 1;
    impl library::Table for Cart { fn show(&self) { self.columns(); } }
    #[macro_export] macro_rules! tried { () => {}; }
    #[proc_macro_derive(Shown)] pub fn shown() {}
    //- src/plain.rs
    use crate::{Cart, Shown, tried};
    fn run(cart: Cart, found: Option<Cart>, lock: std::sync::Mutex<Cart>) {
        use Option::{None as Absent}; lock.lock().any(); found.is_some_and(|_| true).then(|| 1);
        cart.columns();
        found.context("none");
    }
    //- src/more.rs
    use crate::Cart;
    impl Cart { fn copy(&self) -> Self { Cart } }
    fn run(cart: Cart) { cart.copy().empty(); }
    //- src/wide.rs
    use anyhow::Context;
    fn run(cart: crate::Cart, found: Option<crate::Cart>) { cart.columns(); found.context("none"); }
    //- src/inner/deep.rs
    fn run<T>(cart: crate::Cart) where dyn Fn: Send, T: Send { const P: usize = 1; make::<P>(); cart.empty(); }
    fn make() {}
    #[library::apply(each)] mod all { use super::provider; }
    //- tests/all.rs
    mod carts; struct Helper;
    //- tests/carts.rs
    fn run() { crate::Helper::start(); }`,
    [
      "src/inner/deep.rs:1 MISSING_MEMBER empty",
      "src/more.rs:3 MISSING_MEMBER empty",
      "src/plain.rs:4 MISSING_MEMBER columns",
      "src/plain.rs:5 MISSING_MEMBER context",
      "tests/carts.rs:1 MISSING_MEMBER start",
    ],
  ));

test("Kotlin: results that are not stated, and what a build script writes", () =>
  expectFindings(
    `
    //- build.gradle.kts
    kotlin.srcDir(layout.buildDirectory); file.writeText("object Version")
    //- shop/Checked.kt
    package shop
    import org.library.verify
    class Checked {
      fun verify(cart: Cart) = this
      fun run() = verify(true).isTrue()
    }
    //- shop/Cart.kt
    package shop
    import shop.Version
    import shop.Basket
    import shop.Mode.FAST
    private enum class Mode { FAST, }
    class Cart { fun fill() = apply { }; }
    fun make() = Cart()
    fun run(cart: Cart) {
      make().fill().empty()
      if (!cart.isFull()) return
      mutableListOf<Cart>().first().empty()
    }
    class Till(vararg val carts: Cart, val name: String) {
      fun run() = carts.isEmpty() || name.isEmtpy()
    }`,
    [
      "shop/Cart.kt:3 MISSING_EXPORT Basket",
      "shop/Cart.kt:9 MISSING_MEMBER empty",
      "shop/Cart.kt:10 MISSING_MEMBER isFull",
      "shop/Cart.kt:11 MISSING_MEMBER empty",
      "shop/Cart.kt:14 MISSING_MEMBER isEmtpy -> isEmpty",
    ],
  ));
