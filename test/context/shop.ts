/** A small project in three languages, with a decoy beside each thing that the tests look for. */
export const SHOP = `
  //- shop/__init__.py
  //- shop/cart.py
  from shop.tax import round_cents, vat_rate


  class Cart:
      """A customer's items."""

      def __init__(self):
          self.items = []

      def add(self, item, quantity):
          if quantity < 1:
              raise ValueError("quantity must be a positive whole number")
          self.items.append((item, quantity))

      def total(self, country):
          net = sum(item.price * quantity for item, quantity in self.items)
          return round_cents(net * (1 + vat_rate(country)))

      def clear(self):
          self.items = []
  //- shop/tax.py
  RATES = {"de": 0.19, "fr": 0.2}


  def vat_rate(country):
      """The rate of value-added tax."""
      return RATES[country]


  def round_cents(amount):
      return int(amount * 100) / 100
  //- shop/shipping.py
  def parcel_weight(items):
      return sum(item.grams for item in items)


  def delivery_days(zone):
      return 2 if zone == "home" else 9
  //- tests/test_tax.py
  from shop.tax import round_cents


  def test_half_a_penny_goes_up():
      assert round_cents(0.005) == 0.01
  //- web/retry.ts
  /** Waits twice as long after each failure. */
  export function backoffDelay(attempt: number): number {
    return 100 * 2 ** attempt;
  }

  export function parseHttpHeaders(text: string): string[][] {
    return text.split("\\n").map((line) => line.split(":"));
  }
  //- queue/queue.go
  package queue

  type Queue struct {
  	items []int
  }

  func (q *Queue) Pop() int {
  	first := q.items[0]
  	q.items = q.items[1:]
  	return first
  }

  func (q *Queue) Len() int { return len(q.items) }
`;

/** A function of many statements, of which only one is about `topic`. */
export function longFunction(name: string, topic: string, length = 200) {
  const lines = Array.from({ length }, (_, index) =>
    index === Math.floor(length * 0.7)
      ? `    ${topic} = value * 3`
      : `    value = step_${index}(value, ${index})`,
  );
  return `def ${name}(value):\n${lines.join("\n")}\n    return value\n`;
}
