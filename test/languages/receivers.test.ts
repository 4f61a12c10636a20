import { expect, test } from "vitest";
import { edgesOf } from "../conformance/facts.ts";

test("Swift: modules, extensions, labels and optional bindings", async () => {
  const files = `
    //- Sources/Shop/Cart.swift
    public struct Item { public let price: Int }
    public class Cart {
        public var items: [Item] = []
        public func add(item: Item) {}
        public func add(all: [Item]) {}
        public func first() -> Item? { nil }
    }
    //- Sources/Shop/More.swift
    extension Cart { public func clear() { items = [] } }
    //- Sources/App/main.swift
    import Shop
    #if os(Linux)
    func run(cart: Cart, price: Int) {
        guard let item = cart.first() else { return }
        cart.add(item: item)
        for one in cart.items { print(one.price, price) }
        if #available(macOS 11, *) { Cart().clear() }
    }
    #endif
  `;
  expect(await edgesOf(files, "Sources/App/main.swift")).toMatchInlineSnapshot(`
    {
      "cart.add(item: item)": "Cart.swift#Cart.add~1",
      "for one in cart.items { print(one.price, price) }": "Cart.swift#Cart.items *print Cart.swift#Item.price",
      "func run(cart: Cart, price: Int) {": "Cart.swift#Cart *Int",
      "guard let item = cart.first() else { return }": "Cart.swift#Cart.first",
      "if #available(macOS 11, *) { Cart().clear() }": "Cart.swift#Cart More.swift#Cart.clear",
    }
  `);
});

test("Dart: prefixes, exports, parts and named constructors", async () => {
  const files = `
    //- pubspec.yaml
    name: shop
    //- lib/shop.dart
    export 'src/cart.dart';
    //- lib/src/cart.dart
    part 'item.dart';
    class Cart {
      final List<Item> items = [];
      Cart.empty();
      Future<Item> load() async => Item(1);
    }
    //- lib/src/item.dart
    part of 'cart.dart';
    class Item { Item(this.price); final int price; }
    //- bin/main.dart
    import 'package:shop/shop.dart' as shop;
    void run(shop.Item given) async {
      final cart = shop.Cart.empty();
      for (final item in cart.items) print(item.price);
      (await cart.load()).price;
      given.price;
    }
  `;
  expect(await edgesOf(files, "bin/main.dart")).toMatchInlineSnapshot(`
    {
      "(await cart.load()).price;": "cart.dart#Cart.load item.dart#Item.price",
      "final cart = shop.Cart.empty();": "cart.dart#Cart cart.dart#Cart.empty",
      "for (final item in cart.items) print(item.price);": "cart.dart#Cart.items *print item.dart#Item.price",
      "given.price;": "item.dart#Item.price",
      "void run(shop.Item given) async {": "item.dart#Item",
    }
  `);
});

test("Scala: selectors, wildcards, companions and patterns", async () => {
  const files = `
    //- shop/Cart.scala
    package shop
    case class Item(price: Int)
    class Cart(val items: List[Item]) { def first: Item = items.head }
    object Cart { def empty(): Cart = new Cart(Nil) }
    //- app/Main.scala
    package app
    import shop._
    import shop.Cart.{empty => none}
    def run(any: Any) = {
      val cart = none()
      Item(1).price
      any match { case item: Item => item.price; case price => price }
      cart.items
    }
  `;
  expect(await edgesOf(files, "app/Main.scala")).toMatchInlineSnapshot(`
    {
      "Item(1).price": "Cart.scala#Item Cart.scala#Item.price",
      "any match { case item: Item => item.price; case price => price }": "Cart.scala#Item Cart.scala#Item.price",
      "cart.items": "Cart.scala#Cart.items",
      "def run(any: Any) = {": "*Any",
      "import shop.Cart.{empty => none}": "Cart.scala#Cart~1 Cart.scala#Cart~2 Cart.scala#Cart.empty",
      "val cart = none()": "Cart.scala#Cart.empty",
    }
  `);
});
