// What the translations of Vue's, Svelte's and Astro's templates share.
import { type Span, slice } from "../base/positions.ts";
import { type Attribute, type Element, type Word, attributeOf, isScript } from "./markup.ts";
import type { Piece, Script } from "./script.ts";
import { isIdentifier } from "./text.ts";

/** Makes a region of a `<script>`, in the richest dialect that any of the file's scripts asks for. */
export function addScript(script: Script, element: Element): void {
  if (!isScript(element)) return;
  const language = attributeOf(element, "lang")?.value?.text ?? "js";
  if (!/^(?:[jt]sx?|(?:java|type)script)$/.test(language)) return void script.unread.push(element.content);
  script.regions.push(element.content);
  if (language === "tsx") script.extension = ".tsx";
  else if (language.startsWith("t") && script.extension === ".js") script.extension = ".ts";
}

/** Runs `translate` within a function, so that a template's variables are local. */
export function appendTemplate(script: Script, translate: () => void): void {
  script.append("\nexport {};(async () => {\n");
  translate();
  script.append("\n});\n");
}

export function appendExpression(script: Script, expression: Span & Pick<Piece, "text" | "mark">): void {
  if (slice(script.text, expression).trim() !== "") script.append("[", expression, "\n];");
}

/** An element calls its component, as in JSX, and each of `props` is a member of that. */
export function appendComponent(
  script: Script,
  { name, closingName }: Element,
  spelled: string,
  props: readonly Piece[],
): void {
  if (!spelled.split(".").every(isIdentifier)) return;
  const tag = { ...name, text: spelled };
  script.append(tag, "(...[]);");
  if (closingName) script.append({ ...closingName, text: spelled }, ";");
  for (const prop of props) {
    if (isIdentifier(prop.text ?? ""))
      script.append(`${spelled}.`, { ...prop, mark: { tentative: true, ...prop.mark } }, ";");
  }
}

/** The name in `{name}`, which is both a prop and its value. */
export function shorthandOf(text: string, { name, expressions: [inner] }: Attribute): Word | undefined {
  const written = inner && name.text === "" ? slice(text, inner) : "";
  const start = (inner?.start ?? 0) + written.search(/\S/);
  const word = written.trim();
  return isIdentifier(word) ? { start, end: start + word.length, text: word } : undefined;
}

/** A part of a word. */
export function within({ start, text }: Word, from: number, to = text.length): Word {
  return { start: start + from, end: start + to, text: text.slice(from, to) };
}

export const AS_KEY = { mark: { shorthand: "key" } } as const;
export const AS_VALUE = { mark: { shorthand: "value" } } as const;
