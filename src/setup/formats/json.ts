// jsonc-parser's own `modify` moves and deletes the comments beside what it edits, so we splice.
import {
  type JSONPath,
  type Node,
  type ParseError,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { LineMap } from "../../base/positions.ts";
import { indentAt } from "../../syntax/editing/text-edits.ts";
import { type ConfigFormat, type Fields, inStyleOf, splice } from "./format.ts";

export const json: ConfigFormat = {
  parse: (text) => getNodeValue(treeOf(withRoot(text))) as Fields,
  add: (text, key, name, entry) => insertJson(text, [key, name], entry),
  remove: (text, key, name) => removeJson(text, [key, name]),
};

/** Adds a property that is not there, or with a last step of -1 an item. Makes the parents that it needs. */
export function insertJson(given: string, path: JSONPath, value: unknown): string {
  const text = withRoot(given);
  const [parentPath, step = -1] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(treeOf(text), parentPath);
  if (!parent) return insertJson(text, parentPath, step === -1 ? [value] : { [step]: value });
  const kind = step === -1 ? "array" : "object";
  if (parent.type !== kind) throw new Error(`"${parentPath.join(".")}" is not an ${kind}`);

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const label = step === -1 ? "" : `${JSON.stringify(step)}: `;
  const isOneLine = !text.slice(parent.offset, close).includes("\n");
  if (last && isOneLine) return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);

  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const member = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", `\n${indent}`);
  const added = `${member}${hasTrailingComma ? "," : ""}${isOneLine ? `\n${outer}` : ""}`;
  const at = text.slice(0, close).trimEnd().length;
  const result = splice(text, at, at, inStyleOf(text, added));
  return last && !hasTrailingComma ? splice(result, endOf(last), endOf(last), ",") : result;
}

/** Also removes each parent that is left with nothing in it, not even a comment. At the root, that gives "". */
export function removeJson(text: string, path: JSONPath): string {
  const found = findNodeAtLocation(treeOf(withRoot(text)), path);
  const member = found?.parent?.type === "property" ? found.parent : found;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;
  const previous = parent.children[parent.children.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  let result = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);

  const spaceStart = text.slice(0, member.offset).trimEnd().length;
  // Joining the rest of its line to the one before could put that inside a comment.
  const keepsLine =
    text.slice(spaceStart, member.offset).includes("\n") && !/^[ \t]*\r?\n/.test(result.slice(endOf(member)));
  result = splice(result, keepsLine ? member.offset : spaceStart, endOf(member));
  const spareComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (spareComma !== undefined) result = splice(result, spareComma, spareComma + 1);

  const inside = result.slice(parent.offset + 1, endOf(parent) - 1 - (text.length - result.length));
  if (inside.trim() !== "") return result;
  if (path.length > 1) return removeJson(result, path.slice(0, -1));
  return /^\s*\{\s*\}\s*$/.test(result) ? "" : result;
}

/** A file may be empty, or hold only comments. */
function withRoot(text: string): string {
  const scanner = createScanner(text, true);
  scanner.scan();
  if (scanner.getTokenOffset() < text.length) return text;
  return text + inStyleOf(text, /[^\n]$/.test(text) ? "\n{}\n" : "{}\n");
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = new LineMap(text).lineOf(first.offset);
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
  }
  if (tree?.type !== "object") throw new Error("it does not hold a JSON object");
  refuseRepeatedKeys(tree);
  return tree;
}

/** We would edit the first of them, and clients read the last. */
function refuseRepeatedKeys({ type, children = [] }: Node): void {
  const keys = type === "object" ? children.map((property): unknown => property.children?.[0]?.value) : [];
  const repeated = keys.find((key, index) => keys.indexOf(key) < index);
  if (repeated !== undefined) throw new Error(`the key ${JSON.stringify(repeated)} is given twice`);
  for (const child of children) refuseRepeatedKeys(child);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
