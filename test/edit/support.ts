import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import { type Files, createProject, failureOf } from "../support/project.ts";

export type Project = ReturnType<typeof createProject>;
export type Given = { target_node: string; action: string } & Record<string, unknown>;

export const change = (action: string, target_node: string, value?: string): Given => ({
  target_node,
  action,
  value,
});
export const text = (target_node: string, old: string, replacement: string): Given => ({
  target_node,
  action: "REPLACE_TEXT",
  old,
  new: replacement,
});
export const field = (target_node: string, name: string, value: string): Given => ({
  ...change("UPDATE_FIELD", target_node, value),
  field: name,
});

/** The patches with the hashes that `expand` gives, as an agent would send them. */
export async function grounded({ pleat }: Project, ...patches: Given[]) {
  const result = [];
  for (const patch of patches) {
    const isFree = ["REPLACE_TEXT", "ADD_IMPORT", "CREATE_FILE"].includes(patch.action);
    const node = isFree ? undefined : (await pleat.expand({ targets: [patch.target_node] })).nodes[0];
    result.push({ based_on_content_hash: node?.content_hash, ...patch });
  }
  return result as never[];
}

export async function apply(project: Project, ...patches: Given[]) {
  return project.pleat.patch({ patches: await grounded(project, ...patches) });
}

export async function reply(project: Project, ...patches: Given[]) {
  return project.pleat.text.patch({ patches: await grounded(project, ...patches) });
}

/** One file's text after the patches. */
export async function edited(path: string, before: string, ...patches: Given[]) {
  const project = createProject({ [path]: before });
  await apply(project, ...patches);
  return project.read(path);
}

/** Every file outside Pleat's own folder, byte for byte. */
export function snapshot(root: string) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll("\\", "/"))
    .filter((path) => !/^\.(?:pleat|git)\//.test(path));
  return Object.fromEntries(files.sort().map((path) => [path, readFileSync(join(root, path), "latin1")]));
}

/** The error of patches that must be refused with nothing written. */
export async function refusal(files: Files | Project, ...patches: Given[]) {
  const project =
    typeof files === "object" && "pleat" in files ? (files as Project) : createProject(files as Files);
  const before = snapshot(project.root);
  const error = await failureOf(apply(project, ...patches));
  expect(snapshot(project.root)).toEqual(before);
  return error;
}
