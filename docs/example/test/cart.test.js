import assert from "node:assert/strict";
import { test } from "node:test";
import { Cart } from "../src/cart.js";

test("adds tax", () => {
  const cart = new Cart();
  cart.add(10, 2);
  assert.equal(cart.total("FR"), 24);
});
