// The keys of the inverted indexes. Whoever writes a key and whoever looks it up both get it here.
import { quickHash } from "../base/hashes.ts";

export function nameKey(name: string): number {
  return quickHash(name);
}

export function targetKey(path: string, symbolKey: number): number {
  return (quickHash(path) ^ symbolKey) >>> 0;
}

/** For a reference whose target is known by name alone. */
export function looseKey(name: string): number {
  return quickHash(name, 1);
}

/** Stands for all of a scope that has no name: its files, wildcard imports and module facts. */
export const WHOLE_SCOPE = "*";

export function lookupKey(scope: string, name: string): number {
  return quickHash(name, quickHash(scope));
}

export type PathQuestion = "hasFile" | "hasDirectory" | "filesIn" | "filesNamed" | "manifest";

export function pathKey(question: PathQuestion, subject: string): number {
  return lookupKey(question, subject);
}
