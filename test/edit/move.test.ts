import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, parseFiles } from "../support/project.ts";
import { check, patchesOf, refused } from "./move-support.ts";
import { snapshot } from "./support.ts";

describe("TypeScript", () => {
  test("a symbol takes its comment and imports, and each importer keeps its manner", () =>
    check(
      `
      //- tsconfig.json
      { "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
      //- src/rates.ts
      export const RATE = 2;
      export interface Item { price: number }
      //- src/cart.ts
      import { type Item, RATE } from "./rates.js";

      const round = (n: number) => Math.round(n);

      /** The tax. */
      export function tax(item: Item) {
        return round(item.price * RATE);
      }

      export const total = (item: Item) => round(item.price + tax(item));
      //- src/index.ts
      export * from "./cart.js";
      //- src/named.ts
      export { tax as levy, total } from "./cart.js";
      //- src/ui/a.ts
      import { tax as t, total } from '@/cart'
      import { tax } from '../index'
      export default [t, total, tax]
      //- src/ui/b.ts
      import * as cart from "../cart";
      export type T = typeof import("../cart").tax;
      cart.tax({ price: 1 });
      `,
      ["src/cart.ts#tax -> src/money/tax.ts"],
      `
      //- src/money/tax.ts
      import { round } from "../cart.js";
      import { RATE } from "../rates.js";
      import type { Item } from "../rates.js";

      /** The tax. */
      export function tax(item: Item) {
        return round(item.price * RATE);
      }
      //- src/cart.ts
      import { tax } from "./money/tax.js";
      import { type Item } from "./rates.js";

      export const round = (n: number) => Math.round(n);

      export const total = (item: Item) => round(item.price + tax(item));
      //- src/index.ts
      export * from "./cart.js";
      export { tax } from "./money/tax.js";
      //- src/named.ts
      export { total } from "./cart.js";
      export { tax as levy } from "./money/tax.js";
      //- src/ui/a.ts
      import { total } from '@/cart'
      import { tax as t } from '@/money/tax'
      import { tax } from '../index'
      export default [t, total, tax]
      //- src/ui/b.ts
      import * as tax from "../money/tax";
      export type T = typeof import("../money/tax").tax;
      tax.tax({ price: 1 });
      `,
    ));

  test("symbols go together into a file that used them, above their first use", () =>
    check(
      `
      //- a.ts
      class Base {}
      export class Shape extends Base {}
      export default function draw() {}
      //- b.ts
      import paint, { Shape as S } from "./a";

      export const one = { S, made: new S() };
      paint();
      `,
      ["Base -> b.ts", "Shape -> b.ts", "draw -> b.ts"],
      `
      //- a.ts
      export {};
      //- b.ts
      class Base {}

      export class Shape extends Base {}

      export default function draw() {}

      export const one = { S: Shape, made: new Shape() };
      draw();
      `,
    ));

  test("CommonJS", () =>
    check(
      `
      //- a.js
      const fs = require("fs");

      function read() {
        return fs.readFileSync("x");
      }
      function other() {}

      module.exports = { read, other };
      //- b.js
      const { read, other } = require("./a");
      read(other, require("./a").read);
      `,
      ["a.js#read -> io.js"],
      `
      //- io.js
      const fs = require("fs");

      function read() {
        return fs.readFileSync("x");
      }

      module.exports = { read };
      //- a.js
      function other() {}

      module.exports = { other };
      //- b.js
      const { other } = require("./a");
      const { read } = require("./io");
      read(other, require("./io").read);
      `,
    ));

  test("a folder keeps its bytes and modes, and its mocks and styles follow", async () => {
    const image = Buffer.from([0x89, 0, 1, 255]);
    const project = createProject({
      "src/lib/index.ts": '\uFEFFimport "./a.css";\r\nexport { top } from "../top";\r\n',
      "src/lib/a.css": "a {}",
      "src/lib/run.sh": "#!/bin/sh\n",
      "src/lib/logo.png": image,
      "src/top.ts": 'import logo from "./lib/logo.png?url";\nexport const top = () => import("./lib");\n',
      "test/a.test.ts": 'import "../src/lib/index.js";\nvi.mock("../src/lib/index.js");\n',
      "package.json": '{ "bin": "src/lib/run.sh" }\n',
    });
    chmodSync(join(project.root, "src/lib/run.sh"), 0o755);
    const old = snapshot(project.root);
    const reply = await project.pleat.text.patch({ patches: patchesOf(["src/lib -> src/core/util"]) });
    expect(project.read("src/core/util/index.ts")).toBe(
      '\uFEFFimport "./a.css";\r\nexport { top } from "../../top";\r\n',
    );
    expect(project.read("src/top.ts")).toBe(
      'import logo from "./core/util/logo.png?url";\nexport const top = () => import("./core/util");\n',
    );
    expect(project.read("test/a.test.ts")).toBe(
      'import "../src/core/util/index.js";\nvi.mock("../src/core/util/index.js");\n',
    );
    expect(readFileSync(join(project.root, "src/core/util/logo.png"))).toEqual(image);
    expect(statSync(join(project.root, "src/core/util/run.sh")).mode & 0o777).toBe(0o755);
    expect(existsSync(join(project.root, "src/lib"))).toBe(false);
    expect(reply).toMatch(/package\.json:1.*"bin"/s);
    expect(reply).not.toContain("Complete");
    await project.pleat.undo({});
    expect(snapshot(project.root)).toEqual(old);
    expect(existsSync(join(project.root, "src/core"))).toBe(false);
  });

  test("components are importers too, and are imported", () =>
    check(
      {
        "util.ts": "export const f = 1;\n",
        "A.vue":
          '<script setup lang="ts">\nimport B from "./B.svelte";\nimport { f } from "./util";\n</script>\n<template><B :f="f" /></template>\n',
        "B.svelte": '<script>\n  import { f } from "./util";\n</script>\n{f}\n',
      },
      ["f -> lib/f.ts", "B.svelte -> ui/"],
      {
        "util.ts": "export {};\n",
        "lib/f.ts": "export const f = 1;\n",
        "A.vue":
          '<script setup lang="ts">\nimport B from "./ui/B.svelte";\nimport { f } from "./lib/f";\n</script>\n<template><B :f="f" /></template>\n',
        "ui/B.svelte": '<script>\n  import { f } from "../lib/f";\n</script>\n{f}\n',
      },
    ));

  test("a stylesheet alone", () =>
    check({ "a.css": "a {}\n", "a.ts": 'import "./a.css";\n' }, ["a.css -> styles/"], {
      "styles/a.css": "a {}\n",
      "a.ts": 'import "./styles/a.css";\n',
    }));

  test("a package's entry goes on exporting what leaves it", () =>
    check(
      `
      //- package.json
      { "name": "p", "main": "index.ts" }
      //- index.ts
      export const a = 1;
      export const b = 2;
      `,
      ["a -> a.ts"],
      { "a.ts": "export const a = 1;\n", "index.ts": 'export const b = 2;\nexport { a } from "./a";\n' },
    ));

  test.each([
    [
      "class Base {}\nexport class A extends Base {}\nexport const f = () => [new A(), Base];\n",
      "A -> b.ts",
      /cycle.*MOVE a\.ts#Base in the same call/,
    ],
    [
      "let n = 0;\nexport function bump() { n++; }\nexport const f = () => n;\n",
      "bump -> b.ts",
      /a\.ts:2 assigns to n/,
    ],
    ["export function taken() {}\n", "a.ts#taken -> c.ts", /name taken is taken/],
    ["export class A { m() {} }\n", "A.m -> b.ts", /part of A/],
    ["// @ai:freeze\nexport function f() {}\n", "f -> b.ts", /frozen/],
    ["export function f() {}\n", "f -> b.py", /not a \.ts file/],
    ["export function f() {}\n", "a.ts -> c.ts", /c\.ts exists/],
    ["export function f() {}\n", "a.ts -> ../b.ts", /outside/],
    ["export function f() {}\n", "a.ts -> .git/b.ts", /protected|\.git/],
  ])("refuses %j: %s", async (text, move, reason) => {
    expect((await refused({ "a.ts": text, "c.ts": "export const taken = 1;\n" }, move)).message).toMatch(
      reason,
    );
  });

  test("a frozen importer stops the whole move", async () => {
    const files = {
      "a.ts": "export function f() {}\n",
      "b.ts": 'import * as a from "./a";\n// @ai:freeze\nexport function g() {\n  a.f();\n}\n',
    };
    expect((await refused(files, "f -> c.ts")).code).toBe("FROZEN_NODE_REJECTED");
  });

  test("a use of the module as a whole is listed", () =>
    check(
      {
        "a.ts": "export const f = 1;\nexport const g = 2;\n",
        "b.ts": 'import * as a from "./a";\nObject.keys(a);\n',
      },
      ["f -> c.ts"],
      { "a.ts": "export const g = 2;\n", "c.ts": "export const f = 1;\n" },
      /b\.ts:2.*Object\.keys\(a\)/s,
    ));
});

describe("Python", () => {
  test("a new file keeps the order of imported names", () =>
    check(
      { "a.py": "from re import I, escape\n\n\ndef f():\n    return escape(str(I))\n\n\nN = 1\n" },
      ["f -> c.py"],
      {
        "a.py": "N = 1\n",
        "c.py": "from re import I, escape\n\n\ndef f():\n    return escape(str(I))\n",
      },
    ));

  test("a symbol, through __all__, wildcards, modules and mocks", () =>
    check(
      `
      //- shop/__init__.py
      from .cart import *
      //- shop/rates.py
      class Item: ...
      //- shop/cart.py
      from __future__ import annotations

      import math
      import os
      from typing import TYPE_CHECKING

      if TYPE_CHECKING:
          from .rates import Item

      __all__ = ["tax", "total"]


      # Rounded up.
      def tax(item: Item):
          return math.ceil(item)


      def total():
          return os.sep
      //- tests/test_cart.py
      from unittest.mock import patch

      import shop.cart
      from shop import cart
      from shop.cart import tax as levy, total


      @patch("shop.cart.tax")
      @patch("shop.cart.math.ceil")
      def test_it(a, b):
          from shop.cart import tax
          return cart.tax(1), shop.cart.tax(1), levy, total, tax
      `,
      ["shop/cart.py#tax -> shop/money/levies.py"],
      `
      //- shop/__init__.py
      from .cart import *
      from .money.levies import tax
      //- shop/money/levies.py
      from __future__ import annotations

      import math
      from typing import TYPE_CHECKING

      if TYPE_CHECKING:
          from ..rates import Item


      # Rounded up.
      def tax(item: Item):
          return math.ceil(item)
      //- shop/cart.py
      from __future__ import annotations

      import os

      __all__ = ["total"]


      def total():
          return os.sep
      //- tests/test_cart.py
      from unittest.mock import patch

      from shop.cart import total
      from shop.money import levies
      from shop.money.levies import tax as levy


      @patch("shop.money.levies.tax")
      @patch("shop.money.levies.math.ceil")
      def test_it(a, b):
          from shop.money.levies import tax
          return levies.tax(1), levies.tax(1), levy, total, tax
      //- shop/money/__init__.py
      `,
    ));

  test("a module, however it is imported", () =>
    check(
      `
      //- pkg/__init__.py
      from . import old
      //- pkg/base.py
      X = 1
      //- pkg/sub/__init__.py
      Y = 1
      //- pkg/old.py
      from .base import X

      def f(): return X
      //- pkg/user.py
      from . import base, old
      from .old import f

      old.f(), f, base
      //- main.py
      import pkg.old
      import pkg.old as o

      pkg.old.f(), o.f(), "pkg.old.f", "pkg.older"
      `,
      ["pkg/old.py -> pkg/sub/new.py"],
      `
      //- pkg/__init__.py
      from .sub import new as old
      //- pkg/sub/new.py
      from ..base import X

      def f(): return X
      //- pkg/user.py
      from . import base
      from .sub import new
      from .sub.new import f

      new.f(), f, base
      //- main.py
      import pkg.sub.new
      import pkg.sub.new as o

      pkg.sub.new.f(), o.f(), "pkg.sub.new.f", "pkg.older"
      `,
    ));

  test("code lands above a function that uses it, which may run on loading", () =>
    check(
      { "a.py": "N = 1\n", "b.py": "from a import N\n\n\ndef f():\n    return N\n\n\nf()\n" },
      ["N -> b.py"],
      {
        "a.py": "\n",
        "b.py": "N = 1\n\n\ndef f():\n    return N\n\n\nf()\n",
      },
    ));

  test("a notebook's import follows", async () => {
    const cell = { cell_type: "code", metadata: {}, outputs: [], source: ["from util import f\n", "f()"] };
    const project = createProject({
      "util.py": "def f(): ...\n",
      "n.ipynb": JSON.stringify({ cells: [cell], nbformat: 4 }, null, 1),
    });
    await project.pleat.patch({ patches: patchesOf(["util.py -> tools.py"]) });
    expect(JSON.parse(project.read("n.ipynb")).cells[0].source).toEqual(["from tools import f\n", "f()"]);
  });

  test("a cycle is refused, with what would have to come along", async () => {
    const files = { "a.py": "LIMIT = 1\n\ndef f():\n    return LIMIT\n\ndef g():\n    return f()\n" };
    expect(await refused(files, "f -> b.py")).toMatchObject({ needs: ["a.py#LIMIT"] });
    await check(files, ["f -> b.py", "LIMIT -> b.py"], {
      "a.py": "from b import f\n\n\ndef g():\n    return f()\n",
      "b.py": "LIMIT = 1\n\n\ndef f():\n    return LIMIT\n",
    });
  });
});

const GO = `
  //- go.mod
  module example.com/m
  //- cart/cart.go
  package cart

  import (
  \t"fmt"
  \t"strings"
  )

  // Item is sold.
  type Item struct{ Name string }

  func Show(i Item) { fmt.Println(i.Loud(), hidden()) }

  func hidden() int { return 1 }

  func (i Item) Loud() string { return strings.ToUpper(i.Name) }
  //- main.go
  package main

  import (
  \t"example.com/m/cart"
  \t"example.com/m/db"
  )

  func main() { cart.Show(cart.Item{Name: db.Name}) }
  //- db/db.go
  package db

  const Name = "a"
  `;

describe("Go", () => {
  test("a type takes its methods to another package", () =>
    check(
      GO,
      ["Item -> goods/item.go"],
      `
      //- goods/item.go
      package goods

      import "strings"

      // Item is sold.
      type Item struct{ Name string }

      func (i Item) Loud() string { return strings.ToUpper(i.Name) }
      //- cart/cart.go
      package cart

      import (
      \t"fmt"

      \t"example.com/m/goods"
      )

      func Show(i goods.Item) { fmt.Println(i.Loud(), hidden()) }

      func hidden() int { return 1 }
      //- main.go
      package main

      import (
      \t"example.com/m/cart"
      \t"example.com/m/db"
      \t"example.com/m/goods"
      )

      func main() { cart.Show(goods.Item{Name: db.Name}) }
      `,
    ));

  test("a lone import is replaced by a lone import", () =>
    check(
      {
        "go.mod": "module m\n",
        "a/a.go": "package a\n\nconst N = 1\n",
        "m.go": 'package m\n\nimport "m/a"\n\nconst M = a.N\n',
      },
      ["N -> b/b.go"],
      {
        "a/a.go": "package a\n",
        "b/b.go": "package b\n\nconst N = 1\n",
        "m.go": 'package m\n\nimport "m/b"\n\nconst M = b.N\n',
      },
    ));

  test("a package gets its folder's name, and imports stay in order", () =>
    check(
      GO,
      ["db -> base"],
      `
      //- base/db.go
      package base

      const Name = "a"
      //- main.go
      package main

      import (
      \t"example.com/m/base"
      \t"example.com/m/cart"
      )

      func main() { cart.Show(cart.Item{Name: base.Name}) }
      `,
    ));

  test.each([
    ["hidden -> db/show.go", /private: cart\/cart\.go#hidden \(at cart\/cart\.go:11\)/],
    ["Item.Loud -> db/db.go", /belongs to Item/],
    ["db/db.go#Name -> cart/internal/x/x.go", /internal/],
    ["db/db.go#Name -> db/a_test.go", /test file/],
    ["Item -> main.go", /main cannot be imported/],
  ])("refuses %s", async (move, reason) => expect((await refused(GO, move)).message).toMatch(reason));

  test("a cycle is refused", async () => {
    const files = {
      "go.mod": "module m\n",
      "a/a.go": "package a\n\nfunc A() { B() }\n\nfunc B() { C() }\n\nfunc C() {}\n",
    };
    expect((await refused(files, "B -> b/b.go")).message).toMatch(/cycle of imports: a -> b -> a/);
  });
});

const JAVA = `
  //- src/a/Cart.java
  package a;

  import java.util.List;

  public class Cart {
      public static final int MAX = 3;

      /** Counts. */
      public static int count(List<Item> items) {
          return Math.min(items.size(), MAX);
      }

      int size() {
          return count(null) + Cart.count(null);
      }
  }
  //- src/a/Item.java
  package a;

  public class Item {
      public Cart cart;
  }
  //- src/b/Main.java
  package b;

  import static a.Cart.count;

  import a.Item;

  /** See {@link a.Item}. */
  class Main {
      Item item = new a.Item();
      int n = count(null);
  }
  `;

describe("Java", () => {
  test("a class goes to another package", () =>
    check(JAVA, ["src/a/Item.java#Item -> src/c/"], {
      "src/c/Item.java": "package c;\n\nimport a.Cart;\n\npublic class Item {\n    public Cart cart;\n}\n",
      "src/a/Cart.java": String(parseFiles(JAVA)["src/a/Cart.java"]).replace(
        "import",
        "import c.Item;\nimport",
      ),
      "src/b/Main.java": String(parseFiles(JAVA)["src/b/Main.java"]).replaceAll("a.Item", "c.Item"),
    }));

  test("a static method goes to another class", () =>
    check(
      JAVA,
      ["Cart.count -> src/c/Counts.java"],
      `
      //- src/c/Counts.java
      package c;

      import a.Cart;
      import a.Item;
      import java.util.List;

      public final class Counts {
          /** Counts. */
          public static int count(List<Item> items) {
              return Math.min(items.size(), Cart.MAX);
          }
      }
      //- src/a/Cart.java
      package a;

      import c.Counts;

      public class Cart {
          public static final int MAX = 3;

          int size() {
              return Counts.count(null) + Counts.count(null);
          }
      }
      //- src/b/Main.java
      ${String(parseFiles(JAVA)["src/b/Main.java"]).replace("a.Cart.count", "c.Counts.count")}`,
    ));

  test("a use that is private to the package is refused", async () => {
    const files = {
      "a/A.java": "package a;\npublic class A { void m() {} }\n",
      "a/B.java": "package a;\nclass B { void f(A a) { a.m(); } }\n",
    };
    expect((await refused(files, "a/A.java -> b/A.java")).message).toMatch(
      /private: a\/A\.java#A\.m \(at a\/B\.java:2\)/,
    );
  });
});

test("Java: a nested class cannot leave the private method that it calls", async () => {
  const files = {
    "p/A.java":
      "package p;\npublic class A {\n    private static void m() {}\n    static class B extends Thread {\n        void f() { m(); }\n    }\n    void g() { m(); }\n}\n",
  };
  expect(await refused(files, "A.B -> q/B.java")).toMatchObject({ needs: ["p/A.java#A.m"] });
});
