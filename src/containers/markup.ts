// One scanner for HTML and the templates that extend it. The frameworks' own compilers come to
// several megabytes, and give up on the first error.
import { LIMITS } from "../base/limits.ts";
import { type Span, slice } from "../base/positions.ts";
import { wordSet } from "../base/text.ts";
import type { SyntaxProblem } from "../model/facts.ts";
import { nestedTooDeeply } from "../syntax/tree-memory.ts";
import { endOf, scanCode } from "./brackets.ts";

export interface Word extends Span {
  readonly text: string;
}

export interface Element {
  readonly name: Word;
  readonly attributes: readonly Attribute[];
  readonly children: MarkupNode[];
  /** Of an element whose content is not markup. */
  content?: Span;
  closingName?: Word;
}

export interface Attribute {
  /** Empty for `{name}` and `{...rest}`. */
  readonly name: Word;
  /** Without its quotes. */
  readonly value: Word | undefined;
  readonly expressions: readonly Expression[];
}

/** What stands between the braces. */
export interface Expression extends Span {
  /** The markup within it, where the dialect allows that. */
  readonly islands: readonly (Span & { readonly nodes: readonly MarkupNode[] })[];
}

export type MarkupNode = Element | Expression;

export interface Dialect {
  /** `{{ a }}` in text; `{a}` in text and attributes; or that, with markup as an operand. */
  readonly expressions?: "mustaches" | "braces" | "jsx";
  /** Every element must be closed, but those that HTML closes by itself. */
  readonly isStrict?: boolean;
  /** Whether the content is not markup, as that of `<script>` and `<style>` never is. */
  isRaw?(element: Element, depth: number): boolean;
}

const VOID = wordSet("area base br col embed hr img input link meta param source track wbr");
const SELF_CLOSING = wordSet("p li dt dd rt rp optgroup option thead tbody tfoot tr td th");
const TAG_NAME = /[^\s/>]*/y;
const ATTRIBUTE_NAME = /[^\s>=][^\s/>=]*/y;
const SPACE = /\s*/y;
const SPACE_IN_TAG = /(?:\s|\/\/.*|\/\*[^]*?\*\/|\/(?!>))*/y;

export class Markup {
  readonly comments: Span[] = [];
  readonly errors: SyntaxProblem[] = [];
  readonly nodes: MarkupNode[] = [];
  readonly #text: string;
  readonly #dialect: Dialect;
  #at: number;
  #islandDepth = 0;

  constructor(text: string, dialect: Dialect, start = 0) {
    this.#text = text;
    this.#dialect = dialect;
    this.#at = start;
    this.#readNodes(this.nodes, false);
  }

  /** An island ends with the last of its neighbouring elements. */
  #readNodes(nodes: MarkupNode[], isIsland: boolean): void {
    const text = this.#text;
    const { expressions } = this.#dialect;
    const opener = expressions === "mustaches" ? /<|\{\{/g : expressions ? /[<{]/g : /</g;
    const open: Element[] = [];
    do {
      opener.lastIndex = this.#at;
      const at = opener.exec(text)?.index ?? text.length;
      const siblings = open.at(-1)?.children ?? nodes;
      this.#at = Math.min(at + 1, text.length);
      if (text[at] === "{") siblings.push(this.#readExpression(at));
      else if (text.startsWith("<!--", at)) this.#readComment(at);
      else if (text[at + 1] === "/") this.#close(open, this.#readWord(TAG_NAME, at + 2));
      else if (this.#opensTag(at)) this.#open(open, nodes, at);
    } while (this.#at < text.length && (!isIsland || open.length > 0 || this.#isBeforeMarkup()));
    this.#requireClosed(open);
  }

  #opensTag(at: number): boolean {
    return /^<(?:\p{L}|>)/u.test(this.#text.slice(at, at + 2)) && (this.#text[at + 1] !== ">" || this.#isJsx);
  }

  get #isJsx(): boolean {
    return this.#dialect.expressions === "jsx";
  }

  #isBeforeMarkup(): boolean {
    const at = endOf(SPACE, this.#text, this.#at) ?? this.#at;
    return this.#opensTag(at) || this.#text.startsWith("<!--", at);
  }

  #readComment(start: number): void {
    this.#skipPast("-->", start + 2, "comment");
    this.comments.push({ start, end: this.#at });
  }

  #open(open: Element[], roots: MarkupNode[], start: number): void {
    const name = this.#readWord(TAG_NAME, start + 1);
    const element: Element = { name, attributes: this.#readAttributes(), children: [] };
    const isEmpty = this.#text[this.#at] === "/" && this.#dialect.expressions !== undefined;
    this.#skipPast(">", this.#at, "tag");
    if (SELF_CLOSING.has(name.text) && open.at(-1)?.name.text === name.text) open.pop();
    (open.at(-1)?.children ?? roots).push(element);
    if (isEmpty || VOID.has(name.text)) return;
    if (/^(?:script|style)$/.test(name.text) || this.#dialect.isRaw?.(element, open.length))
      this.#readRaw(element);
    // Plain HTML has no scopes, and may leave any number of elements open.
    else if (this.#dialect.expressions && open.push(element) > LIMITS.nesting) throw nestedTooDeeply();
  }

  #readRaw(element: Element): void {
    const start = this.#at;
    const closer = /<\/([^\s/>]+)/g;
    closer.lastIndex = start;
    let found = closer.exec(this.#text);
    while (found && found[1]?.toLowerCase() !== element.name.text.toLowerCase())
      found = closer.exec(this.#text);
    element.content = { start, end: found?.index ?? this.#text.length };
    this.#skipPast(">", element.content.end, "element");
  }

  #close(open: Element[], name: Word): void {
    this.#skipPast(">", name.end, "tag");
    const depth = open.findLastIndex(
      (element) => element.name.text.toLowerCase() === name.text.toLowerCase(),
    );
    const [element, ...inner] = depth < 0 ? [] : open.splice(depth);
    if (element) element.closingName = name;
    else this.#fault(name.start, "this end tag closes nothing");
    this.#requireClosed(inner);
  }

  #requireClosed(elements: readonly Element[]): void {
    const unclosed = elements.findLast(({ name }) => !SELF_CLOSING.has(name.text));
    if (unclosed) this.#fault(unclosed.name.start, "this element is not closed");
  }

  #readAttributes(): Attribute[] {
    const text = this.#text;
    const attributes: Attribute[] = [];
    for (;;) {
      const start = (this.#at = endOf(SPACE_IN_TAG, text, this.#at) ?? this.#at);
      if (start >= text.length || "/>".includes(text.charAt(start))) return attributes;
      if (text[start] === "{" && this.#hasBraces) {
        const name = { start, end: start, text: "" };
        attributes.push({ name, value: undefined, expressions: [this.#readExpression(start)] });
        continue;
      }
      const name = this.#readWord(ATTRIBUTE_NAME, start);
      const valueStart = endOf(/\s*=\s*/y, text, this.#at);
      const expressions: Expression[] = [];
      const value = valueStart === undefined ? undefined : this.#readValue(valueStart, expressions);
      attributes.push({ name, value, expressions });
    }
  }

  get #hasBraces(): boolean {
    return this.#isJsx || this.#dialect.expressions === "braces";
  }

  #readValue(at: number, expressions: Expression[]): Word {
    const text = this.#text;
    const quote = (this.#isJsx ? /["'`]/ : /["']/).exec(text.charAt(at))?.[0] ?? "";
    const start = at + quote.length;
    const interpolates = this.#hasBraces && !(this.#isJsx && quote !== "");
    const isEnd = (): boolean =>
      quote
        ? text[this.#at] === quote
        : endOf(this.#hasBraces ? /[\s>]|\/>/y : /[\s>]/y, text, this.#at) !== undefined;
    for (this.#at = start; this.#at < text.length && !isEnd();) {
      if (interpolates && text[this.#at] === "{") expressions.push(this.#readExpression(this.#at));
      else this.#at++;
    }
    const value = { start, end: this.#at, text: text.slice(start, this.#at) };
    this.#at = Math.min(text.length, this.#at + quote.length);
    if (quote === "`") expressions.push({ start: at, end: this.#at, islands: [] });
    return value;
  }

  #readExpression(brace: number): Expression {
    const text = this.#text;
    const islands: Expression["islands"][number][] = [];
    if (!this.#hasBraces)
      return { start: brace + 2, end: this.#skipPast("}}", brace + 2, "expression"), islands };
    const readIsland = (start: number): number | undefined => {
      this.#at = start;
      if (!this.#isJsx || !this.#isBeforeMarkup()) return undefined;
      if (++this.#islandDepth > LIMITS.nesting / 10) throw nestedTooDeeply();
      const nodes: MarkupNode[] = [];
      this.#readNodes(nodes, true);
      this.#islandDepth--;
      islands.push({ start, end: this.#at, nodes });
      return this.#at;
    };
    // The slash of `{/if}` opens no regular expression.
    const code = endOf(/\s*\/\w+\s*(?=\})/y, text, brace + 1) ?? brace + 1;
    const end = this.#skipPast("}", scanCode(text, code, undefined, readIsland), "expression");
    return { start: brace + 1, end, islands };
  }

  #readWord(pattern: RegExp, start: number): Word {
    const span = { start, end: (this.#at = endOf(pattern, this.#text, start) ?? start) };
    return { ...span, text: slice(this.#text, span) };
  }

  /** Returns where the closer begins. */
  #skipPast(closer: string, from: number, what: string): number {
    const at = this.#text.indexOf(closer, from);
    if (at < 0 && this.#dialect.expressions) this.errors.push({ start: from, message: `unfinished ${what}` });
    this.#at = at < 0 ? this.#text.length : at + closer.length;
    return at < 0 ? this.#text.length : at;
  }

  #fault(start: number, message: string): void {
    if (this.#dialect.isStrict) this.errors.push({ start, message });
  }
}

export function isElement(node: MarkupNode): node is Element {
  return "name" in node;
}

export function attributeOf({ attributes }: Element, name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name.text.toLowerCase() === name);
}

const SCRIPT_TYPE = /^(?:|module|(?:text|application)\/(?:java|ecma|type)script|text\/(?:babel|jsx))$/i;

/** Whether it is a `<script>` that holds code, rather than data or a template. */
export function isScript(element: Element): element is Element & { content: Span } {
  const type = attributeOf(element, "type")?.value?.text ?? "";
  return (
    element.name.text.toLowerCase() === "script" && element.content !== undefined && SCRIPT_TYPE.test(type)
  );
}
