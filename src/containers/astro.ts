import { UNKNOWN } from "../model/terms.ts";
import { scanCode } from "./brackets.ts";
import { type Element, type Expression, Markup, type MarkupNode, attributeOf, isElement } from "./markup.ts";
import { Script } from "./script.ts";
import { PROPS, matchesIn } from "./text.ts";
import {
  AS_KEY,
  AS_VALUE,
  addScript,
  appendComponent,
  appendExpression,
  appendTemplate,
  shorthandOf,
} from "./template.ts";

export function readAstro(text: string): Script {
  const start = /^\s*(?:<!--[^]*?-->\s*)*---/.exec(text)?.[0].length;
  const end = start === undefined ? 0 : frontmatterEnd(text, start);
  const isRaw = (element: Element): boolean => attributeOf(element, "is:raw") !== undefined;
  const markup = new Markup(text, { expressions: "jsx", isRaw }, end);
  const script = new Script(text, markup);
  if (start !== undefined) script.regions.push({ start, end });
  if (end === text.length)
    script.errors.push({ start: start ?? 0, message: "the frontmatter is not closed" });
  script.extension = ".ts";
  script.mayReturn = true;
  for (const use of matchesIn(text, [{ start: 0, end: text.length }], /\bAstro\.props\b/g))
    script.overwrite(use, "$props()");
  const [props] = matchesIn(text, script.regions, /\b(?:interface|type)\s+Props\b/g);
  script.append(props ? `\ntype ${PROPS} = Props\n` : "\n");

  script.framework = {
    supplied: (name, given) =>
      name === "$props"
        ? { op: "callable", of: given }
        : /^(?:Astro|Fragment)$/.test(name)
          ? UNKNOWN
          : undefined,
  };
  appendTemplate(script, () => translate(script, markup.nodes));
  return script;
}

/** A fence within a string or a comment does not count, unless the code is too broken to tell. */
function frontmatterEnd(text: string, start: number): number {
  const fence = scanCode(text, start, /---/y);
  if (text.startsWith("---", fence)) return fence;
  const first = text.indexOf("\n---", start);
  return first < 0 ? text.length : first + 1;
}

function translate(script: Script, nodes: readonly MarkupNode[]): void {
  for (const node of nodes) {
    if (!isElement(node)) {
      translateExpression(script, node);
      continue;
    }
    // An inline script is sent as it is, and sees whatever else the page has loaded.
    if (node.attributes.every(({ name }) => name.text === "src")) addScript(script, node);
    else if (node.content && node.name.text === "script") script.unread.push(node.content);
    const props = node.attributes.map((attribute) => {
      const shorthand = shorthandOf(script.text, attribute);
      if (shorthand) appendExpression(script, { ...shorthand, ...AS_VALUE });
      else for (const each of attribute.expressions) translateExpression(script, each);
      return shorthand ? { ...shorthand, ...AS_KEY } : attribute.name;
    });
    if (/^[A-Z]|\./.test(node.name.text)) appendComponent(script, node, node.name.text, props);
    translate(script, node.children);
  }
}

function translateExpression(script: Script, { start, end, islands }: Expression): void {
  let at = start;
  script.append("[");
  for (const island of islands) {
    script.append({ start: at, end: island.start }, "(async () => {");
    translate(script, island.nodes);
    script.append("})");
    at = island.end;
  }
  script.append({ start: at, end }, "\n];");
}
