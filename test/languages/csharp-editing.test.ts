import { expect, test } from "vitest";
import { afterPatch } from "../conformance/facts.ts";

const SOURCE = `using System;

namespace Shop
{
    class Cart<T> where T : Item
    {
        public int Count { get; set; }

        int Twice() => 2;

        enum Size
        {
            Small,
            Large,
        }

        /// <summary>Old.</summary>
        [Pure]
        public int Total()
        {
            return 1
#if TAX
                + 2
#endif
                ;
        }
    }
}
`;

const field = (name: string, value: string) => ({ action: "UPDATE_FIELD", field: name, value });
const action = (name: string, value?: string) => ({ action: name, value });

test.each([
  ["Cart.Total", field("return_type", "long"), "int Total", "long Total"],
  ["Cart.Total", field("parameters", "int tax = 0"), "Total()", "Total(int tax = 0)"],
  [
    "Cart.Total",
    field("docstring", "If a < b."),
    "/// <summary>Old.</summary>",
    "/// <summary>\n        /// If a &lt; b.\n        /// </summary>",
  ],
  ["Cart.Total", field("decorators", "Obsolete"), "Pure", "Obsolete"],
  ["Cart.Total", field("modifiers", "internal static"), "public int Total", "internal static int Total"],
  ["Cart", field("bases", "Base, IOpen"), "<T> where", "<T> : Base, IOpen where"],
  ["Cart.Count", field("value", "3"), "set; }", "set; } = 3;"],
  ["Cart.Twice", action("REPLACE_BODY", "3"), "=> 2;", "=> 3;"],
  ["Cart.Twice", action("REPLACE_BODY", "return 3;"), "=> 2;", "{ return 3; }"],
  [
    "Cart.Total",
    action("INSERT_AFTER", "void F() { }"),
    "                ;\n        }\n",
    "                ;\n        }\n\n        void F() { }\n",
  ],
  ["Cart.Size", action("INSERT_INTO", "Huge"), "Large,\n", "Large,\n            Huge,\n"],
  ["", action("ADD_IMPORT", "using System.IO;"), "System;\n", "System;\nusing System.IO;\n"],
])("%s %j", async (target, patch, before, after) => {
  expect(SOURCE).toContain(before);
  expect(await afterPatch("Cart.cs", SOURCE, target, patch)).toBe(SOURCE.replace(before, after));
});

test.each([["// Licence.\n\nnamespace A;\n", "using B;", "// Licence.\n\nusing B;\n\nnamespace A;\n"]])(
  "a first import goes above the code of %j",
  async (source, statement, expected) => {
    expect(await afterPatch("A.cs", source, "", action("ADD_IMPORT", statement))).toBe(expected);
  },
);
