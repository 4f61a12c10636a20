import { expect } from "vitest";
import { createProject } from "../support/project.ts";

/** Each line that ends in `certain` or `possible` must be such a caller of the target, and no other line may be. */
export async function checkCallers(target: string, files: string) {
  const project = createProject(files);
  const marked = async (word: string) =>
    (await project.pleat.search({ query: `(#|//) ${word}$`, regex: true })).hits;
  const places = (entries: { path: string; line: number }[]) =>
    entries.map(({ path, line }) => `${path}:${line}`).sort();
  const { callers, possible } = await project.pleat.refs({ target });
  expect({ callers: places(callers), possible: places(possible) }).toEqual({
    callers: places(await marked("certain")),
    possible: places(await marked("possible")),
  });
}
