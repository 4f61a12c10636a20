import assert from "node:assert/strict";
import { test } from "node:test";
import { taxRate } from "../src/tax.js";

test("knows Germany", () => {
  assert.equal(taxRate("DE"), 0.19);
});
