import { expect, test } from "vitest";
import { afterPatch, edgesOf, outlineOf } from "../conformance/facts.ts";

test("definitions, attributes, visibility and test cases", async () => {
  const source = `# frozen_string_literal: true
# A cart.
class Shop::Cart < Base
  Line = Struct.new(:price) do
    def free? = price.zero?
  end
  attr_accessor :owner
  class << self
    def build(size = 1, *rest, name:) end
  end
  alias_method :holder, :owner

  private

  def save
    @saved = true
  end
end

class CartTest < Minitest::Test
  def test_saves; end
  test "it saves" do
  end
end

RSpec.describe Shop::Cart do
  it("is empty") { }
end
`;
  expect(await outlineOf("a.rb", source)).toMatchInlineSnapshot(`
    [
      "exported class Shop.Cart | class Shop::Cart < Base | A cart.",
      "exported dynamic class Shop.Cart.Line | Line",
      "method Shop.Cart.Line.free? | def free?",
      "sharesStatement method Shop.Cart.owner | attr_reader :owner",
      "sharesStatement method Shop.Cart.owner= | attr_writer :owner",
      "static method Shop.Cart.build | def build(size = 1, *rest, name:)",
      "method Shop.Cart.holder | alias_method :holder, :owner",
      "private method Shop.Cart.save | def save",
      "private implicit field Shop.Cart.@saved | @saved",
      "exported class CartTest | class CartTest < Minitest::Test",
      "test CartTest.test_saves | def test_saves",
      "test CartTest.it saves | test "it saves" do",
      "test describe Shop::Cart | RSpec.describe Shop::Cart do",
      "test describe Shop::Cart.is empty | it("is empty")",
    ]
  `);
});

test("edges follow nesting, mixins and reopened classes", async () => {
  const files = `
    //- lib/base.rb
    class Tax; def rate; end; end
    module Saving; def save; end; end
    module Shop
      class Tax
        attr_writer :region
        def self.default; end
        def rate; end
        def call; end
      end
      class Base; def save; end; def check; end; end
      class Cart < Base
        include Saving
        def count; end
      end
    end
    //- lib/cart.rb
    module Shop
      class Cart
        def initialize
          @tax = Tax.new
        end
        def check(thing, count)
          save
          super
          self.count
          count + 1
          @tax.rate
          @tax.region = 1
          ::Tax.new.rate
          Tax.default
          Tax.call
          thing.rate
          thing.instance_eval { save }
          thing.each(&:rate)
          puts File.read("a")
        end
      end
    end
  `;
  expect(await edgesOf(files, "lib/cart.rb")).toMatchInlineSnapshot(`
    {
      "::Tax.new.rate": "base.rb#Tax base.rb#Tax.rate",
      "@tax = Tax.new": "base.rb#Shop.Tax",
      "@tax.rate": "Shop.Cart.@tax base.rb#Shop.Tax.rate",
      "@tax.region = 1": "Shop.Cart.@tax base.rb#Shop.Tax.region= base.rb#Shop.Tax.region=?",
      "Tax.call": "base.rb#Shop.Tax *call",
      "Tax.default": "base.rb#Shop.Tax base.rb#Shop.Tax.default",
      "save": "base.rb#Saving.save",
      "self.count": "base.rb#Shop.Cart.count",
      "super": "base.rb#Shop.Base.check",
      "thing.each(&:rate)": "*each *rate",
      "thing.instance_eval { save }": "*instance_eval *save",
      "thing.rate": "*rate",
    }
  `);
});

test("a call on an instance is never certain to reach a class method", async () => {
  const files = `
    //- lib/base.rb
    class Base
      def self.find; end
      def self.call; end
      def call; end
      def build; end
      def format; end
    end
    class Cart < Base
      def self.build; end
    end
    def Base.wipe; end
    //- lib/cart.rb
    class Cart
      def find
        super
      end
      def run(cart = nil)
        build
        wipe
        call
        format
        other = Base.new
        other.find
        other.call
      end
    end
  `;
  expect(await edgesOf(files, "lib/cart.rb")).toMatchInlineSnapshot(`
    {
      "build": "base.rb#Cart.build? *build",
      "call": "base.rb#Base.call~2",
      "format": "base.rb#Base.format",
      "other = Base.new": "base.rb#Base",
      "other.call": "base.rb#Base.call~2",
      "other.find": "base.rb#Base.find? *find",
      "super": "base.rb#Base.find?",
      "wipe": "base.rb#Base.wipe? *wipe",
    }
  `);
});

test("`public` takes back `private`", async () => {
  const outline = await outlineOf("a.rb", "class A\n  private\n  def f; end\n  public :f\nend\n");
  expect(outline[1]).toBe("method A.f | def f");
});

const field = (name, value) => ({ action: "UPDATE_FIELD", field: name, value });
const body = (value) => ({ action: "REPLACE_BODY", value });

test.each([
  ["def f\n  1\nend\n", "f", field("parameters", "a, b"), "def f(a, b)\n  1\nend\n"],
  ["def f a\nend\n", "f", field("parameters", ""), "def f\nend\n"],
  ["class A\nend\n", "A", field("bases", "B"), "class A < B\nend\n"],
  [
    "class A\n  def f; end\nend\n",
    "A.f",
    field("modifiers", "private"),
    "class A\n  private def f; end\nend\n",
  ],
  [
    "# frozen_string_literal: true\nclass A; end\n",
    "A",
    field("docstring", "One."),
    "# frozen_string_literal: true\n# One.\nclass A; end\n",
  ],
  [
    "class A\n  def f; end\nend\n",
    "A.f",
    body("<<-T\nraw\nT"),
    "class A\n  def f\n    <<-T\nraw\nT\n  end\nend\n",
  ],
  ["def f\n  { a: 1 }\nend\n", "f", body("2"), "def f\n  2\nend\n"],
  ["def f\n  { a: 1 }\nend\n", "f", { action: "INSERT_INTO", value: "g" }, "def f\n  { a: 1 }\n  g\nend\n"],
  [
    "class A\n  X = 1\nend\n",
    "A",
    { action: "INSERT_INTO", value: "def f\n  1\nend" },
    "class A\n  X = 1\n\n  def f\n    1\n  end\nend\n",
  ],
  ["A = <<~T\n  a\nT\nB = 1\n", "A", { action: "DELETE_NODE" }, "B = 1\n"],
  [
    "require 'a'\n\nB = 1\n",
    "",
    { action: "ADD_IMPORT", value: 'require "a"\nrequire "b"' },
    "require 'a'\nrequire \"b\"\n\nB = 1\n",
  ],
])("patching %j", async (source, target, patch, expected) => {
  expect(await afterPatch("a.rb", source, target, patch)).toBe(expected);
});
