import { expect, test } from "vitest";
import { afterPatch } from "../conformance/facts.ts";
import { createProject } from "../support/project.ts";

const SOURCE = `use std::fmt::{Debug, Display};
use std::io::Read;

const LIMIT: u8 = 1;

pub struct Cart {
    size: u8,
}

enum Size {
    Small,
    Large
}

trait Open {}

impl Cart {
    /// Old.
    #[inline]
    pub fn total(&self) -> u8 {
        1
    }
}
`;

const field = (name: string, value: string) => ({ action: "UPDATE_FIELD", field: name, value });
const action = (name: string, value?: string) => ({ action: name, value });

test.each([
  ["Cart.total", field("return_type", ""), " -> u8 {", " {"],
  ["Cart.total", field("parameters", "&self, tax: u8"), "(&self)", "(&self, tax: u8)"],
  ["Cart.total", field("docstring", "New.\nMore."), "/// Old.", "/// New.\n    /// More."],
  ["Cart.total", field("decorators", "must_use"), "#[inline]", "#[must_use]"],
  ["Cart.total", field("modifiers", "pub(crate) async"), "pub fn", "pub(crate) async fn"],
  ["Cart.total", field("name", "sum"), "total", "sum"],
  [
    "Cart.total",
    action("REPLACE_BODY", 'let text = "a\nb";\n2'),
    "        1",
    '        let text = "a\nb";\n        2',
  ],
  ["Cart.size", field("modifiers", "pub"), "size:", "pub size:"],
  ["Open", field("bases", "Send + Sync"), "Open", "Open: Send + Sync"],
  ["LIMIT", field("value", "2"), "= 1", "= 2"],
  ["Cart", action("INSERT_INTO", "count: u8"), "size: u8,\n", "size: u8,\n    count: u8,\n"],
  ["Size.Large", action("INSERT_AFTER", "Huge"), "Large\n", "Large,\n    Huge\n"],
  ["Size.Small", action("DELETE_NODE"), "    Small,\n", ""],
  [
    "Cart.impl",
    action("INSERT_INTO", "fn a() {\n    b()\n}"),
    "    }\n}",
    "    }\n\n    fn a() {\n        b()\n    }\n}",
  ],
  ["Cart.total", action("INSERT_BEFORE", "fn a() {}"), "    /// Old.", "    fn a() {}\n\n    /// Old."],
  ["", action("ADD_IMPORT", "use std::fmt::{Display, Write};"), "Display}", "Display, Write}"],
  ["", action("ADD_IMPORT", "use std::io::Seek"), "io::Read", "io::{Read, Seek}"],
  ["", action("ADD_IMPORT", "use std::fmt::Debug;"), "", ""],
  ["", action("ADD_IMPORT", "use crate::tax;"), "Read;\n", "Read;\nuse crate::tax;\n"],
])("%s %j", async (target, patch, before, after) => {
  expect(SOURCE).toContain(before);
  expect(await afterPatch("lib.rs", SOURCE, target, patch)).toBe(SOURCE.replace(before, after));
});

test.each([
  ["//! Crate.\n\n/// Doc.\nfn f() {}\n", "use a::b;", "//! Crate.\n\nuse a::b;\n\n/// Doc.\nfn f() {}\n"],
  ["#![no_std]\n\nfn f() {}\n", "use a::b;", "#![no_std]\n\nuse a::b;\n\nfn f() {}\n"],
])("a first import goes above the code of %j", async (source, statement, expected) => {
  expect(await afterPatch("lib.rs", source, "", action("ADD_IMPORT", statement))).toBe(expected);
});

test("a dropped attribute is named whole, and a changed one is not lost", async () => {
  const { pleat } = createProject({ "a.rs": "#[derive(Debug)]\n#[repr(C)]\nstruct A;\n" });
  const value = "#[repr(u8)]\nstruct A;";
  const reply = await pleat.expandAndPatch({
    patches: [{ target_node: "A", action: "REPLACE_NODE", value }],
  });
  expect(JSON.stringify(reply)).toContain("A lost #[derive(Debug)].");
});
