import { type Span, slice } from "../base/positions.ts";
import { wordSet } from "../base/text.ts";
import { identifiersIn } from "../base/words.ts";
import { type Term, UNKNOWN } from "../model/terms.ts";
import { endOf, scanCode } from "./brackets.ts";
import {
  type Attribute,
  type Element,
  Markup,
  type MarkupNode,
  type Word,
  attributeOf,
  isElement,
} from "./markup.ts";
import { type Piece, Script } from "./script.ts";
import { PROPS, isIdentifier, matchesIn } from "./text.ts";
import {
  AS_KEY,
  AS_VALUE,
  addScript,
  appendComponent,
  appendExpression,
  appendTemplate,
  shorthandOf,
  within,
} from "./template.ts";

const RUNES = wordSet(
  "$state $derived $effect $props $bindable $inspect $host $$props $$restProps $$slots $$Generic",
);
const VALUE: Term = { op: "variable", name: "$state() 0", of: UNKNOWN };
const IDENTITY: Term = {
  op: "callable",
  of: VALUE,
  parameters: [{ name: "value", passed: "position", optional: true }],
  args: [VALUE],
  variables: ["$state() 0"],
};

export function readSvelte(text: string): Script {
  const markup = new Markup(text, { expressions: "braces", isStrict: true });
  const script = new Script(text, markup);
  const scripts = markup.nodes.filter(isElement).filter(({ name }) => name.text === "script");
  for (const element of scripts) addScript(script, element);
  const instance = scripts.find((each) => !attributeOf(each, "module") && !attributeOf(each, "context"));
  script.append("\n");
  if (instance?.content) declareProps(script, instance.content);

  // `$: total = a + b` declares `total`, and a snippet can be used from the script.
  const implicit = [
    ...matchesIn(text, script.regions, /^[ \t]*\$:\s*\(?([\w$\s,:.{}[\]]+?)=(?![=>])/gm),
    ...matchesIn(text, [{ start: 0, end: text.length }], /\{#snippet\s+([\w$]+)/g),
  ].flatMap(({ groups }) => groups);
  const generics = scripts.map((each) => attributeOf(each, "generics")?.value?.text ?? "");
  const declared = new Set(identifiersIn([...implicit, ...generics].join(" ")));
  script.framework = {
    supplied(name, props) {
      if (name === "$props") return { op: "callable", of: props };
      if (name === "$state" || name === "$derived") return IDENTITY;
      return RUNES.has(name) || declared.has(name) || name.startsWith("$") ? UNKNOWN : undefined;
    },
  };
  appendTemplate(script, () => {
    const code: Span[] = [...script.regions];
    const open: Word[] = [];
    translate(script, markup.nodes, open, code);
    for (const { start } of open) script.errors.push({ start, message: "this block is not closed" });
    script.append("}".repeat(open.length));
    // `$cart` reads the store `cart`.
    const bound = new Set(script.regions.flatMap((region) => identifiersIn(slice(text, region))));
    for (const store of matchesIn(text, code, /(?<=(?:^|[^\w$.'"]|\.\.\.)\$)[a-z_][\w$]*/gi)) {
      const name = slice(text, store);
      const isRune = RUNES.has(`$${name}`) && /[(.<]/.test(text.charAt(store.end));
      if (bound.has(name) && !isRune) appendExpression(script, { ...store, mark: { tentative: true } });
    }
  });
  return script;
}

function declareProps(script: Script, instance: Span): void {
  const { text } = script;
  script.propRegions.push({ ...instance, takes: "exports" });
  const [call] = matchesIn(text, [instance], /=\s*\$props\(\s*\)/g);
  for (const keyword of call
    ? matchesIn(text, [{ start: instance.start, end: call.start }], /\b(?:let|const)\b\s*/g)
    : []) {
    const colon = scanCode(text, keyword.end, /[:=;]/y);
    if (colon === call?.start && text[keyword.end] === "{")
      script.propRegions.push({ start: keyword.end, end: colon, takes: "variables" });
    if (text[colon] !== ":" || scanCode(text, colon, /=(?!>)|;/y) !== call?.start) continue;
    script.append(`type ${PROPS} = `, { start: colon + 1, end: call.start }, "\n");
    script.overwrite({ start: colon, end: call.start });
  }
}

function translate(script: Script, nodes: readonly MarkupNode[], open: Word[], code: Span[]): void {
  for (const node of nodes) {
    if (isElement(node)) translateElement(script, node, open, code);
    else {
      code.push(node);
      translateTag(script, { ...node, text: slice(script.text, node) }, open);
    }
  }
}

function translateElement(script: Script, element: Element, open: Word[], code: Span[]): void {
  const slotted = element.attributes.filter(({ name }) => name.text.startsWith("let:"));
  for (const { name, expressions } of slotted)
    script.append("for (const ", expressions[0] ?? within(name, 4), " of []) {");
  const props = element.attributes.flatMap((attribute) => {
    code.push(...attribute.expressions, attribute.name);
    return slotted.includes(attribute) ? [] : (translateAttribute(script, attribute) ?? []);
  });
  if (/^[A-Z]|\./.test(element.name.text)) appendComponent(script, element, element.name.text, props);
  translate(script, element.children, open, code);
  script.append("}".repeat(slotted.length));
}

/** Returns the prop that it sets, if it may set one. */
function translateAttribute(script: Script, attribute: Attribute): Piece | undefined {
  const { name, value, expressions } = attribute;
  const [, directive = "", argument = ""] = /^(\w+):([^|]*)/.exec(name.text) ?? [];
  const key = directive ? within(name, directive.length + 1, directive.length + 1 + argument.length) : name;
  const implied = !value && /^(?:bind|class|style)$/.test(directive) && isIdentifier(argument);
  const shorthand = implied ? key : shorthandOf(script.text, attribute);
  if (shorthand) appendExpression(script, { ...shorthand, ...AS_VALUE });
  else
    for (const each of expressions)
      appendExpression(script, {
        ...each,
        start: endOf(/\s*@attach\b/y, script.text, each.start) ?? each.start,
      });
  if (/^(?:use|transition|in|out|animate)$/.test(directive)) appendExpression(script, key);
  if (directive !== "" && directive !== "bind") return undefined;
  return shorthand ? { ...shorthand, ...AS_KEY } : key;
}

/** Each block becomes a statement with braces, so that it has the same scopes and narrows the same types. */
function translateTag(script: Script, tag: Word, open: Word[]): void {
  const [head = "", sign, keyword = ""] = /^\s*([#:/@])(else\s+if|\w+)\s*/.exec(tag.text) ?? [];
  const rest = within(tag, head.length);
  if (sign === undefined) {
    if (/^\s*(?:let|const)\s/.test(tag.text)) script.append(tag, "\n;");
    else appendExpression(script, tag);
  } else if (sign === "@") {
    if (keyword === "const") script.append("const ", rest, "\n;");
    else appendExpression(script, rest);
  } else if (sign === "#") {
    open.push({ ...tag, text: keyword });
    openBlock(script, keyword, rest);
  } else if (sign === "/" ? open.at(-1)?.text !== keyword : open.length === 0) {
    script.errors.push({ start: tag.start, message: "no such block is open" });
  } else if (sign === "/") {
    open.pop();
    script.append("}");
  } else if (keyword.endsWith("if")) script.append("} else if (", rest, "\n) {");
  else if (keyword === "else") script.append(open.at(-1)?.text === "if" ? "} else {" : "} {");
  else script.append(...(rest.text.trim() === "" ? ["} {"] : ["} for (const ", rest, " of []) {"]));
}

function openBlock(script: Script, keyword: string, rest: Word): void {
  const upTo = (pattern: RegExp, from = 0): number => scanCode(rest.text, from, pattern);
  if (keyword === "if") return script.append("if (", rest, "\n) {");
  if (keyword === "snippet") return script.append("function ", rest, "\n{");
  if (keyword === "await") {
    const end = upTo(/\s(?:then|catch)(?![\w$])/y);
    const [word = ""] = /^\s(?:then|catch)\s*/.exec(rest.text.slice(end)) ?? [];
    const name = within(rest, end + word.length);
    script.append("{const ", name.text === "" ? "[]" : name, " = ", "await (", within(rest, 0, end));
    return script.append(word.includes("then") ? "\n);" : "\n)[0];");
  }
  if (keyword !== "each") return script.append("[", rest, "\n];{");
  const sourceEnd = upTo(/\sas\s+(?!const\b)|,/y);
  const itemStart = endOf(/\sas\s+/y, rest.text, sourceEnd) ?? sourceEnd;
  const itemEnd = upTo(/[,(]/y, itemStart);
  const indexEnd = upTo(/\(/y, itemEnd);
  const item = itemEnd > itemStart ? within(rest, itemStart, itemEnd) : "[]";
  script.append("for (const ", item, " of (", within(rest, 0, sourceEnd), "\n)) ");
  script.append("for (const [", within(rest, itemEnd, indexEnd), "] of []) {");
  appendExpression(script, within(rest, indexEnd));
}
