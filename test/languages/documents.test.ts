import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const FILES = {
  "README.md":
    "---\ntitle: x\n---\n# Shop\n\n## Install\n\n```sh\n# Usage\n```\n\n### On Node.js\n\nRun it.\n\nUsage\n-----\n\n### On Node.js\n",
  "ci.yml":
    'on: push\njobs:\n  lint:\n    steps:\n    - run: |\n        test: 1\n    - name: "a"\n      run: b\n\n  # About tests.\n  test:\n    needs: [lint]\n',
  "package.json":
    '{\n  "scripts": {\n    "a.b": "x",\n    "test": "y"\n  },\n  "bin": { "a": 1, "b": 2 }\n}\n',
  "a.toml":
    '[tool.ruff]\nselect = [\n  "E", # ]\n]\ndoc = """\n[no]\n"""\n[tool.ruff.lint]\na = 1\n\n[[bin]]\nname = "a"\n[[bin]]\nname = "b"\n',
};

test.each([
  ["README.md#Install", 6, 14],
  ["README.md#usage", 16, 19],
  ["README.md#Install.On Node.js", 12, 14],
  ["ci.yml#jobs.lint", 3, 8],
  ["ci.yml#test", 11, 12],
  ["ci.yml#jobs.lint.steps[1]", 7, 8],
  ["package.json#scripts", 2, 5],
  ["package.json#scripts.a.b", 3, 3],
  ["a.toml#tool.ruff", 1, 9],
  ["a.toml#tool.ruff.select", 2, 4],
  ["a.toml#bin.1.name", 14, 14],
])("%s is lines %i to %i, with either line ending", async (target, start_line, end_line) => {
  for (const ending of ["\n", "\r\n"]) {
    const { pleat } = createProject(
      Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, text.replaceAll("\n", ending)])),
    );
    expect((await pleat.expand({ targets: [target] })).nodes).toMatchObject([{ start_line, end_line }]);
  }
});

test.each([
  ["README.md#on-nodejs", "AMBIGUOUS_TARGET", "README.md:12-14"],
  ["README.md#Instal", "TARGET_NOT_FOUND", "README.md#Install"],
  ["a.toml#no", "TARGET_NOT_FOUND", "a.toml#"],
  ["package.json#bin.a", "UNSUPPORTED", "package.json:6-6"],
])("%s fails with %s", async (target, code, advice) => {
  const failure = await failureOf(createProject(FILES).pleat.expand({ targets: [target] }));
  expect(failure).toMatchObject({ code, message: expect.stringContaining(advice) });
});

test("a section can be patched, and is no symbol", async () => {
  const { pleat, read } = createProject(FILES);
  await pleat.patch({ patches: [{ target_node: "ci.yml#jobs.test", old: "lint", new: "build" }] });
  expect(read("ci.yml")).toBe(FILES["ci.yml"].replace("[lint]", "[build]"));
  await pleat.expandAndPatch({ patches: [{ target_node: "package.json#a.b", action: "DELETE_NODE" }] });
  expect(JSON.parse(read("package.json")).scripts).toEqual({ test: "y" });
  expect(await pleat.status({})).toMatchObject({ symbols: 0 });
});
