import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const code = (source: string) => ({
  cell_type: "code",
  execution_count: 1,
  metadata: { tags: ["é"] },
  outputs: [{ output_type: "stream", name: "stdout", text: ["total 777\n"] }],
  source: source.match(/.*\n|.+/g) ?? [],
});
const CELLS = [
  { cell_type: "markdown", metadata: {}, source: ["# Prices\n", "\n", "See below."] },
  code("%matplotlib inline\n!pip install x\nfiles = !ls\nfrom tax import rate"),
  code(""),
  code('def total(count):\n    """Say "🌍"."""\n    return count * 4242 * rate()'),
  code("%%bash\necho $HOME ("),
  code("def checkout():\n    return total(2)\n\ntotal?\ndisplay(checkout(), files)\n"),
];
const notebook = (cells: object[] = CELLS, indent = 1, language = "python") =>
  `${JSON.stringify({ cells, metadata: { kernelspec: { language } }, nbformat: 4 }, null, indent)}\n`;
const open = (text = notebook()) =>
  createProject({ "a.ipynb": text, "tax.py": "def rate():\n    return 1\n" });
const replace = (old: string, value: string, target_node = "a.ipynb") => ({
  patches: [{ target_node, old, new: value }],
});

test("cells are code, on the lines that they have in the file", async () => {
  const { pleat } = open();
  const [node] = (await pleat.expand({ targets: ["total"] })).nodes;
  expect(node!.source).toBe('def total(count):\n    """Say "🌍"."""\n    return count * 4242 * rate()');
  expect(notebook().split("\n")[node!.start_line - 1]).toContain("def total");
  expect((await pleat.refs({ target: "rate" })).callers).toMatchObject([{ name: "total" }]);
  expect(await pleat.check({ files: ["a.ipynb"] })).toMatchObject({ findings: [], skipped: [] });
});

test.each([
  ["as Jupyter saves it", notebook()],
  ["with CRLF and a BOM", `\uFEFF${notebook().replaceAll("\n", "\r\n")}`],
  ["on one line", notebook(CELLS, 0)],
  ["with escapes", notebook().replace("🌍", "\\ud83c\\udf0d")],
  ["with cells as strings", notebook(CELLS.map((cell) => ({ ...cell, source: cell.source.join("") })))],
])("a patch changes only its own bytes, %s", async (_, text) => {
  const { pleat, read } = open(text);
  await pleat.patch(replace("4242", "17", "total"));
  expect(read("a.ipynb")).toBe(text.replace("4242", "17"));
  await pleat.undo({});
  expect(read("a.ipynb")).toBe(text);
});

test("lines come and go as Jupyter would write them", async () => {
  const { pleat, read } = open();
  await pleat.patch(replace("    return total(2)", '    a = "\\t"\n    return a'));
  await pleat.patch(replace("# See below.", "# See\n# this."));
  const cells = CELLS.with(0, { ...CELLS[0]!, source: ["# Prices\n", "\n", "See\n", "this."] }).with(
    5,
    code('def checkout():\n    a = "\\t"\n    return a\n\ntotal?\ndisplay(checkout(), files)\n'),
  );
  expect(read("a.ipynb")).toBe(notebook(cells));
  await pleat.expandAndPatch({ patches: [{ target_node: "total", action: "DELETE_NODE" }] });
  expect(JSON.parse(read("a.ipynb")).cells).toEqual(
    cells.with(1, code("%matplotlib inline\n!pip install x\nfiles = !ls")).with(3, code("")),
  );
});

test("a rename reaches into cells", async () => {
  const { pleat, read } = open();
  await pleat.expandAndPatch({ patches: [{ target_node: "rate", action: "RENAME", value: "levy" }] });
  expect(read("a.ipynb")).toBe(notebook().replaceAll("rate", "levy"));
});

test("broken code, and a change outside the cells, are refused", async () => {
  const { pleat, read } = open();
  expect(await failureOf(pleat.patch(replace("4242", "(17")))).toMatchObject({ code: "PARSE_ERROR" });
  expect(await failureOf(pleat.patch(replace("# %% cell 4\n", "")))).toMatchObject({ code: "UNSUPPORTED" });
  expect(read("a.ipynb")).toBe(notebook());
});

test.each([
  ["@ai:restrict", "ACCESS_RESTRICTED"],
  ["@ai:freeze", "FROZEN_NODE_REJECTED"],
])("%s holds in a cell", async (directive, failure) => {
  const { pleat } = open(notebook(CELLS.with(3, code(`# ${directive}\ndef total(count):\n    return 4242`))));
  expect(await failureOf(pleat.patch(replace("4242", "17", "total")))).toMatchObject({ code: failure });
  const shown = JSON.stringify(await pleat.expand({ targets: ["a.ipynb"] }));
  expect(shown.includes("4242")).toBe(directive === "@ai:freeze");
});

test("a directive in a cell that is not Python withholds the notebook", async () => {
  const { pleat } = open(notebook([code("%%bash\n# @ai:restrict\necho 4242"), ...CELLS]));
  expect(await failureOf(pleat.expand({ targets: ["a.ipynb"] }))).toMatchObject({
    code: "ACCESS_RESTRICTED",
  });
});

test("a notebook is created from its JSON, and one in another language stays JSON", async () => {
  const { pleat, read } = open(notebook([code("x <- 1")], 1, "R"));
  await pleat.patch({ patches: [{ target_node: "b.ipynb", action: "CREATE_FILE", value: notebook() }] });
  expect(read("b.ipynb")).toBe(notebook());
  await pleat.patch(replace("x <- 1", "x <- 2"));
  expect(await failureOf(pleat.patch(replace("x <- 2", '"')))).toMatchObject({ code: "PARSE_ERROR" });
});
