// The trees of every grammar are read from WebAssembly memory. The library's own cursor is the reference.
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { grammarBytes, loadGrammar } from "../../src/syntax/tree-sitter.ts";

// The CommonJS build is a second instance of the library, with memory and tables of its own.
const { Language, Parser } = createRequire(import.meta.url)("web-tree-sitter");

const SAMPLES = {
  python: `# 🌍\nimport a.b as c\n@d\nclass E(F, g=1):\n    """Doc."""\n    async def h(self, *i: int) -> "J":\n        # k\n        return [f"{l!r:>{m}}" for l in i if l is not None] \\\n            + n[1:2]\nmatch o:\n    case {"p": q} | [_, *r]: pass\n`,
  go: `package a // 🌍\nimport b "c"\ntype D[T any] struct { *E; f, g map[string][]T \`h\` }\nfunc (d *D[T]) I(j ...int) (k error) {\n\tfor l := range j { /* m */ d.f["n\\n"] = nil }\n\tswitch o := k.(type) { case P, Q: go o.R() }\n}\n`,
  typescript: `import { a as b } from "c"; // 🌍\n@d export class E<T> extends F { #g?: T[] = []; async h({ i = 1 }: J) { return \`k\${i}\` /* l */ } }\ntype M = { [N in O]: P extends Q ? 1 : 2 }\n`,
  tsx: `const A = ({ b }: C) => <D e="🌍" {...b}>{/* f */}<></>g &amp; h</D>\nexport default A\n`,
  rust: `//! 🌍\nuse a::{b as c, d::*};\n/// E\n#[f(g)]\nimpl<'h, T: I> J for K<T> { pub fn l(&self) -> M { /* n /* o */ */ match self.0 { P { q, .. } => r!(r#"s"#), _ => 1.5 } } }\n`,
  java: `package a; // 🌍\n/** B */ @C(d = 1) public record E<T>(int f) implements G { static void h(String... i) { for (var j : i) k(() -> new L<>() {}, M::n); } }\n`,
  "c-sharp": `using A = B.C; // 🌍\nnamespace D;\n#if E\n[F] public class G<T> : H where T : new() { int I { get; } = 1; async void J(ref int k) => await L($"m{k:n}", @"o"); }\n#endif\n`,
  cpp: `#include <a> // 🌍\n#define B(c) c + 1\nnamespace d { template <class T> struct E : F<T> { ~E() override; int g(const T& h) const { auto i = [&](int j) { return R"(k)"; }; /* l */ } }; }\n`,
  ruby: `# 🌍\nmodule A\n  class B < C\n    def self.d(e, f: 1, &g)\n      e.each { |h| puts "i#{h}" if h&.j }\n      k = <<~L\n        m #{f}\n      L\n    end\n  end\nend\n=begin\nn\n=end\n`,
  php: `<p>🌍</p><?php\nnamespace A\\B; // c\n#[D] final class E extends F { public function g(?int $h = null): static { return fn($i) => "j{$h}" . self::K; } }\n$l = <<<M\n  n $o\n  M;\n?> p\n`,
};

function byCursor(parser, text) {
  const tree = parser.parse(text);
  const cursor = tree.walk();
  const result = { nodes: [], comments: [], errors: [] };
  const visit = (depth) => {
    const { startIndex: start, endIndex: end } = cursor;
    const type = parser.language.types[cursor.nodeTypeId] ?? "ERROR";
    if (type.endsWith("comment")) {
      result.comments.push({ start, end: start + text.slice(start, end).trimEnd().length });
      return;
    }
    if (type === "ERROR") result.errors.push({ start, message: "unexpected syntax" });
    else if (cursor.nodeIsMissing) result.errors.push({ start, message: `missing ${type}` });
    result.nodes.push([depth, type, cursor.currentFieldName, cursor.nodeIsNamed, start, end].join());
    if (!cursor.gotoFirstChild()) return;
    do visit(depth + 1);
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  };
  visit(0);
  if (tree.rootNode.hasError && result.errors.length === 0)
    result.errors.push({ start: expect.any(Number), message: "incomplete statement" });
  cursor.delete();
  tree.delete();
  return result;
}

function flatten(node, depth = 0) {
  if (node.children.some((child) => child.parent !== node)) throw new Error("a child has another parent");
  return [
    [depth, node.type, node.fieldName, node.isNamed, node.start, node.end].join(),
    ...node.children.flatMap((child) => flatten(child, depth + 1)),
  ];
}

test.each(Object.keys(SAMPLES))("%s trees equal the cursor's, for sound and broken text", async (name) => {
  await Parser.init();
  const grammar = await Language.load(await grammarBytes(name));
  const reference = new Parser().setLanguage(grammar);
  const parse = await loadGrammar(name);
  const compare = (text) => {
    const { root, comments, errors } = parse(text);
    expect({ nodes: flatten(root), comments, errors }).toEqual(byCursor(reference, text));
  };

  const sample = SAMPLES[name];
  // Long tokens and gaps are stored differently from short ones, and long texts are read in chunks.
  const stretched = sample.replaceAll(" ", " ".repeat(200)).replaceAll("🌍", "🌍".repeat(6000));
  for (const text of ["", "\n", sample, sample.repeat(30), stretched, ...Object.values(SAMPLES)])
    compare(text);

  // After this much text the parse table is expanded, which must change no tree.
  parse(" ".repeat(200_000));
  for (const text of Object.values(SAMPLES)) compare(text);

  const place = fc.nat(sample.length);
  const insertion = fc.constantFrom("", "(", "}", '"', "\n", " ", "é", "\0", "/*", "#", "x");
  fc.assert(
    fc.property(place, fc.nat(12), insertion, (at, length, inserted) =>
      compare(sample.slice(0, at) + inserted + sample.slice(at + length)),
    ),
    { seed: 1, numRuns: 60 },
  );
});

test("a surrogate pair is one character wherever the parser's input is cut", async () => {
  const parse = await loadGrammar("rust");
  const row = "'𐲝',";
  for (let shift = 0; shift < row.length; shift++)
    expect(parse(`const A: [char] = [${" ".repeat(shift)}${row.repeat(1500)}];`).errors).toEqual([]);
});

test("a tree past the nesting limit is refused, and the parser carries on", async () => {
  const parse = await loadGrammar("go");
  expect(() => parse(`var a = ${"(".repeat(10_000)}1${")".repeat(10_000)}\n`)).toThrow(/nested deeper/);
  expect(parse("package a\n").errors).toEqual([]);
});

test("a parse past the time limit is refused, and the parser carries on", async () => {
  const parse = await loadGrammar("go");
  const clock = vi.spyOn(performance, "now").mockReturnValueOnce(0).mockReturnValue(1e9);
  expect(() => parse("var a = 1\n".repeat(5000))).toThrow(/parsing took over/);
  clock.mockRestore();
  expect(parse("package a\n").root.children.map((child) => child.type)).toEqual(["package_clause"]);
});
