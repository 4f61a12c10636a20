import { describe, expect, test } from "vitest";
import { LineMap } from "../../src/base/positions.ts";
import { hasFlag } from "../../src/model/facts.ts";
import { go } from "../../src/languages/go/index.ts";

const extractor = await go.loadExtractor();

function extract(body, path = "a.go") {
  const text = `package a\n${body}\n`;
  const facts = extractor.extract(text, path);
  const slice = (span) => span && text.slice(span.start, span.end);
  const show = (term) => {
    if (term.op === "symbol") return `#${facts.symbols[term.index].name}`;
    if (term.op === "import") return `<${facts.imports[term.index].specifier}>`;
    if (term.op === "global" || term.op === "builtin") return term.name;
    if (term.op === "unknown") return "?";
    if (term.op === "applied") return show(term.of);
    if (term.op === "member") return `${show(term.of)}.${term.name}`;
    if (term.op === "call") return `${show(term.of)}()`;
    if (term.op === "instance") return `${show(term.of)}{}`;
    if (term.op === "item") return `${show(term.of)}[${term.index}]`;
    return `${term.op}(${(term.items ?? [term.of]).map(show).join(", ")})`;
  };
  const symbol = (name) => facts.symbols.find((candidate) => candidate.name === name);
  const references = facts.references.map(({ kind, term }) => `${kind} ${show(term)}`);
  return { text, facts, slice, show, symbol, references };
}

describe("symbols", () => {
  test("every kind of declaration, with its parent or owner", () => {
    const { facts } = extract(`
type Cart struct { items, spare []Item; *Base; meta struct { id int } }
type Store interface { io.Closer; Load() Cart }
type ID = string
func (c *Stack[T]) Pop() {}
const limit = 1
var _, Default = 1, 2
func init() { type local struct{}; var hidden int }`);
    const rows = facts.symbols.map(({ kind, name, parent, owner }) =>
      [kind, facts.symbols[parent]?.name ?? owner, name].filter(Boolean).join(" "),
    );
    expect(rows.join("; ")).toBe(
      "struct Cart; field Cart items; field Cart spare; field Cart Base; field Cart meta; field meta id; " +
        "interface Store; method Store Load; type ID; method Stack Pop; constant limit; variable Default; " +
        "function init; struct init local",
    );
    expect(facts.exports.map(({ name }) => name)).toEqual(["Cart", "Store", "ID", "limit", "Default"]);
    const exported = facts.symbols.filter((symbol) => hasFlag(symbol, "exported")).map(({ name }) => name);
    expect(exported).toEqual(["Cart", "Base", "Store", "Load", "ID", "Pop", "Default"]);
  });

  test("ranges, headers, bodies and docs", () => {
    const { symbol, slice } = extract(
      "// 🌍 Add.\nfunc Add(a, b int) int { return a + b }\nvar x T = 1\nconst (\n\t// One.\n\tA = 1 // Not B's.\n\tB\n)\ntype S struct{ f int }",
    );
    const parts = (name) =>
      [symbol(name), symbol(name).header, symbol(name).body, symbol(name).doc].map(slice);
    expect(parts("Add").slice(1)).toEqual(["func Add(a, b int) int", "{ return a + b }", "// 🌍 Add."]);
    expect(parts("x")).toEqual(["var x T = 1", "var x T", "1", undefined]);
    expect(parts("A")).toEqual(["A = 1", "A", "1", "// One."]);
    expect(parts("B")).toEqual(["B", "B", undefined, undefined]);
    expect(parts("S").slice(1, 3)).toEqual(["type S struct", "{ f int }"]);
    expect([symbol("A").headerPrefix, symbol("x").headerPrefix]).toEqual(["const", undefined]);
  });

  test("bases, results and the types of constants", () => {
    const { symbol, show } = extract(`import "io"
type S struct { *B; io.Reader; error; int }
func F[T Stringer](a T, rest ...int) (T, *S) {}
const ( First Color = iota; Second; Plain = 1; Next )`);
    expect(symbol("S").bases.map(show)).toEqual(["B", "<io>.Reader", "?"]);
    expect(show(symbol("F").returns)).toBe("tuple(variable(Stringer{}), #S{})");
    expect(symbol("F").parameterLists[0].map(({ passed }) => passed)).toEqual(["position", "rest"]);
    expect(["Second", "Next"].map((name) => show(symbol(name).holds))).toEqual(["Color{}", "int"]);
  });

  test("tests and subtests count only in test files", () => {
    const source = `func TestAdd(t *T) { t.Run("one case", func(t *T) { t.Run(\`inner\`, check) }); cmd.Run("a", b) }
func Testify() {}`;
    const rows = (path) => extract(source, path).facts.symbols.map((s) => `${s.kind} ${s.name} ${s.parent}`);
    expect(rows("a_test.go")).toEqual([
      "test TestAdd -1",
      "test one case 0",
      "test inner 1",
      "function Testify -1",
    ]);
    expect(rows("a.go")).toEqual(["function TestAdd -1", "function Testify -1"]);
  });
});

test("imports bind aliases and guessed names", () => {
  const { facts, references } = extract(`import ( y "x/a"; . "x/b"; _ "x/c"; "math/rand/v2"; "k.io/core/v1" )
import "gopkg.in/yaml.v3"
import "x/go-redis"
import "C"
var _ = []any{y, a, rand, v1, yaml, redis, C}`);
  expect(references.slice(1).join(" ").replaceAll("read ", "")).toBe(
    "<x/a> a <math/rand/v2> <k.io/core/v1> <gopkg.in/yaml.v3> <x/go-redis> <C>",
  );
  expect(facts.imports.slice(0, 4).map((fact) => fact.wildcard ?? fact.namedByTarget)).toEqual([
    undefined,
    "use",
    undefined,
    true,
  ]);
});

test.each([
  ["var x *T; x.M()", "T{}.M"],
  ["x := &T{}; x.M()", "T{}.M"],
  ["var iota T; iota.M()", "T{}.M"],
  ["new(T).M()", "T{}.M"],
  ["x, err := open(); x.M()", "open()[0].M"],
  ["var x I; x, err := open(); x.M()", "I{}.M"],
  ["var x I; { x := T{}; _ = x }; x.M()", "I{}.M"],
  ["x := x(); x.M()", "x().M"],
  ["if x := (T{}); ok {} else { x.M() }", "T{}.M"],
  ["if x := (T{}); ok {}; x.M()", "x.M"],
  ["x, ok := y.(*T); x.M()", "T{}.M"],
  ["var y I; switch x := y.(type) { case *T: x.M() }", "T{}.M"],
  ["var y I; switch x := y.(type) { case T, U: x.M() }", "I{}.M"],
  ["for _, x := range append(make([]T, 0), y)[1:] { x.M() }", "T{}.M"],
  ["for x := range make(map[K]T) { x.M() }", "K{}.M"],
  ["for x := range make(chan T) { x.M() }", "T{}.M"],
  ["for x := range all() { x.M() }", "iterated(all()).M"],
  ["var all iter.Seq2[K, T]; for _, x := range all { x.M() }", "T{}.M"],
  ["var c chan T; select { case x, ok := <-c: x.M() }", "T{}.M"],
  ["x, ok := table[key]; x.M()", "element(table).M"],
  ["f := func() (T, error) {}; x, _ := f(); x.M()", "T{}.M"],
  ["var fs []func(int) T; i := 0; fs[i](1).M()", "T{}.M"],
  ["(*T)(p).M()", "T().M"],
  ["Make[int](1).M()", "Make().M"],
  ["Make[K, V]().M()", "Make().M"],
  ["(2 * unit).M()", "unit.M"],
  ["(count * unit).M()", "union(count, unit).M"],
  ["for _, c := range []struct{ want T }{{}} { c.want.M() }", "T{}.M"],
  ["var x struct{ T }; x.M()", "T{}.M"],
  ["var x error; x.M()", "?.M"],
  ["var x interface{ M() }; x.M()", "?.M"],
  ["constrained.M()", "variable(Stringer{}).M"],
  ["receiver.M()", "R{}.M"],
  ["url.M()", "url.URL{}.M"],
])("in `%s` the method is %s", (body, expected) => {
  const { facts, references } = extract(
    `func (receiver *R) f[C Stringer](constrained C, url *url.URL) { ${body} }`,
  );
  expect(facts.syntaxErrors).toEqual([]);
  expect(references.filter((reference) => reference.endsWith(".M"))).toEqual([`call ${expected}`]);
});

describe("references", () => {
  test("each link of a chain is one, and locals, labels and type parameters are none", () => {
    const { references } = extract(`func (s *S[E]) f(a, b, c, d, e, f, g, h, i, j, k, l E) (n E) {
loop: for range a { const m = 1; s.x.y = one.two(m, n, b); total++; continue loop } }`);
    expect(references).toEqual([
      "type S",
      "read S{}.x",
      "write S{}.x.y",
      "read one",
      "call one.two",
      "write total",
    ]);
  });

  test.each([
    ["S{f: 1}", ["write #S{}.f"]],
    ["[]*S{{f: 1}}", ["write #S{}.f"]],
    ["M{key: {f: 1}}", ["read #key", "write element(#M{}).f"]],
    ["map[K]int{key: 1}", ["read #key"]],
    ["struct{ key int }{key: 1}", []],
    ["Elsewhere{key: 1}", ["write first(Elsewhere{}.key, #key)"]],
    ["other.Map{key: 1}", ["read other", "read #key"]],
    ["C.point{key: 1}", ["read C"]],
    ["Elsewhere{iota: 1}", ["write first(Elsewhere{}.iota, iota)"]],
    ["Elsewhere{S: 1}", ["write Elsewhere{}.S"]],
    ["Elsewhere{key: 1, 2: 2}", ["read #key"]],
  ])("the keys of `%s`", (literal, expected) => {
    const { references } = extract(
      `type S struct{ f int }; type M map[K]S; const key = 1; var _ = ${literal}`,
    );
    expect(references.filter((reference) => !reference.startsWith("type"))).toEqual(expected);
  });

  test("a key that is also a local counts only if it is a field", () => {
    const { facts } = extract("func f(key int) { _ = Elsewhere{key: 1} }");
    expect(facts.references.at(-1)).toMatchObject({ name: "key", tentative: true });
  });

  test("arguments are counted only where their number is sure", () => {
    const { facts } = extract("type T int\nfunc _() { f(1, 2); f(xs...); f(g()); T.f(t); (*U).f(u) }");
    const calls = facts.references.filter(({ name }) => name === "f");
    expect(calls.map((call) => call.arguments.spread ?? call.arguments.positional)).toEqual([
      2,
      true,
      true,
      true,
      true,
    ]);
  });
});

describe("syntax", () => {
  test.each([
    'var a, b = new(len("ab")), new([]int)',
    "var a = new(x.y.z)",
    "func make(a, b int) int { return make(a+1, b) }",
    "const (a = 1)",
    "const (a = iota; b)",
    "var (\n\ta = 1\n\tb = 2)",
    "type Set[T comparable] = map[T]bool",
    "func (s S) Map[T any](f func() T) {}",
    "func f() {\r\n\tg(1,\r\n\t\t2,\r\n\t)\r\n\tx.\r\n\t\ty()\r\n}\r",
    "func f() { ; a(); ; b() }",
  ])("%j is valid", (source) => {
    expect(extract(source).facts.syntaxErrors).toEqual([]);
    expect(extractor.extract(`package a\n${source}`, "a.go").syntaxErrors).toEqual([]);
  });

  test.each([
    "x := 1",
    "f()",
    "package b",
    'var a int\nimport "b"',
    "func f() {} func g() {}",
    "func f() { a() b() }",
    "var (a = 1 b = 2)",
    "func f()\n{\n}",
    "func f() { if a {\n}\nelse {\n} }",
    "var a = []int{\n\t1,\n\t2\n}",
    "func f() { x\n.y() }",
    "func f(a int, string) {}",
    "var type = 1",
    "var a = new(1 +)",
  ])("%j is invalid", (source) => {
    expect(extract(source).facts.syntaxErrors).not.toEqual([]);
  });

  test("a file needs a package clause", () => {
    expect(extractor.extract("func f() {}\n", "a.go").syntaxErrors).toHaveLength(1);
  });

  test.each(["func broken() { if x {", "func broken(a, {", 'var broken = "open', "type broken struct {"])(
    "the symbols around %j remain",
    (broken) => {
      const after = "func after() { _ = `\nfunc inString() {}` }";
      const { text, facts, symbol, slice } = extract(
        `func before() {}\n${broken}\n// Doc.\n${after}\ntype Last int`,
      );
      expect([symbol("before"), symbol("after"), symbol("after").doc, symbol("Last")].map(slice)).toEqual([
        "func before() {}",
        after,
        "// Doc.",
        "type Last int",
      ]);
      expect(symbol("inString")).toBeUndefined();
      expect(new LineMap(text).lineOf(facts.syntaxErrors[0].start)).toBe(3);
    },
  );
});
