import { Cart, toCents } from "./cart.js";

export class Tips {
  amounts = [];

  total() {
    return toCents(this.amounts.reduce((sum, amount) => sum + amount, 0));
  }
}

export function receipt(prices, country) {
  const cart = new Cart();
  const tips = new Tips();
  for (const price of prices) cart.add(price, 1);
  return `Goods: ${cart.total(country)}, tips: ${tips.total()}`;
}
