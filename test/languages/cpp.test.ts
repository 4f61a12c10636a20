import { expect, test } from "vitest";
import { afterPatch, edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject } from "../support/project.ts";

test("a header is read as C++ where it shows that", async () => {
  const source = `LIB_BEGIN_NAMESPACE
namespace a::b {
/// Holds one.
template <typename T>
class LIB_EXPORT Box final : public Base<T> {
  Q_OBJECT
 public:
  explicit Box(int size = 1) : size_(size) {}
  operator bool() const;
  friend bool operator==(Box, Box) { return true; }
 private:
  int size_ GUARDED_BY(mutex_) = 0;
};
using Id = long;
}
TEST_F(BoxTest, Opens) { }
TEST_CASE("a box opens", "[box]") { SECTION("twice") { } }
`;
  expect(await outlineOf("a.h", source)).toMatchInlineSnapshot(`
    [
      "exported sharesStatement namespace a | namespace a::b",
      "exported sharesStatement namespace a.b | namespace a::b",
      "exported class a.b.Box | template <typename T> class LIB_EXPORT Box final : public Base<T> | Holds one.",
      "constructor method a.b.Box.constructor | explicit Box(int size = 1)",
      "declaration method a.b.Box.operator bool | operator bool() const",
      "exported function a.b.Box.operator== | friend bool operator==(Box, Box)",
      "private field a.b.Box.size_ | int size_ GUARDED_BY(mutex_)",
      "exported type a.b.Id | using Id = long",
      "test BoxTest.Opens | TEST_F(BoxTest, Opens)",
      "test a box opens | TEST_CASE("a box opens", "[box]")",
      "test a box opens.twice | SECTION("twice")",
    ]
  `);
});

test("calls are certain unless overloads, templates or unseen bases leave a choice", async () => {
  const files = `
    //- cart.h
    namespace shop {
    struct Base { void save(); };
    class Cart : public Base {
     public:
      int total();
      void add(int item);
      void add(double item);
      void reset();
      int count;
    };
    int tax(int amount);
    void print(int value);
    }
    namespace other { int tax(int amount) { return 0; } void lonely() {} }
    //- print.cc
    namespace shop { void print(int value) {} }
    //- print_text.cc
    namespace shop { void print(char *value) {} int tax(int amount) { return 1; } }
    //- cart.cc
    namespace shop {
    static void log(int value) {}
    static void log(char *value) {}
    int Cart::total() {
      save();
      add(count);
      tax(1);
      other::tax(2);
      print(1);
      log(1);
      lonely();
    }
    template <class T> void use(T any, std::unique_ptr<Cart> owned, std::vector<Cart> all) {
      any.total();
      owned->total();
      owned.reset();
      for (auto &each : all) each.add(1);
      Cart local(all);
      local.save();
    }
    }
  `;
  expect(await edgesOf(files, "cart.cc")).toMatchInlineSnapshot(`
    {
      "Cart local(all);": "cart.h#shop.Cart",
      "add(count);": "cart.h#shop.Cart.add~1? cart.h#shop.Cart.add~2? *add cart.h#shop.Cart.count",
      "any.total();": "*total",
      "for (auto &each : all) each.add(1);": "cart.h#shop.Cart.add~1? cart.h#shop.Cart.add~2? *add",
      "int Cart::total() {": "cart.h#shop.Cart",
      "local.save();": "cart.h#shop.Base.save",
      "log(1);": "*log",
      "lonely();": "*lonely",
      "other::tax(2);": "cart.h#other cart.h#other.tax",
      "owned->total();": "shop.Cart.total cart.h#shop.Cart.total",
      "print(1);": "cart.h#shop.print? print.cc#shop.print? print_text.cc#shop.print? *print",
      "save();": "cart.h#shop.Base.save",
      "tax(1);": "cart.h#shop.tax print_text.cc#shop.tax",
      "template <class T> void use(T any, std::unique_ptr<Cart> owned, std::vector<Cart> all) {": "cart.h#shop.Cart cart.h#shop.Cart",
    }
  `);
});

test.each([
  "void f() { auto list = new Node*[size]; }",
  "void f(Options options = {}) = delete;",
  "void f() { EXPECT_THROW({ g(); }, Error); TRY { g(); } CATCH(...) { } }",
  "class A { void f() const LOCKS_EXCLUDED(mutex_); MOCK_METHOD(int, g, (), (override)); };",
  "class A : public QObject { Q_OBJECT\n public slots: void f(); signals: void g(); };",
  'void f() { auto text = R"x(\n#if }\n)x"; (object->*method)(1\'000); }',
  "extern template class Box<int>;\nenum : unsigned { A };\nvoid f();",
])("valid code has no error: %s", async (code) => {
  expect(await syntaxErrorsIn("a.cpp", `${code}\n`)).toEqual([]);
});

test("a restricted signature shows no default value", async () => {
  const { pleat } = createProject({
    "a.cpp": "// @ai:restrict\nvoid f(int a = 4242, Key b = {4343}) {}\nvoid g() {}\n",
  });
  const reply = JSON.stringify(await pleat.graph({}));
  expect(reply).toContain("void f(int a");
  expect(reply).not.toMatch(/4242|4343/);
});

test.each([
  ["class A {};\n", "A", "bases", "public B", "class A : public B {};\n"],
  ["class A : B {};\n", "A", "bases", "", "class A {};\n"],
  ["auto f() -> int;\n", "f", "return_type", "long", "auto f() -> long;\n"],
  ["std::vector<int> A::f() {}\n", "A.f", "return_type", "void", "void A::f() {}\n"],
  [
    "template <class T> T f();\n",
    "f",
    "decorators",
    "nodiscard",
    "template <class T> [[nodiscard]] T f();\n",
  ],
])("updating a field of %j", async (source, target, field, value, expected) => {
  expect(await afterPatch("a.cpp", source, target, { action: "UPDATE_FIELD", field, value })).toBe(expected);
});
