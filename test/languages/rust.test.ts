import { expect, test } from "vitest";
import { edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject } from "../support/project.ts";

test("symbols have their kinds, flags and signatures", async () => {
  const source = `
    /// A cart.
    #[derive(Debug)]
    #[repr(C)]
    pub struct Cart<T> where T: Copy { pub items: Vec<T>, size: u8 }
    struct Id(pub u32);
    pub enum Size { Small = 1, Pair(u8, u8), Boxed { depth: u8 } }
    pub trait Open: Send { type Key; const DOORS: u8; fn open(&self); }
    impl<T> Cart<T> { pub async fn new() -> Self { todo!() } }
    impl<T> Open for Cart<T> { fn open(&self) {} }
    impl<T: Copy> Open for T { fn open(&self) {} }
    static mut COUNT: u8 = 0;
    type Carts = Vec<Cart<u8>>;
    #[macro_export]
    macro_rules! cart { () => {} }
    extern "C" { fn abs(n: i32) -> i32; }
    mod tests { #[tokio::test] async fn opens() {} }`;
  expect(await outlineOf("lib.rs", source)).toMatchInlineSnapshot(`
    [
      "exported struct Cart | pub struct Cart<T> where T: Copy | A cart.",
      "exported field Cart.items | pub items: Vec<T>",
      "private field Cart.size | size: u8",
      "struct Id | struct Id(pub u32)",
      "exported enum Size | pub enum Size",
      "exported static constant Size.Small | Small",
      "exported static constant Size.Pair | Pair(u8, u8)",
      "exported static constant Size.Boxed | Boxed",
      "private field Size.Boxed.depth | depth: u8",
      "exported interface Open | pub trait Open: Send",
      "exported static type Open.Key | type Key",
      "exported static constant Open.DOORS | const DOORS: u8",
      "exported declaration method Open.open | fn open(&self)",
      "namespace Cart.impl | impl<T> Cart<T>",
      "exported async static method Cart.new | pub async fn new() -> Self",
      "exported namespace Cart.impl Open | impl<T> Open for Cart<T>",
      "exported method Cart.open | fn open(&self)",
      "exported type impl Open.T | impl<T: Copy> Open for T",
      "exported method impl Open.T.open | fn open(&self)",
      "variable COUNT | static mut COUNT: u8",
      "type Carts | type Carts = Vec<Cart<u8>>",
      "exported macro cart | macro_rules! cart",
      "declaration function abs | fn abs(n: i32) -> i32",
      "namespace tests | mod tests",
      "async test tests.opens | async fn opens()",
    ]
  `);
});

const WORKSPACE = `
  //- Cargo.toml
  [workspace.dependencies]
  shop-core = { path = "core" }
  //- app/Cargo.toml
  [package]
  name = "app"
  [dependencies]
  shop-core.workspace = true
  //- core/Cargo.toml
  [package]
  name = "shop-core"
  //- core/src/lib.rs
  pub use cart::Cart;
  pub use self::tax::*;
  mod cart;
  mod tax;
  //- core/src/tax/mod.rs
  pub fn rate() -> u8 { 0 }
  //- core/src/cart.rs
  pub struct Cart { pub size: u8, pub items: Vec<Item> }
  pub struct Item;
  pub trait Priced { fn price(&self) -> u8; fn free(&self) {} }
  impl Cart {
      pub fn new() -> Self { todo!() }
      pub fn size(&self) -> u8 { self.size }
      pub fn first(&self) -> Option<Box<Item>> { None }
  }
  impl From<u8> for Cart { fn from(_: u8) -> Self { todo!() } }
  impl From<u16> for Cart { fn from(_: u16) -> Self { todo!() } }
  impl Priced for Item { fn price(&self) -> u8 { super::rate() } }
  impl Priced for Vec<u8> { fn price(&self) -> u8 { 0 } }`;

test("workspaces, use trees and declared types decide references", async () => {
  const files = `${WORKSPACE}
  //- app/src/util.rs
  pub fn help() {}
  //- app/src/main.rs
  use shop_core::{self as core, rate, Cart};
  use std::cmp::*;
  #[path = "util.rs"]
  mod tools;
  fn run(bytes: Vec<u8>) {
      let cart = Cart::new();
      core::rate();
      tools::help();
      cart.size();
      for item in &cart.items { item.free(); }
      if let Some(item) = cart.first() { item.price(); }
      cart.first()?.price();
      bytes.price();
      Cart::from(1u8);
      assert_eq!(rate(), cart.size);
      let rate = rate();
      max(rate, String::new());
      let cart = bytes;
      cart.first();
  }
  mod inner {
      fn hidden() { run(); }
      mod tests {
          use super::*;
          fn check() { hidden(); crate::run(); super::super::tools::help(); }
      }
  }`;
  expect(await edgesOf(files, "app/src/main.rs")).toMatchInlineSnapshot(`
    {
      "Cart::from(1u8);": "cart.rs#Cart cart.rs#Cart.from~1? cart.rs#Cart.from~2? *from",
      "assert_eq!(rate(), cart.size);": "*assert_eq mod.rs#rate cart.rs#Cart.size~1",
      "bytes.price();": "*price",
      "cart.first();": "*first",
      "cart.first()?.price();": "cart.rs#Cart.first cart.rs#Item.price",
      "cart.size();": "cart.rs#Cart.size~2",
      "core::rate();": "mod.rs#rate",
      "fn check() { hidden(); crate::run(); super::super::tools::help(); }": "inner.hidden run util.rs#help",
      "for item in &cart.items { item.free(); }": "cart.rs#Cart.items cart.rs#Priced.free",
      "if let Some(item) = cart.first() { item.price(); }": "cart.rs#Cart.first cart.rs#Item.price",
      "let cart = Cart::new();": "cart.rs#Cart cart.rs#Cart.new",
      "let rate = rate();": "mod.rs#rate",
      "tools::help();": "util.rs#help",
      "use shop_core::{self as core, rate, Cart};": "mod.rs#rate cart.rs#Cart",
    }
  `);
});

test("`super` and `crate` follow the root that declares the module", async () => {
  const files = `
  //- Cargo.toml
  [package]
  name = "both"
  //- src/lib.rs
  pub fn start() {}
  //- src/main.rs
  mod cli;
  fn start() {}
  //- src/cli.rs
  mod flags;
  fn usage() {}
  //- src/cli/flags.rs
  fn parse() {
      super::usage();
      crate::start();
      both::start();
  }`;
  expect(await edgesOf(files, "src/cli/flags.rs")).toEqual({
    "super::usage();": "cli.rs#usage",
    "crate::start();": "main.rs#start",
    "both::start();": "lib.rs#start",
  });
});

test("a call through a trait may reach a blanket impl, and a macro's body its callees", async () => {
  const { pleat } = createProject(`
  //- src/lib.rs
  mod blanket;
  pub trait Named { fn name(&self); }
  fn greet(who: &dyn Named) { who.name(); }
  fn helper() {}
  macro_rules! assist { () => { $crate::helper() } }
  //- src/blanket.rs
  impl<T: Copy> crate::Named for T { fn name(&self) {} }`);
  expect(await pleat.refs({ target: "T.name" })).toMatchObject({
    callers: [],
    possible: [{ name: "greet" }],
  });
  expect(await pleat.refs({ target: "helper" })).toMatchObject({
    callers: [],
    possible: [{ name: "assist" }],
  });
});

test.each([
  'unsafe extern "C" { pub safe fn abs(n: i32) -> i32; }',
  "#[unsafe(no_mangle)]\nfn f<'a>(a: &'a u8) -> impl Sized + use<'a> { let raw = 1; g(&raw) }",
  "fn f() { html! { <a href=~x>$ 1</a> }; try!(g()); }",
  "fn f() { if let Some(a) = b && a > 1 { async move || {}; } }",
])("valid: %s", async (source) => {
  expect(await syntaxErrorsIn("a.rs", source)).toEqual([]);
  expect(await syntaxErrorsIn("a.rs", source.slice(0, -1))).not.toEqual([]);
});

test("a glob gives no certain edge to a private item", async () => {
  const files = `
  //- Cargo.toml
  [package]
  name = "shop"
  //- src/lib.rs
  pub use tax::*;
  pub use cart::*;
  mod cart;
  mod tax;
  mod till;
  //- src/cart.rs
  fn rate() {}
  fn hidden() {}
  pub fn total() {}
  //- src/tax.rs
  pub fn rate() {}
  generate!();
  //- src/till.rs
  use crate::cart::*;
  use crate::tax::*;
  fn run() {
      rate();
      total();
      hidden();
      crate::rate();
  }`;
  expect(await edgesOf(files, "src/till.rs")).toMatchInlineSnapshot(`
    {
      "crate::rate();": "tax.rs#rate",
      "hidden();": "*hidden",
      "rate();": "tax.rs#rate",
      "total();": "cart.rs#total",
    }
  `);
});

test("a private name of an ancestor's ancestor stays possible, and one of a child is hidden", async () => {
  const files = `
  //- src/lib.rs
  mod till;
  fn setup() {}
  //- src/till.rs
  use super::*;
  use inner::*;
  use std::fs::File;
  mod inner { fn drop() {} pub fn ring() {} }
  fn run() {
      setup(1);
      ring();
      drop(1);
  }
  mod tests {
      use super::*;
      fn check() {
          let file: File;
          setup(2);
          super::setup(3);
      }
  }`;
  expect(await edgesOf(files, "src/till.rs")).toMatchInlineSnapshot(`
    {
      "ring();": "inner.ring",
      "setup(1);": "lib.rs#setup",
      "setup(2);": "*setup",
      "super::setup(3);": "*setup",
      "use inner::*;": "inner",
    }
  `);
});

test("making an item public moves the edges that came through a glob", async () => {
  const { pleat, write } = createProject(`
  //- src/lib.rs
  pub use cart::*;
  mod cart;
  fn run() { crate::rate(); }
  //- src/cart.rs
  fn rate() {}`);
  expect(await pleat.refs({ target: "rate" })).toMatchObject({ callers: [] });
  write({ "src/cart.rs": "pub fn rate() {}\n" });
  expect(await pleat.refs({ target: "rate" })).toMatchObject({ callers: [{ name: "run" }] });
});

test("a module keeps its items where a private function has its name", async () => {
  const files = `
  //- src/main.rs
  mod search;
  mod flags;
  fn search() {}
  //- src/search.rs
  pub fn start() {}
  //- src/flags.rs
  fn run() { crate::search::start(); }`;
  expect(Object.values(await edgesOf(files, "src/flags.rs")).join()).toContain("search.rs#start");
});
