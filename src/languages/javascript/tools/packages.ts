import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { directoryOf, fileNameOf } from "../../../base/paths.ts";
import { nearestWith } from "../../../syntax/tool-output.ts";
import type { ScratchProject } from "../../../model/toolchain.ts";
import { type JsonObject, asObject } from "../modules/manifests.ts";

export function readSettings(root: string, path: string): JsonObject {
  return asObject(parse(readFileSync(join(root, path), "utf8"))) ?? {};
}

/** The folders of the packages that hold a changed file or depend on one that does, with their manifests. */
export function packagesReached({ root, files, changed }: ScratchProject): Map<string, JsonObject> {
  const known = new Set(files);
  const all = files
    .filter((path) => fileNameOf(path) === "package.json")
    .map((path) => [directoryOf(path), readSettings(root, path)] as const);
  const homes = new Set(changed.map((path) => nearestWith(known, path, ["package.json"])));
  const reached = new Map(all.filter(([folder]) => homes.has(folder)));
  for (const { name } of reached.values()) {
    for (const [folder, manifest] of all) {
      const lists = [manifest.dependencies, manifest.devDependencies, manifest.peerDependencies];
      if (typeof name === "string" && lists.some((list) => name in (asObject(list) ?? {})))
        reached.set(folder, manifest);
    }
  }
  return reached;
}
