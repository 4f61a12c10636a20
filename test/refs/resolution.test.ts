import { describe, test } from "vitest";
import { checkCallers } from "./support.ts";

describe("Python", () => {
  test("a call on an unknown receiver is possible, and one on another type is nothing", () =>
    checkCallers(
      "Mail.send",
      `
      //- a.py
      class Mail:
          def send(self): pass
      class Fax:
          def send(self): pass
      def f(x, mail: Mail, fax: "Fax"):
          x.send()  # possible
          mail.send()  # certain
          fax.send()
          "text".send()
    `,
    ));

  test("a parameter named like a function is not that function", () =>
    checkCallers(
      "a.py#load",
      `
      //- a.py
      def load(): pass
      def f(load):
          load()
      def g():
          load()  # certain
    `,
    ));

  test("relative imports, re-exports, star imports, aliases and namespace packages", () =>
    checkCallers(
      "src/shop/tax.py#tax",
      `
      //- src/shop/__init__.py
      from .tax import *
      from . import cart
      //- src/shop/tax.py
      __all__ = ["tax"]
      def tax(): pass
      //- src/shop/cart.py
      from .tax import tax as levy
      levy()  # certain
      //- src/space/inner/user.py
      import shop.cart
      from shop.tax import tax
      tax()  # certain
      shop.cart.levy()  # certain
      //- tests/test_it.py
      from space.inner import user
      user.tax()  # certain
    `,
    ));

  test("self, super, fields, return types and the order of bases", () =>
    checkCallers(
      "Right.run",
      `
      //- a.py
      class Base:
          def run(self): pass
      class Left(Base): pass
      class Right(Base):
          def run(self): pass
      class Both(Left, Right):
          def __init__(self):
              self.part = make()
              super().run()  # certain
          def go(self, base: Base):
              self.run()  # certain
              self.part.run()  # certain
              base.run()  # possible
      def make() -> Right: ...
    `,
    ));

  test("a variable that may hold either of two types gives possible edges", () =>
    checkCallers(
      "A.run",
      `
      //- a.py
      class A:
          def run(self): pass
      class B:
          def run(self): pass
      def f(flag):
          x = A() if flag else B()
          x.run()  # possible
    `,
    ));

  test("calling a class calls its constructor", () =>
    checkCallers(
      "A.__init__",
      `
      //- a.py
      class A:
          def __init__(self): pass
      A()  # certain
    `,
    ));
});

describe("TypeScript and JavaScript", () => {
  test("barrels, tsconfig paths, workspaces and CommonJS", () =>
    checkCallers(
      "packages/tax/src/rate.ts#rate",
      `
      //- package.json
      { "workspaces": ["packages/*"] }
      //- tsconfig.base.json
      { "compilerOptions": { "paths": { "~tax/*": ["./packages/tax/src/*"] } } }
      //- tsconfig.json
      { "extends": "./tsconfig.base.json" }
      //- packages/tax/package.json
      { "name": "@shop/tax", "exports": { ".": "./src/index.ts" } }
      //- packages/tax/src/rate.ts
      export function rate() {}
      //- packages/tax/src/index.ts
      export * from "./rate.js";
      export * from "./index.js";
      export * as rates from "./rate.js";
      //- app.ts
      import { rate, rates } from "@shop/tax";
      import { rate as aliased } from "~tax/rate";
      import * as library from "some-library";
      rate(); // certain
      rates.rate(); // certain
      aliased(); // certain
      library.rate();
      //- old.cjs
      const { rate } = require("@shop/tax");
      rate(); // certain
    `,
    ));

  test("a JSX component is called", () =>
    checkCallers(
      "Button",
      `
      //- button.tsx
      export default function Button() { return <button />; }
      //- page.tsx
      import Pressable from "./button";
      export const page = <Pressable />; // certain
    `,
    ));

  test("a module that is one function", () =>
    checkCallers(
      "tax.js#tax",
      `
      //- tax.js
      function tax() {}
      module.exports = tax;
      //- a.js
      const levy = require("./tax");
      levy(); // certain
    `,
    ));

  test("typed fields, promises, arrays and interfaces", () =>
    checkCallers(
      "Mail.send",
      `
      //- a.ts
      interface Sender { send(): void }
      class Mail implements Sender { send() {} }
      async function load(): Promise<Mail[]> { return []; }
      class Office {
        constructor(private mail: Mail) {}
        async work(sender: Sender, anything: any) {
          this.mail.send(); // certain
          for (const each of await load()) each.send(); // certain
          sender.send(); // possible
          anything.send(); // possible
        }
      }
    `,
    ));

  test("variables and aliases that hold each other end", () =>
    checkCallers(
      "A.run",
      `
      //- a.ts
      class A { run() {} }
      var x = y, y = x;
      type Loop = Loop | Other; type Other = Loop;
      declare const loop: Loop;
      x.run(); // possible
      x().run(); // possible
      loop.run(); // possible
    `,
    ));
});

describe("Go", () => {
  test("the standard library's maps.Copy is not a method Copy", () =>
    checkCallers(
      "Box.Copy",
      `
      //- go.mod
      module shop
      //- box.go
      package shop
      type Box struct{}
      func (b Box) Copy() {}
      //- use.go
      package shop
      import "maps"
      type Crate struct{ *Box }
      type Copier interface{ Copy() }
      func use(c Crate, any Copier, boxes map[string]Box) {
        maps.Copy(boxes, boxes)
        c.Copy() // certain
        boxes["a"].Copy() // certain
        any.Copy() // possible
      }
    `,
    ));

  test("go.work, and twins under build tags", () =>
    checkCallers(
      "lib/open_windows.go#Open",
      `
      //- go.work
      use (
        ./app
        ./lib
      )
      //- lib/go.mod
      module example.test/lib
      //- lib/open_linux.go
      package lib
      func Open() {}
      //- lib/open_windows.go
      package lib
      func Open() {}
      //- app/go.mod
      module example.test/app
      //- app/main.go
      package main
      import "example.test/lib"
      func main() {
        lib.Open() // certain
      }
    `,
    ));
});
