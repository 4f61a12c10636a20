import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/index.ts";
import { createProject, failureOf, runCli, scratchFolder } from "../support/project.ts";

const FILES = `
  //- src/calc.ts
  export class Calculator {
    /** Sums. */
    add(a: number, b: number): number {
      return a + b;
    }
    #round() {}
  }
  export function twice() {}
  //- src/other.ts
  export class Other { twice() {} }
  //- src/pkg/__init__.py
  //- src/pkg/core.py
  def main(): pass
  //- src/calc.test.ts
  describe("calc", () => {
    it("adds 1.5 and #2", () => {});
  });
  //- timer.h
  int timer_start(int ms);
  //- timer.c
  int timer_start(int ms) { return ms; }
  //- web.rb
  module Web
    class Base
      def route!; end
    end
  end
  //- notes.txt
  Notes
  //- notes.md
  # Notes
  second
  third
`;

async function idOf(root: string, target: string, repositoryId?: string) {
  const project = openProject({ root, repositoryId });
  try {
    return (await project.expand({ targets: [target] })).nodes[0].id;
  } finally {
    await project.close();
  }
}

test.each([
  ["add", "Calculator.add"],
  ["@add", "Calculator.add"],
  ["Calculator.add", "Calculator.add"],
  ["src/calc.ts#add", "Calculator.add"],
  ["./src/calc.ts#Calculator.add", "Calculator.add"],
  ["src\\calc.ts#add", "Calculator.add"],
  ["src/calc.ts:4", "Calculator.add"],
  ["src/calc.ts:4:7", "Calculator.add"],
  ["src/calc.ts#Calculator.#round", "Calculator.#round"],
  ["Calculator.#round", "Calculator.#round"],
  ["pkg.core.main", "main"],
  ["Web::Base#route!", "Web.Base.route!"],
  ["adds 1.5 and #2", "calc.adds 1.5 and #2"],
  ["src/calc.test.ts#calc.adds 1.5 and #2", "calc.adds 1.5 and #2"],
  ["src/calc.ts:3-4", "src/calc.ts:3-4"],
  ["notes.md:2", "notes.md:2-2"],
  ["notes.md:2-99", "notes.md:2-3"],
  ["notes.md", "notes.md"],
])("the target %s means %s", async (target, name) => {
  const { nodes } = await createProject(FILES).pleat.expand({ targets: [target] });
  expect(nodes.map((node) => node.name)).toEqual([name]);
});

test.each([
  ["twice", "AMBIGUOUS_TARGET", "src/other.ts#Other.twice"],
  ["Other.add", "TARGET_NOT_FOUND", "Calculator.add"],
  ["src/calc.ts#ad", "TARGET_NOT_FOUND", "Calculator.add"],
  ["src/clac.ts", "TARGET_NOT_FOUND", "src/calc.ts"],
  ["calc.ts", "TARGET_NOT_FOUND", "src/calc.ts"],
  ["notes.md:9", "TARGET_NOT_FOUND", "3 lines"],
  ["notes.md:3-1", "INVALID_INPUT", "first line first"],
  ["notes.txt#Notes", "UNSUPPORTED", "no symbols"],
  ["src", "INVALID_INPUT", "directory"],
  ["0x0000000000000", "TARGET_NOT_FOUND", "id"],
  ["../elsewhere.ts", "PATH_OUTSIDE_REPOSITORY", "outside"],
])("the target %s fails with %s", async (target, code, hint) => {
  const failure = await failureOf(createProject(FILES).pleat.expand({ targets: [target] }));
  expect(failure).toMatchObject({ code, message: expect.stringContaining(hint) });
});

test("a function's name means its definition, and its prototype is still at hand", async () => {
  const { nodes } = await createProject(FILES).pleat.expand({
    targets: ["timer_start", "timer.h#timer_start"],
  });
  expect(nodes.map(({ path }) => path)).toEqual(["timer.c", "timer.h"]);
});

test("the CLI takes absolute paths, and paths from the working directory", () => {
  const project = createProject(FILES);
  project.commit();
  for (const target of ["core.py", "../pkg/core.py:1", join(project.root, "src/pkg/core.py#main")]) {
    expect(runCli(["expand", target], { cwd: join(project.root, "src/pkg") }).stdout).toMatch(
      /^src\/pkg\/core\.py:1-1 /,
    );
  }
});

test("an id survives edits to the body, the signature and the neighbours; the hash does not", async () => {
  const { pleat, write } = createProject({ "a.py": "def f(a): return 1\n" });
  const [before] = (await pleat.expand({ targets: ["f"] })).nodes;
  write({ "a.py": "def first(): pass\n\n\ndef f(a, b): return 2\n" });
  const [after] = (await pleat.expand({ targets: [before.id] })).nodes;
  expect(after).toMatchObject({ id: before.id, source: "def f(a, b): return 2" });
  expect(after.content_hash).not.toBe(before.content_hash);
});

test.each([false, true])(
  "an id survives a move or copy of the checkout, and differs between repositories (git: %s)",
  async (withGit) => {
    const [one, other] = [createProject(FILES), createProject(FILES)];
    if (withGit) [one, other].forEach((project, index) => project.commit(`first of ${index}`));
    const id = await idOf(one.root, "add");
    expect(await idOf(other.root, "add")).not.toBe(id);
    const [copied, moved] = [join(scratchFolder(), "copied"), join(scratchFolder(), "moved")];
    cpSync(one.root, copied, { recursive: true });
    renameSync(one.root, moved);
    expect([await idOf(copied, "add"), await idOf(moved, "add")]).toEqual([id, id]);
  },
);

test("a caller's repository id decides the ids", async () => {
  const [one, other] = [createProject(FILES).root, createProject(FILES).root];
  expect(await idOf(one, "add", "shop")).toBe(await idOf(other, "add", "shop"));
  expect(await idOf(one, "add", "shop")).not.toBe(await idOf(one, "add", "bank"));
});

test("a path that starts with a dot counts from the working directory, even where it names nothing", () => {
  const { root } = createProject({ "top.txt": "hi\n", "sub/near.txt": "hi\n" });
  const run = (...args: string[]) =>
    runCli([...args, "--project", root, "--json"], { cwd: join(root, "sub") });
  expect(JSON.parse(run("search", "hi", "--in", "./*.txt").stdout).hits).toMatchObject([
    { path: "sub/near.txt" },
  ]);
  expect(JSON.parse(run("expand", "../tpo.txt").stdout).error).toMatchObject({
    code: "TARGET_NOT_FOUND",
    suggestions: ["top.txt"],
  });
});
