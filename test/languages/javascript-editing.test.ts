import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

const IMPORT = 'import "node:fs";';
const CODE = "export function f() {}\n";

async function withImport(comment: string) {
  const project = createProject({ "a.ts": `${comment}\n${CODE}` });
  await project.pleat.patch({ patches: [{ target_node: "a.ts", action: "ADD_IMPORT", value: IMPORT }] });
  return project.read("a.ts");
}

test("a first import goes above a doc comment that speaks of a licence", async () => {
  const doc = "/** Checks the license key. */";
  expect(await withImport(doc)).toBe(`${IMPORT}\n\n${doc}\n${CODE}`);
});

test("a first import goes below a legal notice", async () => {
  const notice = "/**\n * Copyright Acme.\n */";
  expect(await withImport(notice)).toBe(`${notice}\n${IMPORT}\n\n${CODE}`);
});
