import { expect } from "vitest";
import { createProject, parseFiles } from "../support/project.ts";
import { snapshot } from "./support.ts";

/** In the fixture, `«a»` is renamed to `fresh`, and `«a»=b»` becomes `b`; in paths too. */
export async function renamed(target: string, fixture: string, fields = {}) {
  const patch = { action: "RENAME" as const, target_node: target, value: "fresh", ...fields };
  const mark = /«(\w+)»(?:=([^»«\n]+)»)?/g;
  const project = createProject(fixture.replace(mark, "$1"));
  const result = await project.pleat.patch({ patches: [patch] });
  expect(snapshot(project.root)).toEqual(
    parseFiles(fixture.replace(mark, (_, __, written) => written ?? patch.value)),
  );
  expect(result.broken).toEqual([]);
  return result;
}

/** The same, giving the places that were left. */
export async function checkRename(target: string, fixture: string, fields = {}) {
  const { leftovers, warnings } = await renamed(target, fixture, fields);
  expect(warnings).toEqual([]);
  return leftovers.map(({ path, line, kind }) => `${path}:${line ?? ""} ${kind}`);
}
