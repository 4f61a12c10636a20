import { expect, test } from "vitest";
import { afterPatch } from "../conformance/facts.ts";

const SOURCE = `package shop;

import java.util.List;

class Cart extends Base {
    int size;

    enum Size {
        SMALL,
        LARGE
    }

    enum Coin {
        LOW,
        HIGH;

        int worth;
    }

    /** Old. */
    @Override
    public int total() {
        return 1;
    }
}
`;

const field = (name: string, value: string) => ({ action: "UPDATE_FIELD", field: name, value });
const action = (name: string, value?: string) => ({ action: name, value });

test.each([
  ["Cart.total", field("return_type", "long"), "int total", "long total"],
  ["Cart.total", field("parameters", "int tax"), "total()", "total(int tax)"],
  ["Cart.total", field("docstring", "New."), "Old.", "New."],
  ["Cart.total", field("decorators", ""), "    @Override\n", ""],
  ["Cart.total", field("modifiers", "private static"), "public", "private static"],
  [
    "Cart.total",
    action("REPLACE_BODY", 'return """\n  a""".length();'),
    "return 1;",
    'return """\n  a""".length();',
  ],
  ["Cart", field("bases", "implements Open"), "extends Base", "implements Open"],
  ["Cart.Size", field("bases", "Open"), "Size {", "Size implements Open {"],
  ["Cart.size", field("value", "2"), "int size", "int size = 2"],
  ["Cart.Size", action("INSERT_INTO", "HUGE"), "LARGE\n", "LARGE,\n        HUGE\n"],
  ["Cart.Coin.LOW", action("DELETE_NODE"), "        LOW,\n", ""],
  ["Cart.Coin.LOW", action("INSERT_AFTER", "MID,"), "LOW,\n", "LOW,\n        MID,\n"],
  ["Cart.Coin.worth", action("INSERT_AFTER", "int year;"), "worth;\n", "worth;\n        int year;\n"],
  ["", action("ADD_IMPORT", "import java.util.Map;"), "List;\n", "List;\nimport java.util.Map;\n"],
  ["", action("ADD_IMPORT", "import java.util.List;"), "", ""],
])("%s %j", async (target, patch, before, after) => {
  expect(SOURCE).toContain(before);
  expect(await afterPatch("Cart.java", SOURCE, target, patch)).toBe(SOURCE.replace(before, after));
});

test.each([["package a;\n\nclass A {}\n", "import b.C;", "package a;\n\nimport b.C;\n\nclass A {}\n"]])(
  "a first import goes above the code of %j",
  async (source, statement, expected) => {
    expect(await afterPatch("A.java", source, "", action("ADD_IMPORT", statement))).toBe(expected);
  },
);

test("ADD_IMPORT takes nothing but imports", async () => {
  await expect(afterPatch("Cart.java", SOURCE, "", action("ADD_IMPORT", "class B {}"))).rejects.toMatchObject(
    { code: "INVALID_INPUT" },
  );
});
