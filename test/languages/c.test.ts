import { expect, test } from "vitest";
import { afterPatch, edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject, failureOf } from "../support/project.ts";

test("declarations keep their macros, and names that C++ reserves", async () => {
  const source = `#ifndef CART_H
#define CART_H
#define MAX(a, b) \\
  ((a) > (b) ? (a) : (b))
/** A cart. */
typedef struct { int class; void (*drop)(void *); } cart;
typedef struct node_s { union { int id; }; } node_t;
SHOP_API int WINAPI total(cart *this, int new) __attribute__((pure));
static const int limit = 3, *other;
int old(a, b) int a; char *b; { return a; }
#endif
`;
  expect(await outlineOf("a.c", source)).toMatchInlineSnapshot(`
    [
      "macro MAX | #define MAX(a, b)",
      "struct cart | typedef struct cart | A cart.",
      "field cart.class | int class",
      "field cart.drop | void (*drop)(void *)",
      "exported sharesStatement struct node_s | typedef struct node_s",
      "sharesStatement type node_t | typedef struct node_s node_t",
      "field node_s.id | int id",
      "exported declaration function total | SHOP_API int WINAPI total(cart *this, int new) __attribute__((pure))",
      "sharesStatement constant limit | static const int limit",
      "sharesStatement variable other | static const int *other",
      "exported function old | int old(a, b) int a; char *b;",
    ]
  `);
});

test("edges follow the linker, and are possible where two files define a name", async () => {
  const files = `
    //- cart.h
    typedef struct cart cart_t;
    struct cart { int count; struct cart *next; };
    int total(cart_t *cart);
    int poll(void);
    #define TWICE(x) (total(x) * 2)
    //- cart.c
    static int helper(void) { return 1; }
    static int hidden(void) { return 1; }
    struct state { int step; };
    int total(cart_t *cart) { return helper(); }
    //- unix.c
    int poll(void) { return 1; }
    //- win.c
    int poll(void) { return 2; }
    //- main.c
    #include "cart.h"
    struct state { int step; };
    static int helper(void) { return 2; }
    int main(cart_t *carts, struct state *state, int (*poll_with)(void)) {
      total(carts);
      helper();
      hidden();
      poll();
      poll_with();
      carts[1].next->count = TWICE(carts);
      state->step++;
      printf("%d", 1);
    }
  `;
  expect(await edgesOf(files, "main.c")).toMatchInlineSnapshot(`
    {
      "carts[1].next->count = TWICE(carts);": "cart.h#cart.next cart.h#cart.count cart.h#TWICE",
      "helper();": "helper",
      "int main(cart_t *carts, struct state *state, int (*poll_with)(void)) {": "cart.h#cart_t state",
      "poll();": "cart.h#poll? unix.c#poll? win.c#poll? *poll",
      "state->step++;": "state.step",
      "total(carts);": "cart.c#total cart.h#total",
    }
  `);
});

test("a member of a type whose name two files define is certain only in its own file", async () => {
  const files = `
    //- job.h
    typedef struct { int step; int size; } job;
    job *next_job(void);
    //- other.c
    typedef struct { int step; } job;
    struct state { int depth; };
    static struct { int count; } totals;
    //- main.c
    #include "job.h"
    struct state { int depth; struct state *up; };
    static struct { int count; } totals;
    void run(struct state *state) {
      next_job()->step++;
      next_job()->size++;
      state->depth++;
      state->up->depth++;
      totals.count++;
    }
  `;
  expect(await edgesOf(files, "main.c")).toMatchInlineSnapshot(`
    {
      "next_job()->size++;": "job.h#next_job job.h#job.size",
      "next_job()->step++;": "job.h#next_job job.h#job.step? other.c#job.step? *step",
      "state->depth++;": "state.depth",
      "state->up->depth++;": "state.up state.depth",
      "struct state { int depth; struct state *up; };": "state",
      "totals.count++;": "totals totals.count",
      "void run(struct state *state) {": "state",
    }
  `);
});

test.each([
  "void f(void) { list_for_each(item, &all) { use(item); } }",
  "void f(void) { char *s = va_arg(list, char *); n = container_of(p, struct node, link); }",
  'void f(void) { printf("%" PRIu64 " kB", n); }',
  "int f(int a) {\n#if A\n  if (a) {\n#else\n  if (!a) {\n#endif\n    a++;\n  }\n  return a;\n}",
  "#ifdef A\nint f(int a)\n#else\nint f(long a)\n#endif\n{ return a; }",
  '#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void);\n#ifdef __cplusplus\n}\n#endif',
  "#if 0\nit's only prose {\n#endif\nint f(void);",
  "local void f(Bytef FAR *in, void FAR *out) { }",
  "ZEXTERN int ZEXPORT f OF((int a));",
  "EXPORT(static int f(int a)) { return a; }",
  "PyAPI_FUNC(int) f(void);",
  "enum e { ERRORS(XX)\n LAST };\nDEFINE_LIST(a)\nDEFINE_LIST(b)\nint f(void);",
  "int f(int a) { switch (a) { case 1 ... 5: return 1; } return ({ typeof(a) b = a; b; }); }",
  "int f(void) { int try = 1, delete = 2; return try + delete; }",
])("valid code has no error, and keeps its symbols: %s", async (code) => {
  const source = `${code}\nint after(void) { return 0; }\n`;
  expect(await syntaxErrorsIn("a.c", source)).toEqual([]);
  expect((await outlineOf("a.c", source)).join("\n")).toMatch(/function f \|[^]*function after \|/);
});

test.each([
  "int f(void) { return 1 }",
  "int f(void) { int a = 1\n return a; }",
  "int f(void) { g()\n h(); }",
  "int f(void) { return MAX(1, 2) + ; }",
  "int f(void) { if (a) { return 1; }",
  "int f(int a,) { }",
  "struct a { int b }",
  "#if A\nint f(void);",
  "int f(void); /* open",
])("broken code is an error: %s", async (code) => {
  expect(await syntaxErrorsIn("a.c", `${code}\n`)).not.toEqual([]);
});

test("what cannot be read is not blamed on the user, and its neighbours can be edited", async () => {
  const source = "int f(void) { _asm mov eax, 1; return 0; }\nint g(void) { return 1; }\n";
  expect((await syntaxErrorsIn("a.c", source))[0]?.message).toContain("valid code that Pleat cannot read");
  expect(await afterPatch("a.c", source, "g", { action: "REPLACE_TEXT", old: "1", new: "2" })).toContain(
    "return 2;",
  );
});

const field = (name, value) => ({ action: "UPDATE_FIELD", field: name, value });
const include = (value) => ({ action: "ADD_IMPORT", value });

test.each([
  ["static char *f(int a) { }\n", "f", field("return_type", "int"), "static int f(int a) { }\n"],
  ["int f(int a) { }\n", "f", field("parameters", "void"), "int f(void) { }\n"],
  ["API int f(void);\n", "f", field("modifiers", "extern"), "API extern int f(void);\n"],
  ["// Old.\nint f(void);\n", "f", field("docstring", "New."), "// New.\nint f(void);\n"],
  [
    "DEFINE_STATIC(a)\nEXPORT\nint f(void);\nint n;\n",
    "f",
    { action: "DELETE_NODE" },
    "DEFINE_STATIC(a)\nint n;\n",
  ],
  ["int n;\n", "n", field("value", "1"), "int n = 1;\n"],
  [
    "#define A(x) x\n",
    "A",
    { action: "REPLACE_BODY", value: "f(x);\ng(x)" },
    "#define A(x) f(x); \\\ng(x)\n",
  ],
  ["enum e {\n  A\n};\n", "e", { action: "INSERT_INTO", value: "B" }, "enum e {\n  A,\n  B\n};\n"],
  ["API int f(void);\nstruct s { int a; };\n", "f", { action: "DELETE_NODE" }, "struct s { int a; };\n"],
  [
    "#ifndef A\n#define A\nint f(void);\n#endif\n",
    "",
    include("<a.h>"),
    "#ifndef A\n#define A\n\n#include <a.h>\nint f(void);\n#endif\n",
  ],
  [
    "#include <a.h>\n#if W\n#include <b.h>\n#endif\n",
    "",
    include("#include <b.h>"),
    "#include <a.h>\n#include <b.h>\n#if W\n#include <b.h>\n#endif\n",
  ],
  ["#include <a.h>\n", "", include("#include <a.h>"), "#include <a.h>\n"],
])("patching %j", async (source, target, patch, expected) => {
  expect(await afterPatch("a.c", source, target, patch)).toBe(expected);
});

test.each([
  ["a.c", "int f(void) { return 1; }\n"],
  ["a.cpp", "int f() { return 1; }\n"],
  ["a.rb", "def f = 1\n"],
  ["a.php", "<?php function f() {}\n"],
])("RENAME is refused in %s", async (path, source) => {
  const failure = await failureOf(afterPatch(path, source, "f", { action: "RENAME", value: "g" }));
  expect(failure).toMatchObject({ code: "UNSUPPORTED", message: expect.stringContaining("RENAME") });
});

test.each([
  ["a.c", 'void f(void) { unlink("a"); }\n'],
  ["a.cpp", 'namespace n { struct A { void f() { std::rename("a", "b"); } }; }\n'],
  ["b.cpp", 'namespace n { struct A { void f() { unlink("a"); } }; }\n'],
  ["a.rb", 'module A\n  def f = File.write("a", "b")\nend\n'],
  ["a.php", "<?php namespace A; function f() { unlink('a'); }\n"],
])("a library call has its effect in %s", async (path, source) => {
  const { pleat } = createProject({ [path]: source });
  expect(JSON.stringify(await pleat.graph({ level: 4 }))).toContain("filesystem-write");
});
