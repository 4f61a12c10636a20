// The keys of the inverted indexes. Whoever writes a key and whoever looks it up both get it here.
import { BoundedCache } from "../base/collections.ts";
import { quickHash } from "../base/hashes.ts";

/** V8 keeps a number this small without allocating it. */
function keyOf(hash: number): number {
  return hash >>> 2;
}

/** A few scopes and files are asked about again and again, and their names are long. */
const pathHashes = new BoundedCache<string, number>(10_000, () => 1);
const hashPath = (path: string): number => quickHash(path) | 0;

export function nameKey(name: string): number {
  return keyOf(quickHash(name));
}

export function stemKey(stem: string): number {
  return keyOf(quickHash(stem));
}

export function targetKey(path: string, symbolKey: number): number {
  return keyOf(pathHashes.get(path, hashPath) ^ symbolKey);
}

/** For a reference whose target is known by name alone. */
export function looseKey(name: string): number {
  return keyOf(quickHash(name, 1));
}

/** Stands for all of a scope that has no name: its files, wildcard imports and module facts. */
export const WHOLE_SCOPE = "*";

export function lookupKey(scope: string, name: string): number {
  return keyOf(quickHash(name, pathHashes.get(scope, hashPath)));
}

/** For the list of all that a type's declaration holds. */
export function childrenKey({ file, name }: { file: { scope: string }; name: string }): number {
  return lookupKey(file.scope, `${name}.*`);
}

export type PathQuestion = "hasFile" | "hasDirectory" | "filesIn" | "filesNamed" | "manifest";

export function pathKey(question: PathQuestion, subject: string): number {
  return lookupKey(question, subject);
}

/** For the name of the root, which differs between worktrees. */
export const ROOT_NAME_KEY = lookupKey("rootName", "");
