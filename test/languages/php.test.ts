import { expect, test } from "vitest";
import { afterPatch, edgesOf, outlineOf } from "../conformance/facts.ts";

test("classes, members and test cases", async () => {
  const source = `<?php
namespace Shop;
/** A cart. */
#[Entity]
final class Cart extends Base implements Countable {
    public const A = 1, B = 2;
    private static ?int $total = null;
    public function __construct(private Tax $tax = new Tax()) {}
    public function total(): int {}
}
enum Size: int { case Small = 1; }
class CartTest extends TestCase {
    public function testTotal(): void {}
    #[Test]
    public function it_is_empty(): void {}
    public function provider(): array {}
}
it('adds', function () {});
`;
  expect(await outlineOf("a.php", source)).toMatchInlineSnapshot(`
    [
      "exported class Cart | final class Cart extends Base implements Countable | A cart.",
      "static sharesStatement constant Cart.A | public const A",
      "static sharesStatement constant Cart.B | public const B",
      "private static field Cart.$total | private static ?int $total",
      "constructor method Cart.__construct | public function __construct(private Tax $tax = new Tax())",
      "private implicit field Cart.tax | private Tax $tax",
      "method Cart.total | public function total(): int",
      "exported enum Size | enum Size: int",
      "static constant Size.Small | case Small",
      "exported class CartTest | class CartTest extends TestCase",
      "test CartTest.testTotal | public function testTotal(): void",
      "test CartTest.it_is_empty | public function it_is_empty(): void",
      "method CartTest.provider | public function provider(): array",
      "test adds | it('adds', function ()",
    ]
  `);
});

test("edges follow namespaces, use statements, traits and declared types", async () => {
  const files = String.raw`
    //- src/Money/Tax.php
    <?php namespace Shop\Money;
    class Tax { const RATE = 1; function __construct() {} function rate(): self {} static function of(): static {} }
    function round() {}
    //- src/Other/Tax.php
    <?php namespace Other;
    class Tax { function rate() {} }
    //- src/Base.php
    <?php namespace Shop;
    trait Saving { function save() {} }
    class Base { protected $name; function save() {} }
    //- helpers.php
    <?php function helper() {}
    //- src/Cart.php
    <?php namespace Shop;
    use Shop\Money\{Tax as Levy, function round};
    class Cart extends Base {
        use Saving;
        function __construct(private Levy $levy) {}
        function name($thing, \Other\Tax $other) {
            $this->levy->rate()->rate();
            $other->rate();
            $thing->rate();
            $made = new Money\Tax();
            $made->rate(Levy::RATE);
            $this->save();
            parent::save();
            round(helper(strlen('a')));
            array_map([$this, 'save'], []);
            return $this->name;
        }
    }
  `;
  expect(await edgesOf(files, "src/Cart.php")).toMatchInlineSnapshot(`
    {
      "$made = new Money\\Tax();": "Tax.php#Tax Tax.php#Tax.__construct",
      "$made->rate(Levy::RATE);": "Tax.php#Tax.rate Tax.php#Tax Tax.php#Tax.RATE",
      "$other->rate();": "Tax.php#Tax.rate",
      "$thing->rate();": "*rate",
      "$this->levy->rate()->rate();": "Cart.levy Tax.php#Tax.rate Tax.php#Tax.rate",
      "$this->save();": "Base.php#Saving.save",
      "array_map([$this, 'save'], []);": "*save",
      "class Cart extends Base {": "Base.php#Base",
      "function __construct(private Levy $levy) {}": "Tax.php#Tax",
      "function name($thing, \\Other\\Tax $other) {": "Tax.php#Tax",
      "parent::save();": "Base.php#Base.save",
      "return $this->name;": "Base.php#Base.name",
      "round(helper(strlen('a')));": "Tax.php#round helpers.php#helper",
      "use Saving;": "Base.php#Saving",
      "use Shop\\Money\\{Tax as Levy, function round};": "Tax.php#Tax Tax.php#round",
    }
  `);
});

const field = (name, value) => ({ action: "UPDATE_FIELD", field: name, value });
const use = (value) => ({ action: "ADD_IMPORT", value });

test.each([
  ["function f() {}", "f", field("return_type", "?int"), "function f(): ?int {}"],
  ["function f($a) {}", "f", field("parameters", "int $b"), "function f(int $b) {}"],
  ["function f() {}", "f", field("decorators", "Pure"), "#[Pure]\nfunction f() {}"],
  ["function f() {}", "f", field("decorators", "A\nB(1)"), "#[A]\n#[B(1)]\nfunction f() {}"],
  [
    "class A extends B {}",
    "A",
    field("bases", "extends C implements D"),
    "class A extends C implements D {}",
  ],
  ["class A { public $a; }", "A.a", field("return_type", "int"), "class A { public int $a; }"],
  ["class A { public $a; }", "A.a", field("modifiers", "private static"), "class A { private static $a; }"],
  ["namespace A;\nclass B {}", "", use("use C\\D"), "namespace A;\n\nuse C\\D;\nclass B {}"],
  ["use C\\{D, E};", "", use("use C\\{D, F as G};"), "use C\\{D, E};\nuse C\\F as G;"],
])("patching %j", async (source, target, patch, expected) => {
  expect(await afterPatch("a.php", `<?php\n${source}\n`, target, patch)).toBe(`<?php\n${expected}\n`);
});
