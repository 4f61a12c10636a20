import { describe, expect, test } from "vitest";
import { createProject, parseFiles } from "../support/project.ts";
import { checkRename, renamed } from "./rename-support.ts";
import { snapshot } from "./support.ts";

const F = "```";

describe("RENAME", () => {
  test("follows doctests by what their names mean", async () => {
    const fixture = `
      //- shop/__init__.py
      from .cart import Cart
      def make() -> Cart: return Cart()
      //- shop/cart.py
      class Till:
          def total(self): pass
      class Cart:
          def «total»(self):
              """The total.

              >>> cart = shop.make()
              >>> for each in [1]:
              ...     cart.«total»()  # the total

              >>> Cart().«total»(), Till().total()
              >>> total = 3
              >>> unknown.total()
              """
    `;
    expect(await checkRename("Cart.total", fixture)).toEqual([
      "shop/cart.py:13 code",
      "shop/cart.py:5 prose",
      "shop/cart.py:9 prose",
    ]);
  });

  test("leaves an example's own name, a library's, and one that the new name would meet", async () => {
    const fixture = `
      //- a.py
      def «take»(n):
          """
          >>> «take»(1)
          """
      def own():
          """
          >>> def take(n): pass
          >>> take(1)
          """
      def foreign():
          """
          >>> from toolz import take
          >>> take(1)
          """
      def clash():
          """
          >>> fresh = 1
          >>> take(fresh)
          """
      def local(take):
          # take(1)
          return take
      //- b.py
      """
      >>> from a import «take»
      >>> «take»(2)
      """
    `;
    expect(await checkRename("a.py#take", fixture)).toEqual(["a.py:18 code", "a.py:21 prose"]);
  });

  test("follows @example and fences, and leaves prose and other languages", async () => {
    const { report } = await renamed(
      "withBase",
      `
      //- package.json
      { "name": "urls", "main": "src/url.ts" }
      //- src/url.ts
      /**
       * Call withBase first.
       * @example
       * «withBase»("/a");
       * @example
       * ${F}ts
       * import { «withBase» } from "urls";
       * const url = «withBase»("/a");
       * ${F}
       * ${F}sh
       * withBase(1)
       * ${F}
       * @example «withBase»("/b")
       */
      export function «withBase»(path: string) {}
    `,
    );
    expect(report).toEqual([
      "Complete: 0 uses in 0 files and 4 in comments, none in doubt.",
      "Comments and documents that still name it:",
      " src/url.ts:2 * Call withBase first.",
      " src/url.ts:11 * withBase(1)",
    ]);
  });

  test("a Rust doc test is code", async () => {
    const fixture = `
      //- Cargo.toml
      [package]
      name = "shop"
      //- src/lib.rs
      pub struct Cart;
      impl Cart {
          pub fn new() -> Cart { Cart }
          /// ${F}
          /// # use shop::Cart;
          /// let cart = Cart::new();
          ///
          /// let sum = cart.«total»();
          /// assert_eq!(cart.«total»(), 1);
          /// other::make().total();
          /// ${F}
          pub fn «total»(&self) -> u32 { 1 }
      }
    `;
    expect(await checkRename("Cart.total", fixture)).toEqual(["src/lib.rs:10 code"]);
  });

  test.each([
    [
      "Text.getBytes",
      `
      //- p/Text.java
      package p;
      public class Text {
          /**
           * Like {@code Text.«getBytes»("a")}. See {@link Other#getBytes}.
           * <pre>{@code
           * byte[] bytes = «getBytes»("a");
           * }</pre>
           */
          public static byte[] «getBytes»(String text) { return null; }
      }
      //- p/Other.java
      package p;
      class Other {
          void getBytes() {
              // Not yet:
              // byte[] bytes = Text.«getBytes»("a");
              // getBytes();
          }
      }`,
    ],
    [
      "Cart.Total",
      `
      //- Cart.cs
      namespace Shop;
      public class Cart {
          /// <example>
          /// <code>
          /// var cart = new Cart();
          /// cart.«Total»();
          /// </code>
          /// </example>
          public int «Total»() => 1;
      }`,
    ],
    [
      "Table.Len",
      `
      //- go.mod
      module example.com/lua
      //- table.go
      package lua

      type Table struct{}

      // «Len» counts, as in:
      //
      //	t := &lua.Table{}
      //	n := t.«Len»()
      func (t *Table) «Len»() int { return 0 }
      //- _template.go
      package lua

      func size(v any) int {
      	// +inline-call set RA Number(v.(*Table).«Len»())
      	return v.(*Table).«Len»()
      }`,
    ],
  ])("follows code in the comments around %s", async (target, fixture) => {
    expect(await checkRename(target, fixture, { value: "Fresh" })).toEqual([]);
  });

  test("follows a See Also list, and a quoted name that nothing else has", async () => {
    const fixture = `
      //- a.py
      def «take_all»(): pass
      def drop():
          """Unlike \`\`«take_all»\`\`, or toolz's \`take_all\`.

          See Also:
              first, «take_all»
          """
    `;
    expect(await checkRename("take_all", fixture)).toEqual(["a.py:3 prose"]);
    const shared = "//- a.py\ndef «take_all»(): pass\n# `take_all` is a flag.\ndef f(take_all): pass\n";
    expect(await checkRename("take_all", shared)).toEqual(["a.py:2 prose"]);
  });

  test("a frozen example stays, and stops nothing", async () => {
    const fixture = `
      //- a.py
      def «take»(): pass
      # @ai:freeze
      def other():
          """
          >>> take()
          """
    `;
    expect(await checkRename("take", fixture)).toEqual(["a.py:5 code"]);
  });

  test("a parameter follows into an example's keywords", async () => {
    const fixture = `
      //- a.py
      def take(«n»):
          """
          >>> n = 2
          >>> take(«n»=n), dict(n=1)
          """
      //- b.py
      """
      >>> from a import take
      >>> take(«n»=1)
      """
    `;
    expect(await checkRename("take", fixture, { old: "n" })).toEqual([]);
  });
});

describe("CHANGE_SIGNATURE", () => {
  /** `«old|new»` marks what must change. */
  async function changed(fixture: string, target_node: string, value: string, given = {}, ending = "\n") {
    const side = (group: string) =>
      Object.fromEntries(
        Object.entries(parseFiles(fixture.replace(/«([^|»]*)\|([^»]*)»/g, group))).map(([path, text]) => [
          path,
          String(text).replaceAll("\n", ending),
        ]),
      );
    const project = createProject(side("$1"));
    const patches = [{ target_node, action: "CHANGE_SIGNATURE" as const, value, arguments: given }];
    const { report } = await project.pleat.patch({ patches });
    expect(snapshot(project.root)).toEqual(side("$2"));
    return report;
  }

  test.each(["\n", "\r\n"])("rewrites doctests, nested and over several lines (%j)", async (ending) => {
    const fixture = `
      //- a.py
      def take(«n, items|items, n»):
          """
          >>> take(«1, take(2, "abc")|take("abc", 2), 1»)
          >>> take(«1|[1,»«,|»
          ...      «[1,|2],»
          ...      «2]|1»)
          >>> take(*both)
          """
      //- b.py
      """
      >>> from a import take as first
      >>> first(«1, "a"|"a", 1»)
      """
    `;
    expect(await changed(fixture, "take", "items, n", {}, ending)).toEqual([
      "Changed 0 uses in 0 files and 4 in comments. Left in doubt: 1.",
      "Not changed (in examples that tests may run):",
      " a.py:7 >>> take(*both)",
    ]);
  });

  const EXAMPLE = `
    //- a.ts
    /**
     * Call withBase() first.
     * @example
     * withBase(«|LABEL, »"/a"); // "/b/a"
     */
    export function withBase(«|label: string, »path: string) {}
  `;

  test("gives an @example the new argument", async () => {
    const fixture = EXAMPLE.replace("LABEL", '"x"');
    expect(await changed(fixture, "withBase", "label: string, path: string", { label: '"x"' })).toEqual([
      "Complete: 0 uses in 0 files and 1 in comments, none in doubt.",
    ]);
  });

  test("lists an example whose comment the new argument would end", async () => {
    const fixture = EXAMPLE.replace("«|LABEL, »", "");
    expect(await changed(fixture, "withBase", "label: string, path: string", { label: '"*/*"' })).toContain(
      ' a.ts:4 * withBase("/a"); // "/b/a"',
    );
  });

  test.each([
    [
      "a.py",
      'class Cart:\n    """\n    >>> Cart(«1, 2|2, 1»)\n    >>> isinstance(0, Cart)\n    """\n    def __init__(self, «a, b|b, a»): pass',
    ],
    [
      "Cart.java",
      "/**\n * <pre>\n * Cart c = new Cart(«1, 2|2, 1»);\n * </pre>\n */\nclass Cart {\n    Cart(«int a, int b|int b, int a») {}\n}",
    ],
  ])("a constructor is called by its type's name in %s", async (path, text) => {
    expect(await changed(`//- ${path}\n${text}\n`, `${path}#Cart`, "b, a")).toEqual([
      "Complete: 0 uses in 0 files and 1 in comments, none in doubt.",
    ]);
  });

  test("follows arguments that partial and assertRaises pass on, and knows that a call cannot change a local", async () => {
    const fixture = `
      //- a.py
      from functools import partial
      def take(«n, items|items, n»): pass
      def use(self, n):
          partial(take, «n, iter([])|iter([]), n»)
          partial(take, n)
          self.assertRaises(ValueError, take, «-1, []|[], -1»)
      def shared(n):
          def grow():
              nonlocal n
              n += 1
          take(«n, grow()|grow(), n»)
    `;
    expect(await changed(fixture, "take", "items, n")).toEqual([
      "Changed 3 uses in 1 file. Left in doubt: 1.",
      "Not changed (it is used as a value, and whatever calls that must agree):",
      " a.py:5 partial(take, n)",
      "warning: arguments that may have effects now run in another order:\n a.py:11 was take(n, grow())",
    ]);
  });
});
