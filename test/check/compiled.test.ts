import { test } from "vitest";
import { expectFindings } from "./support.ts";

test("Java: the project's names, imports, members and counts, and nothing that a library or Lombok may give", () =>
  expectFindings(
    `
    //- shop/Cart.java
    package shop;
    public class Cart extends Base { public int total() { return 0; } public void add(int a, int b) {} }
    //- shop/Base.java
    package shop;
    public class Base { public void add(int a) {} }
    //- shop/Rows.java
    package shop;
    public class Rows extends java.util.ArrayList<String> {}
    //- shop/Item.java
    package shop;
    import lombok.Data;
    @Data public class Item { int price; }
    //- Main.java
    import shop.Cart;
    import shop.Basket;
    import org.library.Thing;
    class Main {
      void run(Cart cart, shop.Rows rows, shop.Item item, Thing thing) {
        cart.add(1); cart.hashCode(); rows.size(); item.getPrice(); thing.any(); Math.abs(1);
        cart.totl();
        cart.add(1, 2, 3);
        crat.total();
      }
    }`,
    [
      "Main.java:2 MISSING_EXPORT Basket -> Base",
      "Main.java:7 MISSING_MEMBER totl -> total",
      "Main.java:8 ARGUMENT_COUNT add",
      "Main.java:9 UNDEFINED_NAME crat -> cart",
    ],
  ));

test("C#: extensions, optional parameters and partial types are no findings", () =>
  expectFindings(
    `
    //- Cart.cs
    namespace Shop;
    class Cart { public int Total(int scale = 1) => 0; }
    partial class Page {}
    static class Extensions { public static void Print(this Cart cart) {} }
    //- Main.cs
    using System;
    namespace Shop;
    class Main {
      void Run(Cart cart, Page page) {
        cart.Total(); cart.Print(); page.Generated(); Console.WriteLine(cart.ToString());
        cart.Totl();
        cart.Total(1, 2);
        crat.Total();
      }
    }`,
    [
      "Main.cs:6 MISSING_MEMBER Totl -> Total",
      "Main.cs:7 ARGUMENT_COUNT Total",
      "Main.cs:8 UNDEFINED_NAME crat -> cart",
    ],
  ));

test("Rust: traits, derives and macros are no findings", () =>
  expectFindings(
    `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/cart.rs
    #[derive(Clone)]
    pub struct Cart { pub count: u32 }
    impl Cart { pub fn total(&self) -> u32 { 0 } }
    #[derive(clap::Parser)]
    pub struct Args;
    //- src/main.rs
    mod cart;
    use cart::{Args, Cart};
    use cart::Basket;
    fn run(cart: Cart) {
        cart.to_owned(); Cart::total(&cart); Args::parse(); other!(unbound); let _: Vec<u8> = Vec::new();
        cart.totl();
        cart.total(1);
        let _ = cart.cuont;
        crat.total();
    }`,
    [
      "src/main.rs:3 MISSING_EXPORT Basket",
      "src/main.rs:6 MISSING_MEMBER totl -> total",
      "src/main.rs:7 ARGUMENT_COUNT total",
      "src/main.rs:8 MISSING_MEMBER cuont -> count",
      "src/main.rs:9 UNDEFINED_NAME crat -> cart",
    ],
  ));

test("PHP's own classes and Ruby's relative requires", () =>
  expectFindings(
    {
      "composer.json": '{"autoload": {"psr-4": {"App\\\\": "src/"}}}',
      "src/Cart.php": "<?php\nnamespace App;\nclass Cart {}\n",
      "src/Till.php":
        "<?php\nnamespace App;\nuse Other\\Thing;\nnew Cart(); new Thing(); strlen('');\nnew Crat();\n",
      "lib/cart.rb": "",
      "lib/till.rb": 'require "json"\nrequire_relative "cart"\nrequire_relative "basket"\nAnything.new\n',
    },
    ["lib/till.rb:3 MISSING_MODULE ./basket", "src/Till.php:5 MISSING_EXPORT Crat -> Cart"],
  ));
