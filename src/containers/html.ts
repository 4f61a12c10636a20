import { slice } from "../base/positions.ts";
import { Markup, isElement, isScript } from "./markup.ts";
import { Script } from "./script.ts";

/** A script with the tags of a server's templates is JavaScript only once it is rendered. */
const TEMPLATE_TAG = /\{%|\{#|<%|<\?|\{\{[^{}:]*\}\}|^\s*@\w/m;

export function readHtml(text: string): Script {
  const markup = new Markup(text, {
    isRaw: ({ name }) => /^(?:script|style|textarea|title)$/i.test(name.text),
  });
  const script = new Script(text, markup);
  for (const element of markup.nodes.filter(isElement)) {
    if (isScript(element))
      (TEMPLATE_TAG.test(slice(text, element.content)) ? script.unread : script.regions).push(
        element.content,
      );
    for (const { name, value } of element.attributes) {
      const callee = /^on/i.test(name.text) && /^(\s*(?:return\s+)?)([\w$]+)\(/.exec(value?.text ?? "");
      const start = (value?.start ?? 0) + (callee ? (callee[1]?.length ?? 0) : 0);
      if (callee && !/^(?:if|for|while|switch|void|function|typeof|return)$/.test(callee[2] ?? ""))
        script.append("\n;", { start, end: start + (callee[2]?.length ?? 0) }, "(...[]);");
    }
  }
  return script;
}
