export type Fields = Record<string, unknown>;

/**
 * Edits the server `name` in the table `key` of a config file's text. Edits are splices, so comments
 * and layout stay. The caller checks each result by parsing it.
 */
export interface ConfigFormat {
  /** Throws an error that says where the text is wrong. */
  parse(text: string): Fields;
  add(text: string, key: string, name: string, entry: Fields): string;
  remove(text: string, key: string, name: string): string;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What these keys lead to, one within the other. */
export function valueAt(root: unknown, keys: readonly string[]): unknown {
  return keys.reduce((value, key) => (isFields(value) ? value[key] : undefined), root);
}

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** `added`, with the line endings of `text`. */
export function inStyleOf(text: string, added: string): string {
  return text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added;
}

/** Adds after a blank line. The text keeps its final newline, or its lack of one. */
export function appendParagraph(text: string, paragraph: string): string {
  if (text === "") return `${paragraph}\n`;
  return text + inStyleOf(text, text.endsWith("\n") ? `\n${paragraph}\n` : `\n\n${paragraph}`);
}

/** Undoes `appendParagraph` to the byte. `end` is before the paragraph's last line break. */
export function removeParagraph(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (after === "") return before.replace(/(?:\r?\n){1,2}$/, "");
  const rest = after.replace(/^\r?\n/, "");
  // What follows at once needs the blank line to keep it apart.
  return (/^(?:\r?\n|$)/.test(rest) ? before.replace(/(?<=\n)\r?\n$/, "") : before) + rest;
}
