import { parse } from "jsonc-parser";
import { BoundedCache } from "../../../base/collections.ts";
import type { ProjectFiles } from "../../../model/language.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as JsonObject)
    : undefined;
}

/** The strings of a setting that takes one or a list. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** By their text, as each package of a workspace has a resolver that reads them all. */
const parsed = new BoundedCache<string, { json: JsonObject | undefined; length: number }>(
  2_000_000,
  ({ length }) => length,
);

export function readManifest(path: string, files: ProjectFiles): JsonObject | undefined {
  return files.remember(`javascript:manifest:${path}`, () => parseManifest(files.manifest(path)));
}

/** As much of a manifest as can be read: a fault in one setting does not void the others. */
export function parseManifest(text: string | undefined): JsonObject | undefined {
  if (text === undefined) return undefined;
  try {
    return parsed.get(text, () => ({
      json: asObject(parse(text, [], { allowTrailingComma: true })),
      length: text.length,
    })).json;
  } catch (error) {
    // A manifest that nests deeper than the stack holds no settings.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
