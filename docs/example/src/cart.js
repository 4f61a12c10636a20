import { taxRate } from "./tax.js";

/** Rounds an amount to whole cents. */
export function toCents(amount) {
  return Math.floor(amount * 100) / 100;
}

export class Cart {
  lines = [];

  add(price, quantity) {
    this.lines.push({ price, quantity });
  }

  /** What the customer pays, with tax. */
  total(country) {
    const net = this.lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
    return toCents(net * (1 + taxRate(country)));
  }
}
