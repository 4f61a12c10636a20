import { expect } from "vitest";
import { type Files, createProject, failureOf, parseFiles } from "../support/project.ts";
import { snapshot } from "./support.ts";

export const patchesOf = (moves: string[]) =>
  moves.map((move) => {
    const [target_node = "", value] = move.split(" -> ");
    return { target_node, action: "MOVE" as const, value };
  });

/** `after` holds every file that is new or different. Undo must bring back every byte. */
export async function check(
  before: Files,
  moves: string[],
  after: Files,
  reply: string | RegExp = /^Complete: /m,
) {
  const project = createProject(before);
  const old = snapshot(project.root);
  const text = await project.pleat.text.patch({ patches: patchesOf(moves) });
  const changed = Object.entries(snapshot(project.root)).filter(([path, content]) => old[path] !== content);
  expect(Object.fromEntries(changed.map(([path, content]) => [path, content || "\n"]))).toEqual(
    parseFiles(after),
  );
  expect(text).toMatch(reply);
  expect(text).not.toMatch(/warning|still used/);
  await project.pleat.undo({});
  expect(snapshot(project.root)).toEqual(old);
}

export async function refused(files: Files, ...moves: string[]) {
  const project = createProject(files);
  const old = snapshot(project.root);
  const error = await failureOf(project.pleat.patch({ patches: patchesOf(moves) }));
  expect(snapshot(project.root)).toEqual(old);
  return error;
}
