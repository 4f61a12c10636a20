export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** "1 file", "2 files". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** At most `length` code units, ending in an ellipsis where it was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** "12" or "12-30". */
export function lineRange(first: number, last: number): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.match(/\S+/g));
}

/** The first items, and how many more there are. */
export function listed(items: readonly string[], limit: number, separator: string): string {
  const more = items.length - limit;
  return [...items.slice(0, limit), ...(more > 0 ? [`+${more} more`] : [])].join(separator);
}
