import picomatch from "picomatch";
import { type RawJson, field, isArray, membersOf } from "./raw-json.ts";

export type ToolFilter = (name: string | undefined) => boolean;

/** Without globs there is no filter. Exclusion wins, and ignores case and padding, as a server might. */
export function createFilter(include: readonly string[], exclude: readonly string[]): ToolFilter | undefined {
  if (include.length === 0 && exclude.length === 0) return undefined;
  const isIncluded = include.length === 0 ? () => true : matcher(include);
  const isExcluded = matcher(exclude.map((glob) => glob.toLowerCase()));
  return (name) =>
    name !== undefined &&
    !/^$|[\p{Cc}\p{Zl}\p{Zp}]/u.test(name) &&
    isIncluded(name) &&
    !isExcluded(name.trim().toLowerCase());
}

function matcher(globs: readonly string[]): (name: string) => boolean {
  // A tool's name is not a path: `*` must match slashes and leading dots too.
  const flatten = (text: string): string => text.replaceAll("/", "\uE000").replaceAll(".", "\uE001");
  const matches = picomatch(globs.map(flatten), { windows: false });
  return (name) => matches(flatten(name));
}

export function hiddenToolMessage(name: string | undefined): string {
  return name === undefined
    ? "A tool call needs a name that is a string."
    : `Tool ${JSON.stringify(name)} is not available: the proxy's --include or --exclude hides it.`;
}

/**
 * Why a server might read another call in this message than we do, if it might. Parsers differ on
 * which of two equal keys counts, and Go's matches keys in any case.
 */
export function ambiguityOf(message: RawJson): string | undefined {
  if (isArray(message)) return "a batch holds another batch";
  const method = field(message, "method");
  if (method !== undefined && !method.startsWith('"')) return "its method is not a string";
  const isCall = method !== undefined && JSON.parse(method) === "tools/call";
  return (
    ambiguousKey(message, "method") ??
    ambiguousKey(message, "params") ??
    (isCall ? ambiguousKey(field(message, "params"), "name") : undefined)
  );
}

function ambiguousKey(object: RawJson | undefined, wanted: string): string | undefined {
  const spellings = membersOf(object).filter(({ key }) => key.toUpperCase() === wanted.toUpperCase());
  const isPlain = spellings.length <= 1 && spellings.every(({ key }) => key === wanted);
  return isPlain ? undefined : `the key "${wanted}" is repeated or in another case`;
}
