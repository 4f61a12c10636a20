import { fileNameOf } from "../../base/paths.ts";

// Tags that by custom no build sets, which keep a generator out of the package beside it.
const PROGRAM_TAGS = new Set(["generate", "gen", "tools", "mage", "none"]);

/** The trait `build:<expression>`, from the comments above the package clause. */
export function buildTraits(leadingComments: readonly string[]): string[] {
  const matching = (pattern: RegExp): string[] =>
    leadingComments.flatMap((comment) => pattern.exec(comment)?.[1] ?? []);
  const oldLines = matching(/^\/\/\s*\+build\s+(.+)/).map((line) =>
    line.replaceAll(/\s+/g, " || ").replaceAll(",", " && "),
  );
  const expression =
    matching(/^\/\/go:build\s+(.+)/)[0] ??
    oldLines.map((line) => (oldLines.length > 1 && line.includes("||") ? `(${line})` : line)).join(" && ");
  return expression === "" ? [] : [`build:${expression}`];
}

/** Whether no build of its directory takes the file, so that it only runs as `go run file.go`. */
export function standsAlone(
  path: string,
  { packageName, traits }: { readonly packageName?: string; readonly traits?: readonly string[] },
): boolean {
  if (/^[_.]/.test(fileNameOf(path))) return true;
  const expression = traits?.find((trait) => trait.startsWith("build:"))?.slice("build:".length) ?? "";
  const requiredTags = expression.replaceAll(/\([^()]*\)/g, "");
  if (requiredTags.includes("||")) return false;
  return requiredTags
    .split("&&")
    .some((tag) => tag.trim() === "ignore" || (packageName === "main" && PROGRAM_TAGS.has(tag.trim())));
}
